"""From two elements that a person takes to be alike, the list that they belong to."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from lxml.html import HtmlElement

from graph_explorer.extract.selectors import is_xpath
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.recipes.pointing.marks import simple_selectors, stable_classes, tag_of
from graph_explorer.recipes.pointing.single import ancestors_within, anchor_selectors, by_label, select, selector_for

_ROW_TAGS = frozenset({"li", "tr", "article"})


def rows_of(one: HtmlElement, other: HtmlElement) -> tuple[HtmlElement, HtmlElement]:
    """The two rows that contain the two elements."""
    lines = [[*reversed(list(each.iterancestors())), each] for each in (one, other)]
    apart = [(left, right) for left, right in zip(*lines, strict=False) if left is not right]
    if not apart or apart[0][0].tag != apart[0][1].tag:
        raise InputError(message("pointing.not_rows"))
    if apart[0][0].tag in ("td", "th"):
        raise InputError(message("pointing.same_row"))
    return next((pair for pair in apart[1:] if _are_rows_of_groups(*pair)), apart[0])


def list_selector(one: HtmlElement, other: HtmlElement, peers: Sequence[HtmlElement] = ()) -> str:
    """A selector for both rows and their siblings, which matches no row of a differently built list."""
    root, parents = one.getroottree().getroot(), {one.getparent(), other.getparent()}
    for candidate in _candidates(one, other, root, peers):
        rows = select(root, candidate)
        if one in rows and other in rows and all(_belongs(row, one, parents) for row in rows):
            return candidate
    places = (parent.getroottree().getpath(parent) for parent in (one.getparent(), other.getparent()))
    return " | ".join(f"{place}/{tag_of(one)}" for place in dict.fromkeys(places))


def _are_rows_of_groups(one: HtmlElement, other: HtmlElement) -> bool:
    """Whether they are rows in different groups, such as Monday's second post and Tuesday's first."""
    if _kind(one) != _kind(other) or one.tag in ("td", "th") or not (one.tag in _ROW_TAGS or stable_classes(one)):
        return False
    return _rank(one) != _rank(other)


def _kind(element: HtmlElement) -> tuple[str, list[str]]:
    return element.tag, stable_classes(element)[:1]


def _rank(element: HtmlElement) -> int:
    return sum(_kind(each) == _kind(element) for each in element.itersiblings(preceding=True))


def _belongs(row: object, model: HtmlElement, parents: set[HtmlElement]) -> bool:
    if not isinstance(row, HtmlElement):
        return False
    if len(parents) == 1:
        return row.getparent() in _lines_of_grid(model)
    return [each.tag for each in row.iterancestors()] == [each.tag for each in model.iterancestors()]


def _lines_of_grid(card: HtmlElement) -> list[HtmlElement]:
    """The card's parent and, in a grid with a few cards on each line, the adjoining lines."""
    line = card.getparent()
    if line.tag != "div" or not stable_classes(card):
        return [line]

    def is_line(each: HtmlElement) -> bool:
        return (each.tag, each.attrib) == (line.tag, line.attrib) and all(_kind(part) == _kind(card) for part in each)

    return [line, *takewhile(is_line, line.itersiblings()), *takewhile(is_line, line.itersiblings(preceding=True))]


def _candidates(one: HtmlElement, other: HtmlElement, root: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[str]:
    parent, shared = one.getparent(), set(simple_selectors(other))
    coverage = {simple: len(select(parent, f"> {simple}")) for simple in simple_selectors(one) if simple in shared}
    step = max(coverage, key=coverage.__getitem__, default=tag_of(one))  # not `.pinned`, when both happen to be
    if coverage:
        yield step
    yield from (f"{anchor} > {step}" for anchor in anchor_selectors(parent))
    yield from (f"{place}/{tag_of(one)}" for place in by_label(parent, root, peers) if not coverage)
    for ancestor in ancestors_within(parent, root)[:6]:
        for anchor in anchor_selectors(ancestor)[:3]:
            yield f"{anchor} {step}" if coverage else f"{anchor} {tag_of(parent)} > {step}"
    yield f"{tag_of(parent)} > {step}"
    if parent is not root and not is_xpath(place := selector_for(parent, root)):
        yield f"{place} > {step}"
