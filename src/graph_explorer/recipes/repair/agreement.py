"""Comparing two readings of one field."""

from collections.abc import Iterator
from typing import Any

from graph_explorer.recipes.repair.pages import squeezed


def is_same(one: Any, other: Any, conversion: str | None = None) -> bool:
    """A date is the same when the site now gives its time of day too, or no longer does."""
    if conversion == "date" and isinstance(one, str) and isinstance(other, str) and ("T" in one) != ("T" in other):
        return one[:10] == other[:10]
    return bool(one == other) or squeezed(one) == squeezed(other)


def cells(data: Any, column: str = "") -> Iterator[tuple[str, Any]]:
    """Each single value of a reading, with the name of its column."""
    if isinstance(data, dict):
        for name, each in data.items():
            yield from cells(each, f"{column}.{name}")
    elif isinstance(data, list):
        for each in data:
            yield from cells(each, column)
    elif data is not None:
        yield column, data


def lost_cells(old: Any, new: Any) -> list[tuple[str, Any]]:
    """The old values that their column no longer gives."""
    kept = {(column, squeezed(value)) for column, value in cells(new)}
    return [(column, value) for column, value in cells(old) if (column, squeezed(value)) not in kept]


def kept_share(old: Any, new: Any) -> float:
    total = sum(1 for _ in cells(old))
    return 1 - len(lost_cells(old, new)) / total if total else 1.0
