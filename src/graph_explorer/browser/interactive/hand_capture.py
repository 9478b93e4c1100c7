"""Capture by hand: a window in which a key press stores the page that the person is looking at."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from playwright.async_api import CDPSession, Error, Page

from graph_explorer.browser.finishing import quietly, to_the_end
from graph_explorer.browser.interactive.interactive_session import (
    InteractiveSession,
    SessionOptions,
    interactive_session,
)
from graph_explorer.browser.live.viewer import Viewer
from graph_explorer.browser.page.capturing.recording import Recording
from graph_explorer.browser.page.frame_script import FrameScript
from graph_explorer.browser.page.open_page import capture_open_page
from graph_explorer.browser.profiles.open_profile import BrowserServices
from graph_explorer.browser.profiles.stub_page import origin_of
from graph_explorer.home.profile_state import host_of
from graph_explorer.messages import message
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.errors import GxError
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.proxy import ERROR_HEADER

_MESSAGE_SHOWN_S = 1.5


@dataclass(frozen=True)
class CaptureCallbacks:
    """The callbacks that store what the person captures."""

    keep: Callable[[RawVisit], Awaitable[str]]  # stores one, and returns a line to show the person
    responses_for: Callable[[str], tuple[str, ...]]  # as `PageRequest.responses`, for the page at an address


async def browse(
    services: BrowserServices,
    name: str,
    url: str | None,
    keeper: CaptureCallbacks,
    *,
    timeout_s: float,
    policy: AddressPolicy,
    viewer: Viewer | None = None,
) -> None:
    options = SessionOptions(purpose=message("profile.for_a_capture"), policy=policy, viewer=viewer)
    async with interactive_session(services, name, options) as session:
        key = CaptureKey(services, session, keeper)
        try:
            await key.arm(session.tab)
            if viewer is None:
                services.notify(message("window.how_to_capture"))
            if url is not None:
                await session.go(url, timeout_s)
            await session.until_closed()
        finally:
            await to_the_end(key.finish())


class CaptureKey:
    def __init__(self, services: BrowserServices, session: InteractiveSession, keeper: CaptureCallbacks) -> None:
        self._services, self._session, self._keeper = services, session, keeper
        self._script = FrameScript("capture_key", lambda frame, _: self._pressed(frame.page), self._start)
        self._sessions: dict[Page, CDPSession] = {}
        self._recordings: dict[Page, Recording] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._being_read: set[Page] = set()
        self._storing = asyncio.Lock()
        session.opened.context.on("page", lambda page: self._start(self.arm(page)))
        if session.view is not None:
            session.view.on_capture = self._pressed

    async def arm(self, page: Page) -> None:
        page.on("close", self._forget)
        self._recordings[page] = await Recording.begin(page)
        self._sessions[page] = await self._script.install(page)

    async def finish(self) -> None:
        """A page that has been read is stored, even if the window closes at once."""
        while self._tasks:
            await asyncio.wait(self._tasks)

    def _forget(self, page: Page) -> None:
        self._recordings.pop(page, None)
        self._sessions.pop(page, None)

    def _pressed(self, page: Page) -> None:
        if page not in self._being_read:
            self._being_read.add(page)
            self._start(self._capture(page))

    async def _capture(self, page: Page) -> None:
        try:
            try:
                visit = await self._read(page)
            finally:
                self._being_read.discard(page)
            async with self._storing:
                text = await self._keeper.keep(visit)
        except (GxError, Error) as error:
            text = message("window.not_captured", cause=str(error).splitlines()[0])
        self._services.notify(text)
        if page not in self._being_read:
            await self._show(page, text)
            with suppress(Error):
                await page.wait_for_event("close", timeout=_MESSAGE_SHOWN_S * 1000)
            await self._show(page, None)

    async def _read(self, page: Page) -> RawVisit:
        opened = self._session.opened
        if origin_of(page.url) is None:
            raise GxError(message("window.no_page"))
        await self._show(page, None)
        logged_in = opened.state.login_site(host_of(page.url)) is not None
        if recording := self._recordings.get(page):
            recording.patterns = self._keeper.responses_for(page.url)
        visit = await capture_open_page(page, logged_in=logged_in, recording=recording)
        if ERROR_HEADER in visit.headers:
            raise opened.proxy.failure_for(visit.url) or GxError(message("window.error_page"))
        if visit.part("response") is None:
            visit = replace(visit, warnings=(*visit.warnings, message("window.responses_missed")))
        await self._session.checkpoint()  # so that the secrets to mask are today's
        return replace(visit, profile=opened.name)

    async def _show(self, page: Page, text: str | None) -> None:
        """Shows a text on DevTools' overlay, which the page cannot read."""

        async def draw(session: CDPSession) -> None:
            if text is None:
                await session.send("Overlay.disable")
            else:
                await session.send("DOM.enable")
                await session.send("Overlay.enable")
                await session.send("Overlay.setPausedInDebuggerMessage", {"message": text[:120]})

        if page in self._sessions and self._session.view is None:  # the explorer shows the notice itself
            await quietly(draw(self._sessions[page]), 3)

    def _start(self, work: Awaitable[object]) -> None:
        async def unless_tab_goes() -> None:
            with suppress(Error, TimeoutError):
                await work

        task = asyncio.create_task(unless_tab_goes())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
