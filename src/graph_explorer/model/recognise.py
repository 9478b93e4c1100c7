"""Telling a value's type from how it is written."""

import re
from collections.abc import Callable

from graph_explorer.model.domains import registrable_domain
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import normalise_domain, normalise_email, normalise_ip, normalise_phone, trim_pasted

_RESERVED_SUFFIXES = (".example", ".test", ".localhost", ".invalid", ".local", ".internal")
_ADDRESS = re.compile(r"(?i)https?://|[a-z][a-z0-9+.-]*://\S*$")
_HANDLE = re.compile(r"@[\w.]+")
_MAYBE_IP = re.compile(r"[0-9a-fA-F.:\[\]]+")
_MAYBE_PHONE = re.compile(r"(?i)tel:|\+\s?[0-9(]|00[1-9][0-9]{0,2}[ -]")
_HOST_THEN_MORE = re.compile(r"(?P<host>\[[0-9a-fA-F:]+\]|[^\s/:?#@]+)(:[0-9]+)?([/?#]\S*)?")


def recognise(value: str) -> str:
    """Returns the name of a built-in type, or `text` when nothing else fits."""
    value = trim_pasted(value)
    if _ADDRESS.match(value):
        return "Url"
    if _HANDLE.fullmatch(value):
        return "Account"
    if "@" in value:
        if _passes(normalise_email, value):
            return "Email"
    elif _MAYBE_IP.fullmatch(value) and _passes(normalise_ip, value):
        return "IPAddress"
    elif _MAYBE_PHONE.match(value) and _passes(normalise_phone, value):
        return "Phone"
    if parts := _HOST_THEN_MORE.fullmatch(value):
        host = parts["host"]
        if host == value:
            return "Domain" if _is_domain(host) else "text"
        if host == "localhost" or _passes(normalise_ip, host) or _is_domain(host):
            return "Url"
    return "text"


def _is_domain(name: str) -> bool:
    if "." not in name:
        return False
    try:
        domain = normalise_domain(name)
    except InputError:
        return False
    return domain.endswith(_RESERVED_SUFFIXES) or registrable_domain(domain) is not None


def _passes(normalise: Callable[[str], str], value: str) -> bool:
    try:
        normalise(value)
    except InputError:
        return False
    return True
