"""The dates between which a link holds.

A link states them in its fields `start` and `end`. Pages and files have other names for those two, and ranges such
as `2015-19`, which are read here and nowhere else.
"""

import re
from typing import Any, NamedTuple

from graph_explorer.model.folding import fold

_START_NAMES = """start start_date startdate started started_on from from_date date_from valid_from since begin
    appointed appointed_on appointment_date date_appointed notified_on joined desde inicio fecha_inicio
    fecha_de_inicio debut date_debut date_de_debut depuis von seit beginn dal"""
_END_NAMES = """end end_date enddate ended ended_on to to_date date_to valid_to valid_until until resigned resigned_on
    resignation_date date_resigned ceased ceased_on left hasta fin fecha_fin fecha_de_fin date_fin
    date_de_fin bis ende"""
DATE_FIELDS = {
    **dict.fromkeys(_START_NAMES.split(), "start"),
    **dict.fromkeys(_END_NAMES.split(), "end"),
    **dict.fromkeys(("period", "dates", "years", "periodo", "periode", "zeitraum"), "period"),
}
_DATE = re.compile(r"(?<![0-9])[12][0-9]{3}(?:-[01][0-9](?:-[0-3][0-9])?)?(?![0-9])")
_OPEN_ENDED = re.compile(r"(?i)[0-9]\s*([–—]|-(?![0-9])|to\b)|\b(since|desde|present|now|actualidad|hoy)\b")
_YEAR = r"([12][0-9]{3})(?![0-9])"
_MONTH_PREFIXES = """jan|ene|gen feb|fev mar|maa apr|abr|avr may|mai|mag|mei jun|juin|giu jul|juil|lug aug|ago|aou
    sep|set oct|okt|ott|out nov dec|dic|dez"""
_MONTHS = [re.compile(each) for each in _MONTH_PREFIXES.split()]
_NAMED_MONTH = re.compile(
    rf"(?:(?<![0-9])([0-3]?[0-9])(?:st|nd|rd|th|\.| de)?[ -])?\b([a-z]{{3,}})\.?[ -]+(?:de +|([0-3]?[0-9]), *)?{_YEAR}"
)


class Period(NamedTuple):
    """Dates at their own precision: 2019, 2019-03 or 2019-03-14. With no end, the period lasts to this day."""

    start: str | None
    end: str | None

    def overlap(self, other: "Period") -> "Period | None":
        """Returns None if the periods are apart, or if either start is unknown."""
        if self.start is None or other.start is None:
            return None
        # "~" sorts after any digit, so that an end of 2019 includes all of that year.
        end = min((each for each in (self.end, other.end) if each), key=lambda each: each + "~", default=None)
        both = Period(max(self.start, other.start), end)
        return None if both.is_reversed else both

    @property
    def is_reversed(self) -> bool:
        return self.start is not None and self.end is not None and self.start > self.end + "~"

    def __str__(self) -> str:
        if self.start is None:
            return f"until {self.end}"
        return self.start if self.start == self.end else f"{self.start} to {self.end or 'now'}"


def date_role(field: str) -> str | None:
    """Says whether a field of this name holds a link's `start`, its `end`, or the whole `period`."""
    return DATE_FIELDS.get(re.sub(r"\W+", "_", fold(field)))


def period_of(fields: dict[str, Any]) -> Period | None:
    """Returns None when the fields give no date. `start` and `end` outrank their other names."""
    stated: dict[str, tuple[list[str], str]] = {}
    for name, value in fields.items():
        role = date_role(name)
        if role and (role == name or role not in stated) and (dates := dates_in(str(value))):
            stated[role] = dates, str(value)
    start = end = None
    if "period" in stated:
        dates, text = stated["period"]
        start, end = dates[0], None if len(dates) == 1 and _OPEN_ENDED.search(text) else dates[-1]
    start, end = (stated[role][0][0] if role in stated else held for role, held in (("start", start), ("end", end)))
    return Period(start, end) if start or end else None


def dates_in(text: str) -> list[str]:
    if len(text) != 7 and _DATE.fullmatch(text):  # 2015-19 is a range
        return [text]
    text = _NAMED_MONTH.sub(_named_date, fold(text[:200]))
    text = re.sub(rf"(?<![0-9])([0-3]?[0-9])([/.-])([0-3]?[0-9])\2{_YEAR}", _numeric_date, text)
    text = re.sub(r"\b([12][0-9]{3})[/.]([01][0-9])[/.]([0-3][0-9])\b", r"\1-\2-\3", text)
    text = re.sub(rf"(?<![0-9/.])(0?[1-9]|1[0-2])[/.]{_YEAR}", lambda found: f"{found[2]}-{found[1]:0>2}", text)
    text = re.sub(r"\b([12][0-9])([0-9]{2})(?:\s*[–—]\s*|-(?!0|1[0-2]))([0-9]{2})\s*$", _whole_years, text)
    return _DATE.findall(text)


def _named_date(found: re.Match[str]) -> str:
    month = next((number for number, names in enumerate(_MONTHS, 1) if names.match(found[2])), None)
    day = found[1] or found[3]
    return found[0] if month is None else f"{found[4]}-{month:02}" + (f"-{day:0>2}" if day else "")


def _numeric_date(found: re.Match[str]) -> str:
    """In 03/04/2019 either number can be the month, so only the year is known. With dots, the day comes first."""
    day, month = int(found[1]), int(found[3])
    if month > 12:
        day, month = month, day
    is_certain = month <= 12 and (day > 12 or day == month or found[2] == ".")
    return f"{found[4]}-{month:02}-{day:02}" if is_certain else found[4]


def _whole_years(span: re.Match[str]) -> str:
    """Spells out an end that is written with two digits, as in 2015-19."""
    century, first, last = span.groups()
    return f"{century}{first} to {int(century) + (last < first)}{last}"
