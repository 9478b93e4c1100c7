"""The queues that limit how many pages of a host are open at a time, and keep the pause between them."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from urllib.parse import urlsplit

from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import NoteWaiting

_MOST_ASIDE = 6
_SPARE_CONNECTIONS = 4  # a browser opens six to a host, and the pages at work need some


@dataclass(frozen=True)
class Pace:
    """The run's own options. None leaves the choice to the settings and the profile."""

    per_host: int | None = None
    delay_s: float | None = None


@dataclass(frozen=True)
class Rate:
    at_a_time: int
    pause_s: float
    cold: bool = False  # the first page of a worker that joins the queue, which goes alone as the very first does


def host_key(url: str) -> str:
    return _with_port((urlsplit(url).hostname or "").removesuffix("."), url)


def site_key(url: str) -> str:
    return _with_port(site_of(url), url)


def _with_port(name: str, url: str) -> str:
    port = urlsplit(url).port
    return name if port in (None, 80, 443) else f"{name}:{port}"


class Throttle:
    """The queue for one host, first come first served. The pause runs from the last start or end of a page."""

    def __init__(self) -> None:
        self._front = asyncio.Lock()
        self._changed = asyncio.Event()
        self._open = 0
        self._aside: dict[object, int] = {}  # the open pages that only wait, with the connections that each holds
        self._last_activity = self._held_until = -float("inf")
        self._has_answered = False
        self._closed_because: str | None = None

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    def close(self, reason: str) -> None:
        """Nothing more is asked of this host in this run; its tasks stay pending."""
        self._closed_because = self._closed_because or reason
        self._changed.set()

    def reopen(self) -> None:
        self._closed_because = None

    def check_open(self) -> None:
        if self._closed_because is not None:
            raise TaskError(Outcome.PENDING, self._closed_because)

    @asynccontextmanager
    async def turn(self, rate: Rate, site: "Throttle | None" = None) -> AsyncIterator[NoteWaiting]:
        """The wait ends in an error when this throttle is closed, or that of the host's whole `site`.

        A page that says that it only waits lets the next one start.
        """
        async with self._front:
            while True:
                self.check_open()
                (site or self).check_open()
                wait = self._wait(rate)
                if wait is not None and wait <= 0:
                    break
                self._changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(wait):
                        await self._changed.wait()
            self._open += 1
            self._has_answered &= not rate.cold
            self._last_activity = time.monotonic()
        ticket = object()
        try:
            yield partial(self._note_waiting, ticket)
        finally:
            self._aside.pop(ticket, None)
            self._open -= 1
            self._last_activity, self._has_answered = time.monotonic(), True
            self._changed.set()

    def _note_waiting(self, ticket: object, connections: int | None) -> None:
        self._aside.pop(ticket, None)
        if connections is None or len(self._aside) >= _MOST_ASIDE:
            return
        if sum(self._aside.values()) + connections <= _SPARE_CONNECTIONS:
            self._aside[ticket], self._has_answered = connections, True
            self._changed.set()

    def _wait(self, rate: Rate) -> float | None:
        """None until a page ends. The first goes alone, or a browser's slow start would swallow the pause."""
        at_work = self._open - len(self._aside)
        if at_work >= (1 if rate.pause_s and (rate.cold or not self._has_answered) else rate.at_a_time):
            return None
        return max(self._last_activity + rate.pause_s, self._held_until) - time.monotonic()


class Throttles:
    """The throttles of one run. On a cluster, `make` gives ones that all workers share."""

    def __init__(self, make: Callable[[str], Throttle]) -> None:
        self.named = cache(make)

    def of(self, url: str, *, whole_site: bool = False) -> Throttle:
        """An account is the same on all hosts of a site, so its pages share the whole site's throttle."""
        return self.named(f"site {site_key(url)}" if whole_site else f"host {host_key(url)}")
