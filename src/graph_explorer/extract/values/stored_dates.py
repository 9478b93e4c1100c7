"""Recognising a date in a stored value, whose language and order of day and month are no longer known.

The whole value must be a date, and the result is only as precise as the value is certain.
"""

import re
from datetime import datetime
from functools import lru_cache

from graph_explorer.extract.values.date_words import month_numbers, weekday_names
from graph_explorer.model.folding import fold
from graph_explorer.resolution.periods import date_role

_MOST_CHARS = 60
_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|2[01])[0-9]{2}(?![0-9])")
_ISO = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}[0-9:.]*(?:Z|[+-][0-9:]{2,5})?)?")
_NUMBERS = re.compile(r"([0-9]{1,4})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{1,4})\.?")
_CLOCK = re.compile(
    r"[, ]+(?:at |a las |um )?[0-9]{1,2}:[0-9]{2}[0-9:.]*(?: ?[ap]\.?m\.?)?(?: ?[a-z]{1,4})?[ 0-9:+-]*$"
)
_FILLERS = frozenset({"st", "nd", "rd", "th", "er", "o", "of", "de", "del", "r", "г", "c", "ca", "circa"})
_DATE_NOUNS = ("date", "fecha", "datum")
_LAST_WORDS = """dated year ano born dob birthday birthdate died founded incorporated dissolved established created
    modified published updated signed registered listed expires timestamp"""


@lru_cache(maxsize=10_000)
def names_a_date(field: str) -> bool:
    """Whether a field of this name holds a date, as `founded`, `signed_on` and `dateOfBirth` do."""
    words = re.findall(r"[^\W_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", field)))
    words = words[:-1] if words[-1:] in (["on"], ["at"]) else words
    if not words or "per" in words:
        return False
    return (
        bool(date_role(field))
        or words[0] in (*_DATE_NOUNS, "year")
        or words[-1] in (*_DATE_NOUNS, *_LAST_WORDS.split())
    )


def stored_date(text: str, *, is_expected: bool) -> str | None:
    """Returns 2019, 2019-03, 2019-03-14 or an ISO time. 2019 and 2019-03 count only where a date `is_expected`."""
    if len(text) > _MOST_CHARS or not (year := _YEAR.search(text)):
        return None
    try:
        if _ISO.fullmatch(text):
            datetime.fromisoformat(text)
            return text.replace(" ", "T")
        found = _in_numbers(text, year[0]) or _written(_CLOCK.sub("", fold(text).strip()), year[0], is_expected)
        if found:
            datetime.fromisoformat(found + "-01" * (2 - found.count("-")))
    except ValueError:
        return None
    return found


def _in_numbers(text: str, year: str) -> str | None:
    """In 03/04/2019 either number can be the month, so only the year is known. With dots, the day comes first."""
    if not (found := _NUMBERS.fullmatch(text)) or year not in (found[1], found[4]):
        return None
    if found[1] == year:
        return f"{year}-{found[3]:0>2}-{found[4]:0>2}"
    day, month = int(found[1]), int(found[3])
    if not day or not month:
        raise ValueError(text)
    if month > 12:
        day, month = month, day
    return f"{year}-{month:02}-{day:02}" if day > 12 or day == month or found[2] == "." else year


def _written(text: str, year: str, is_expected: bool) -> str | None:
    if found := _in_numbers(text, year):
        return found
    words, months = re.findall(r"[^\W\d]+", text), month_numbers()
    numbers = re.findall("[0-9]+", text.replace(year, " ", 1))
    if len(numbers) > 1 or any(len(each) > 2 for each in numbers) or re.search(r"[^\w ,./-]", text):
        return None
    if any(word not in months and word not in _FILLERS and word not in weekday_names() for word in words):
        return None
    # The last name counts, since a weekday may come first: "mar" is also Tuesday in Spanish.
    month = next((months[word] for word in reversed(words) if word in months), None)
    if month is None and not is_expected:
        return None
    return "-".join(filter(None, [year, month, *(each.zfill(2) for each in numbers)]))
