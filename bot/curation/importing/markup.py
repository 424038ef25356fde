"""HTML and XML as plain lines. A heading starts with `#`, and a list's item with `- `."""

import re
from collections.abc import Iterator

from lxml import etree

from engine.errors import LakshanError

Element = etree._Element

_HEADINGS = {f"h{level}": "#" * level + " " for level in range(1, 7)}
_MARKS = {
    **_HEADINGS,
    **dict.fromkeys(("title", "heading"), "## "),
    **dict.fromkeys(("li", "item", "list-item", "dd", "td"), "- "),
}
_BLOCKS = {
    *_MARKS,
    *("p", "br", "hr", "div", "ul", "ol", "list", "dl", "dt", "table", "tr", "th", "pre", "blockquote"),
    *("main", "article", "section", "header", "summary", "figcaption", "caption"),
}
_NEVER_CONTENT = (
    "head",
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "select",
    "button",
    "nav",
    "footer",
)
_FURNITURE = re.compile(
    r"\b(?:nav|navbar|navigation|menu|breadcrumbs?|cookies?|banner|footer|contentinfo|sidebar|related|advert)\b"
)


def html_text(html: str) -> str:
    """The page's own content. Extractors made for news pages drop short lists, and symptoms come in those."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
    root = etree.fromstring(html.encode(), parser)
    if "Excessive depth" in str(parser.error_log):
        raise LakshanError("its tags are nested too deeply; save it as text")
    if root is None:
        return ""
    etree.strip_elements(root, *_NEVER_CONTENT, etree.ProcessingInstruction, with_tail=False)
    content = next(root.iter("main"), root)
    for element in [element for element in content.iterdescendants() if _is_furniture(element)]:
        element.text, element[:] = "", []
    for element in content.iter():
        before, after = ("\n" + _MARKS.get(element.tag, ""), "\n") if element.tag in _BLOCKS else ("", "")
        element.text = before + re.sub(r"\s+|[\x00-\x1f\ufffe\uffff]", " ", element.text or "")
        element.tail = after + re.sub(r"\s+|[\x00-\x1f\ufffe\uffff]", " ", element.tail or "")
    return re.sub(r"(?m)^(-|#+) \s*(?=[^\s#-])|^(?:-|#+) *$", _keep_mark, _all_text(content))


def _keep_mark(found: re.Match[str]) -> str:
    """An item's words may stand in a paragraph of their own, or be missing."""
    return f"{found[1]} " if found[1] else ""


def _is_furniture(element: Element) -> bool:
    labels = " ".join(element.get(name, "") for name in ("id", "class", "role")).lower().replace("_", " ")
    if element.tag == "aside" or _FURNITURE.search(labels):
        # A wrapper round the whole page may be of the class "has-sidebar".
        return element.tag != "body" and next(element.iter("h1", "article"), None) is None
    if element.tag not in ("ul", "ol", "p", "div") or next(element.iter("a"), None) is None:
        return False
    linked = sum(_letters(link) for link in element.iter("a") if link.get("href"))
    before = element.getprevious()
    introduced = before is not None and _all_text(before).rstrip().endswith(":")
    return linked == _letters(element) and not introduced  # links alone are a menu


def _letters(element: Element) -> int:
    return sum(map(str.isalpha, _all_text(element)))


def _all_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def xml_text(xml: bytes) -> str:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(xml.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise LakshanError(f"not well-formed XML: {error.msg}") from None
    etree.strip_elements(root, etree.Entity, with_tail=False)
    return "\n".join(_xml_lines(root))


def _xml_lines(element: Element) -> Iterator[str]:
    """Any schema: an element with text of its own is a paragraph, and one without is a container."""
    mark = _MARKS.get(_name(element), "")
    if mark or any((text or "").strip() for text in (element.text, *(child.tail for child in element))):
        yield mark + _running_text(element).strip()
    else:
        for child in element:
            yield from _xml_lines(child)


def _running_text(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        block = len(child) > 1 or _name(child) in _BLOCKS
        pieces.append("\n".join(["", *_xml_lines(child), ""]) if block else _running_text(child))
        pieces.append(child.tail or "")
    return "".join(pieces)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()
