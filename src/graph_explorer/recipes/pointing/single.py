"""A selector for one element. Each candidate is run by the extractor's own engine before it is offered."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text
from graph_explorer.extract.selectors import Match, SelectorError, is_xpath, select_css, select_xpath
from graph_explorer.recipes.pointing.marks import position, simple_selectors, tag_of

_SEMANTIC_TAGS = frozenset({"h1", "h2", "h3", "h4", "time", "address", "main", "article", "header", "footer", "img"})
_LABEL_TAGS = frozenset({"dt", "th", "label"})
_LABEL_CLASS = re.compile(r"(?i)label\b")
_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_CELLS = frozenset({"td", "th"})
_COMPARED = 8


def select(scope: HtmlElement, selector: str) -> list[Match]:
    try:
        return select_xpath(scope, selector) if is_xpath(selector) else select_css(scope, selector, or_self=False)
    except SelectorError:
        return []


def selector_for(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement] = ()) -> str:
    """Matches `element` alone within `scope`. One that also works in `peers`, other pages or rows, is preferred."""
    if element is scope:
        return "."
    unique = (each for each in _descriptive_selectors(element, scope, peers) if select(scope, each) == [element])
    matches_in_peers = {each: sum(len(select(peer, each)) == 1 for peer in peers) for each in islice(unique, _COMPARED)}
    if scope in peers and len(peers) > 1:  # an id, an attribute or a label that one row alone has is that row's data
        matches_in_peers = {
            each: rows for each, rows in matches_in_peers.items() if rows > 1 or not {"#", "["} & set(each)
        }
    if matches_in_peers:
        return max(matches_in_peers, key=matches_in_peers.__getitem__)
    return next(each for each in _positional_selectors(element, scope) if select(scope, each) == [element])


def ancestors_within(element: HtmlElement, scope: HtmlElement) -> list[HtmlElement]:
    return list(takewhile(lambda each: each is not scope, element.iterancestors()))


def anchor_selectors(element: HtmlElement) -> list[str]:
    """The element's simple selectors, and its tag if that has a meaning."""
    return simple_selectors(element) + (
        [element.tag] if element.tag in _SEMANTIC_TAGS or "-" in tag_of(element) else []
    )


def by_label(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[str]:
    """XPaths that find a value by the label beside it, such as "Born", wherever a page puts that row."""
    values = [element, *ancestors_within(element, scope)[:3]]
    for depth, value in enumerate(values):
        label = value.getprevious()
        if label is None or "*" in map(tag_of, (label, *values[: depth + 1])):
            continue
        if scope.tag == "tr" and label.getparent() is scope:  # a row's heading is that row's data
            return
        label_text = label.xpath("normalize-space()")
        if not 0 < len(label_text) <= 40 or '"' in label_text:
            continue
        found = f'//{label.tag}[normalize-space()="{label_text}"]'
        # A doubtful label counts if another page has it too. Other rows prove nothing, since data repeats there.
        repeats = scope.getparent() is None and _may_be_label(label) and any(select(peer, found) for peer in peers)
        if repeats or _is_label(label):
            inside = "".join(f"/{each.tag}" for each in reversed(values[:depth]))
            yield f"{found}/following-sibling::{value.tag}[1]{inside}"


def _is_label(element: HtmlElement) -> bool:
    is_marked = element_text(element).endswith(":") or _LABEL_CLASS.search(element.get("class", ""))
    return element.tag in _LABEL_TAGS or bool(is_marked)


def _may_be_label(element: HtmlElement) -> bool:
    return element.tag in _HEADINGS or len(element.getparent()) == 2


def _descriptive_selectors(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[str]:
    own, tag = anchor_selectors(element), tag_of(element)
    yield from own
    labelled = [each for each in by_label(element, scope, peers) if select(scope, each) == [element]]
    yield from labelled
    above = [anchor for each in ancestors_within(element, scope)[:8] for anchor in anchor_selectors(each)[:3]][:12]
    yield from (f"{anchor} {step}" for step in own[:3] for anchor in above)
    # A bare tag would take another label's value on a page that lacks this one, or another column's in another row.
    is_page = scope.getparent() is None
    if element.tag not in _CELLS and scope.tag != "tr" and not (labelled and is_page):
        yield from (f"{anchor} {tag}" for anchor in above)
        if element.tag not in ("div", "span") or not is_page:
            yield tag


def _positional_selectors(element: HtmlElement, scope: HtmlElement) -> Iterator[str]:
    """Selectors by position under the nearest named ancestor. The last one always matches."""
    path, above = [position(element)], ancestors_within(element, scope)
    for ancestor in above[:30]:
        yield from (" > ".join([anchor, *path]) for anchor in anchor_selectors(ancestor)[:3])
        path.insert(0, position(ancestor))
    if len(above) <= 30:
        yield " > ".join(path) if scope.getparent() is None else "> " + " > ".join(path)
    steps = (f"/*[{each.getparent().index(each) + 1}]" for each in reversed([element, *above]))
    yield ("/*" if scope.getparent() is None else ".") + "".join(steps)
