"""From two elements that a person takes to be alike, the list that they belong to."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from lxml.html import HtmlElement

from graph_explorer.extract.selectors import is_xpath
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.recipes.pointing.marks import (
    Basis,
    Candidate,
    ancestors_within,
    anchor_selectors,
    passing_selectors,
    select,
    simple_selectors,
    stable_classes,
    tag_of,
)
from graph_explorer.recipes.pointing.single import candidates

_CARD_CLASS = re.compile(r"(?i)(card|tile)$")
_ROW_TAGS = frozenset({"li", "tr", "article"})


def rows_of(one: HtmlElement, other: HtmlElement) -> tuple[HtmlElement, HtmlElement]:
    """The two rows that contain the two elements."""
    lines = [[*reversed(list(each.iterancestors())), each] for each in (one, other)]
    apart = [(left, right) for left, right in zip(*lines, strict=False) if left is not right]
    if not apart or apart[0][0].tag != apart[0][1].tag:
        raise InputError(message("pointing.not_rows"))
    if apart[0][0].tag in ("td", "th"):
        raise InputError(message("pointing.same_row"))
    inner = (pair for pair in apart[1:] if _are_rows_of_groups(*pair) or _are_cards(*pair, clicked=one))
    return next(inner, apart[0])


def list_selector(one: HtmlElement, other: HtmlElement, peers: Sequence[HtmlElement] = ()) -> str:
    """A selector for both rows and their siblings, which matches no row of a differently built list."""
    root, parents = one.getroottree().getroot(), {one.getparent(), other.getparent()}

    def fits(candidate: Candidate) -> bool:
        rows = select(root, candidate.selector)
        return one in rows and other in rows and all(_belongs(row, one, parents) for row in rows)

    def merit(candidate: Candidate) -> tuple[bool, int, int]:
        pages = sum(bool(select(peer, candidate.selector)) for peer in peers)
        return pages > 0, -candidate.basis, pages

    if fitting := list(filter(fits, list_candidates([one, other], root, peers))):
        return max(fitting, key=merit).selector
    places = (parent.getroottree().getpath(parent) for parent in (one.getparent(), other.getparent()))
    return " | ".join(f"{place}/{tag_of(one)}" for place in dict.fromkeys(places))


def list_candidates(
    rows: Sequence[HtmlElement], scope: HtmlElement, peers: Sequence[HtmlElement] = ()
) -> Iterator[Candidate]:
    """Selectors that may match these rows and their like within `scope`. The caller checks what each one matches."""
    first = rows[0]
    above = [*ancestors_within(first, scope), scope]
    lines = [set(row.iterancestors()) for row in rows]
    depth = next((depth for depth, each in enumerate(above) if all(each in line for line in lines)), len(above) - 1)
    named, passing = (_shared(rows, kind, above[depth]) for kind in (simple_selectors, passing_selectors))
    steps = [(each, Basis.NAME) for each in named[:2]] + [(each, Basis.GUESS) for each in passing[:2]]
    yield from (Candidate(*step) for step in steps)
    for step, basis in [*steps[:1], (tag_of(first), Basis.GUESS if named else Basis.NAME)]:
        for level, holder in enumerate(above[: depth + 7]):
            between = [tag_of(each) for each in reversed(above[:level])]
            path = " > ".join([*between, step])
            if holder is scope:
                yield Candidate(path if scope.getparent() is None else f"> {path}", Basis.POSITION)
                break
            if depth <= level <= depth + 1:
                yield from _under(holder, scope, peers, between, step, first)
            anchors = [(each, basis) for each in anchor_selectors(holder)[:3]]
            for anchor, anchored in anchors + [(each, Basis.GUESS) for each in passing_selectors(holder)[:2]]:
                if level and step != first.tag:
                    yield Candidate(f"{anchor} {step}", anchored)
                yield Candidate(f"{anchor} > {path}", anchored if level <= depth + 1 else Basis.GUESS)


def _under(
    holder: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement], path: list[str], step: str, row: HtmlElement
) -> Iterator[Candidate]:
    """The rows by way of whatever identifies the element that holds them, such as its heading."""
    for place, basis in candidates(holder, scope, peers):
        if is_xpath(place):
            name = step.partition(".")[2].partition(".")[0]
            test = f'[contains(concat(" ", @class, " "), " {name} ")]' if name in row.classes else ""
            yield Candidate("/".join([place, *path, tag_of(row) + test]), basis)
        else:
            yield Candidate(" > ".join([place, *path, step]), basis)


def _shared(rows: Sequence[HtmlElement], kind: Callable[[HtmlElement], list[str]], holder: HtmlElement) -> list[str]:
    """What all the rows have. The commonest comes first, and not `.pinned`, when these happen to be."""
    shared = [each for each in kind(rows[0]) if all(each in kind(row) for row in rows[1:])]
    return sorted(shared, key=lambda each: -len(select(holder, each)))


def _are_rows_of_groups(one: HtmlElement, other: HtmlElement) -> bool:
    """Whether they are rows in different groups, such as Monday's second post and Tuesday's first."""
    if _kind(one) != _kind(other) or one.tag in ("td", "th") or not (one.tag in _ROW_TAGS or stable_classes(one)):
        return False
    return _rank(one) != _rank(other)


def _are_cards(one: HtmlElement, other: HtmlElement, clicked: HtmlElement) -> bool:
    """Whether they are cards on two lines of a grid, and not the cells of one column in two rows."""
    lines = [list(each.getparent()) for each in (one, other)]
    cards = [card for line in lines for card in line if _texts(card) or card.find(".//img") is not None]
    if one.tag in ("td", "th") or len(cards) < 3 or any(_kind(card) != _kind(one) for card in cards):
        return False
    if any(map(_CARD_CLASS.search, stable_classes(one))) and not _starts_alike(one, other, cards):
        return True
    path = "/".join([".", *(tag_of(each) for each in reversed([clicked, *ancestors_within(clicked, one)]))])
    is_built_alike = clicked is one or all(card.xpath(path) for card in cards)
    return is_built_alike and all(map(_has_parts, cards)) and not _starts_alike(one, other, cards)


def _starts_alike(one: HtmlElement, other: HtmlElement, cards: list[HtmlElement]) -> bool:
    """The cells of a column can each start with that column's label."""
    return _texts(one)[:1] == _texts(other)[:1] and any(_texts(card)[:1] != _texts(one)[:1] for card in cards)


def _has_parts(card: HtmlElement) -> bool:
    return len(_texts(card)) + (card.find(".//img") is not None) > 1


def _texts(element: HtmlElement) -> list[str]:
    return [text.strip() for text in element.itertext() if text.strip()]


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
    if line.tag not in ("div", "ul") or not (stable_classes(card) or _has_parts(card)):
        return [line]

    def is_line(each: HtmlElement) -> bool:
        is_alike = (each.tag, stable_classes(each)) == (line.tag, stable_classes(line))
        return is_alike and all(_kind(part) == _kind(card) for part in each)

    return [line, *takewhile(is_line, line.itersiblings()), *takewhile(is_line, line.itersiblings(preceding=True))]
