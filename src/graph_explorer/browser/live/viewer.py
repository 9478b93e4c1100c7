"""The connection between an interactive session and the explorer's page. It is used on the browser's event loop."""

import asyncio
import math
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from graph_explorer.browser.live.protocol import BrowserEvent, LiveInput, ViewSize

_JOIN_WAIT_S = 75  # a browser runs a hidden tab's timers only once a minute


class Viewer:
    """With `in_page` false the browser has a window of its own, and the explorer only waits for it or ends it."""

    def __init__(self, *, in_page: bool = True) -> None:
        self.id, self.in_page = secrets.token_hex(16), in_page
        self.size = ViewSize(kind="resize", width=1280, height=800)
        self.on_input: Callable[[LiveInput], None] | None = None
        self.is_done = self._is_closed = False
        self._latest: dict[str, BrowserEvent] = {}
        self._notices: deque[str] = deque(maxlen=20)
        self._has_news = asyncio.Event()

    def finish(self) -> None:
        self.is_done = True

    def close(self) -> None:
        self._is_closed = True
        self._has_news.set()

    def send(self, event: BrowserEvent) -> None:
        """An event replaces the unread one of its kind, so a slow connection skips pictures and never lags."""
        self._latest[event.kind] = event
        self._has_news.set()

    def notify(self, text: str) -> None:
        self._notices.append(text)
        self._has_news.set()

    async def next_events(self) -> list[BrowserEvent | str]:
        """Waits for events and notices. The list is empty once the session has ended."""
        if not self._is_closed:
            await self._has_news.wait()
            self._has_news.clear()
        events: list[BrowserEvent | str] = [*self._notices, *self._latest.values()]
        self._notices.clear()
        self._latest.clear()
        return events

    async def receive(self, inputs: list[LiveInput]) -> None:
        for given in inputs:
            if isinstance(given, ViewSize):
                self.size = given
            if given.kind == "done":
                self.finish()
            elif self.on_input is not None:
                self.on_input(given)


class WaitingLogins:
    """The logins that a run or Echo began on a machine with no screen, until an open explorer shows them."""

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Viewer, str]] = {}
        self._polled_at = -math.inf

    def poll(self) -> dict[str, str]:
        """Returns each one's profile by its id, and notes that an explorer is open."""
        self._polled_at = time.monotonic()
        return {id: profile for id, (_, profile) in self._waiting.copy().items()}

    def join(self, id: str) -> Viewer | None:
        """Only the first explorer to ask gets it."""
        return self._waiting.pop(id, (None, ""))[0]

    @asynccontextmanager
    async def offer(self, profile: str) -> AsyncIterator[Viewer | None]:
        """Waits for an explorer to join. Gives None when none is open, or none joins."""
        viewer, deadline = Viewer(), time.monotonic() + _JOIN_WAIT_S
        self._waiting[viewer.id] = viewer, profile
        try:
            while viewer.id in self._waiting and time.monotonic() < min(deadline, self._polled_at + _JOIN_WAIT_S):
                await asyncio.sleep(0.1)
            yield None if self.join(viewer.id) else viewer
        finally:
            self.join(viewer.id)
            viewer.close()
