"""Selectors for one element. Each candidate is run by the extractor's own engine before it is offered."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lxml.html import HtmlElement

from graph_explorer.recipes.pointing.labels import by_label, label_of
from graph_explorer.recipes.pointing.marks import (
    Basis,
    Candidate,
    ancestors_within,
    anchor_selectors,
    passing_selectors,
    position,
    tag_of,
)
from graph_explorer.recipes.pointing.marks import select as select

_CELLS = frozenset({"td", "th"})
_COMPARED = 8


def selector_for(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement] = ()) -> str:
    """Matches `element` alone within `scope`. One that also works in `peers`, other pages or rows, is preferred."""
    found = list(candidates(element, scope, peers))
    matches = {each: sum(len(select(peer, each.selector)) == 1 for peer in peers) for each in found}
    if scope in peers and len(peers) > 1:  # an id, an attribute or a label that one row alone has is that row's data
        found = [each for each in found[:-1] if matches[each] > 1 or not {"#", "["} & set(each.selector)] + found[-1:]

    label = label_of(element) if scope.getparent() is None else ""

    def merit(each: Candidate) -> tuple[bool, bool, int, int]:
        # What no other page has belongs to this page, unless it is a label, which the others may just lack.
        is_own = bool(peers) and not matches[each] and not (each.basis is Basis.NAME and each.selector[0] == "/")
        return not (label and _takes_other_label(each.selector, label, peers)), not is_own, -each.basis, matches[each]

    return max(found, key=merit).selector


def _takes_other_label(selector: str, label: str, peers: Sequence[HtmlElement]) -> bool:
    """A class such as `first` or `highlight` can go with the line's place, and not with what it says."""
    firsts = (each for peer in peers for each in select(peer, selector)[:1] if isinstance(each, HtmlElement))
    return selector[0] != "/" and any(label_of(each) not in ("", label) for each in firsts)


def candidates(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement] = ()) -> Iterator[Candidate]:
    """Selectors that match `element` alone within `scope`, the most lasting first. There is always one."""
    if element is scope:
        yield Candidate(".", Basis.NAME)
        return
    labelled = [each for each in by_label(element, scope, peers) if select(scope, each.selector) == [element]]
    kinds = (
        (_by_name(element, scope, labelled), _COMPARED),
        (_by_guess(element, scope, labelled), _COMPARED // 2),
        ((Candidate(each, Basis.POSITION) for each in _by_position(element, scope)), 2),
    )
    for kind, most in kinds:
        yield from islice((each for each in kind if select(scope, each.selector) == [element]), most)


def _by_name(element: HtmlElement, scope: HtmlElement, labelled: list[Candidate]) -> Iterator[Candidate]:
    own, tag = anchor_selectors(element), tag_of(element)
    clear = [each for each in labelled if each.basis is Basis.NAME]
    yield from (Candidate(each, Basis.NAME) for each in own)
    yield from clear
    above = [anchor for each in ancestors_within(element, scope)[:8] for anchor in anchor_selectors(each)[:3]][:12]
    selectors = [f"{anchor} {step}" for step in own[:3] for anchor in above]
    # A bare tag would take another label's value on a page that lacks this one, or another column's in another row.
    is_page = scope.getparent() is None
    if element.tag not in _CELLS and scope.tag != "tr" and not (clear and is_page):
        selectors += [f"{anchor} {tag}" for anchor in above]
        if element.tag not in ("div", "span") or not is_page:
            selectors.append(tag)
    yield from (Candidate(each, Basis.NAME) for each in selectors)


def _by_guess(element: HtmlElement, scope: HtmlElement, labelled: list[Candidate]) -> Iterator[Candidate]:
    """These may not last, but they then match nothing, where a position would give another value."""
    own = passing_selectors(element)
    yield from (Candidate(each, Basis.GUESS) for each in own)
    yield from (each for each in labelled if each.basis is Basis.GUESS)
    steps = [*anchor_selectors(element)[:1], *own[:1]] or ([] if element.tag in _CELLS else [tag_of(element)])
    for depth, ancestor in enumerate(ancestors_within(element, scope)[:6]):
        for anchor in [*anchor_selectors(ancestor)[:2], *passing_selectors(ancestor)[:2]]:
            yield from (Candidate(f"{anchor} {'' if depth else '> '}{step}", Basis.GUESS) for step in steps)


def _by_position(element: HtmlElement, scope: HtmlElement) -> Iterator[str]:
    """Selectors by position under the nearest named ancestor. The last one always matches."""
    path, above = [position(element)], ancestors_within(element, scope)
    for ancestor in above[:30]:
        anchors = [*anchor_selectors(ancestor)[:3], *passing_selectors(ancestor)[:1]]
        yield from (" > ".join([anchor, *path]) for anchor in anchors)
        path.insert(0, position(ancestor))
    if len(above) <= 30:
        yield " > ".join(path) if scope.getparent() is None else "> " + " > ".join(path)
    steps = (f"/*[{each.getparent().index(each) + 1}]" for each in reversed([element, *above]))
    yield ("/*" if scope.getparent() is None else ".") + "".join(steps)
