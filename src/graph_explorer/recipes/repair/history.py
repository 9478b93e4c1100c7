"""Choosing, among the captures of one page, the earlier reading that a field's repair should start from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from graph_explorer.model.claims import Citation
from graph_explorer.model.recipe import Field
from graph_explorer.recipes.reading.results import FieldItem, FieldResult
from graph_explorer.recipes.repair.agreement import cells, kept_share, lost_cells
from graph_explorer.recipes.repair.pages import Area, Example, IndexedPage, squeezed

_VALUES_CHECKED = 200
_MOSTLY = 0.8


@dataclass(frozen=True)
class EarlierPage:
    page: IndexedPage
    stored: dict[str, list[Any]]  # by field, the values that the project holds from this capture


def example_of(field: Field, earlier: Sequence[EarlierPage], latest: IndexedPage) -> Example | None:
    """`earlier` is newest first. The site may have been read several times since its redesign."""
    new = Area.of(latest)
    now = data_of(new.read(*field.rules))
    examples = [Example(Area.of(each.page), _old_items(field, each, now), new) for each in earlier]
    return max(examples, key=lambda each: (*trouble(data_of(each.items), latest, now), bool(each.items)), default=None)


def trouble(old: Any, page: IndexedPage, now: Any) -> tuple[int, int]:
    """How many columns are empty now, and how many have lost most of their values while the page still shows those."""
    columns = [column for column, _ in cells(old)]
    lost = lost_cells(old, now)
    step = 1 + len(lost) // _VALUES_CHECKED
    shown = [column for column, value in lost[::step] if squeezed(value) in page.texts.text]
    displaced = sum(2 * step * shown.count(each) >= columns.count(each) for each in set(shown))
    return len({*columns} - {column for column, _ in cells(now)}), displaced


def data_of(items: Sequence[FieldItem]) -> list[Any]:
    return [item.data for item in items]


def _old_items(field: Field, earlier: EarlierPage, now: Any) -> list[FieldItem]:
    """The present rules show where the values stood, unless they were edited since and give other values there."""
    items, stored = Area.of(earlier.page).read(*field.rules), earlier.stored.get(field.name)
    is_confirmed = items and any(kept_share(data_of(items), each) > _MOSTLY for each in (stored, now))
    if not stored or earlier.page.dom is None or is_confirmed:
        return items
    return _as_items(field, stored, Citation(earlier.page.dom, ""))


def _as_items(field: Field, values: list[Any], citation: Citation) -> list[FieldItem]:
    rule = field.rules[0]
    items = [FieldItem(rule, citation, value) for value in values if value is not None]
    items = [item for item in items if isinstance(item.value, dict) == bool(rule.fields)]
    for item in items if rule.fields else ():
        for column in rule.fields:
            value = item.value.get(column.name)
            listed = value if isinstance(value, list) else [value]
            item.fields[column.name] = FieldResult(column, _as_items(column, listed, citation))
    return [replace(item, value=None) if rule.fields else item for item in items[: None if field.many else 1]]
