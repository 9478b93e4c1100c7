"""The pool from which runs lease a profile's browser."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

from playwright.async_api import Page

from graph_explorer.browser.finishing import quietly
from graph_explorer.browser.interactive.challenge_window import wait_for_person
from graph_explorer.browser.interactive.hand_capture import CaptureCallbacks, browse
from graph_explorer.browser.interactive.login import log_in
from graph_explorer.browser.launching.display import has_display
from graph_explorer.browser.launching.launcher import Launcher
from graph_explorer.browser.live.viewer import Viewer, WaitingLogins
from graph_explorer.browser.page.visit import visit_page
from graph_explorer.browser.profiles.open_profile import BrowserServices, OpenProfile
from graph_explorer.browser.profiles.shared_profile import SharedProfile
from graph_explorer.browser.profiles.temporary_cookies import temporary_cookies
from graph_explorer.home.folder import Home
from graph_explorer.home.profile_state import host_of
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.context import SavedLogin
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import NoteWaiting, PageRequest, WindowRequest, ignore_waiting
from graph_explorer.net.policy import AddressPolicy

_PULSE_S = 0.5


class HeldProfile:
    """A profile that is leased for one page."""

    def __init__(self, shared: SharedProfile, opened: OpenProfile, *, stealth: bool) -> None:
        self._shared, self._opened, self._stealth = shared, opened, stealth

    async def visit(
        self,
        request: PageRequest,
        timeout_s: float,
        logged_in: bool = False,
        proof: str | None = None,
        note_waiting: NoteWaiting = ignore_waiting,
    ) -> RawVisit:
        async with temporary_cookies(self._opened.context, request.url, request.cookies):
            return await self._visit(request, timeout_s, logged_in, proof, note_waiting)

    async def was_closed_by_person(self) -> bool:
        """Whether the page was in an offered window that is now closed. The next lease does without the window."""
        if self._opened.window_tab is None:
            return False
        await asyncio.sleep(_PULSE_S)  # a window's tabs close one by one
        return not self._opened.has_window

    async def _visit(
        self, request: PageRequest, timeout_s: float, logged_in: bool, proof: str | None, note_waiting: NoteWaiting
    ) -> RawVisit:
        opened = self._opened
        may_share_tabs = opened.running.headless and not (logged_in or proof or self._stealth)

        async def prepare(page: Page) -> None:
            if not opened.idle_tabs.has_served(page):
                await opened.apply_identity(page, stealth=self._stealth)
            await opened.prepare(page, request.url)

        visiting = asyncio.create_task(
            visit_page(
                opened.context,
                request,
                timeout_s=timeout_s,
                failure_for=opened.proxy.failure_for,
                on_stuck=self._shared.retire_context,
                logged_in=logged_in,
                proof=proof,
                note_waiting=note_waiting,
                bodies=opened.bodies,
                prepare=prepare,
                before_close=opened.storage.read_before_closing,
                idle_tabs=opened.idle_tabs if may_share_tabs else None,
            )
        )
        try:
            visit = await self._unless_browser_dies(visiting)
        except Exception as error:
            await self._keep_what_changed(request.url)
            if not opened.is_alive:
                raise TaskError(Outcome.FAILED, message("browser.stopped", url=request.url)) from error
            raise
        await self._keep_what_changed(request.url, visit.final_url)
        warnings = (self._shared.warning,) if self._shared.warning else ()
        return replace(visit, profile=opened.name, warnings=visit.warnings + warnings)

    async def _unless_browser_dies(self, visiting: asyncio.Task[RawVisit]) -> RawVisit:
        """A dead browser sends no event, so the visit would wait out its deadline."""
        try:
            while not (await asyncio.wait([visiting], timeout=_PULSE_S))[0]:
                if not self._opened.is_alive:
                    raise ConnectionError
            return visiting.result()
        finally:
            visiting.cancel()
            await asyncio.gather(visiting, return_exceptions=True)

    async def _keep_what_changed(self, url: str, *others: str) -> None:
        """A rotated login goes to disk at once, since the old one is dead. The rest can wait for the next save."""
        opened = self._opened
        opened.state.last_url = url
        if any(opened.state.login_site(host_of(each)) for each in (url, *others)):
            await quietly(opened.storage.read_origins_left_behind(), 60)
            await opened.save()


class BrowserPool:
    """Keeps Chromium warm. It belongs to one event loop."""

    def __init__(
        self,
        home: Home,
        notify: Callable[[str], None],
        waiting_logins: WaitingLogins | None = None,
        launcher: Launcher | None = None,
    ) -> None:
        self._services = BrowserServices(Profiles(home), launcher or Launcher(home, notify), notify)
        self._waiting_logins = waiting_logins or WaitingLogins()
        self._shared: dict[str, SharedProfile] = {}
        self._windows: set[asyncio.Task[Any]] = set()

    @asynccontextmanager
    async def lease(
        self, profile: str, *, headless: bool = True, stealth: bool = False, full: bool = False, policy: AddressPolicy
    ) -> AsyncIterator[HeldProfile]:
        shared = self._share(profile)
        opened = await shared.enter(self._route(profile, policy), headless=headless, full=full)
        try:
            yield HeldProfile(shared, opened, stealth=stealth)
        finally:
            shared.leave()

    async def offer_window(self, profile: str, request: WindowRequest, wait_s: float, policy: AddressPolicy) -> bool:
        """Returns whether the person answered. If so, the window stays open for the run's further pages."""
        shared = self._share(profile)
        opened = await shared.enter(self._route(profile, policy), headless=False, full=True, for_a_person=True)
        answered = False
        try:
            answered = await wait_for_person(opened, request, wait_s, shared.close_requested)
            if answered:
                opened.keep_window_identity()
                await opened.save()
            return answered
        finally:
            if not answered:
                await opened.close_window()
            shared.leave()

    async def login(
        self,
        profile: str,
        url: str,
        *,
        timeout_s: float = 30,
        stealth: bool = False,
        policy: AddressPolicy,
        viewer: Viewer | None = None,
    ) -> SavedLogin:
        """Returns when the person has closed the window. Cancelling it saves too."""
        with self._window():
            finding = nullcontext(viewer) if viewer or has_display() else self._waiting_logins.offer(profile)
            async with finding as found:
                services = self._services_for(found)
                return await log_in(
                    services, profile, url, timeout_s=timeout_s, stealth=stealth, policy=policy, viewer=found
                )

    async def browse(
        self,
        profile: str,
        url: str | None,
        keeper: CaptureCallbacks,
        *,
        timeout_s: float = 30,
        policy: AddressPolicy,
        viewer: Viewer | None = None,
    ) -> None:
        """Opens a window in which the person captures pages."""
        with self._window():
            services = self._services_for(viewer)
            await browse(services, profile, url, keeper, timeout_s=timeout_s, policy=policy, viewer=viewer)

    async def release(self) -> None:
        """Saves and lets go of the profiles that no task is using. The browser stays warm."""
        _raise_first(
            await asyncio.gather(*(each.end_of_run() for each in self._shared.values()), return_exceptions=True)
        )

    async def aclose(self) -> None:
        for window in self._windows:
            window.cancel()
        await asyncio.gather(*self._windows, return_exceptions=True)
        try:
            _raise_first(
                await asyncio.gather(*(each.aclose() for each in self._shared.values()), return_exceptions=True)
            )
        finally:
            await self._services.launcher.aclose()

    def _services_for(self, viewer: Viewer | None) -> BrowserServices:
        return replace(self._services, notify=viewer.notify) if viewer else self._services

    def _share(self, profile: str) -> SharedProfile:
        profile = self._services.profiles.stored_name(profile)
        if profile not in self._shared:
            self._shared[profile] = SharedProfile(self._services, profile)
        return self._shared[profile]

    def _route(self, profile: str, policy: AddressPolicy) -> AddressPolicy:
        return policy.through(self._services.profiles.limits(profile).proxy)

    @contextmanager
    def _window(self) -> Iterator[None]:
        task = asyncio.current_task()
        assert task is not None
        self._windows.add(task)
        try:
            yield
        finally:
            self._windows.discard(task)


def _raise_first(results: list[BaseException | None]) -> None:
    for error in filter(None, results):
        raise error
