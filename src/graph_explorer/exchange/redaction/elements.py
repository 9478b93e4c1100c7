"""The elements of a page that were chosen for masking."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import urljoin

from lxml.html import HtmlElement, tostring

from graph_explorer.exchange.redaction.masker import MASK
from graph_explorer.extract.documents import HIDDEN, element_text, parse_html
from graph_explorer.extract.selectors import SelectorError, check_css, check_xpath, is_xpath, select_css, select_xpath
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_SHORTEST_TEXT = 3
_KEPT_ATTRIBUTES = ("class", "id", "width", "height", HIDDEN)
_TEXT_ATTRIBUTES = ("alt", "title", "aria-label", "value", "content")
_BOX = "background:#000;color:#fff"
_TOKEN_NAME = re.compile(r"(?i)csrf|xsrf|token|nonce|dtsg")


def check_selector(selector: str) -> None:
    try:
        (check_xpath if is_xpath(selector) else check_css)(selector)
    except SelectorError as error:
        raise InputError(message("redaction.bad_selector", selector=selector, reason=error)) from None


def chosen_elements(root: HtmlElement, selector: str) -> list[HtmlElement]:
    """A selector that ends at a text or an attribute chooses the element that has it."""
    matches = (select_xpath if is_xpath(selector) else select_css)(root, selector)
    owners = (each.getparent() if isinstance(each, str) and hasattr(each, "getparent") else each for each in matches)
    return [each for each in owners if isinstance(each, HtmlElement)]


def texts_of(element: HtmlElement) -> set[str]:
    """What an element says and where it links to, which is then masked everywhere else too."""
    texts = {element_text(element)}
    for each in element.iter():
        if each.tag not in ("script", "style"):
            texts.update([each.text or "", *(child.tail or "" for child in each)])
            texts.update(each.get(name, "") for name in _TEXT_ATTRIBUTES)
            texts.update(re.findall(r"(?:^|:)([^:]*\w[^:]*)$", each.get("href", "")) if each.tag == "a" else ())
    collapsed = (" ".join(text.split()) for text in texts)
    return {text for text in collapsed if _SHORTEST_TEXT <= len(text) <= 500 and re.search(r"[^\W\d]|\d{5}", text)}


def pictures_of(element: HtmlElement, url: str) -> Iterator[str]:
    """The addresses of its images, such as the researcher's portrait."""
    for each in element.iter():
        candidates = (candidate.split() for candidate in each.get("srcset", "").split(","))
        styled = re.findall(r"""url\(["']?([^"')]+)""", each.get("style", ""))
        for address in (each.get("src", ""), *(words[0] for words in candidates if words), *styled):
            if address and "[" not in address:
                yield urljoin(url, address.strip())


def form_tokens(root: HtmlElement) -> Iterator[str]:
    """The tokens that a site writes into a logged-in page, and that no cookie holds."""
    for each in root.xpath("//input[@type='hidden'] | //meta[@name]"):
        value = each.get("value") or each.get("content") or ""
        if _TOKEN_NAME.search(each.get("name", "")) and len(value) >= 20:
            yield value


def without_elements(html: str, selectors: Sequence[str]) -> str:
    """Each chosen element becomes a black box. A page with none is returned as it came."""
    root = parse_html(html.encode(errors="replace"))
    chosen = [element for selector in selectors for element in chosen_elements(root, selector)]
    for element in chosen:
        kept = {name: element.get(name) for name in _KEPT_ATTRIBUTES if name in element.attrib}
        element.clear(keep_tail=True)
        element.attrib.update(kept | {"style": _BOX})
        if element.tag in ("img", "input"):
            element.set("alt" if element.tag == "img" else "value", MASK)
        elif element.tag not in ("script", "style"):
            element.text = MASK
    return str(tostring(root.getroottree(), encoding="unicode")) if chosen else html
