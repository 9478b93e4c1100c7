"""A profile's cookies in a live browser context.

Chromium silently evicts cookies past about 3,300, so the browser gets only some: the logins, the latest, and those of
the site about to be visited. The rest are parked in the file.
"""

import asyncio
from collections.abc import Iterable
from typing import Any

from playwright.async_api import CDPSession, Error

from graph_explorer.home.profile_state import Cookie, CookieKey, ProfileState, bare_domain, cookie_key, within

LOADED_COOKIES = 1200
LOADED_ANONYMOUS_COOKIES = 300
CROWDED = 1800
MAX_ANONYMOUS_COOKIES = 20_000
_EVICTION_LEVEL = 2900  # a purge leaves about 3,000
_LONG_AGO = 1
# When Chromium's network process dies, it comes back with no cookies. Without this one, that would look like a logout.
_SENTINEL: Cookie = {"name": "witness", "value": "1", "domain": "graph-explorer.invalid", "path": "/"}


class CookieJar:
    def __init__(self, devtools: CDPSession, context_id: str, state: ProfileState) -> None:
        self._devtools, self._context_id, self._state = devtools, context_id, state
        self._parked: set[CookieKey] = set()
        self._one_at_a_time = asyncio.Lock()

    async def load(self) -> None:
        self._state.cookies = self._state.live_cookies()
        ranked = self._least_needed_first(self._state.cookies)
        self._parked = set(map(cookie_key, ranked))
        wanted = min(LOADED_COOKIES, sum(map(self._is_login, ranked)) + LOADED_ANONYMOUS_COOKIES)
        await self._unpark([*ranked[-wanted:], _SENTINEL])

    async def bring(self, host: str) -> None:
        """Loads the parked cookies of `host`, and of its subdomains, to which it may redirect."""
        if self._parked:
            async with self._one_at_a_time:
                parked = (each for each in self._state.cookies if cookie_key(each) in self._parked)
                await self._unpark([each for each in parked if _is_related(bare_domain(each), host)])

    async def collect(self, hosts_in_use: Iterable[str]) -> bool:
        """Brings the state up to date with the browser, and says whether that changed it."""
        async with self._one_at_a_time:
            live = await self._live()
            if live.pop(cookie_key(_SENTINEL), None) is None:
                if len(live) < _EVICTION_LEVEL:
                    raise ConnectionError("The browser has lost its cookies.")
                await self._set([_SENTINEL])
            before, hosts = self._state.cookies, set(hosts_in_use)
            self._parked -= live.keys()
            evicted = self._evicted(live, hosts) if len(live) >= _EVICTION_LEVEL else []
            self._parked.update(map(cookie_key, evicted))
            same = [each for each in before if cookie_key(each) in self._parked or live.get(cookie_key(each)) == each]
            unchanged = set(map(cookie_key, same))
            self._state.cookies = self._capped(same + [each for key, each in live.items() if key not in unchanged])
            if len(live) > CROWDED:
                await self._make_room(len(live) - LOADED_COOKIES, hosts)
                evicted += await self._evicted_meanwhile(hosts)
            await self._unpark([each for each in evicted if self._is_login(each)])
            return self._state.cookies != before

    async def _live(self) -> dict[CookieKey, Cookie]:
        reply = await self._devtools.send("Storage.getCookies", {"browserContextId": self._context_id})
        return {cookie_key(cookie): cookie for cookie in map(_from_devtools, reply["cookies"])}

    async def _evicted_meanwhile(self, hosts: set[str]) -> list[Cookie]:
        """A page may have filled the jar since it was read. With room made, nothing later would show that it had."""
        live = await self._live()
        if not live:
            raise ConnectionError("The browser has lost its cookies.")
        if cookie_key(_SENTINEL) not in live:
            await self._set([_SENTINEL])
        evicted = self._evicted(live, hosts)
        self._parked.update(map(cookie_key, evicted))
        return evicted

    def _evicted(self, live: dict[CookieKey, Cookie], hosts: set[str]) -> list[Cookie]:
        """Returns the cookies that left a full jar with no request to their site, which is no logout."""
        gone = (each for each in self._state.cookies if cookie_key(each) not in live)
        return [each for each in gone if cookie_key(each) not in self._parked and not _is_sent_to(each, hosts)]

    async def _make_room(self, count: int, hosts: set[str]) -> None:
        loaded = [each for each in self._state.cookies if cookie_key(each) not in self._parked]
        ranked = self._least_needed_first(loaded)
        logins = sum(map(self._is_login, ranked))
        spare = [each for each in ranked if (logins > LOADED_COOKIES or not self._is_login(each))]
        leaving = sorted(spare, key=lambda each: _is_sent_to(each, hosts))[:count]
        self._parked.update(map(cookie_key, leaving))
        await self._set([each | {"expires": _LONG_AGO} for each in leaving])

    def _capped(self, cookies: list[Cookie]) -> list[Cookie]:
        if len(cookies) <= MAX_ANONYMOUS_COOKIES:
            return cookies
        dropped = {cookie_key(each) for each in cookies[:-MAX_ANONYMOUS_COOKIES] if not self._is_login(each)}
        self._parked -= dropped
        return [each for each in cookies if cookie_key(each) not in dropped]

    def _least_needed_first(self, cookies: list[Cookie]) -> list[Cookie]:
        return sorted(cookies, key=self._is_login)

    def _is_login(self, cookie: Cookie) -> bool:
        return self._state.login_site(bare_domain(cookie)) is not None

    async def _unpark(self, cookies: list[Cookie]) -> None:
        self._parked.difference_update(map(cookie_key, await self._set(cookies)))

    async def _set(self, cookies: list[Cookie]) -> list[Cookie]:
        """Returns those that Chromium took. It refuses a whole batch for one bad cookie."""
        if not cookies:
            return []
        batch = [_for_devtools(each, self._is_login(each)) for each in cookies]
        try:
            await self._devtools.send("Storage.setCookies", {"cookies": batch, "browserContextId": self._context_id})
        except Error as error:
            if "closed" in error.message:
                raise
            half = len(cookies) // 2
            return await self._set(cookies[:half]) + await self._set(cookies[half:]) if half else []
        return cookies


def _is_related(domain: str, host: str) -> bool:
    return within(host, domain) or within(domain, host.removeprefix("www."))


def _is_sent_to(cookie: Cookie, hosts: set[str]) -> bool:
    domain = bare_domain(cookie)
    return any(within(host, domain) for host in hosts)


def _for_devtools(cookie: Cookie, is_login: bool) -> dict[str, Any]:
    param: dict[str, Any] = {
        name: cookie[name] for name in ("name", "value", "domain", "path", "secure", "httpOnly") if name in cookie
    }
    if cookie.get("expires", -1) > 0:
        param["expires"] = cookie["expires"]
    if cookie.get("sameSite") in ("Strict", "Lax") or (cookie.get("sameSite") == "None" and cookie.get("secure")):
        param["sameSite"] = cookie["sameSite"]
    *_, partition, cross_site = cookie_key(cookie)
    if partition:
        param["partitionKey"] = {"topLevelSite": partition, "hasCrossSiteAncestor": cross_site}
    if is_login:
        param["priority"] = "High"  # the last to go when one site sets more than its 180
    return param


def _from_devtools(found: dict[str, Any]) -> Cookie:
    cookie = {name: found[name] for name in ("name", "value", "domain", "path", "expires", "httpOnly", "secure")}
    cookie["sameSite"] = found.get("sameSite", "Lax")
    if partition := found.get("partitionKey"):
        cookie["partitionKey"] = partition["topLevelSite"]
        cookie["_crHasCrossSiteAncestor"] = partition["hasCrossSiteAncestor"]
    return cookie
