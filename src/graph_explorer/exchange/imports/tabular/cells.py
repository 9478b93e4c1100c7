"""The text of a cell, and the numbers and dates that a column of cells spells."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from typing import Any

Convert = Callable[[str], Any]  # None: this cell does not fit
NOTHING = frozenset({"-", "--", "–", "—", "?", "n/a", "n.a.", "#n/a", "none", "null", "nan", "unknown", "tbd", "n/d"})

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\u202a-\u202e\u2060\ufeff]")
_NUMBERS = {
    mark: re.compile(rf"-?(0|[1-9]\d*|[1-9]\d{{0,2}}([{group} ']\d{{3}})+)([{mark}]\d+)?([eE][-+]?\d\d?)?", re.ASCII)
    for mark, group in (".,", ",.")
}
_THREE_NUMBERS = re.compile(r"(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})", re.ASCII)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAMED = re.compile(r"(?:(\d\d?)[ -]([a-z]{3})[a-z]*\.?|([a-z]{3})[a-z]*\.? (\d\d?)),?[ -](\d{4})")


class AmbiguousError(Exception):
    """The cells can be read in two ways. The arguments are an example, and the two mappings that would settle it."""


def clean(cell: str) -> str:
    """Without the space around it and what cannot be seen, and with accents in one spelling."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    text = _INVISIBLE.sub("", cell).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ").strip()


def to_number(mark: str, text: str) -> int | float | None:
    """Leading zeros, a plus sign and more than 15 digits make a code, not a number."""
    text = text if text.isascii() else unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'")
    if len(text) > 25 or not _NUMBERS[mark].fullmatch(text):
        return None
    plain = re.sub(rf"[^-+\deE{mark}]", "", text).replace(mark, ".")
    if len(plain.lower().partition("e")[0].replace(".", "").lstrip("-0")) > 15:
        return None
    number = float(plain)
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def to_date(order: str, text: str) -> str | None:
    with suppress(ValueError):
        if found := _THREE_NUMBERS.fullmatch(text):
            first, second, third = int(found[1]), int(found[3]), int(found[4])
            if len(found[1]) == 4:
                return date(first, second, third).isoformat()
            if len(found[4]) == 4:
                return date(third, *((second, first) if order == "dmy" else (first, second))).isoformat()
        elif found := _MONTH_NAMED.fullmatch(text.lower()):
            return date(int(found[5]), _MONTHS.index(found[2] or found[3]) + 1, int(found[1] or found[4])).isoformat()
    return None


def from_serial(text: str) -> str | None:
    """A spreadsheet's count of days, for the years 1954 to 2064."""
    if len(text) == 5 and text.isascii() and text.isdigit() and 20_000 <= int(text) <= 60_000:
        return (date(1899, 12, 30) + timedelta(days=int(text))).isoformat()
    return None


def number_reader(samples: Sequence[str], prefers_point: bool) -> Convert | None:
    if any(re.fullmatch(r"[0+]\d+|\d{16,}|\d+[eE]\d+", each) for each in samples):
        return None
    readers: dict[str, Convert] = {"number:point": partial(to_number, "."), "number:comma": partial(to_number, ",")}
    has_comma = any("," in each for each in samples)
    return _best(readers, samples, first_wins=prefers_point and not has_comma)


def date_reader(samples: Sequence[str], is_dated: bool) -> Convert | None:
    """Under a heading that `is_dated`, any number of cells may say something else, such as `present`."""
    readers: dict[str, Convert] = {f"date:{order}": partial(to_date, order) for order in ("dmy", "mdy")}
    if is_dated:
        samples = [each for each in samples if any(read(each) for read in readers.values())]
    return _best(readers, samples, first_wins=all("." in each for each in samples))


def _best(readers: dict[str, Convert], samples: Sequence[str], *, first_wins: bool) -> Convert | None:
    """Of two ways to read a column, the one that reads every cell that the other does."""
    (one, other), results = readers.values(), [list(map(each, samples)) for each in readers.values()]
    pairs = list(zip(*results, strict=True))
    if not samples or sum(pair != (None, None) for pair in pairs) < 0.7 * len(samples):
        return None
    only_one = any(first is not None and second is None for first, second in pairs)
    only_other = any(first is None and second is not None for first, second in pairs)
    if only_one != only_other:
        return one if only_one else other
    twofold = [text for text, pair in zip(samples, pairs, strict=True) if None not in pair and pair[0] != pair[1]]
    if twofold and not first_wins:
        raise AmbiguousError(twofold[0], *readers)
    return partial(_where_unambiguous, one, other) if only_one or not first_wins else one


def _where_unambiguous(one: Convert, other: Convert, text: str) -> Any:
    first, second = one(text), other(text)
    return second if first is None else first if second in (None, first) else None
