"""A browser session of one person or script. It keeps the profile until they are done, and saves it as it goes."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace

from playwright.async_api import Error, Page, Response

from graph_explorer.browser.finishing import to_the_end
from graph_explorer.browser.interactive.login_watch import LoginWatch
from graph_explorer.browser.launching.display import has_display, no_display
from graph_explorer.browser.launching.identity import identity_for, read_identity
from graph_explorer.browser.live.live_view import LiveView
from graph_explorer.browser.live.viewer import Viewer
from graph_explorer.browser.profiles.open_profile import BrowserServices, OpenProfile
from graph_explorer.browser.profiles.stub_page import STUB_PATH
from graph_explorer.home.grants import grant
from graph_explorer.home.profile_locks import ProfileLock
from graph_explorer.home.profile_state import BrowserIdentity, ProfileState, host_of
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.proxy import ERROR_HEADER

_CHECKPOINT_EVERY_S = 0.4
_DATABASES_EVERY_S = 2.0


@dataclass(frozen=True, kw_only=True)
class SessionOptions:
    """Options for an interactive browser session."""

    purpose: str  # as others are told: "a login window"
    policy: AddressPolicy
    headless: bool = False
    stealth: bool = False
    user_agent: str | None = None
    login_url: str | None = None
    viewer: Viewer | None = None  # the explorer's page, if that is where the person is

    @property
    def is_in_page(self) -> bool:
        return self.viewer is not None and self.viewer.in_page

    @property
    def has_window(self) -> bool:
        return not (self.headless or self.is_in_page)


class InteractiveSession:
    tab: Page
    view: LiveView | None = None

    def __init__(
        self, services: BrowserServices, lock: ProfileLock, opened: OpenProfile, options: SessionOptions
    ) -> None:
        self._services, self._lock, self.opened, self._options = services, lock, opened, options
        self.logins = LoginWatch(opened.context, opened.state, options.login_url)
        self._identity = opened.running.identity
        self._preparing: set[asyncio.Task[None]] = set()

    async def begin(self) -> None:
        if self._options.has_window:
            self.opened.context.on("dialog", lambda _: None)  # or Playwright would answer for the person
        self.tab = await self.opened.context.new_page()
        if self._options.has_window:
            known = self._identity
            self._identity = replace(known, from_window=True) if known else await read_identity(self.tab)
        await self.opened.apply_identity(self.tab, stealth=self._options.stealth)
        self.opened.context.on("page", self._prepare_later_tab)
        if (viewer := self._options.viewer) and viewer.in_page:
            self.view = LiveView(self.opened, viewer)
            await self.view.open(self.tab)

    async def go(self, url: str, timeout_s: float) -> None:
        """Opens the first page of a window. The deadline is for the site's answer, and never for the person."""
        try:
            await self.opened.prepare(self.tab, url)
            await self.tab.bring_to_front()
            response = await self.tab.goto(url, wait_until="commit", timeout=timeout_s * 1000)
            await self.tab.bring_to_front()  # or a password would be typed into the address bar
        except Error as error:
            is_the_persons_turn = self.view is not None and self.view.is_in_use
            if not (self.tab.is_closed() or is_the_persons_turn):
                raise self.why_not_opened(url, error) from None
        else:
            self.raise_if_refused(response)

    def raise_if_refused(self, response: Response | None) -> None:
        """Over http, the proxy's refusal arrives as an ordinary page."""
        if response and ERROR_HEADER in response.headers and (failure := self.opened.proxy.failure_for(response.url)):
            raise failure

    def why_not_opened(self, url: str, error: Error) -> TaskError:
        if error.name == "TimeoutError":
            return TaskError(Outcome.TIMEOUT, message("window.not_opened_in_time", url=url))
        cause = error.message.partition("\n")[0].removeprefix("Page.goto: ")
        return self.opened.proxy.failure_for(url) or TaskError(
            Outcome.FAILED, message("window.not_opened", url=url, cause=cause)
        )

    async def until_closed(self) -> None:
        """Saves until the last tab is closed, the browser dies, or the explorer or a process asks to close."""
        checkpoints = asyncio.create_task(self._keep_saving())
        try:
            while self._tabs() and self.opened.is_alive and not self._is_asked_to_close():
                if (await asyncio.wait([checkpoints], timeout=0.1))[0]:
                    checkpoints.result()
        finally:
            checkpoints.cancel()
            await asyncio.wait([checkpoints])

    async def checkpoint(self, *, databases: bool = True) -> None:
        """Saves the profile without opening a tab or moving the focus."""
        await asyncio.gather(
            *(self.opened.storage.read_tab(tab, databases=databases) for tab in self._tabs()),
            *map(self.logins.inspect, self._tabs()),
        )
        await self.opened.collect_cookies()
        self._record_logins()
        await self.opened.save(collect=False)

    def keep_identity(self, *, only_if_chosen: bool = False) -> None:
        """Later visits present the browser that logged in. One that other logins rely on is not replaced."""
        chosen = self._options.user_agent is not None
        if (self.opened.state.identity is None) if chosen else not only_if_chosen:
            self.opened.state.identity = self._identity

    async def end(self) -> None:
        try:
            if self.view is not None:
                await self.view.close()
            if self.opened.is_alive:
                await asyncio.gather(*map(self.logins.inspect, self._tabs()))
                await asyncio.gather(*map(self.opened.storage.read_before_closing, self._tabs()))
                await self.opened.collect_cookies()
                await self.opened.storage.read_origins_left_behind(finally_=True)
            self._record_logins(again=True)
            if self.opened.state.logins:  # so that a check of the login can reach the site from any project
                profiles = self._services.profiles
                grant(profiles.home, profiles.path(self.opened.name), self.opened.proxy.policy.granted)
        finally:
            await self.opened.close(collect=False)
            await asyncio.gather(*self._preparing, return_exceptions=True)

    def _is_asked_to_close(self) -> bool:
        viewer = self._options.viewer
        return (viewer is not None and viewer.is_done) or self._lock.close_requested()

    def _record_logins(self, *, again: bool = False) -> None:
        self.logins.record(again=again)
        if self.logins.has_seen_a_login:
            self.keep_identity()

    def _tabs(self) -> list[Page]:
        return [page for page in self.opened.context.pages if not page.url.endswith(STUB_PATH)]

    async def _keep_saving(self) -> None:
        databases_at, complained = 0.0, False
        while True:
            if self._options.headless:  # a script goes through pages far faster than a person
                await asyncio.sleep(_CHECKPOINT_EVERY_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(_CHECKPOINT_EVERY_S):
                    await self.logins.moved.wait()
            self.logins.moved.clear()
            databases = time.monotonic() - databases_at > _DATABASES_EVERY_S
            try:
                await self.checkpoint(databases=databases)
            except GxError as error:
                if not complained:
                    self._services.notify(str(error))
                complained = True
            if databases:
                databases_at = time.monotonic()

    def _prepare_later_tab(self, page: Page) -> None:
        async def apply_identity() -> None:
            with suppress(Error):
                await self.opened.apply_identity(page, stealth=self._options.stealth)

        task = asyncio.create_task(apply_identity())
        self._preparing.add(task)
        task.add_done_callback(self._preparing.discard)


@asynccontextmanager
async def interactive_session(
    services: BrowserServices, name: str, options: SessionOptions
) -> AsyncIterator[InteractiveSession]:
    """However it ends, a cancellation included, the profile is saved before its lock is released."""
    lock = ProfileLock(services.profiles, name)
    if options.has_window and not has_display():
        raise no_display(name)
    await lock.acquire(options.purpose, services.notify)
    try:
        name = services.profiles.stored_name(name)  # whoever had the lock may have created it
        state, damage = services.profiles.take(name)
        if damage:
            services.notify(damage)
        opened = OpenProfile(services, name, state)
        policy = options.policy.through(services.profiles.limits(name).proxy)
        identity = _identity(state, options)
        await opened.open(
            policy, headless=not options.has_window, identity=identity, attended=True, full=options.is_in_page
        )
        session = InteractiveSession(services, lock, opened, options)
        try:
            await session.begin()
            yield session
        finally:
            await to_the_end(session.end())
    finally:
        lock.release()


def _identity(state: ProfileState, options: SessionOptions) -> BrowserIdentity | None:
    if options.user_agent is not None and not (state.identity and state.identity.user_agent == options.user_agent):
        return identity_for(options.user_agent)
    if options.login_url is not None and state.logins.keys() <= {state.login_site(host_of(options.login_url))}:
        return None  # no other login relies on the old identity, so it can catch up with the browser's release
    return state.identity
