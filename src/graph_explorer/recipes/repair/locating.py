"""Deciding which spot of a new page is the old value's own, by comparing what is around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from lxml.html import HtmlElement

from graph_explorer.extract.documents import is_shown
from graph_explorer.recipes.pointing.labels import label_of, labelled_lines
from graph_explorer.recipes.pointing.marks import select, simple_selectors
from graph_explorer.recipes.reading.results import FieldItem
from graph_explorer.recipes.repair.agreement import is_same
from graph_explorer.recipes.repair.pages import Area, Example, Span, squeezed
from graph_explorer.recipes.repair.spots import Spot, find_spots, line_spot, options_of

_NEAR_CHARS = 12
_LANDMARKS = ("head", "nav", "aside", "footer", "form", "dialog")
_TIE = 0.5  # spots whose likeness differs by less than this cannot be told apart
_SAME_VALUE = 2.0


@dataclass(frozen=True)
class Surroundings:
    before: str  # backwards
    after: str
    label: str
    tag: str
    words: frozenset[str]  # of the attributes of the element and of its nearest ancestors
    region: tuple[object, ...]
    reads_attribute: bool

    def likeness(self, other: "Surroundings") -> float:
        """About 1 for each of the things that are alike. The label counts most, because people read it."""
        labels = (3 if self.label == other.label else -1.5) if self.label and other.label else 0
        words = len(self.words & other.words) / (len(self.words | other.words) or 1)
        tags = (self.tag == other.tag) * (1.5 if self.tag == "h1" else 0.6)
        unlike = 1.5 * (self.region != other.region) + (self.reads_attribute != other.reads_attribute)
        return _shared(self.before, other.before) + _shared(self.after, other.after) + labels + words + tags - unlike


@dataclass(frozen=True)
class Location:
    """The spots that are likeliest to be the old value's own. There are several when they cannot be told apart."""

    spots: list[Spot]
    likeness: float = 0.0
    has_same_label: bool = False
    has_other_label: bool = False


def locate(example: Example, item: FieldItem, *, changed_too: bool = True) -> Location:
    spots, was = find_spots(example.new, item, example.old), old_surroundings(example, item)
    if was is None:
        return Location([spot for spot in spots if not spot.is_cut] or spots)
    # The same text may have stood elsewhere on the old page too. Its counterpart there is not the value's own spot.
    twins = [
        _of_spot(example.old, each) for each in find_spots(example.old, item, example.old) if _is_apart(each, item)
    ]
    rated = []
    for spot in (*spots, *(_changed_spots(example, item, was) if changed_too else ())):
        now = _of_spot(example.new, spot)
        likeness = was.likeness(now)
        if spot.has_changed or all(twin.likeness(now) < likeness + _TIE for twin in twins):
            rated.append((likeness + _SAME_VALUE * (not spot.has_changed) - spot.is_cut, spot, now))
    if not rated:
        return Location([])
    best, first, now = max(rated, key=lambda each: each[0])
    near = {spot.span for rating, spot, _ in rated if rating > best - _TIE and spot.has_changed == first.has_changed}
    others = [spot for _, spot, _ in rated if spot.span in near and spot is not first]
    has_labels = bool(was.label and now.label)
    is_alike = was.label == now.label
    return Location([first, *others], was.likeness(now), has_labels and is_alike, has_labels and not is_alike)


def old_surroundings(example: Example, item: FieldItem) -> Surroundings | None:
    return None if item.element is None else of_item(example.old, item)


def of_item(area: Area, item: FieldItem) -> Surroundings:
    """The surroundings of a value that was read in `area`."""
    texts, element = area.page.texts, item.element
    # A value that includes the words before its colon, as a title does, has no label.
    lines = [each for each in labelled_lines(element) if not squeezed(item.value).startswith(squeezed(each.label))]
    line = next((each for each in lines if squeezed(item.value) in squeezed(each.value)), None)
    line = line or next((each for each in lines if len(lines) == 1 or each.label in (item.rule.selector or "")), None)
    span = next(texts.occurrences(squeezed(line.value), element), None) if line else None
    return _surroundings(area, element, span or texts.spans[element], line.label if line else "", bool(item.rule.attr))


def _of_spot(area: Area, spot: Spot) -> Surroundings:
    return _surroundings(area, spot.element, spot.span, spot.line.label if spot.line else "", bool(spot.rule.attr))


def _surroundings(area: Area, element: HtmlElement, span: Span, label: str, reads_attribute: bool) -> Surroundings:
    text, near = area.page.texts.text, [element, *islice(element.iterancestors(), 2)]
    names = (value for each in near for name, value in each.items() if name not in ("href", "src", "style", "content"))
    landmark = next((each.tag for each in element.iterancestors(*_LANDMARKS)), None)
    return Surroundings(
        before=text[max(0, span[0] - _NEAR_CHARS) : span[0]][::-1],
        after=text[span[1] : span[1] + _NEAR_CHARS],
        label=squeezed(label or label_of(element)),
        tag=element.tag,
        words=frozenset(re.findall(r"[a-z]{3,}", " ".join(names).lower())),
        region=(landmark, is_shown(element)),
        reads_attribute=reads_attribute,
    )


def _shared(one: str, other: str) -> float:
    """Digits count as alike, since the counters beside a value change."""
    pairs = zip(re.sub(r"\d", "0", one), re.sub(r"\d", "0", other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))) / max(len(one), len(other), 1)


def _is_apart(spot: Spot, item: FieldItem) -> bool:
    one, other = spot.element, item.element
    return one is not other and one not in other.iterancestors() and other not in one.iterancestors()


def _changed_spots(example: Example, item: FieldItem, was: Surroundings) -> Iterator[Spot]:
    """Spots with another value, under the old value's label, with its attribute, or between its neighbours."""
    area, texts, options = example.new, example.new.page.texts, options_of(item.rule)
    named = [found[0] for each in simple_selectors(item.element) if len(found := select(area.element, each)) == 1]
    for element in dict.fromkeys([*named, *_beside(area, was)]):
        lines = [each for each in labelled_lines(element) if squeezed(each.label) == was.label]
        reads = Area(area.page, element).read(replace(options, xpath="."))
        plain = Spot(element, options, reads[0].value, texts.spans[element]) if reads else None
        spot = line_spot(area, element, lines[0], item.rule) if lines else plain
        if spot is None or is_same(spot.value, item.value, options.convert):
            continue
        now = _of_spot(area, spot)
        sides = [_shared(was.before, now.before), _shared(was.after, now.after)]
        is_between = min(sides) == 1 or (max(sides) == 1 and _form(spot.value) == _form(item.value))
        is_new = not example.old.page.texts.shows(texts.text_of(element), example.old.element)
        if was.label == now.label != "" or (
            is_new and not (was.label and now.label) and (element in named or is_between)
        ):
            yield replace(spot, has_changed=True)


def _beside(area: Area, was: Surroundings) -> Iterator[HtmlElement]:
    texts, (start, end) = area.page.texts, area.page.texts.spans[area.element]
    yield from area.element if area.element.tag == "tr" else ()
    marks = [*((was.label + colon, 1) for colon in (":", "") if was.label), (was.before[::-1], 1), (was.after, 0)]
    for text, side in marks:
        for span in islice(texts.occurrences(text, area.element), 5):
            if start <= (edge := span[side] + side - 1) < end:
                inner = texts.around((edge, edge + 1))
                outer = [
                    each for each in [inner, *inner.iterancestors()][:4] if texts.spans[each][1 - side] == span[side]
                ]
                # Under a label, the value is all that follows it. Elsewhere it is one text.
                whole = [each for each in outer if was.label and squeezed(label_of(each)) == was.label]
                yield from whole[-1:] or [inner]


def _form(value: object) -> str:
    return re.sub(r"[\d.,]+[km]?", "0", squeezed(value))
