"""A selector for one element. Each candidate is run by the extractor's own engine before it is offered."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text
from graph_explorer.extract.selectors import Match, SelectorError, is_xpath, select_css, select_xpath
from graph_explorer.recipes.pointing.marks import marks, position, tag_of

_TELLING_TAGS = frozenset({"h1", "h2", "h3", "h4", "time", "address", "main", "article", "header", "footer", "img"})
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
    unique = (each for each in _described(element, scope, peers) if select(scope, each) == [element])
    reach = {each: sum(len(select(peer, each)) == 1 for peer in peers) for each in islice(unique, _COMPARED)}
    if scope in peers and len(peers) > 1:  # an id, an attribute or a label that one row alone has is that row's data
        reach = {each: rows for each, rows in reach.items() if rows > 1 or not {"#", "["} & set(each)}
    if reach:
        return max(reach, key=reach.__getitem__)
    return next(each for each in _counted(element, scope) if select(scope, each) == [element])


def ancestors_within(element: HtmlElement, scope: HtmlElement) -> list[HtmlElement]:
    return list(takewhile(lambda each: each is not scope, element.iterancestors()))


def handles(element: HtmlElement) -> list[str]:
    """Its marks, and its tag where that tells something."""
    return marks(element) + ([element.tag] if element.tag in _TELLING_TAGS or "-" in tag_of(element) else [])


def by_label(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[str]:
    """The value beside "Born" stays there when another page lists other things first."""
    values = [element, *ancestors_within(element, scope)[:3]]
    for depth, value in enumerate(values):
        label = value.getprevious()
        if label is None or "*" in map(tag_of, (label, *values[: depth + 1])):
            continue
        if scope.tag == "tr" and label.getparent() is scope:  # a row's heading is that row's data
            return
        spelled = label.xpath("normalize-space()")
        if not 0 < len(spelled) <= 40 or '"' in spelled:
            continue
        found = f'//{label.tag}[normalize-space()="{spelled}"]'
        # What only might be a label is one if another page has it too. In other rows, data repeats as well.
        repeats = scope.getparent() is None and _may_be_label(label) and any(select(peer, found) for peer in peers)
        if repeats or _is_label(label):
            inside = "".join(f"/{each.tag}" for each in reversed(values[:depth]))
            yield f"{found}/following-sibling::{value.tag}[1]{inside}"


def _is_label(element: HtmlElement) -> bool:
    says_so = element_text(element).endswith(":") or _LABEL_CLASS.search(element.get("class", ""))
    return element.tag in _LABEL_TAGS or bool(says_so)


def _may_be_label(element: HtmlElement) -> bool:
    return element.tag in _HEADINGS or len(element.getparent()) == 2


def _described(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[str]:
    own, tag = handles(element), tag_of(element)
    yield from own
    labelled = [each for each in by_label(element, scope, peers) if select(scope, each) == [element]]
    yield from labelled
    above = [handle for each in ancestors_within(element, scope)[:8] for handle in handles(each)[:3]][:12]
    yield from (f"{handle} {step}" for step in own[:3] for handle in above)
    # A bare tag would take another label's value on a page that lacks this one, or another column's in another row.
    is_page = scope.getparent() is None
    if element.tag not in _CELLS and scope.tag != "tr" and not (labelled and is_page):
        yield from (f"{handle} {tag}" for handle in above)
        if element.tag not in ("div", "span") or not is_page:
            yield tag


def _counted(element: HtmlElement, scope: HtmlElement) -> Iterator[str]:
    """By position under the nearest ancestor that has a name. The last candidate cannot fail."""
    path, above = [position(element)], ancestors_within(element, scope)
    for ancestor in above[:30]:
        yield from (" > ".join([handle, *path]) for handle in handles(ancestor)[:3])
        path.insert(0, position(ancestor))
    if len(above) <= 30:
        yield " > ".join(path) if scope.getparent() is None else "> " + " > ".join(path)
    steps = (f"/*[{each.getparent().index(each) + 1}]" for each in reversed([element, *above]))
    yield ("/*" if scope.getparent() is None else ".") + "".join(steps)
