"""The share that an `owns` link states. Every spelling of a share is read here and nowhere else."""

import re
import unicodedata
from typing import Any, NamedTuple

from graph_explorer.model.folding import fold

OWNS, SHARE = "owns", "share"
_OTHER_NAMES = ("percentage", "percent", "pct", "stake", "shareholding", "ownership", "porcentaje", "participacion")
_NUMBER = r"([0-9]{1,3}(?:[.,][0-9]+)?|[.,][0-9]+) ?%?"
_PERCENT_WORDS = re.compile(r"per ?cent(?:o|age)?|pct\.?|por ?ciento|pour ?cent|prozent|٪")
_FILLER = re.compile(
    r"^(?:ownership.of.shares\W*|(?:~|≈|approx(?:\.|imately)?|about|around|circa|ca?\.|aprox\.?) ?)"
    r"|(?: of (?:the )?(?:shares|capital)|-as-(?:trust|firm))$"
)
_ABOVE = r"(?:>=?|≥|more than|over|above|at least|min\.?|mas de(?:l)?|al menos|plus de|mehr als|uber) ?"
_BELOW = r"(?:<=?|≤|less than|not? more than|under|below|up to|at most|max\.?|menos de(?:l)?|hasta|moins de|bis) ?"
_RANGE = re.compile(
    rf"(?:between |from |entre |de |von |{_ABOVE})?{_NUMBER}"
    rf"[ ,-]*(?:[-–—−]|\.\.|to|and|but|y|a|et|bis)[ -]*(?:{_BELOW})?{_NUMBER}"
)
_AT_LEAST = re.compile(rf"{_ABOVE}{_NUMBER}|{_NUMBER} ?(?:\+ ?%?|or more|o mas|ou plus)")
_AT_MOST = re.compile(rf"{_BELOW}{_NUMBER}|{_NUMBER} ?(?:or less|o menos|ou moins)")
_FRACTION = re.compile(r"([0-9]{1,9}) ?[/⁄] ?([1-9][0-9]{0,8})")
_COUNT = re.compile(r"[1-9][0-9]*,[0-9]{3}|[1-9][0-9]*\.000")  # 1,500 may well be a number of shares
_WHOLE = re.compile(r"(?:wholly|fully)[ -]owned|sole (?:owner|shareholder)|socio unico")


class Share(NamedTuple):
    """A percentage between two bounds, which are equal when it is exact."""

    low: float
    high: float

    @property
    def exact(self) -> float | None:
        return self.low if self.low == self.high else None

    def __str__(self) -> str:
        return f"{_figure(self.low)}%" if self.low == self.high else f"{_figure(self.low)}–{_figure(self.high)}%"


def stated_share(fields: dict[str, Any]) -> Any:
    """Returns the share as a link's fields spell it, or None. `share` outranks its other names."""
    named = {fold(name): value for name, value in fields.items() if value not in (None, "")}
    return next((named[name] for name in (SHARE, *_OTHER_NAMES) if name in named), None)


def with_percent_sign(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields for a reader, to whom a share that is stored as 60 could be a number of shares."""
    return {
        name: f"{value}%" if fold(name) in (SHARE, *_OTHER_NAMES) and _is_bare_share(value) else value
        for name, value in fields.items()
    }


def _is_bare_share(value: Any) -> bool:
    return bool(re.fullmatch(r"[0-9.,]+", str(value)) and parse_share(value))


def parse_share(value: Any) -> Share | None:
    """Returns None for anything that is not a percentage from 0 to 100. A bare 0.6 is 0.6%, not 60%."""
    if isinstance(value, list):  # FollowTheMoney keeps the values of all its sources
        shares = [share for each in value if (share := parse_share(each))]
        return reconcile(shares) if shares else None
    if isinstance(value, int | float) and not isinstance(value, bool):
        low = high = float(value)
    elif isinstance(value, str) and len(value) <= 100 and (bounds := _bounds(value)):
        low, high = bounds
    else:
        return None
    return Share(low, high) if 0 <= low <= high <= 100 else None


def agree(shares: list[Share]) -> bool:
    return max(each.low for each in shares) <= min(each.high for each in shares)


def reconcile(shares: list[Share]) -> Share:
    """Joins several statements of one holding: what they all allow or, if they disagree, the range of them all."""
    lows, highs = zip(*shares, strict=True)
    return Share(max(lows), min(highs)) if agree(shares) else Share(min(lows), max(highs))


def _bounds(written: str) -> tuple[float, float] | None:
    text = " ".join(fold(unicodedata.normalize("NFKC", re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", written))).split())
    text = _FILLER.sub("", re.sub(r"[ -]%", "%", _PERCENT_WORDS.sub("%", text))).strip()
    if _WHOLE.fullmatch(text):
        return 100, 100
    if found := re.fullmatch(rf"(?:([0-9]+) )?{_FRACTION.pattern}(%?)", text):
        number = int(found[1] or 0) + int(found[2]) / int(found[3])
        if number == 1 and found[2] != "1":  # 50/50 is a split, not a fraction
            return None
        return (number, number) if found[4] else (number * 100, number * 100)
    if (found := re.fullmatch(f"%?{_NUMBER}", text)) and not _COUNT.fullmatch(text):
        return _numbers(found)[0], _numbers(found)[0]
    if found := _RANGE.fullmatch(text):
        return _numbers(found)[0], _numbers(found)[1]
    if found := _AT_LEAST.fullmatch(text):
        return _numbers(found)[0], 100
    return (0, _numbers(found)[0]) if (found := _AT_MOST.fullmatch(text)) else None


def _numbers(found: re.Match[str]) -> list[float]:
    return [float(each.replace(",", ".")) for each in found.groups() if each]


def _figure(number: float) -> str:
    return f"{number:.6g}"
