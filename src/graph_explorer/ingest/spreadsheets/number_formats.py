"""A cell's value as its number format shows it.

A format can hold part of the value: the zeros of 00445791, the dashes of a phone number, a per cent sign or a unit.
That part is applied. Rounding, thousands marks and the order of a date's parts are not, so that nothing is lost.
"""

import operator
import re
import unicodedata
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARE = {"<=": "le", ">=": "ge", "<>": "ne", "<": "lt", ">": "gt", "=": "eq"}
_PLACES = ("0", "#", "?")
_CURRENCY_WORDS = frozenset({"USD", "EUR", "GBP", "CHF", "zł", "kr", "kr.", "Kč", "Ft", "lei", "руб.", "р."})
_ADDS_NOTHING = re.compile(r"(?i)general|@|[#,]*0|.*d.*")


def changes_values(code: str) -> bool:
    bare = re.sub(r'"[^"]*"|\\.|\[[^\]]*\]', "_", code)
    return bool(code) and not _ADDS_NOTHING.fullmatch(bare)


def plain_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return str(int(value)) if value.is_integer() and abs(value) < 1e21 else f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case timedelta() if value >= timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def shown_text(value: object, code: str) -> str:
    text = plain_text(value)
    if isinstance(value, date):
        return _to_its_precision(text, _sections(code)[0])
    if isinstance(value, str):
        section = next((each for each in _sections(code) if "@" in each), ["@"])
        return "".join(text if token == "@" else _literal(token) for token in section) if text else ""
    if isinstance(value, bool) or not isinstance(value, int | float) or not re.fullmatch(r"-?[\d.]+(e-\d+)?", text):
        return text
    shown = _number(abs(Decimal(text)), _section_for(value, code))
    return text if shown is None else "-" * (value < 0) + shown


@lru_cache(maxsize=1024)
def currency_of(code: str) -> str:
    """The sign or code of the currency that a format names, or nothing."""
    section = _sections(code)[0]
    literal = "".join(_literal(token) for token in section if token not in (*_PLACES, ".", ",")).strip()
    is_money = any(re.match(r"\[\$[^-\]]", token) for token in section) or literal in _CURRENCY_WORDS
    return literal if is_money or any(unicodedata.category(each) == "Sc" for each in literal) else ""


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append("0" if token.lower() == "general" else token)
    return sections


def _section_for(value: float, code: str) -> list[str]:
    """The sections for negative numbers and zero are passed over, since a minus sign and a 0 say the same."""
    for section in _sections(code):
        conditions = filter(None, map(_CONDITION.fullmatch, section))
        if all(getattr(operator, _COMPARE[each[1]])(value, float(each[2])) for each in conditions):
            return section
    return []


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":  # a colour, a condition or padding
        return ""
    return token[1:-1] if token[0] == '"' else token[-1]


def _number(number: Decimal, section: list[str]) -> str | None:
    """None for a format that has no digits, or that writes a fraction, a power or a count of thousands."""
    places = [at for at, token in enumerate(section) if token in _PLACES]
    if not places or {"E", "e"} & set(section) or {"/", "?"} <= set(section) or "," in section[places[-1] :]:
        return None
    point = section.index(".") if "." in section[: places[-1]] else places[-1] + 1
    digits, _, fraction = f"{(number * 100 if '%' in section else number).normalize():f}".partition(".")
    first, shown = min(places[0], point), ""
    for token in reversed(section[first:point]):
        if token in _PLACES:
            shown, digits = (digits[-1:] or "0" * (token == "0")) + shown, digits[:-1]
        elif token != ",":
            shown = _literal(token) + shown
    fraction = fraction and "." + fraction.ljust(section[point:].count("0"), "0")
    before, after = ("".join(map(_literal, part)) for part in (section[:first], section[places[-1] + 1 :]))
    return f"{before}{digits}{shown}{fraction}{after.removeprefix('.')}".strip()


def _to_its_precision(day: str, section: list[str]) -> str:
    """Excel keeps `March 2021` as the first of that month, a day that nobody typed."""
    letters = {token.lower() for token in section}
    if "y" not in letters or "d" in letters or len(day) != 10:
        return day
    return day.removesuffix("-01" if "m" in letters else "-01-01")
