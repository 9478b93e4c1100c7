"""Converting the text of a field to a date, a number, a web address, an e-mail address or a phone number."""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

from graph_explorer.extract.documents import RAISED_DIGITS
from graph_explorer.extract.entities.addresses import emails, is_bare_domain
from graph_explorer.extract.urls import resolve_url
from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.extract.values.dates import to_date
from graph_explorer.extract.values.numbers import to_number
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import normalise_email, normalise_phone, normalise_url
from graph_explorer.model.recipe import Conversion

_YEAR = r"(?:19|20)\d\d"
_NO_PHONE = re.compile(rf"{_YEAR}(?:[./-]\d\d){{2}}|(?:\d\d?[./-]){{2}}{_YEAR}|{_YEAR} ?- ?{_YEAR}")


def convert(value: Any, conversion: Conversion, context: ValueContext) -> Any:
    if isinstance(value, bool | list | dict):
        raise ConversionError(message("conversion.wrong_kind", conversion=conversion))
    if conversion == "number" and not isinstance(value, str):
        return value
    text = str(value) if conversion in ("number", "url") else re.sub(f"[{RAISED_DIGITS}]", "", str(value))  # footnotes
    return _CONVERSIONS[conversion](text.strip(), context)


def _to_url(text: str, context: ValueContext) -> str:
    """Absolute, and otherwise as the page gave it, since a signed link must be fetched unchanged."""
    host = re.split("[/?#]", text)[0]
    lacks_scheme = text.lower().startswith("www.") or (context.written_in != "attribute" and is_bare_domain(host))
    is_words = context.written_in == "text" and ("@" in host or not re.search(r"^[/?]|\w\w/|[\w.][./]\w\w|://", text))
    if text == "#" or (is_words and not lacks_scheme):
        raise ConversionError(message("conversion.not_address"))
    try:
        url = f"https://{text}" if lacks_scheme else resolve_url(context.base_url, text)
        normalise_url(url if "://" in url else "relative:")
    except ValueError as error:
        raise ConversionError(message("conversion.not_web_address")) from error
    if " " in text and not re.search(r"[/.]\w", text):
        raise ConversionError(message("conversion.not_address"))
    return url.replace(" ", "%20")


def _to_email(text: str, _: ValueContext) -> str:
    if text.lower().startswith("mailto:"):
        text = unquote(text.partition("?")[0])
    addresses = {each.value for each in emails(text[:1000])}
    if not addresses and re.search("[*•…]", text):
        raise ConversionError(message("conversion.partly_hidden"))
    try:
        return normalise_email(addresses.pop() if len(addresses) == 1 else text)
    except InputError as error:
        raise ConversionError(message("conversion.not_email")) from error


def _to_phone(text: str, context: ValueContext) -> str:
    number = re.sub(r"^[^\d+(]*", "", unquote(text))
    if _NO_PHONE.fullmatch(number):
        raise ConversionError(message("conversion.not_phone"))
    try:
        return normalise_phone(number, context.region if context.locale else None)
    except InputError as error:
        raise ConversionError(message("conversion.not_phone")) from error


_CONVERSIONS: dict[Conversion, Callable[[str, ValueContext], Any]] = {
    "date": to_date,
    "number": to_number,
    "url": _to_url,
    "email": _to_email,
    "phone": _to_phone,
}
