"""Each kind of file as pages of plain lines. A heading starts with `#`, and a list's item with `- `."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lxml import etree
from markdown_it import MarkdownIt

from engine.errors import LakshanError
from engine.tables import read_text

MAX_FILE_BYTES = 20_000_000
MAX_CHARACTERS = 2_000_000  # of text in one file: a book of 600 pages
MAX_PDF_PAGES = 1000

Page = list[str]

_BULLET = re.compile(r"^(?:[-*+–] |[•·▪◦●■\x7f\uf0b7] ?|\d{1,2}[.)] )")
_WIDEST_WRAP = 130  # characters
_NARROWEST_WRAP = 40
_NOT_CONTENT = (
    "//nav | //footer | //aside | //body/header | //*[@role='navigation' or @role='banner' or @hidden]"
)
_XML_MARKS = {"title": "## ", "head": "## ", "heading": "## ", "item": "- ", "li": "- ", "list-item": "- "}


def read_pages(path: Path) -> list[Page]:
    """Raises LakshanError with the reason why a file cannot be read."""
    suffix = path.suffix.lower()
    reader = _xml if suffix.endswith("xml") else _READERS.get(suffix)
    if reader is None:
        raise LakshanError("not a text, Markdown, HTML, XML or PDF file; save it as one")
    try:
        if not path.is_file():
            raise LakshanError("not an ordinary file")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise LakshanError(f"larger than {MAX_FILE_BYTES // 1_000_000} MB")
        pages, length = [], 0
        for text in reader(path):
            if (length := length + len(text)) > MAX_CHARACTERS:
                raise LakshanError(f"more than {MAX_CHARACTERS:,} characters of text; split it")
            if "\0" in text and reader is not _pdf:
                raise LakshanError("not UTF-8 text; save it as UTF-8")
            pages.append(_lines(text, wrapped=reader in (_text, _pdf, _xml)))
    except OSError as error:
        raise LakshanError(error.strerror) from None
    if not any(pages):
        raise LakshanError("holds no text; a scan needs OCR first" if reader is _pdf else "holds no text")
    return pages


def _text(path: Path) -> list[str]:
    return read_text(path).split("\f")


def _markdown(path: Path) -> list[str]:
    return ["\n".join(_markdown_lines(read_text(path)))]


def _markdown_lines(text: str) -> Iterator[str]:
    mark = ""
    for token in MarkdownIt("commonmark").enable("table").parse(text[: MAX_CHARACTERS + 1]):
        if token.type == "heading_open":
            mark = "#" * int(token.tag[1]) + " "
        elif token.type in ("list_item_open", "td_open"):
            mark = "- "
        elif token.type == "code_block":  # indented prose, more often than code
            yield token.content
        elif token.type == "inline":
            words, unlinked, links = "", "", 0
            for child in token.children or ():
                links += child.nesting * child.type.startswith("link_")
                piece = child.content if child.type in ("text", "code_inline") else ""
                words += " " if child.type.endswith("break") else piece
                unlinked += "" if links else piece
            if mark.startswith("#") or any(map(str.isalpha, unlinked)):  # links alone are a menu
                yield mark + words
            mark = ""
    if len(text) > MAX_CHARACTERS:
        yield text  # for the caller to refuse, without the wait for all of it to be parsed


def _html(path: Path) -> list[str]:
    import trafilatura  # slow to import

    content = trafilatura.extract(
        path.read_bytes(),
        output_format="xml",
        include_comments=False,
        no_fallback=True,
        prune_xpath=_NOT_CONTENT,
        config=_trafilatura_settings(),
    )
    return ["\n".join(_xml_lines(etree.fromstring(content.encode())))] if content else []


@cache
def _trafilatura_settings() -> Any:
    from trafilatura.settings import use_config

    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
    settings = use_config()
    # Below this size it would take the whole page instead, menus and all.
    settings.set("DEFAULT", "MIN_EXTRACTED_SIZE", "1")
    return settings


def _xml(path: Path) -> list[str]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(path.read_bytes().lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise LakshanError(f"not well-formed XML: {error.msg}") from None
    etree.strip_elements(root, etree.Entity, with_tail=False)  # type: ignore[attr-defined]
    return ["\n".join(_xml_lines(root))]


def _xml_lines(element: etree._Element) -> Iterator[str]:
    """Any schema: an element with text of its own is a paragraph, and one without is a container."""
    name = element.tag.rpartition("}")[2].lower()
    mark = _XML_MARKS.get(name, "")
    if level := re.fullmatch(r"h([1-6])", element.get("rend") or name):
        mark = "#" * int(level[1]) + " "
    if mark or any((text or "").strip() for text in (element.text, *(child.tail for child in element))):
        yield mark + _running_text(element).strip()
    else:
        for child in element:
            yield from _xml_lines(child)


def _running_text(element: etree._Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        block = len(child) > 1 or child.tag.rpartition("}")[2] in (*_XML_MARKS, "list", "ul", "p", "lb", "br")
        pieces.append("\n".join(["", *_xml_lines(child), ""]) if block else _running_text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _pdf(path: Path) -> Iterator[str]:
    import pypdf  # slow to import

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = pypdf.PdfReader(path).pages
        if len(pages) > MAX_PDF_PAGES:
            raise LakshanError(f"more than {MAX_PDF_PAGES} pages; split it")
        yield from (page.extract_text() for page in pages)
    except pypdf.errors.FileNotDecryptedError:
        raise LakshanError("locked with a password") from None
    except (LakshanError, OSError):
        raise
    except Exception as error:  # a damaged file raises all kinds
        raise LakshanError(f"not a readable PDF: {error}") from None


_READERS: dict[str, Callable[[Path], list[str] | Iterator[str]]] = {
    **dict.fromkeys((".txt", ".text"), _text),
    **dict.fromkeys((".md", ".markdown"), _markdown),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    ".pdf": _pdf,
}


def _lines(text: str, *, wrapped: bool) -> Page:
    """Tidy lines. Where the text was wrapped to a width, a line that was full runs on into the next."""
    raw = [_BULLET.sub("- ", " ".join(line.split())) for line in text.replace("\0", "").splitlines()]
    width = max(map(len, raw), default=0)
    wrapped = wrapped and _NARROWEST_WRAP <= width <= _WIDEST_WRAP
    paragraphs: list[list[str]] = []
    for before, line in zip(["", *raw], raw, strict=False):
        full = len(before) + len(line.partition(" ")[0]) >= 0.8 * width
        unfinished = not before.endswith((".", ":", "?", "!", "।")) and not before.startswith("#")
        if wrapped and before and full and unfinished and line and not line.startswith(("- ", "#")):
            paragraphs[-1].append(line)
        elif line:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs]
