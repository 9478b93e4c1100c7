"""The main text of a page: what a reader came for, without the site around it."""

from copy import deepcopy

from lxml.html import HtmlElement

from graph_explorer.extract.content.features import Features, line_features
from graph_explorer.extract.content.kinds import declared_kinds
from graph_explorer.extract.content.layout import Line, page_lines, total_size
from graph_explorer.extract.content.model import probabilities
from graph_explorer.extract.content.selection import main_lines, outside_landmarks
from graph_explorer.extract.documents import FRAME, HIDDEN, element_text, text_lines

_LEAST_JUDGED_BYTES = 400
_MOST_JUDGED_ELEMENTS = 40_000  # the article extractor takes minutes on far larger pages, which are lists anyway


def page_text(root: HtmlElement) -> str:
    lines = readable_lines(root)
    if total_size(lines) < _LEAST_JUDGED_BYTES or root.xpath("count(//*)") > _MOST_JUDGED_ELEMENTS:
        kept = outside_landmarks(lines)
    else:
        kept = main_lines(lines, probabilities(page_features(root, lines)), declared_kinds(root))
    return "\n".join(line.text for line in lines if line in kept) or element_text(root)


def readable_lines(root: HtmlElement) -> list[Line]:
    """A page that shows next to nothing until its scripts run may have its content in <noscript>, as forums do."""
    lines = page_lines(root)
    if total_size(lines) >= _LEAST_JUDGED_BYTES:
        return lines
    for fallback in root.xpath("//body//noscript"):
        if len("".join(text_lines(fallback)).encode()) >= _LEAST_JUDGED_BYTES:
            fallback.tag = "div"
    return page_lines(root)


def page_features(root: HtmlElement, lines: list[Line]) -> Features:
    return line_features(root, lines, _article(root))


def _article(root: HtmlElement) -> str:
    from graph_explorer.extract.libraries import trafilatura

    shown = deepcopy(root)
    for hidden in shown.xpath(f"//body//*[@{HIDDEN}]"):
        hidden.drop_tree()
    for wrapper in shown.xpath(f"//template | //{FRAME}"):
        wrapper.tag = "div"
    try:
        return trafilatura.extract(shown, include_comments=False, favor_precision=True) or ""
    except RecursionError:  # replies quoted inside replies, which are no article
        return ""
