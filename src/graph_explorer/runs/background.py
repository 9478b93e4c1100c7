"""The thread in which all runs of a process do their waiting, and the browser that they share."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from graph_explorer.home.folder import Home
from graph_explorer.net.event_loop import new_event_loop

if TYPE_CHECKING:
    from graph_explorer.browser.launching.launcher import Launcher
    from graph_explorer.browser.live.viewer import WaitingLogins
    from graph_explorer.browser.pool import BrowserPool

T = TypeVar("T")


class Background:
    """It has its own event loop, so that callers can be synchronous or inside another loop."""

    def __init__(self, home: Home, notify: Callable[[str], None]) -> None:
        self._home, self._notify = home, notify
        self._pool: BrowserPool | None = None
        self._launcher: Launcher | None = None
        self._warming: Future[None] | None = None
        self._loop = new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="gx-runs", daemon=True)
        self._thread.start()

    @cached_property
    def waiting_logins(self) -> "WaitingLogins":
        from graph_explorer.browser.live.viewer import WaitingLogins

        return WaitingLogins()

    def browsers(self) -> "BrowserPool":
        """Call this inside the loop. Playwright is loaded at the first call."""
        if self._pool is None:
            from graph_explorer.browser.pool import BrowserPool

            self._pool = BrowserPool(self._home, self._notify, self.waiting_logins, self._launcher)
        return self._pool

    def warm_up(self) -> None:
        """Starts the browser now, so that it gets ready on another core while Python imports the rest of a run."""
        from graph_explorer.browser.launching.launcher import Launcher

        async def start() -> None:
            if self._pool is None:
                self._launcher = Launcher(self._home, self._notify)
                await self._launcher.warm_up()

        self._warming = self._warming or self.submit(start())

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        """Waits for the result. Ctrl+C cancels the work and lets it clean up first."""
        ended = threading.Event()

        async def watched() -> T:
            try:
                return await work
            finally:
                ended.set()

        future = self.submit(watched())
        try:
            while not ended.wait(0.2):  # an endless wait would not see Ctrl+C on Windows
                pass
        except KeyboardInterrupt:
            future.cancel()
            ended.wait(30)
            raise
        return future.result()

    def close(self) -> None:
        if self._warming is not None:
            self._warming.result()
        if started := self._pool or self._launcher:
            self.submit(started.aclose()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
