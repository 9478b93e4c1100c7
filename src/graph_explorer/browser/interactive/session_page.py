"""The tab of a `BrowserSession`."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from playwright.async_api import Error, Response

from graph_explorer.browser.interactive.interactive_session import InteractiveSession
from graph_explorer.browser.interactive.session_thread import SessionThread
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome

T = TypeVar("T")
_GRACE_S = 5


class SessionPage:
    """A session has one tab, so this always shows the latest page. Selectors are Playwright's: CSS, XPath or text=."""

    def __init__(self, thread: SessionThread, timeout_s: float) -> None:
        self._thread, self._timeout_s = thread, timeout_s
        self._status: int | None = None
        self._tab = thread.call(self._follow_tab).tab

    def __repr__(self) -> str:
        return f"<page {self.url} {self.status}>"

    @property
    def url(self) -> str:
        return self._tab.url

    @property
    def status(self) -> int | None:
        """The HTTP status of the current document, after redirects. It is None for about:blank."""
        return self._status if self.url.startswith("http") else None

    def title(self) -> str:
        return self._do("read the title", lambda _: self._tab.title())

    def text(self, selector: str = "body") -> str:
        return self._do(f"read {selector!r}", lambda _: self._tab.inner_text(selector))

    def wait_for(self, selector: str) -> None:
        self._do(f"find {selector!r}", lambda _: self._tab.wait_for_selector(selector))

    def click(self, selector: str) -> None:
        """If the click leads to another page, returns when that has loaded."""
        self._do(f"click {selector!r}", lambda _: self._then_load(self._tab.click(selector)))

    def press(self, selector: str, key: str) -> None:
        self._do(f"press a key in {selector!r}", lambda _: self._then_load(self._tab.press(selector, key)))

    def fill(self, selector: str, value: str) -> None:
        async def fill(session: InteractiveSession) -> None:
            await self._tab.fill(selector, value)
            await session.logins.inspect(self._tab)

        self._do(f"fill {selector!r}", fill)

    def _do(self, what: str, work: Callable[[InteractiveSession], Awaitable[T]]) -> T:
        """Runs `work` under our own deadline, since a page that spins ignores Playwright's."""

        async def within_deadline(session: InteractiveSession) -> T:
            late = message("session.timeout", what=what, seconds=self._timeout_s)
            try:
                async with asyncio.timeout(self._timeout_s + _GRACE_S):
                    return await work(session)
            except TimeoutError:
                raise TaskError(Outcome.TIMEOUT, late) from None
            except Error as error:
                if error.name == "TimeoutError":
                    raise TaskError(Outcome.TIMEOUT, late) from None
                cause = error.message.partition("\n")[0]  # the call log below it repeats what was typed
                raise TaskError(Outcome.FAILED, message("session.failed", what=what, cause=cause)) from None

        return self._thread.call(within_deadline)

    async def _then_load(self, action: Awaitable[None]) -> None:
        await action
        with suppress(Error):  # the action was done, even if its page closes or never finishes
            await self._tab.wait_for_load_state()

    async def _follow_tab(self, session: InteractiveSession) -> InteractiveSession:
        def note(response: Response) -> None:
            if response.request.is_navigation_request() and response.frame == session.tab.main_frame:
                self._status = response.status

        session.tab.set_default_timeout(self._timeout_s * 1000)
        session.tab.on("response", note)
        return session
