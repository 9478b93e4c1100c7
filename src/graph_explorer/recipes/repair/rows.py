"""Finding the rows of a list again, by the values that each of them held."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from lxml.html import HtmlElement

from graph_explorer.recipes.pointing.marks import ancestors_within
from graph_explorer.recipes.reading.results import FieldItem
from graph_explorer.recipes.repair.locating import Location, locate
from graph_explorer.recipes.repair.pages import Area, Example, squeezed
from graph_explorer.recipes.repair.spots import find_spots

_MAX_LEVELS = 12  # between a value and its row
_MAX_SHAPES = 4


@dataclass(frozen=True, eq=False)
class OldRow:
    """An item of the old list, and the elements of the new page that may be its row."""

    example: Example
    item: FieldItem

    @cached_property
    def cells(self) -> list[FieldItem]:
        return [cell for result in self.item.fields.values() for cell in result.items[:1] if not cell.fields] or (
            [] if self.item.fields else [self.item]
        )

    @cached_property
    def locations(self) -> list[Location]:
        """Of the two values that are rarest in the old list, and so tell this row from the others best."""
        listed = [cell.value for row in self.example.items for each in row.fields.values() for cell in each.items[:1]]
        rarest = sorted(self.cells, key=lambda cell: (listed.count(cell.value), -min(len(squeezed(cell.value)), 30)))
        located = (locate(self.example, cell, changed_too=False) for cell in rarest[:3])
        return [each for each in located if each.spots][:2]

    @cached_property
    def holders(self) -> dict[HtmlElement, int]:
        """Each element that may be the row, with the number of the row's values that it holds."""
        new = self.example.new
        seeds = [spot.element for each in self.locations for spot in each.spots[:6]]
        if not self.item.fields:
            return dict.fromkeys(seeds, 1)
        holders: dict[HtmlElement, int] = {}
        for seed in seeds:
            missing = self.cells
            for element in [seed, *ancestors_within(seed, new.element)][:_MAX_LEVELS]:
                if element is new.element or (
                    element.tag in ("body", "table", "tbody") and len(self.example.items) < 2
                ):
                    break
                if element in holders:
                    break
                missing = [cell for cell in missing if not find_spots(Area(new.page, element), cell, self.example.old)]
                holders[element] = len(self.cells) - len(missing)
        return holders


def paired(old_rows: Sequence[OldRow], rows: set[HtmlElement]) -> dict[HtmlElement, OldRow]:
    """Gives each of `rows` to the one old row whose values it holds most of."""
    offers = [(count, old, row) for old in old_rows for row, count in old.holders.items() if row in rows]
    pairs: dict[HtmlElement, OldRow] = {}
    for count, old, row in sorted(offers, key=lambda each: -each[0]):
        if row not in pairs and old not in pairs.values() and 2 * count >= len(old.cells):
            pairs[row] = old
    return pairs


def values_held(pairs: dict[HtmlElement, OldRow]) -> int:
    return sum(old.holders[row] for row, old in pairs.items())


def likely_rows(old_rows: Sequence[OldRow]) -> Iterator[list[HtmlElement]]:
    """Sets of elements at one depth of the page that hold the old rows' values one row each, innermost first."""
    by_shape: dict[tuple[str, ...], set[HtmlElement]] = defaultdict(set)
    for element in (element for old in old_rows for element in old.holders):
        by_shape[(element.tag, *(each.tag for each in element.iterancestors()))].add(element)
    pairings = [paired(old_rows, by_shape[shape]) for shape in sorted(by_shape, key=len, reverse=True)]
    most = max(map(values_held, pairings), default=0)
    yield from [list(each) for each in pairings if each and values_held(each) == most][:_MAX_SHAPES]


def is_stray(example: Example, row: HtmlElement) -> bool:
    """Whether the old page showed this text too, and only outside the list."""
    old, text = example.old.page.texts, example.new.page.texts.text_of(row)
    listed = [old.spans[item.element] for item in example.items if item.element is not None]
    spans = [span for span in old.occurrences(text, example.old.element) if old.is_whole(span)]
    is_inside = (start < span[1] and span[0] < end for span in spans for start, end in listed)
    return bool(spans) and len(listed) == len(example.items) and not any(is_inside)
