"""A profile's localStorage, sessionStorage and IndexedDB in a live browser context.

Restoring or reading an origin costs a tab, so neither is done for the whole profile. An origin is restored while the
proxy holds the first request to it, and read from the pages that are showing it anyway.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from weakref import WeakKeyDictionary

from playwright.async_api import BrowserContext, Error, Frame, Page

from graph_explorer.browser.finishing import quietly, within
from graph_explorer.browser.page.closing import close_tab
from graph_explorer.browser.profiles.stub_page import go_to_stub, origin_of, stubbed
from graph_explorer.browser.scripts import script
from graph_explorer.home.profile_state import STORAGE_KINDS, ProfileState, Storage, checked_storage, host_of
from graph_explorer.messages import message

LOGIN_DATABASE_CHARS = 50_000_000
ANONYMOUS_DATABASE_CHARS = 1_000_000
_READ_TIMEOUT_S = 4
_SPARE_TAB_TIMEOUT_S = 25


class SiteStorage:
    def __init__(
        self,
        context: BrowserContext,
        state: ProfileState,
        new_spare_tab: Callable[[], Awaitable[Page]],
        notify: Callable[[str], None],
        *,
        attended: bool,
    ) -> None:
        """In an `attended` context any site may be about to become a login, so all of them are read in full."""
        self._context, self._state, self._new_spare_tab, self._notify = context, state, new_spare_tab, notify
        self._attended = attended
        self.changed = False
        self._unrestored = {origin for origin, saved in state.origins.items() if _has_lasting_storage(saved)}
        self._restoring: dict[str, asyncio.Task[None]] = {}
        self._shown_since_read: set[str] = set()
        self._asked_since_read: set[str] = set()  # a mere response can clear an origin's storage
        self._too_large: set[str] = set()
        self._last_seen_in_tab: WeakKeyDictionary[Page, dict[str, list[dict[str, str]]]] = WeakKeyDictionary()
        context.on("page", lambda page: page.on("framenavigated", self._note_shown))

    async def before_request(self, origin: str) -> None:
        if origin in self._unrestored:
            if origin not in self._restoring:
                self._restoring[origin] = asyncio.create_task(self._restore(origin))
            await asyncio.shield(self._restoring[origin])
        if origin in self._state.origins and self._is_login(origin):
            self._asked_since_read.add(origin)

    async def seed(self, page: Page, origin: str) -> None:
        """Gives a tab the sessionStorage of `origin` and its site's other origins, once.

        An init script would do that again after a logout; a stub page does not.
        """
        seen, site = self._last_seen_in_tab.setdefault(page, {}), self._state.login_site(host_of(origin))
        seeds = {
            each: saved["sessionStorage"]
            for each, saved in self._state.origins.items()
            if saved.get("sessionStorage") and each not in seen
            if each == origin or (site and self._state.login_site(host_of(each)) == site)
        }
        if seeds:
            async with stubbed(page):
                for each, items in seeds.items():
                    await go_to_stub(page, each)
                    await page.evaluate(script("write_storage"), json.dumps({"sessionStorage": items}))
                    seen[each] = items

    async def read_tab(self, page: Page, *, databases: bool = True, leaving: bool = False) -> None:
        """Only evaluates, so a person who is typing notices nothing. Unless `leaving`, the page may write more."""
        frames = {origin: frame for frame in reversed(page.frames) if (origin := self._worth_reading(frame))}
        await asyncio.gather(*(self._read(frame, origin, databases, leaving) for origin, frame in frames.items()))

    async def read_before_closing(self, page: Page) -> None:
        """Also reads the sessionStorage of origins that the tab has left, since a logout often leaves the origin."""
        await self.read_tab(page, leaving=True)
        left = [origin for origin in self._last_seen_in_tab.get(page, ()) if origin in self._shown_since_read]
        if left:
            await quietly(self._read_from_stubs(page, left), _READ_TIMEOUT_S)

    async def read_origins_left_behind(self, *, finally_: bool = False) -> None:
        """Reads the storage of origins that no tab is showing any more."""
        origins = self._shown_since_read | (self._asked_since_read if finally_ else set())
        if not finally_:
            origins -= {origin_of(frame.url) for page in self._context.pages for frame in page.frames}
        self._shown_since_read -= origins
        if origins:
            with suppress(Error, TimeoutError):
                async with self._spare_tab() as page:
                    await self._read_from_stubs(page, sorted(origins, key=self._is_login, reverse=True))

    def has_had_session_storage(self, page: Page) -> bool:
        return bool(self._last_seen_in_tab.get(page))

    async def aclose(self) -> None:
        for task in self._restoring.values():
            task.cancel()
        await asyncio.gather(*self._restoring.values(), return_exceptions=True)

    def _is_login(self, origin: str) -> bool:
        return self._state.login_site(host_of(origin)) is not None

    def _worth_reading(self, frame: Frame) -> str | None:
        """Returns the frame's origin, unless it is a third party's: each saved origin slows a later visit."""
        origin = origin_of(frame.url)
        if origin is None or origin in self._unrestored:
            return None
        own = host_of(origin) == host_of(frame.page.url)
        return origin if own or self._attended or origin in self._state.origins or self._is_login(origin) else None

    def _note_shown(self, frame: Frame) -> None:
        if (origin := self._worth_reading(frame)) and (frame.parent_frame is None or self._is_login(origin)):
            self._shown_since_read.add(origin)

    async def _restore(self, origin: str) -> None:
        saved = self._state.origins.get(origin, {})
        try:
            async with self._spare_tab() as page, stubbed(page):
                await go_to_stub(page, origin)
                await page.evaluate(script("write_storage"), json.dumps(saved | {"sessionStorage": []}))
        except (Error, TimeoutError):
            self._notify(message("profile.storage_not_restored", origin=origin))
        else:
            self._unrestored.discard(origin)

    @asynccontextmanager
    async def _spare_tab(self) -> AsyncIterator[Page]:
        page = await within(self._new_spare_tab(), _SPARE_TAB_TIMEOUT_S)
        try:
            async with asyncio.timeout(_SPARE_TAB_TIMEOUT_S):
                yield page
        finally:
            await quietly(close_tab(page), _READ_TIMEOUT_S)

    async def _read_from_stubs(self, page: Page, origins: list[str]) -> None:
        async with stubbed(page):
            for origin in origins:
                if origin not in self._unrestored:
                    await go_to_stub(page, origin)
                    await self._read(page.main_frame, origin, True, True)

    async def _read(self, frame: Frame, origin: str, databases: bool, leaving: bool) -> None:
        generous = self._attended or self._is_login(origin)
        budget = LOGIN_DATABASE_CHARS if generous else ANONYMOUS_DATABASE_CHARS
        reading = frame.evaluate(
            script("read_storage"), {"budget": budget if databases and origin not in self._too_large else 0}
        )
        try:
            found = checked_storage(json.loads(await within(reading, _READ_TIMEOUT_S)))
        except (Error, TimeoutError, ValueError, TypeError, KeyError, AttributeError):
            return  # it navigated, spins, may not use storage, or has rewritten the functions that we call
        if found["origin"] != origin:
            return
        if leaving:
            self._shown_since_read.discard(origin)
            self._asked_since_read.discard(origin)
        if found.get("tooLarge"):
            self._too_large.add(origin)
            if generous:
                self._notify(message("profile.storage_too_large", origin=origin, limit=budget // 10**6))
        self._keep(frame.page, origin, found)

    def _keep(self, page: Page, origin: str, found: Storage) -> None:
        seen = self._last_seen_in_tab.setdefault(page, {})
        if found.get("sessionStorage") == seen.get(origin, []):
            found.pop("sessionStorage", None)  # or a tab that did nothing would undo another tab's logout
        elif "sessionStorage" in found:
            seen[origin] = found["sessionStorage"]
        before = self._state.origins.get(origin)
        merged = (before or {"origin": origin}) | {kind: found[kind] for kind in STORAGE_KINDS if kind in found}
        after = {kind: held for kind, held in merged.items() if held or kind == "localStorage"}
        is_empty = not any(held for kind, held in after.items() if kind != "origin")
        if before != (None if is_empty else after):
            self._state.origins.pop(origin, None)
            if not is_empty:
                self._state.origins[origin] = after
            self.changed = True


def _has_lasting_storage(saved: Storage) -> bool:
    return bool(saved["localStorage"] or saved.get("indexedDB"))
