"""The profile file: Playwright's storage state, plus keys of our own that Playwright ignores."""

import json
import time
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal
from urllib.parse import urlsplit

from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import InputError

FORMAT = 1
MAX_ANONYMOUS_STORAGE_CHARS = 20_000_000
STORAGE_KINDS = ("localStorage", "sessionStorage", "indexedDB")
_OWN_KEY = "graph_explorer"

Cookie = dict[str, Any]  # as Playwright spells it
Storage = dict[str, Any]  # of one origin: an entry of Playwright's `origins`
CookieKey = tuple[str, str, str, str, bool]


class DamagedProfileError(ValueError):
    """Its text never quotes the file, which holds secrets."""


@dataclass(frozen=True, kw_only=True)
class BrowserIdentity:
    """What a site was told about the browser that logged in."""

    user_agent: str
    client_hints: dict[str, Any] | None = None  # as Chromium's `UserAgentMetadata`
    languages: list[str] = field(default_factory=lambda: ["en-US", "en"])
    timezone: str | None = None
    screen: dict[str, int] | None = None
    from_window: bool = False  # a full Chromium, which the headless shell cannot pass for


@dataclass(frozen=True, kw_only=True)
class Login:
    """A site counts as logged in only after a login or an import, whatever cookies it has set."""

    url: str  # an address of that site, which a check visits
    at: str
    how: Literal["window", "cookies"]
    confirmed: bool = False  # the person was seen past the login form


@dataclass(kw_only=True)
class ProfileState:
    """Cookies and origins are in order of last change, the oldest first."""

    cookies: list[Cookie] = field(default_factory=list)
    origins: dict[str, Storage] = field(default_factory=dict)
    logins: dict[str, Login] = field(default_factory=dict)  # by site
    identity: BrowserIdentity | None = None
    last_url: str | None = None
    foreign: dict[str, Any] = field(default_factory=dict)  # top-level keys that are neither used nor lost

    def login_site(self, host: str) -> str | None:
        """The site with a login that a host name, or a cookie's domain, belongs to."""
        labels = host.strip(".").split(".")
        parents = (".".join(labels[start:]) for start in range(len(labels)))
        return next((parent for parent in parents if parent in self.logins), None)

    def add_login(self, url: str, how: Literal["window", "cookies"], *, confirmed: bool = False) -> None:
        site = self.login_site(host_of(url)) or site_of(url)
        earlier = self.logins.get(site)
        if earlier and how == "cookies":
            url = max(earlier.url, url, key=_precision)  # a cookie seldom names a port, and never a page
        self.logins[site] = Login(url=url, at=now(), how=how, confirmed=confirmed)

    def live_cookies(self) -> list[Cookie]:
        return [cookie for cookie in self.cookies if not has_expired(cookie)]

    def logins_with_something_left(self) -> set[str]:
        hosts = {*map(bare_domain, self.live_cookies()), *map(host_of, self.origins)}
        found = {site for site in map(self.login_site, hosts) if site}
        return found | {site for site in self.logins.keys() - found if self.holds_anything_of(site)}

    def holds_anything_of(self, site: str) -> bool:
        domains = (bare_domain(cookie) for cookie in self.live_cookies())
        return any(within(each, site) or within(site, each) for each in domains) or any(
            within(host_of(origin), site) for origin in self.origins
        )


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removesuffix(".")


def _precision(url: str) -> tuple[bool, bool]:
    parts = urlsplit(url)
    return parts.path not in ("", "/"), ":" in parts.netloc.rpartition("]")[2]


def within(host: str, site: str) -> bool:
    return host == site or host.endswith(f".{site}")


def bare_domain(cookie: Cookie) -> str:
    return str(cookie["domain"]).lstrip(".").strip("[]")


def address_of(cookie: Cookie) -> str:
    return f"{'https' if cookie.get('secure') else 'http'}://{cookie['domain'].lstrip('.')}/"


def cookie_key(cookie: Cookie) -> CookieKey:
    partition = cookie.get("partitionKey") or ""
    cross_site = bool(partition and cookie.get("_crHasCrossSiteAncestor", True))
    return cookie["domain"], cookie["path"], cookie["name"], partition, cross_site


def has_expired(cookie: Cookie) -> bool:
    return bool(0 <= cookie.get("expires", -1) < time.time())


def without_secrets(url: str) -> str:
    """An address that can be shown: a query or a fragment often carries a token."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.partition(';')[0]}"


def forget_old_browsing(state: ProfileState) -> None:
    """Keeps the storage of sites with no login within bounds, by dropping what changed longest ago."""
    room = MAX_ANONYMOUS_STORAGE_CHARS
    for origin, storage in reversed(list(state.origins.items())):
        if state.login_site(host_of(origin)) is None:
            room -= len(json.dumps(storage))
            if room < 0:
                del state.origins[origin]


def dump_state(state: ProfileState) -> bytes:
    own = {
        "format": FORMAT,
        "identity": state.identity and asdict(state.identity),
        "logins": {site: asdict(login) for site, login in state.logins.items()},
        "last_url": state.last_url,
    }
    document = {"cookies": state.cookies, "origins": list(state.origins.values()), _OWN_KEY: own}
    return json.dumps(state.foreign | document).encode()


def parse_state(data: bytes, written_at: str) -> ProfileState:
    """In a file that another program wrote, every site counts as a login made at `written_at`."""
    try:
        document = json.loads(data)
        if not document.keys() & {"cookies", "origins"} and document:
            raise DamagedProfileError(message("profile.file_no_content"))
        own = document.pop(_OWN_KEY, None)
        if own and own["format"] > FORMAT:
            raise InputError(message("profile.file_too_new"))
        state = ProfileState(
            cookies=[_checked_cookie(each) for each in document.pop("cookies", [])],
            origins={each["origin"]: checked_storage(each) for each in document.pop("origins", [])},
            foreign=document,
        )
        if own is None:
            for url in [*map(address_of, state.cookies), *state.origins]:
                state.logins[site_of(url)] = Login(url=url, at=written_at, how="cookies")
        else:
            state.identity = own["identity"] and BrowserIdentity(**_known(BrowserIdentity, own["identity"]))
            state.logins = {site: Login(**_known(Login, login)) for site, login in own["logins"].items()}
            state.last_url = own["last_url"]
    except (InputError, DamagedProfileError):
        raise
    except (ValueError, RecursionError):
        raise DamagedProfileError(message("profile.file_broken_json")) from None
    except (AttributeError, KeyError, TypeError):
        raise DamagedProfileError(message("profile.file_not_a_state")) from None
    return state


def checked_storage(storage: Storage) -> Storage:
    """Raises TypeError, KeyError or AttributeError for what Playwright could not load."""
    storage.setdefault("localStorage", [])
    for item in (*storage["localStorage"], *storage.get("sessionStorage", ())):
        _require_text(item["name"], item["value"])
    _require_text(storage["origin"], *(database["name"] for database in storage.get("indexedDB", ())))
    return storage


def _checked_cookie(cookie: Cookie) -> Cookie:
    if "domain" not in cookie:
        cookie["domain"] = host_of(cookie.pop("url"))
    _require_text(cookie["name"], cookie["value"], cookie["domain"], cookie.setdefault("path", "/"))
    _require_text(cookie.get("partitionKey") or "")
    has_expired(cookie)
    return cookie


def _require_text(*values: object) -> None:
    if not all(isinstance(value, str) for value in values):
        raise TypeError


def _known(record: type[BrowserIdentity | Login], written: dict[str, Any]) -> dict[str, Any]:
    return {each.name: written[each.name] for each in fields(record) if each.name in written}
