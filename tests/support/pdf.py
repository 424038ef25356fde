"""Real PDF files for tests."""

import io

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def pdf(*pages):
    """Each page is its lines of text."""
    output = io.BytesIO()
    # Older matplotlib's default font type cannot be read back as text.
    with rc_context({"pdf.fonttype": 42}), PdfPages(output) as document:
        for lines in pages:
            figure = Figure(figsize=(8.3, 11.7))
            for number, line in enumerate(lines):
                figure.text(0.1, 0.9 - 0.02 * number, line)
            document.savefig(figure)
    return output.getvalue()
