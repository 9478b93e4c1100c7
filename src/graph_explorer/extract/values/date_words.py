"""The names of months and weekdays, folded, in the languages that tables and timelines read."""

from functools import cache
from typing import Literal

from graph_explorer.model.folding import fold

_LANGUAGES = ("pl", "ru", "nl", "it", "de", "fr", "pt", "es", "en")  # a later one wins a shared name
_WIDTHS: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")


@cache
def month_numbers() -> dict[str, str]:
    from babel.dates import get_month_names

    return {
        fold(name).strip("."): f"{number:02}"
        for language in _LANGUAGES
        for width in _WIDTHS
        for context in ("stand-alone", "format")
        for number, name in get_month_names(width, context, language).items()
    }


@cache
def weekday_names() -> set[str]:
    from babel.dates import get_day_names

    names = (get_day_names(width, locale=language).values() for language in _LANGUAGES for width in _WIDTHS)
    return {part for each in names for name in each for part in fold(name).strip(".").split("-")}
