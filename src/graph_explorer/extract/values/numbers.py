"""Numbers as pages write them: 1,234.5 or 1.234,5 or 1 234, with a currency, a unit, or K for thousands."""

import re
import unicodedata
from decimal import Decimal

from graph_explorer.extract.documents import RAISED_DIGITS
from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.extract.values.multiples import multiple_of
from graph_explorer.messages import message

_NUMBER = re.compile(r"(?P<before>\D*?)(?P<digits>(?:(?<![\w.])[.,])?\d+(?:[.,'’]\d+| \d{3}(?!\d))*)(?P<after>\D*)")
_RAISED = re.compile(rf"(?P<whole>\d(?:[\d.,]*\d)?) ?(?P<mark>[.,$€£]?) ?(?P<raised>[{RAISED_DIGITS}]+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}")  # the second as in India
_CURRENCY_CODE = re.compile(r"\b(?:USD|EUR|GBP|CHF)")
_DECIMAL_POINT_LANGUAGES = frozenset(
    {"en", "zh", "ja", "ko", "he", "hi", "th", "ms", "ar", "bn", "ta", "ur", "ga", "cy", "mt", "fil", "tl", "sw"}
)
_DECIMAL_POINT_LOCALES = frozenset(
    {"de-ch", "it-ch", *(f"es-{each}" for each in ("mx", "us", "419", "gt", "hn", "ni", "pa", "pe", "pr", "do", "sv"))}
)


def to_number(text: str, context: ValueContext) -> int | float:
    is_money = any(unicodedata.category(each) == "Sc" for each in text) or bool(_CURRENCY_CODE.search(text))
    text = _without_raised_digits(text, is_money=is_money) if len(text) <= 200 else text
    text = " ".join(unicodedata.normalize("NFKC", text).replace("٫", ".").replace("٬", "'").split())
    found = _NUMBER.fullmatch(text) if len(text) <= 200 else None
    if found is None:
        raise ConversionError(message("conversion.not_one_number"))
    before, after = found["before"], found["after"].strip()
    digits = re.sub(r"\d", lambda digit: str(int(digit[0])), found["digits"])
    if after == "-" or (is_money and text.startswith("(") and text.endswith(")")):
        raise ConversionError(message("conversion.maybe_negative"))
    multiple = multiple_of(found["after"], context, is_money=is_money)
    is_count = bool(re.match(r"[^\W\d]{4,}", after)) or is_money
    number = _decimal(digits, context, is_count=is_count and multiple == 1) * multiple
    if re.search(r"(?<!\w)[-−–][^\w\s]?$|^[-−–]\W*$", before):
        number = -number
    return int(number) if number == number.to_integral_value() else float(number)


def _without_raised_digits(text: str, *, is_money: bool) -> str:
    """Two raised digits after a whole sum of money are its cents. Others are a footnote, or belong to a unit."""
    if re.search(f"[⁻⁺]|\\d[-−][{RAISED_DIGITS}]", text):
        raise ConversionError(message("conversion.power"))
    if found := _RAISED.search(text):
        whole, mark, raised = found["whole"], found["mark"], unicodedata.normalize("NFKC", found["raised"])
        has_fraction = re.search(r"[.,]\d\d?$", whole)
        if not has_fraction and (mark in (".", ",") or (is_money and len(raised) == 2)):
            point = mark if mark in (".", ",") else "," if "." in whole else "."
            return f"{text[: found.start()]}{whole}{point}{raised}{mark.strip('.,')}{text[found.end() :]}"
        could_be_power = not is_money and len(whole) < 3 and not mark
        if could_be_power or (len(raised) > 1 and not has_fraction):
            raise ConversionError(message("conversion.raised_digits"))
    return re.sub(f"[{RAISED_DIGITS}]", "", text)


def _decimal(digits: str, context: ValueContext, *, is_count: bool) -> Decimal:
    marks = re.findall(r"[.,]", digits)
    whole, fraction = digits, ""
    if marks and marks.count(marks[-1]) == 1:
        head, _, tail = digits.rpartition(marks[-1])
        could_group = len(tail) == 3 and re.fullmatch(r"[1-9]\d{0,2}", head)
        if not could_group or _is_decimal_mark(marks[-1], context, is_count):
            whole, fraction = head or "0", tail
    grouped = re.sub(r"\D", "_", whole)
    if not (grouped.isdigit() or _GROUPED.fullmatch(grouped)) or not (fraction or "0").isdigit():
        raise ConversionError(message("conversion.not_number"))
    return Decimal(f"{grouped.replace('_', '')}.{fraction or 0}")


def _is_decimal_mark(mark: str, context: ValueContext, is_count: bool) -> bool:
    """Decides 1,234 and 1.234 by the language, or else by whether the number counts things or money."""
    if context.language_code:
        uses_point = context.language_code in _DECIMAL_POINT_LANGUAGES or context.tag.lower() in _DECIMAL_POINT_LOCALES
        is_decimal = uses_point == (mark == ".")
        if context.locale or not (is_decimal and is_count):  # else the page may not be in the language that it declares
            return is_decimal
    elif is_count:
        return False
    raise ConversionError(message("conversion.separator"))
