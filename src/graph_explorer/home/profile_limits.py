"""The limits of a profile: where it may go, how fast, and by which route."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from graph_explorer.home.profile_state import host_of, within
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.normalise import absolute_url, normalise_host


@dataclass(frozen=True, kw_only=True)
class ProfileLimits:
    sites: tuple[str, ...] = ()  # host names, each with its subdomains, perhaps with a port; none means anywhere
    delay_s: float | None = None
    max_pages_per_day: int | None = None
    proxy: str | None = None
    logged_in_if: str | None = None

    def allows(self, url: str) -> bool:
        if not self.sites:
            return True
        parts = urlsplit(url)
        host, port = normalise_host(host_of(url)), parts.port or (443 if parts.scheme == "https" else 80)
        allowed = (urlsplit(f"//{site}") for site in self.sites)
        return any(within(host, site.hostname or "") and site.port in (None, port) for site in allowed)

    def changed(self, typed: Mapping[str, str]) -> "ProfileLimits":
        """Returns the limits with the values that a person typed. An empty value removes that limit."""
        changes: dict[str, Any] = {}
        for name, text in typed.items():
            if name not in _READERS:
                hint = suggestion(name, _READERS) or message("profile.settings_are", names=_READERS)
                raise InputError(joined(message("profile.unknown_setting", name=name), hint))
            changes[name] = _READERS[name](text.strip()) if text.strip() else getattr(ProfileLimits(), name)
        return replace(self, **changes)


def _sites(text: str) -> tuple[str, ...]:
    sites = []
    for word in text.replace(",", " ").replace(";", " ").split():
        try:
            parts = urlsplit(absolute_url(word.strip("\"'").removeprefix("*").removeprefix(".")))
            host = normalise_host(parts.hostname or "")
            sites.append((f"[{host}]" if ":" in host else host) + (f":{parts.port}" if parts.port else ""))
        except ValueError:
            raise InputError(message("profile.bad_site", word=word)) from None
    return tuple(dict.fromkeys(sites))


def _delay(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 86_400:
        raise InputError(message("profile.bad_delay", text=text))
    return seconds


def _pages(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise InputError(message("profile.bad_page_limit", text=text))
    return int(text)


def _selector(text: str) -> str:
    from cssselect import SelectorSyntaxError, parse
    from lxml.etree import XPath, XPathSyntaxError

    try:
        XPath(text) if text.startswith(("/", "./", "(")) else parse(text)
    except (SelectorSyntaxError, XPathSyntaxError) as error:
        raise InputError(message("profile.bad_selector", text=text, cause=error)) from None
    return text


_READERS: dict[str, Callable[[str], Any]] = {
    "sites": _sites,
    "delay_s": _delay,
    "max_pages_per_day": _pages,
    "proxy": str,
    "logged_in_if": _selector,
}
