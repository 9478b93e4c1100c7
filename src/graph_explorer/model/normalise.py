"""The standard spelling of each value that has a natural key. Normalising twice changes nothing."""

import ipaddress
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote, unquote, urlsplit

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.social import account_at
from graph_explorer.model.types import NaturalKey

MAX_VALUE_CHARS = 100_000

_DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING_PARAMETERS = frozenset(
    {"fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "ttclid", "igshid", "srsltid"}
    | {"mc_cid", "mc_eid", "_ga", "_gl", "_hsenc", "_hsmi", "mkt_tok", "li_fat_id"}
)
_HOST = re.compile(r"(?:(?!-)[a-z0-9_-]{1,63}(?<!-)(?:\.(?!\Z)|\Z))+")
# The usual form, which needs none of the validator's slow checks unless its last label is a reserved one.
_PLAIN_EMAIL = re.compile(r"[a-z0-9_+-]+(?:\.[a-z0-9_+-]+)*@(?:[a-z0-9]+(?:-[a-z0-9]+)*\.)+([a-z]{2,})")
_RESERVED_FOR_MAIL = ("arpa", "invalid", "local", "localhost", "onion")
# `(fax)`, whose letters would be dialled as digits. In `1-800-FLOWERS` they are meant to be.
_PHONE_LABEL = re.compile(r"(?<=\d)(?:\s?\(\D{1,30}\)|\s(?=\D{0,30}[a-z])\D{1,30})$")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:[/?#]|$))")  # "host:8080/" has none
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_INVISIBLE = " \t\r\n\u00a0\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"


def trim_pasted(value: str) -> str:
    """Chat and contact apps put invisible direction marks around what is copied from them."""
    return value.strip(_INVISIBLE).strip()


def normalise_text(value: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", value).split())
    if not text:
        raise InputError(message("value.empty"))
    return text


def normalise_host(value: str) -> str:
    """A host name in lower-case ASCII, or an IP address."""
    host = value.strip().removesuffix(".").lower()
    if ":" in host:  # an IPv4 address passes as a name
        with suppress(ValueError):
            return str(ipaddress.ip_address(host))
    if not host.isascii():
        import idna

        try:
            host = idna.encode(host, uts46=True).decode().removesuffix(".")
        except idna.IDNAError as error:
            raise InputError(message("value.bad_host", value=value, reason=error)) from error
    if len(host) > 253 or not _HOST.fullmatch(host):
        raise InputError(message("value.not_host", value=value))
    return host


def normalise_domain(value: str) -> str:
    host = normalise_host(value)
    if "." not in host or ":" in host or host.rpartition(".")[2].isdigit():
        raise InputError(message("value.not_domain", value=value))
    return host


def absolute_url(value: str) -> str:
    """The address as given, with a scheme put before one that was typed without."""
    url = value.strip()
    if _SCHEME.match(url):
        return url
    url = url.removeprefix("//")
    has_own_port = re.match(r"[^/?#]*:(?!443\b)\d+(?:[/?#]|$)", url)
    return f"http://{url}" if has_own_port else f"https://{url}"


def normalise_url(value: str) -> str:
    """Scheme, host and port in one spelling, without tracking parameters. The fragment stays."""
    try:
        parts = urlsplit(absolute_url(value))
        port = parts.port
    except ValueError as error:
        raise InputError(message("value.bad_url", value=value, reason=error)) from error
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
        raise InputError(message("value.not_http", value=value))
    if parts.password is not None:
        raise InputError(message("value.url_with_password", host=parts.hostname))
    host = normalise_host(parts.hostname)
    authority = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        authority += f":{port}"
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _is_tracking(pair))
    tail = (parts.path or "/") + (f"?{query}" if query else "") + (f"#{parts.fragment}" if parts.fragment else "")
    escaped = quote(tail, safe="%/?#[]@!$&'()*+,;=:|", errors="replace")
    return f"{parts.scheme}://{authority}{_ESCAPE.sub(lambda escape: escape[0].upper(), escaped)}"


def _is_tracking(pair: str) -> bool:
    name = unquote(pair.partition("=")[0]).lower()
    return name.startswith("utm_") or name in _TRACKING_PARAMETERS


def normalise_ip(value: str) -> str:
    try:
        return str(ipaddress.ip_address(value.strip().removeprefix("[").removesuffix("]")))
    except ValueError as error:
        raise InputError(message("value.not_ip", value=value)) from error


def normalise_email(value: str) -> str:
    address = value.strip().lower().removeprefix("mailto:")
    if len(address) < 64 and (plain := _PLAIN_EMAIL.fullmatch(address)) and plain[1] not in _RESERVED_FOR_MAIL:
        return address
    from email_validator import EmailNotValidError, validate_email

    try:
        return validate_email(address, check_deliverability=False, test_environment=True).normalized
    except EmailNotValidError as error:
        raise InputError(message("value.not_email", value=value, reason=error)) from error


def normalise_phone(value: str, region: str | None = None) -> str:
    """Returns the E.164 form or, with no country code and no `region`, the digits alone. No country is guessed."""
    import phonenumbers

    number = re.sub(r"^00(?=[1-9])", "+", re.sub(r"(?i)^tel:", "", _PHONE_LABEL.sub("", value.strip())))
    if region is None and re.fullmatch(r"[0-9\s().-]+", number):
        digits = re.sub(r"[^0-9]", "", number)
        if 6 <= len(digits) <= 15 and not digits.startswith("00"):
            return digits
    try:
        parsed = phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException as error:
        raise InputError(message("value.not_phone", value=value)) from error
    if phonenumbers.is_possible_number_with_reason(parsed) != phonenumbers.ValidationResult.IS_POSSIBLE:
        raise InputError(message("value.phone_length", value=value))
    e164 = phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)
    return e164 if e164 == number else normalise_phone(e164)  # each parse drops one more trunk prefix


def split_account(value: str) -> tuple[str, str]:
    """`platform:handle` as its two parts. Either can be empty: a site to log in to, or a bare @handle."""
    text = normalise_text(value)
    if re.match(r"(?i)https?://", text):
        url = normalise_url(text)
        if (profile := account_at(url)) is None:
            parts = urlsplit(url)
            return (parts.hostname or "").removeprefix("www."), unquote(parts.path).strip("/@ ")
        text = profile
    platform, colon, handle = text.partition(":")
    if not colon:
        platform, handle = ("", text) if "@" in text or "." not in text else (text, "")
    platform, handle = platform.strip().lower(), handle.lstrip("@ ")
    if not platform and not handle:
        raise InputError(message("value.not_account", value=value))
    return platform, handle


def normalise_account(value: str) -> str:
    platform, handle = split_account(value)
    return f"{platform}:{normalise_text(handle.lower()) if handle else ''}"


def normalise_code(value: str) -> str:
    """An identifier whose spaces mean nothing. Case is kept, since it matters in a wallet address."""
    return normalise_text("".join(value.split()))


NORMALISERS: dict[NaturalKey, Callable[[str], str]] = {
    "text": normalise_text,
    "url": normalise_url,
    "domain": normalise_domain,
    "ip": normalise_ip,
    "email": normalise_email,
    "phone": normalise_phone,
    "account": normalise_account,
    "code": normalise_code,
}
