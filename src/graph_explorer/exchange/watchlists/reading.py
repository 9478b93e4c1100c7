"""What the readers of the list formats share."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from graph_explorer.model.types import Types
from graph_explorer.resolution.periods import dates_in

_LONGEST_RANGE_YEARS = 30
_RANGE = re.compile(r"(?i)\b(?:to|between)\b|\d{4}\s*[-–]\s*\d{4}")
_APPROXIMATE = re.compile(r"(?i)\b(?:circa|approx|about|ca?\.)")


@dataclass
class ListReading:
    """What a reader learns about the list besides its entries."""

    name: str
    types: Types
    dates: list[str] = field(default_factory=list)  # the date that each file states for itself
    gaps: list[str] = field(default_factory=list)  # parts that could not be read
    notices: list[str] = field(default_factory=list)


def entry_fields(names: Iterable[str | None], others: Mapping[str, Iterable[str | None]]) -> dict[str, Any]:
    """The first name is the main one. Empty and repeated values are dropped, and a single value is no list."""
    listed = _distinct(names)
    fields: dict[str, Any] = {"name": listed[0]} if listed else {}
    if listed[1:]:
        fields["aliases"] = listed[1:]
    for name, given in others.items():
        if values := _distinct(given):
            fields[name] = values[0] if len(values) == 1 else values
    return fields


def birth_dates(text: str) -> list[str]:
    """A range becomes each of its years, and an approximate date also gives the year before and the year after."""
    dates = dates_in(text)
    years, margin = [int(each[:4]) for each in dates], bool(_APPROXIMATE.search(text))
    if dates and (margin or _RANGE.search(text)) and max(years) - min(years) <= _LONGEST_RANGE_YEARS:
        return list(map(str, range(min(years) - margin, max(years) + margin + 1)))
    return dates


def _distinct(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(text for each in values if each and (text := " ".join(each.split()))))
