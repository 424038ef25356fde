"""Time and peak memory of `lakshan corpus import`, on a folder of documents and on ten times as many.

    python benchmarks/corpus_import.py FOLDER [TIMES ...]

FOLDER holds one folder for each condition. In each copy of a text file a word of its own follows every
"the", so that the import cannot set copies aside as repeats.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def multiply(source: Path, target: Path, times: int) -> tuple[int, int]:
    """Returns the count of files, and their bytes."""
    count = size = 0
    for path in filter(Path.is_file, source.rglob("*")):
        original = path.read_bytes()
        folder = target / path.relative_to(source).parent
        folder.mkdir(parents=True, exist_ok=True)
        for copy in range(times):
            word = b"zq" + bytes(ord("a") + int(digit) for digit in str(copy))
            altered = copy and path.suffix.lower() != ".pdf"
            size += (folder / f"{copy}-{path.name}").write_bytes(
                original.replace(b" the ", b" the " + word + b" ") if altered else original
            )
            count += 1
    return count, size


def measure(source: Path, times: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pages, into, report = (Path(scratch, name) for name in ("pages", "corpus", "report.txt"))
        count, size = multiply(source, pages, times)
        command = [sys.executable, "-m", "bot", "corpus", "import", str(pages), "--into", str(into)]
        start = time.perf_counter()
        with report.open("w") as output:
            child = subprocess.Popen(command, stdout=output, env={**os.environ, "XDG_CACHE_HOME": scratch})
            _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit("The import failed.")
        print(
            f"{times}x: {count} files, {size / 1e6:.0f} MB: {time.perf_counter() - start:.0f} s "
            f"({usage.ru_utime + usage.ru_stime:.0f} s of CPU), peak {usage.ru_maxrss / 1024:.0f} MB"
        )
        print(next(line for line in report.read_text().splitlines() if line.startswith("Files read")))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    for factor in map(int, sys.argv[2:] or (1, 10)):
        measure(Path(sys.argv[1]), factor)
