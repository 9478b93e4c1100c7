"""The thread in which all runs of a process do their waiting, and the browser that they share."""

import asyncio
import sys
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from graph_explorer.home.folder import Home

if TYPE_CHECKING:
    from graph_explorer.browser.pool import BrowserPool

T = TypeVar("T")


def new_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform != "win32":
        return asyncio.new_event_loop()
    loop = asyncio.ProactorEventLoop()  # notebooks choose another kind, which cannot start a browser
    loop.set_exception_handler(_report_unless_reset)
    return loop


def _report_unless_reset(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Windows' loop prints a traceback whenever it closes a connection that the other end has reset."""
    if not isinstance(context.get("exception"), ConnectionResetError):
        loop.default_exception_handler(context)


class Background:
    """Its own event loop, so that callers can be synchronous or inside another loop."""

    def __init__(self, home: Home, notify: Callable[[str], None]) -> None:
        self._home, self._notify = home, notify
        self._pool: BrowserPool | None = None
        self._loop = new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="gx-runs", daemon=True)
        self._thread.start()

    def browsers(self) -> "BrowserPool":
        """Call it inside the loop. Playwright is loaded at the first call."""
        if self._pool is None:
            from graph_explorer.browser.pool import BrowserPool

            self._pool = BrowserPool(self._home, self._notify)
        return self._pool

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
        if self._pool is not None:
            self.submit(self._pool.aclose()).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
