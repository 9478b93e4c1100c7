"""Cookies as other programs write them: Netscape's cookies.txt, browser extensions' JSON, Playwright's state."""

import ipaddress
import json
import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import SplitResult, urlsplit

from graph_explorer.home.profile_state import (
    Cookie,
    DamagedProfileError,
    ProfileState,
    Storage,
    address_of,
    cookie_key,
    has_expired,
    parse_state,
)
from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import normalise_host

MAX_COOKIES = 100_000
_HTTP_ONLY = "#HttpOnly_"
_SAME_SITE = {"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}
_YEAR_9999 = 253_402_300_799
_SECONDS_FROM_1601_TO_1970 = 11_644_473_600


class UnusableCookieError(ValueError):
    """Its message gives the reason, and never quotes the cookie."""


@dataclass
class CookieFile:
    state: ProfileState = field(default_factory=ProfileState)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    addresses: list[str] = field(default_factory=list)  # of the cookies' sites, with any port that the file gives


def read_cookie_file(text: str) -> CookieFile:
    """Errors never quote the text."""
    text = text.lstrip("\ufeff \t\r\n")
    read, entries = _read_json(text) if text.startswith(("[", "{")) else (CookieFile(), _netscape_lines(text))
    if len(entries) > MAX_COOKIES:
        raise InputError(message("cookie_file.too_many", limit=MAX_COOKIES))
    cookies = {}
    for entry in entries:
        try:
            written = _from_netscape(entry) if isinstance(entry, _Line) else entry
            cookie = normalise_cookie(written)
            if has_expired(cookie):
                raise UnusableCookieError(message("cookie_file.expired"))
            cookies[cookie_key(cookie)] = cookie
            read.addresses.append(_site_address(cookie, _fields(written)))
        except UnusableCookieError as problem:
            read.skipped[str(problem)] += 1
    read.state.cookies = list(cookies.values())
    return read


def merge_into(state: ProfileState, file: CookieFile) -> None:
    """What is added wins, item by item. Its sites become logins, unless it says itself which ones are."""
    added = file.state
    replaced = set(map(cookie_key, added.cookies))
    state.cookies = [each for each in state.cookies if cookie_key(each) not in replaced] + added.cookies
    for origin, storage in added.origins.items():
        state.origins[origin] = _merged_storage(state.origins.pop(origin, {}), storage)
    urls = [login.url for login in added.logins.values()] or [*file.addresses, *added.origins]
    for url in dict.fromkeys(urls):
        state.add_login(url, "cookies")
    state.identity = state.identity or added.identity


def write_netscape(cookies: list[Cookie]) -> bytes:
    lines = ["# Netscape HTTP Cookie File"]
    for cookie in cookies:
        fields = (
            (_HTTP_ONLY if cookie.get("httpOnly") else "") + cookie["domain"],
            str(cookie["domain"].startswith(".")).upper(),
            cookie["path"],
            str(bool(cookie.get("secure"))).upper(),
            str(max(0, int(cookie.get("expires", 0)))),
            cookie["name"],
            cookie["value"],
        )
        lines.append("\t".join(fields))
    return "\n".join([*lines, ""]).encode(errors="replace")


def as_extension_cookie(cookie: Cookie) -> dict[str, Any]:
    expires, same_site = cookie.get("expires", -1), cookie.get("sameSite", "unspecified").lower()
    written: dict[str, Any] = {
        key: cookie[key] for key in ("name", "value", "domain", "path", "secure", "httpOnly") if key in cookie
    }
    written |= {"hostOnly": not cookie["domain"].startswith("."), "session": expires <= 0}
    written["sameSite"] = "no_restriction" if same_site == "none" else same_site
    *_, partition, cross_site = cookie_key(cookie)
    if partition:
        written["partitionKey"] = {"topLevelSite": partition, "hasCrossSiteAncestor": cross_site}
    return written | ({"expirationDate": expires} if expires > 0 else {})


def normalise_cookie(written: Any) -> Cookie:
    """Returns the cookie as Playwright spells it. Whatever Chromium would refuse is refused here, with the reason."""
    if not isinstance(written, dict):
        raise UnusableCookieError(message("cookie_file.not_a_cookie"))
    given = _fields(written)
    name, value = given.get("name"), given.get("value", "")
    if not isinstance(name, str) or type(value) not in (str, int) or not (name or value):
        raise UnusableCookieError(message("cookie_file.no_name"))
    name, value, path = name.strip(), str(value).strip(), str(given.get("path") or "/").strip()
    if re.search(r"[\x00-\x1f\x7f;\ud800-\udfff]", name + value + path) or "=" in name or not path.startswith("/"):
        raise UnusableCookieError(message("cookie_file.bad_character"))
    if len((name + value).encode()) > 4096:
        raise UnusableCookieError(message("cookie_file.too_long"))
    secure = _is_true(given.get("secure")) or name.lower().startswith(("__secure-", "__host-"))
    same_site = _SAME_SITE.get(str(given.get("samesite", "")).lower(), "Lax")
    cookie = {
        "name": name,
        "value": value,
        "domain": _domain(given, host_only=name.lower().startswith("__host-")),
        "path": path,
        "expires": -1 if _is_true(given.get("session")) else _expiry(given),
        "httpOnly": _is_true(given.get("httponly")),
        "secure": secure,
        "sameSite": "Lax" if same_site == "None" and not secure else same_site,
    }
    return cookie | _partition(given)


class _Line(str):
    """A line of a cookies.txt file."""


def _netscape_lines(text: str) -> list[Any]:
    lines = [line.lstrip() for line in re.split(r"\r\n?|\n", text)]
    entries = [_Line(line) for line in lines if line and (line.startswith(_HTTP_ONLY) or not line.startswith("#"))]
    has_header = re.match(r"(?i)#\s*(Netscape )?HTTP Cookie File", text)
    if not has_header and not any(re.match(r'(?i)\S+\s+"?(true|false)"?\s+\S', line) for line in entries):
        raise InputError(message("cookie_file.unknown_format") if text else message("cookie_file.empty_file"))
    return entries


def _from_netscape(line: str) -> dict[str, Any]:
    body = line.removeprefix(_HTTP_ONLY)
    fields = body.split("\t") if "\t" in body else body.split(maxsplit=6)  # pasting turns tabs into spaces
    if len(fields) > 2 and fields[2].strip().lower() in ("true", "false"):
        fields.insert(2, "/")  # old writers leave out the path, as curl allows
    if len(fields) == 6:
        fields.append("")  # an empty value, whose tab was trimmed
    if len(fields) < 7 or any(map(str.strip, fields[7:])):
        raise UnusableCookieError(message("cookie_file.short_line"))
    domain, subdomains, path, secure, expires, name, value = map(str.strip, fields[:7])
    if not {subdomains.lower(), secure.lower()} <= {"true", "false"}:
        raise UnusableCookieError(message("cookie_file.bad_flag"))
    host_only = not (_is_true(subdomains) or domain.startswith("."))
    cookie = {"name": name, "value": value, "domain": domain, "path": path, "secure": secure, "expires": expires}
    return cookie | {"hostOnly": host_only, "httpOnly": line.startswith(_HTTP_ONLY)}


def _read_json(text: str) -> tuple[CookieFile, list[Any]]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            message("cookie_file.bad_json", line=error.lineno, column=error.colno, cause=error.msg)
        ) from None
    except (ValueError, RecursionError):
        raise InputError(message("cookie_file.unknown_format")) from None
    if isinstance(document, list):
        return CookieFile(), document
    if "name" in document:
        return CookieFile(), [document]
    try:
        if not isinstance(document.get("cookies", []), list) or not document.keys() & {"cookies", "origins"}:
            raise DamagedProfileError
        state = parse_state(json.dumps(document | {"cookies": []}).encode(), now())
    except DamagedProfileError:
        raise InputError(message("cookie_file.unknown_format")) from None
    if "graph_explorer" not in document:
        state.logins.clear()
    return CookieFile(state), document.get("cookies", [])


def _is_true(flag: object) -> bool:
    return str(flag).strip().lower() in ("true", "1")


def _fields(written: dict[str, Any]) -> dict[str, Any]:
    return {re.sub(r"[\s_]", "", key).lower(): value for key, value in written.items() if value is not None}


def _split(written: str) -> SplitResult:
    return urlsplit(written if "://" in written else f"//{written.lstrip('.')}")


def _site_address(cookie: Cookie, given: dict[str, Any]) -> str:
    """A browser sends a cookie to every port of its host, but a check of the login has to visit the right one."""
    plain = urlsplit(address_of(cookie))
    source_scheme = "https" if given.get("sourcescheme") == "Secure" else "http"
    from_devtools = f"{source_scheme}://{plain.netloc}:{given.get('sourceport')}"
    for written in (given.get("url"), given.get("domain"), given.get("host"), from_devtools):
        with suppress(ValueError):
            parts = _split(str(written or "").strip())
            if parts.port not in (None, 0, 80, 443):
                scheme = "https" if parts.scheme == "https" else plain.scheme
                return f"{scheme}://{plain.netloc}:{parts.port}/"
    return plain.geturl()


def _domain(given: dict[str, Any], *, host_only: bool) -> str:
    written = str(given.get("domain") or given.get("host") or given.get("url") or "").strip()
    try:
        host = normalise_host(_split(written).hostname or "")
    except ValueError:
        raise UnusableCookieError(message("cookie_file.bad_domain")) from None
    try:
        return f"[{host}]" if ipaddress.ip_address(host).version == 6 else host
    except ValueError:
        host_only = host_only or "." not in host or _is_true(given.get("hostonly", not written.startswith(".")))
        return host if host_only else f".{host}"


def _expiry(given: dict[str, Any]) -> float:
    written = next((given[key] for key in ("expirationdate", "expires", "expiry") if key in given), "")
    if str(written).lower() in ("", "session"):
        return -1
    try:
        seconds = float(written)
    except (ValueError, TypeError, OverflowError):
        seconds = _seconds_of_date(str(written))
    if 1e16 < seconds < 1e17:  # as Chromium's own database counts
        seconds = seconds / 1e6 - _SECONDS_FROM_1601_TO_1970
    elif 1e12 < seconds < 1e14:  # in milliseconds, as Firefox's does
        seconds /= 1000
    if not math.isfinite(seconds) or seconds > _YEAR_9999:
        raise UnusableCookieError(message("cookie_file.bad_expiry"))
    return seconds if seconds > 0 else -1


def _seconds_of_date(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return math.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _partition(given: dict[str, Any]) -> Cookie:
    key, cross_site = given.get("partitionkey"), given.get("crhascrosssiteancestor", True)
    if isinstance(key, dict):
        cross_site = key.get("hasCrossSiteAncestor", True)
        key = key.get("topLevelSite")
    if not key:
        return {}
    return {"partitionKey": str(key), "_crHasCrossSiteAncestor": _is_true(cross_site), "secure": True}


def _merged_storage(held: Storage, added: Storage) -> Storage:
    merged = held | added
    for kind in ("localStorage", "sessionStorage", "indexedDB"):
        if kind in merged:
            merged[kind] = list({each["name"]: each for each in (*held.get(kind, ()), *added.get(kind, ()))}.values())
    return merged
