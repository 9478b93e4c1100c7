"""Parsing a `dom` capture, and reading the text of its elements."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from lxml import etree
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from graph_explorer.extract.controls import shown_in
from graph_explorer.extract.urls import resolve_url

HIDDEN = "data-gx-hidden"
FRAME = "gx-frame"
LINE_END = "\u2029"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISE = str.maketrans("0123456789", RAISED_DIGITS)

_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d);?|(?i:&#x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]);?)"
)
# A `dom` capture has this comment where an element is inside one that its start tag would close, as in <p><div>.
_NESTED = "<!--gx-nested-->"
_KEPT_OPEN = "gx-open-"
_CLOSES_EARLY = re.compile(
    r"(?s)(<!--.*?-->|<(script|style)[ >].*?</\2>)"
    r"|(</?)(?=(?:a|address|b|d[dlt]|font|form|h[1-6]|i|li|menu|ol|p|pre|s|small|span|u|ul)[ >])"
)
_METADATA = frozenset({"base", "link", "meta", "noscript", "script", "style", "template", "title"})
_NO_TEXT = frozenset({"script", "style", "noscript", "iframe", "head", "title"})
_CELLS = frozenset({"td", "th", "button", "input", "option", "select", "textarea"})
_BLOCKS = frozenset(
    "address article aside blockquote body br caption dd details dialog div dl dt fieldset figcaption figure footer "  # noqa: SIM905
    "form gx-frame h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table tr ul".split()
)
# A page that no browser rendered has no marks of what was shown, only the usual ways of hiding.
_HIDING_CLASSES = frozenset({"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "a11y-text"})
_HIDING_STYLE = re.compile(r"(?i)(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)")


def parse_html(dom: bytes, url: str = "") -> HtmlElement:
    """The root of a UTF-8 document, with the structure that a browser gives it."""
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    markup = _cleaned_markup(dom)
    if is_exact := _NESTED in markup:
        markup = _CLOSES_EARLY.sub(lambda found: found[1] or found[3] + _KEPT_OPEN, markup)
    try:
        root: HtmlElement = document_fromstring(markup.encode(), parser=parser)
    except etree.ParserError:  # nothing but white space or comments
        root = document_fromstring(b"<html><body></body></html>", parser=parser)
    root.getroottree().docinfo.URL = _document_base(root, url) or None
    for element in root.iter() if is_exact else ():
        if re.fullmatch(rf"{_KEPT_OPEN}[a-z1-6]+", element.tag):
            element.tag = element.tag.removeprefix(_KEPT_OPEN)
    for template in root.xpath("//template[not(@shadowrootmode)]"):
        template.text = None
        del template[:]  # rows that a script has yet to stamp out are not content
    _move_content_out_of_head(root)
    for row in () if is_exact else root.xpath("//table/tr"):
        _put_in_tbody(row)
    return root


def _cleaned_markup(dom: bytes) -> str:
    """Removes the control characters and the early </html> that a browser tolerates and lxml does not."""
    markup = _CONTROL.sub(" ", dom.decode("utf-8", "replace"))
    before, end, after = markup.rpartition("</html>")
    return before + after if end and "<" in after else markup  # lxml drops what follows </html>


def _move_content_out_of_head(root: HtmlElement) -> None:
    """With no <body> tag, libxml2 leaves elements that it does not know, such as <article>, in the head."""
    strays = list(dropwhile(lambda each: each.tag in _METADATA, root.xpath(f"head[not(@{HIDDEN})]/*")))
    if not strays:
        return
    body = root.find("body")
    if body is None:
        root.append(body := root.makeelement("body"))
    strays[-1].tail, body.text = (strays[-1].tail or "") + (body.text or ""), None
    body[:0] = strays


def _put_in_tbody(row: HtmlElement) -> None:
    body = row.getprevious()
    if body is None or body.tag != "tbody":
        body = row.makeelement("tbody")
        row.addprevious(body)
    body.append(row)


def base_url(element: HtmlElement) -> str:
    """What a relative address in `element` is relative to. A blank or `srcdoc` frame takes its parent's."""
    for frame in element.iterancestors(FRAME):
        if (url := str(frame.get("data-base") or frame.get("data-url", ""))).startswith(("http:", "https:")):
            return url
    return str(element.getroottree().docinfo.URL or "")


def _document_base(root: HtmlElement, url: str) -> str:
    """The first <base> counts, wherever it stands."""
    for base in root.iter("base"):
        if "href" in base.attrib and next(base.iterancestors(FRAME, "template", "svg", "noscript"), None) is None:
            resolved = resolve_url(url, base.get("href"))
            return resolved if resolved.startswith(("http:", "https:")) else url
    return url


def hides_itself(element: HtmlElement) -> bool:
    attributes = element.attrib
    return (
        HIDDEN in attributes
        or "hidden" in attributes
        or not _HIDING_CLASSES.isdisjoint(attributes.get("class", "").split())
        or bool(_HIDING_STYLE.search(attributes.get("style", "")))
    )


def is_shown(element: HtmlElement) -> bool:
    return not any(hides_itself(each) for each in (element, *element.iterancestors()))


def element_text(element: HtmlElement, *, visible: bool = False) -> str:
    """Its whole text with white space collapsed. Blocks and line breaks part words; inner scripts are left out."""
    return " ".join("".join(text for text, _ in text_pieces(element, visible=visible)).split())


def text_lines(element: HtmlElement) -> list[str]:
    """What is shown, one line for each block."""
    text = "".join(text for text, _ in text_pieces(element, visible=True))
    return [line for block in text.split(LINE_END) if (line := " ".join(block.split()))]


def text_pieces(top: HtmlElement, *, visible: bool) -> Iterator[tuple[str, HtmlElement]]:
    """Each run of text in reading order, with the element that shows it. `LINE_END` parts the blocks."""
    pending: list[tuple[HtmlElement | str, HtmlElement, bool]] = [(top, top, False)]  # pages nest too deeply to recurse
    after_digit = False
    while pending:
        item, parent, preformatted = pending.pop()
        if isinstance(item, str):
            if after_digit and item[0].isdigit() and parent.xpath("ancestor-or-self::*[position() < 4][self::sup]"):
                item = item.translate(RAISE)  # a footnote or cents must not lengthen the number before it
            after_digit = item[-1].isdigit()
            yield item.replace("\n", LINE_END) if preformatted else item, parent
        elif item is top or not (item.tag in _NO_TEXT or (visible and hides_itself(item))):
            gap = LINE_END if item.tag in _BLOCKS else " " if item.tag in _CELLS else ""
            inside = preformatted or item.tag == "pre"
            pending += [(each, item, inside) for each in reversed([gap, *_content(item), gap]) if each != ""]


def _content(element: HtmlElement) -> list[HtmlElement | str]:
    """Text and children in order. A shadow host's own children stand where its slots put them."""
    if element.tag in ("input", "select") and (shown := shown_in(element)) is not None:
        return shown
    if element.tag == "slot":
        shadow = next(element.iterancestors("template"), None)
        if shadow is not None and (assigned := _assigned(shadow.getparent(), element.get("name", ""))):
            return assigned
    if len(element) and element[0].get("shadowrootmode") and element[0].find(".//slot") is not None:
        slots = {slot.get("name", "") for slot in element[0].iter("slot")}
        names = {"", *(child.get("slot", "") for child in element)}
        return [element[0], *(each for name in sorted(names - slots) for each in _assigned(element, name))]
    return [element.text or "", *(each for child in element for each in (child, child.tail or ""))]


def _assigned(host: HtmlElement, slot: str) -> list[HtmlElement | str]:
    content: list[HtmlElement | str] = [] if slot else [host.text or ""]
    for child in host:
        if not child.get("shadowrootmode") and child.get("slot", "") == slot:
            content.append(child)
        if not slot:
            content.append(child.tail or "")
    return content if any(not isinstance(each, str) or each.strip() for each in content) else []
