"""Tabs that wait, blank, for another visit. A new tab starts a process, which costs more than most pages do."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakKeyDictionary

from playwright.async_api import CDPSession, Error, Page

from graph_explorer.browser.page.limits import GRACE_S
from graph_explorer.browser.page.tab import Tab
from graph_explorer.model.domains import site_of

VISITS_PER_TAB = 50
_MOST_IDLE = 8
_SURPLUS_S = 2.0  # while a tab has been idle for this long, no other is kept
# Playwright tells its driver whenever one of these gains its first listener or loses its last.
_SUBSCRIBED = ("request", "response", "requestfinished", "requestfailed")


class IdleTabs:
    """The idle tabs of one context. A tab for which `holds_storage` is true is never used again."""

    def __init__(self, holds_storage: Callable[[Page], bool]) -> None:
        self._holds_storage = holds_storage
        self._idle: dict[Page, tuple[str, float]] = {}  # with the site whose process each is in, and since when
        self._visits: WeakKeyDictionary[Page, int] = WeakKeyDictionary()
        self._sessions: WeakKeyDictionary[Page, CDPSession] = WeakKeyDictionary()

    def take(self, url: str) -> Page | None:
        site = site_of(url)
        page = max(self._idle, key=lambda each: self._idle[each][0] == site, default=None)
        if page is not None:
            del self._idle[page]
            page.remove_listener("crash", self._forget)
            page.remove_listener("close", self._forget)
        return page

    def has_served(self, page: Page) -> bool:
        return page in self._visits

    async def reuse_world(self, tab: Tab) -> None:
        """Every visit uses the same isolated world, since Blink sets up all that a tab has had for each document."""
        if tab.page not in self._sessions:
            self._sessions[tab.page] = await tab.page.context.new_cdp_session(tab.page)
            for event in _SUBSCRIBED:
                tab.page.on(event, lambda _: None)  # type: ignore[call-overload]
        tab.top.session, tab.top.spare_name = self._sessions[tab.page], "reading"

    async def keep(self, tab: Tab) -> bool:
        """Resets the tab and detaches `tab` from it. Returns False if it must be closed instead."""
        page, site = tab.page, site_of(tab.page.url)
        visits = self._visits[page] = self._visits.get(page, 0) + 1
        if visits >= VISITS_PER_TAB or self._has_enough or self._holds_storage(page):
            return False
        with suppress(TimeoutError, Error):
            async with asyncio.timeout(GRACE_S):
                await page.goto("about:blank")
                await asyncio.gather(
                    tab.session.send("Runtime.evaluate", {"expression": "window.name = ''"}),
                    tab.session.send("Page.resetNavigationHistory"),
                )
                await tab.detach()
                if page.url == "about:blank" and not page.is_closed():
                    self._idle[page] = site, time.monotonic()
                    page.on("crash", self._forget)
                    page.on("close", self._forget)
                    return True
        return False

    @property
    def _has_enough(self) -> bool:
        """An idle tab keeps much of its last page's memory."""
        longest = max((time.monotonic() - since for _, since in self._idle.values()), default=0)
        return len(self._idle) >= _MOST_IDLE or longest > _SURPLUS_S

    def _forget(self, page: Page) -> None:
        self._idle.pop(page, None)
