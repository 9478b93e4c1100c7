"""A profile, opened as one browser context behind its own proxy. Whoever opens it holds its lock."""

import asyncio
import uuid
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, Error, Page

from graph_explorer.browser.finishing import quietly
from graph_explorer.browser.launching.identity import present, read_identity, stealth_script
from graph_explorer.browser.launching.launcher import BrowserProcess, Launcher
from graph_explorer.browser.page.capturing.body_cache import BodyCache
from graph_explorer.browser.page.closing import close_pop_ups_of, close_tab
from graph_explorer.browser.page.idle_tabs import IdleTabs
from graph_explorer.browser.profiles.cookie_jar import CookieJar
from graph_explorer.browser.profiles.site_storage import SiteStorage
from graph_explorer.browser.profiles.stub_page import origin_from
from graph_explorer.home.profile_state import BrowserIdentity, ProfileState, dump_state, forget_old_browsing, host_of
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.policy import AddressPolicy, endpoint_of
from graph_explorer.net.proxy import EgressProxy

VIEWPORT = {"width": 1280, "height": 800}
_SCREEN = {"width": 1920, "height": 1080}
_ANSWER_TIMEOUT_S = 30


@dataclass(frozen=True)
class BrowserServices:
    """What all the open profiles of a process share."""

    profiles: Profiles
    launcher: Launcher
    notify: Callable[[str], None]


class OpenProfile:
    running: BrowserProcess
    context: BrowserContext
    proxy: EgressProxy
    storage: SiteStorage
    idle_tabs: IdleTabs
    window_tab: Page | None = None  # the person's tab, in a window that a run has offered
    _window_identity: BrowserIdentity
    _jar: CookieJar
    _context_id: str

    def __init__(self, services: BrowserServices, name: str, state: ProfileState) -> None:
        self.name, self.state, self._services = name, state, services
        self._to_close = AsyncExitStack()
        self._is_closed = False
        self._saving = asyncio.Lock()
        self._saved = (dict(state.logins), state.identity, state.last_url)
        self._unsaved = not services.profiles.path(name).exists()
        self._hosts_since_save: set[str] = set()
        self.bodies = BodyCache()

    async def open(
        self,
        policy: AddressPolicy,
        *,
        headless: bool,
        identity: BrowserIdentity | None,
        attended: bool,
        full: bool = False,
    ) -> None:
        try:
            self.proxy = await EgressProxy.start(policy, self._before_connect)
            self._to_close.push_async_callback(self.proxy.aclose)
            await self._open_context(headless, identity, attended, full)
            if not attended:
                close_pop_ups_of(self.context)
            self.storage = SiteStorage(
                self.context, self.state, self._spare_tab, self._services.notify, attended=attended
            )
            self._to_close.push_async_callback(self.storage.aclose)
            self.idle_tabs = IdleTabs(self.storage.has_had_session_storage)
        except BaseException:
            await self._to_close.aclose()
            raise

    async def open_window(self, policy: AddressPolicy) -> None:
        """As in a login window, an identity that no login relies on catches up with the browser's release."""
        known = self.state.identity
        identity = known if known and (self.state.logins or not known.from_window) else None
        await self.open(policy, headless=False, identity=identity, attended=True)
        try:
            tab = await self.context.new_page()
            tab.on("dialog", lambda _: None)  # or Playwright would answer for the person
            self._window_identity = replace(identity, from_window=True) if identity else await read_identity(tab)
            await self.apply_identity(tab, stealth=False)
            self.window_tab = tab
        except BaseException as error:
            await self._to_close.aclose()
            if isinstance(error, Error):
                raise TaskError(Outcome.FAILED, message("browser.window_closed")) from None
            raise

    def keep_window_identity(self) -> None:
        """Later visits present the browser in which the person answered."""
        self.state.identity = self._window_identity

    async def close_window(self) -> None:
        await asyncio.gather(*map(close_tab, self.context.pages))

    @property
    def has_window(self) -> bool:
        return self.is_alive and self.window_tab is not None and not self.window_tab.is_closed()

    @property
    def is_alive(self) -> bool:
        return self.running.browser.is_connected() and not (self.running.faulty or self._is_closed)

    async def apply_identity(self, page: Page, *, stealth: bool) -> None:
        """Gives a new tab the profile's identity."""
        if self.running.identity is not None:
            await present(page, self.running.identity)
        if stealth:
            await page.add_init_script(stealth_script())

    async def prepare(self, page: Page, url: str) -> None:
        """Gives a tab what it needs before it goes to `url`."""
        host, port = endpoint_of(url)
        if self._hosts_since_save and self.state.login_site(host):
            await self.collect_cookies()  # which puts the login back, if other sites have crowded it out
        self._hosts_since_save.add(host)
        await self._jar.bring(host)
        await self.storage.seed(page, origin_from(urlsplit(url).scheme.lower(), host, port))

    async def collect_cookies(self) -> None:
        """Once the browser has died, the state stays as it was last collected."""

        async def collect() -> None:
            hosts, self._hosts_since_save = self._hosts_since_save, set()
            hosts.update(host_of(page.url) for page in self.context.pages)
            self._unsaved |= await self._jar.collect(hosts)

        if self.is_alive and not await quietly(collect(), _ANSWER_TIMEOUT_S) and not self._is_closed:
            self.running.faulty = True

    async def save(self, *, collect: bool = True) -> None:
        """Writes the file if anything has changed. It opens no tab."""
        async with self._saving:
            if collect:
                await self.collect_cookies()
            own = (dict(self.state.logins), self.state.identity, self.state.last_url)
            if self._unsaved or self.storage.changed or own != self._saved:
                self._unsaved, self.storage.changed = True, False
                forget_old_browsing(self.state)
                # Not in a thread: a cancelled task could leave that writing after the lock is given up.
                self._services.profiles.write(self.name, dump_state(self.state))
                self._unsaved, self._saved = False, own

    async def close(self, *, collect: bool = True) -> None:
        try:
            await self.save(collect=collect)
            if self.is_alive:
                await self.storage.read_origins_left_behind(finally_=True)
                if self.storage.changed:
                    await self.save(collect=False)
        finally:
            self._is_closed = True
            await self._to_close.aclose()

    async def _open_context(self, headless: bool, identity: BrowserIdentity | None, attended: bool, full: bool) -> None:
        """A warm browser may have died unnoticed, so a second one is tried."""
        launcher = self._services.launcher
        for _ in range(2):
            self.running = await launcher.borrow(headless=headless, identity=identity, full=full)
            self._to_close.push_async_callback(launcher.give_back, self.running)
            if await quietly(self._fill_context(_context_options(identity, headless, attended)), 2 * _ANSWER_TIMEOUT_S):
                return
            self.running.faulty = True
        raise TaskError(Outcome.FAILED, message("browser.stopped_at_start"))

    async def _fill_context(self, options: dict[str, Any]) -> None:
        self.context, self._context_id = await self.running.new_context(proxy={"server": self.proxy.url}, **options)
        self._to_close.push_async_callback(_close_context, self.context, self.running)
        self._jar = CookieJar(self.running.devtools, self._context_id, self.state)
        await self._jar.load()

    async def _before_connect(self, scheme: str, host: str, port: int) -> None:
        self._hosts_since_save.add(host)
        await self.storage.before_request(origin_from(scheme, host, port))

    async def _spare_tab(self) -> Page:
        if self.running.headless or not self.context.pages:
            return await self.context.new_page()
        url = f"about:blank#{uuid.uuid4().hex}"  # opened behind the person's tab, which keeps the keyboard
        target = {"url": url, "background": True, "browserContextId": self._context_id}
        async with self.context.expect_page(lambda page: page.url == url) as opened:
            await self.running.devtools.send("Target.createTarget", target)
        return await opened.value


async def _close_context(context: BrowserContext, running: BrowserProcess) -> None:
    if not await quietly(context.close()):
        running.faulty = True


def _context_options(identity: BrowserIdentity | None, headless: bool, attended: bool) -> dict[str, Any]:
    options: dict[str, Any] = {"accept_downloads": True, "timezone_id": identity and identity.timezone}
    if attended and not headless:
        return options | {"no_viewport": True, "color_scheme": "null"}
    return options | {"viewport": VIEWPORT, "screen": (identity and identity.screen) or _SCREEN}
