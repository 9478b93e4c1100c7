"""Sorting the cells of a column by what they mean: amounts by size, dates by time, and other text by its letters.

A column has many values but few shapes ("€1,111.11", "11 March 1111"), so each shape is parsed only once.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any

from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.extract.values.date_words import month_numbers
from graph_explorer.extract.values.numbers import to_number
from graph_explorer.model.folding import fold

_TO_SHAPE = bytes.maketrans(b"023456789", b"1" * 9)
_NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
_AMOUNT = re.compile(r"(?P<before>[^1]{0,6}?)[.,]?1[1.,'’\s]{0,30}(?<=1)\s?(?:[^\W\d]+\.?\s?){0,3}[^\w@]{0,3}")
_ISO_DATE = re.compile(r"1111-11(?:-11(?:[T ]11:11.*)?)?")
_NUMERIC_DATE = re.compile(r"(1{1,4})([-/.])(11?)\2(1{1,4})(?:,? (11?:11.*))?")
_MONTH_AND_YEAR = re.compile(r"(11?)/(1111)")
_DATE_WITH_WORDS = re.compile(r"[^1]{0,25}(?:(11?)[^1]{1,20})?(1111)(?:[^1]{1,8}(11?:11.*))?")


def sort_order(cells: Sequence[Any], *, descending: bool = False) -> list[int]:
    """The positions of the cells, in order: amounts, dates, other text, and empty cells last in either direction."""
    amounts: dict[int, Any] = {at: cell for at, cell in enumerate(cells) if type(cell) in (int, float)}
    texts = {at: text for at, cell in enumerate(cells) if at not in amounts and (text := _text_of(cell))}
    dates: dict[int, Any] = {}
    shapes = _by_shape(texts)
    point_is_decimal = _point_is_decimal(shapes)
    has_dates = any(_ISO_DATE.fullmatch(shape) or _date_spans(shape) for shape in shapes)
    day_first = has_dates and _day_comes_first(shapes, texts)
    for shape, places in shapes.items():
        if _ISO_DATE.fullmatch(shape) or (has_dates and shape == "1111"):
            dates.update(zip(places, map(texts.pop, places), strict=True))
        elif has_dates and (read := _date_reader(shape, day_first)):
            dates.update(zip(places, map(cache(read), map(texts.pop, places)), strict=True))
        elif (scale := _scale_of(shape, point_is_decimal)) is not None:
            digits = "\n".join(map(texts.pop, places)).encode().translate(None, _NOT_DIGITS).split()
            amounts.update(zip(places, (int(each) * scale for each in digits), strict=True))
    words: dict[int, Any] = dict(zip(texts, _alphabetical_keys(texts.values()), strict=False))
    groups = (words, dates, amounts) if descending else (amounts, dates, words)
    order = [at for keys in groups for at in sorted(keys, key=keys.__getitem__, reverse=descending)]
    return order + sorted(set(range(len(cells))).difference(order)) if len(order) < len(cells) else order


def _text_of(cell: Any) -> str:
    """A list or a record counts as its first value."""
    if isinstance(cell, str):
        return cell[:100].replace("\n", " ").strip()
    if isinstance(cell, list | dict):
        return next(filter(None, map(_text_of, cell.values() if isinstance(cell, dict) else cell)), "")
    return "" if cell is None else str(cell)


def _by_shape(texts: dict[int, str]) -> dict[str, list[int]]:
    """The places of the texts that have digits, by the text with every digit turned into a 1."""
    shapes = defaultdict(list)
    for at, shape in zip(
        texts, "\n".join(texts.values()).encode().translate(_TO_SHAPE).decode().split("\n"), strict=False
    ):
        if "1" in shape:
            shapes[shape].append(at)
    return shapes


def _alphabetical_keys(texts: Collection[str]) -> list[str]:
    """A number within a text is preceded by its length, so that "Berth 9" comes before "Berth 10"."""
    parts = re.split("([0-9]+)", fold("\n".join(texts)))
    parts[1::2] = [chr(len(digits) + 32) + digits for digits in parts[1::2]]
    return "".join(parts).split("\n")


def _point_is_decimal(shapes: Collection[str]) -> bool:
    """Whether 1.234 is near 1 or over 1,000, to judge by the column's other values."""
    comma, point = (re.compile(rf"1\{a}11?(?![1.,])|1\{b}111[.,]1") for a, b in (",.", ".,"))
    return sum(map(bool, map(point.search, shapes))) >= sum(map(bool, map(comma.search, shapes)))


def _scale_of(shape: str, point_is_decimal: bool) -> float | None:
    """What the digits of an amount of this shape are multiplied by. None if it is no amount."""
    if shape.startswith("(") and shape.endswith(")"):  # a loss, as accounts write it
        shape = f"-{shape[1:-1]}"
    if not (found := _AMOUNT.fullmatch(shape)) or not _can_precede_amount(found["before"]):
        return None
    for locale in (None, "en" if point_is_decimal else "de"):
        with suppress(ConversionError):
            number = to_number(shape, ValueContext(captured_at=datetime.now(UTC), locale=locale))
            return number / int("1" * shape.count("1"))
    return None


def _can_precede_amount(text: str) -> bool:
    """A sign or a currency, such as US$ or CHF. Any other word makes it a name, as in "Berth 7"."""
    letters = "".join(filter(str.isalpha, text))
    return not letters or any(unicodedata.category(each) == "Sc" for each in text) or letters in _currencies()


def _date_spans(shape: str) -> re.Match[str] | None:
    if found := _NUMERIC_DATE.fullmatch(shape):
        return found if (len(found[1]), len(found[4])) in {(1, 2), (2, 2), (1, 4), (2, 4), (4, 1), (4, 2)} else None
    found = _DATE_WITH_WORDS.fullmatch(shape)
    return found if found and _month_in(shape) else _MONTH_AND_YEAR.fullmatch(shape)


def _day_comes_first(shapes: dict[str, list[int]], texts: dict[int, str]) -> bool:
    """It does, unless some date of the column has a second number that cannot be a month."""
    for shape, places in shapes.items():
        if found := _NUMERIC_DATE.fullmatch(shape):
            second = slice(*found.span(3))
            if len(found[1]) < 3 and len(found[3]) == 2 and max(texts[at][second] for at in places) > "12":
                return False
    return True


def _date_reader(shape: str, day_first: bool) -> Callable[[str], str] | None:
    """A function that rewrites a date of this shape in ISO order."""
    if (found := _date_spans(shape)) is None:
        return None
    spans = [slice(*found.span(group + 1)) for group in range(found.re.groups)]  # an absent part is an empty slice
    if found.re is _MONTH_AND_YEAR:
        return lambda text: f"{text[spans[1]]}-{text[spans[0]]:0>2}"
    if found.re is _DATE_WITH_WORDS:
        (day, year, time), number = spans, _month_in(shape)
        return lambda text: f"{text[year]}-{number}-{text[day].zfill(2)}T{_clock(text[time])}"
    first, _, second, third, time = spans
    day, month, year = (third, second, first) if len(found[1]) == 4 else (first, second, third)
    day, month = (day, month) if day_first or len(found[1]) == 4 else (month, day)
    return lambda text: f"{_year(text[year])}-{text[month].zfill(2)}-{text[day].zfill(2)}T{_clock(text[time])}"


def _year(digits: str) -> str:
    return digits if len(digits) == 4 else ("19" if digits > "68" else "20") + digits


def _clock(time: str) -> str:
    if not time:
        return ""
    hour, _, rest = time.lower().partition(":")
    return f"{int(hour) % 12 + 12 * ('p' in rest) if 'm' in rest.replace('gmt', '') else int(hour):02}:{rest}"


def _month_in(shape: str) -> str | None:
    """The last month's name in it, since a weekday may come first: "mar" is also Tuesday in Spanish."""
    return next(filter(None, map(month_numbers().get, reversed(re.findall(r"[^\W\d]+", fold(shape))))), None)


@cache
def _currencies() -> set[str]:
    from babel.numbers import list_currencies

    return list_currencies()
