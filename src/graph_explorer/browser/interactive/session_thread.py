"""The thread in which a synchronous session's browser lives, apart from any event loop of the caller's."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import TypeVar

from graph_explorer.browser.interactive.interactive_session import (
    InteractiveSession,
    SessionOptions,
    interactive_session,
)
from graph_explorer.browser.launching.launcher import Launcher
from graph_explorer.browser.profiles.open_profile import BrowserServices
from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError
from graph_explorer.net.event_loop import new_event_loop

T = TypeVar("T")


class SessionThread:
    def __init__(self, home: Home, profile: str, options: SessionOptions) -> None:
        self._profile = profile
        self._loop = new_event_loop()
        self._ready: Future[InteractiveSession] = Future()
        self._failure: Exception | None = None
        self._is_open = True
        self._main = self._loop.create_task(self._hold(home, options))
        self._thread = threading.Thread(target=self._run, name=f"session {profile}", daemon=True)
        self._thread.start()
        try:
            self._session = self._ready.result()
        except BaseException:
            with suppress(Exception):
                self.stop()
            raise

    def call(self, work: Callable[[InteractiveSession], Awaitable[T]]) -> T:
        async def run() -> T:
            return await work(self._session)

        closed = GxError(message("session.closed", profile=self._profile))
        if not self._is_open:
            raise closed
        answer = asyncio.run_coroutine_threadsafe(run(), self._loop)
        try:
            return answer.result()
        except CancelledError:
            raise closed from None
        finally:
            answer.cancel()  # after Ctrl+C

    def stop(self) -> None:
        """Returns when the profile is saved and the browser has gone."""
        with suppress(RuntimeError):  # the loop has ended already
            self._loop.call_soon_threadsafe(lambda: self._is_open and self._main.cancel())
        self._thread.join()
        failure, self._failure = self._failure, None
        if failure is not None:
            raise failure

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(asyncio.wait([self._main]))

    async def _hold(self, home: Home, options: SessionOptions) -> None:
        launcher = Launcher(home, _tell)
        try:
            async with interactive_session(
                BrowserServices(Profiles(home), launcher, _tell), self._profile, options
            ) as session:
                self._ready.set_result(session)
                try:
                    await session.until_closed()
                finally:
                    self._is_open = False
        except Exception as error:
            self._failure = error
            if not self._ready.done():
                self._ready.set_exception(error)
        finally:
            self._is_open = False
            await launcher.aclose()


def _tell(text: str) -> None:
    print(text, file=sys.stderr)
