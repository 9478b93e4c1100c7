"""Dates as ISO 8601, no more precise than the page was: 2021, 2021-03, 2021-03-04 or 2021-03-04T09:30."""

import re
import threading
import unicodedata
from datetime import UTC, date, datetime, time, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import Any

from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.messages import message

_MAX_CHARS = 100
_DATEPARSER_LOCK = threading.Lock()  # its parsers share and change their settings
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?P<seconds>:\d\d([.,]\d+)?)? ?(Z|[+-]\d\d(:?\d\d)?)?")
_NUMERIC = re.compile(r"(?<![\d:])(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})(?![\d:])")
_CLOCK = re.compile(r"\d:\d\d(?P<seconds>:\d\d)?")
_SPAN = re.compile(
    r"\d{3}0'?s\b|(?<![a-zA-Z])W\d|(?<![\d:.-])\d\d? ?[-–] ?\d\d? [^\W\d]{3}"
)  # 1990s, 2021-W10, 3-5 May
_VAGUE_ZONE = re.compile(r" \(?(?:[ECMP]T|[ACGI]ST)\b\)?")  # with or without summer time, or of several countries
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911, "民国": 1911}
_HAN_DIGITS = str.maketrans("〇零元一二三四五六七八九", "001123456789")
_FIGURES = r"([\d〇零元一二三四五六七八九十]+)"
_YEAR_MONTH_DAY = re.compile(
    rf"(?:(?:中[華华])?({'|'.join(_ERAS)}) ?)?{_FIGURES} ?[年년]"
    rf"(?:$| ?{_FIGURES} ?[月월](?: ?{_FIGURES} ?[日일号號](?: ?\(\w{{1,3}}\))?|$))"
)
_LENGTHS = {"year": 4, "quarter": 4, "month": 7}


def to_date(text: str, context: ValueContext) -> str:
    text = " ".join(unicodedata.normalize("NFKC", re.sub(r"(?<=\d)\.?[º°]", "", text)).split())
    if len(text) > _MAX_CHARS:
        raise ConversionError(message("conversion.not_date"))
    try:
        text = _YEAR_MONTH_DAY.sub(lambda found: _cjk_date_as_iso(found, context), text).strip()
        found = _machine_date(text) or _written_date(text, context)
    except ConversionError:
        raise
    except (ValueError, OverflowError, OSError) as error:
        raise ConversionError(message("conversion.impossible_date")) from error
    if "2400" < found < "2700" or (found < "1500" and context.language_code in ("fa", "ps", "ar")):
        raise ConversionError(message("conversion.other_calendar"))
    if not "1000" <= found < "2200":
        raise ConversionError(message("conversion.implausible_year", year=int(found[:4])))
    return found


def _cjk_date_as_iso(found: re.Match[str], context: ValueContext) -> str:
    """Chinese, Japanese and Korean put a sign after the year, the month and the day, so their order is certain."""
    era, *written = found.groups()
    year, *rest = (_han_number(each) for each in written if each)
    if era:
        year += _ERAS[era]
    elif year < 1000:
        if year > 99 or context.language_code == "ja" or context.region == "TW":
            raise ConversionError(message("conversion.unnamed_era"))
        year = _year(f"{year:02}", context)
    return "-".join([str(year), *(f"{each:02}" for each in rest)]) + " "


def _han_number(written: str) -> int:
    tens, ten, units = written.translate(_HAN_DIGITS).rpartition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(units)


def _machine_date(text: str) -> str | None:
    if found := _ISO_TIME.fullmatch(text):
        return _with_time(datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text)), bool(found["seconds"]))
    if re.fullmatch(r"[12]\d{3}", text):
        return str(int(text))
    if found := re.fullmatch(r"(?P<y>\d{4})(?:[/-]|\. ?)(?P<m>\d\d?)\.?", text) or re.fullmatch(
        r"(?P<m>\d\d?)[./-](?P<y>\d{4})", text
    ):
        return date(int(found["y"]), int(found["m"]), 1).isoformat()[:7]
    if re.fullmatch(r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d [+-]\d{4} \d{4}", text):  # as in X's JSON
        return _with_time(parsedate_to_datetime(text), seconds=True)
    if re.fullmatch(r"(19|20)\d{6}", text):
        return date.fromisoformat(text).isoformat()
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):  # Unix time, in seconds or milliseconds
        return _with_time(datetime.fromtimestamp(int(text[:10]), UTC), seconds=True)
    return None


def _written_date(text: str, context: ValueContext) -> str:
    if _SPAN.search(text):
        raise ConversionError(message("conversion.time_span"))
    if re.fullmatch(r"[^\W\d]{3,}-\d\d", text):
        raise ConversionError(message("conversion.day_or_year"))
    text = _VAGUE_ZONE.sub("", text)
    text = re.sub(r"(?<= )['’](\d\d)\b", lambda short: str(_year(short[1], context)), text)  # May '19
    if numeric := _NUMERIC.search(text):
        day = _numeric_day(numeric[1], numeric[3], numeric[4], context)
        if numeric[0] == text.removesuffix("."):
            return day.isoformat()
        text = text.replace(numeric[0], day.isoformat())
    elif not any(character.isalpha() for character in text):
        raise ConversionError(message("conversion.not_date"))
    base = context.captured_at.astimezone(UTC).replace(tzinfo=None, microsecond=0)
    for languages in (_likely_languages(context), None):
        for read in (_relative_date, _absolute_date):
            if result := read(text, base, languages):
                return result
    raise ConversionError(message("conversion.not_date"))


def _numeric_day(first: str, second: str, third: str, context: ValueContext) -> date:
    order = _date_order(context)
    if len(first) == 4 or (order == "YMD" and len(third) < 4):
        return date(_year(first, context), int(second), int(third))
    if len(third) not in (2, 4):
        raise ConversionError(message("conversion.not_date"))
    one, two, year = int(first), int(second), _year(third, context)
    if one != two and max(one, two) <= 12 and order not in ("DMY", "MDY"):
        raise ConversionError(message("conversion.day_month_order"))
    month_first = two > 12 or (one <= 12 and order == "MDY")
    return date(year, one, two) if month_first else date(year, two, one)


def _year(digits: str, context: ValueContext) -> int:
    if len(digits) > 2:
        return int(digits)
    return int(digits) + (2000 if 2000 + int(digits) <= context.captured_at.year + 10 else 1900)


def _date_order(context: ValueContext) -> str | None:
    from dateparser.data.languages_info import language_order
    from dateparser.languages.loader import default_loader

    # Page templates say "en" or "en-US" wherever their authors live.
    if context.locale is None and context.tag.lower() in ("en", "en-us"):
        return None
    if context.language_code not in language_order:
        return None
    for name in (f"{context.language_code}-{context.region}", context.language_code):
        try:
            return str(default_loader.get_locale(name).info["date_order"])
        except ValueError:
            continue
    return None


def _likely_languages(context: ValueContext) -> tuple[str, ...]:
    from dateparser.data.languages_info import language_order

    return tuple(each for each in dict.fromkeys((context.language_code, "en")) if each in language_order)


def _relative_date(text: str, base: datetime, languages: tuple[str, ...] | None) -> str | None:
    found = _parse(text, base, languages, "relative-time")
    if found.date_obj is None:
        return None
    moment: datetime = found.date_obj
    if clock := _CLOCK.search(text):  # "yesterday at 10:30" is on the site's clock
        return _with_time(moment, bool(clock["seconds"]))
    if moment.time() != base.time() or (moment == base and found.period == "time"):
        return _with_time(moment.replace(tzinfo=UTC), seconds=False)
    return moment.date().isoformat()[: _LENGTHS.get(found.period, 10)]


def _absolute_date(text: str, base: datetime, languages: tuple[str, ...] | None) -> str | None:
    # In some language or other, almost any letter or two is a month.
    if not re.search(r"\d", text) or not re.search(r"\d{4}|[a-zA-Z]{3}|[^\x00-\x7f]", text):
        return None
    end_of_day = datetime.combine((base + timedelta(hours=14)).date(), time.max)  # wherever the day is latest
    found = _parse(text, end_of_day, languages, "absolute-time")
    if found.date_obj is None:
        return None
    moment: datetime = found.date_obj
    years = {int(each) for each in re.findall(r"(?<![\d:+-])\d{4}(?!\d)|(?<=[^\W\d]-)\d{4}(?!\d)", text)}
    if years and moment.year not in years:
        raise ConversionError(message("conversion.not_date"))
    if str(moment.year) not in re.sub(r"\d", lambda digit: str(int(digit[0])), text):
        # With no year it is the latest such day; but a month and a day must come from the text, not from today.
        another_day = end_of_day.replace(month=end_of_day.month % 12 + 1, day=end_of_day.day % 27 + 1)
        other = _parse(text, another_day, languages, "absolute-time")
        if (
            found.period in ("year", "month")
            or other.date_obj is None
            or other.date_obj.timetuple()[1:3] != moment.timetuple()[1:3]
        ):
            raise ConversionError(message("conversion.no_day"))
    if found.period == "time":
        clock = _CLOCK.search(text)
        return _with_time(moment, bool(clock and clock["seconds"]))
    return moment.date().isoformat()[: _LENGTHS.get(found.period, 10)]


@lru_cache(maxsize=4096)  # the records of a page repeat their dates
def _parse(text: str, base: datetime, languages: tuple[str, ...] | None, parser: str) -> Any:
    with _DATEPARSER_LOCK:
        return _parser(base, languages, parser).get_date_data(text)


@lru_cache(maxsize=32)
def _parser(base: datetime, languages: tuple[str, ...] | None, parser: str) -> Any:
    from dateparser.date import DateDataParser

    settings: Any = {
        "RELATIVE_BASE": base,
        "PARSERS": [parser],
        "PREFER_DATES_FROM": "past",
        "RETURN_TIME_AS_PERIOD": True,
    }
    return DateDataParser(languages=list(languages) if languages else None, settings=settings)


def _with_time(moment: datetime, seconds: bool) -> str:
    return moment.isoformat(timespec="seconds" if seconds else "minutes").replace("+00:00", "Z")
