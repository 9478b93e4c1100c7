"""Takes tasks in order, several at a time, without letting one slow host occupy every slot."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_STOP_POLL_S = 0.2


class HostQueue(Generic[T]):
    """`capacity` is told how many items are active, and `host_capacity` is told the host. Both may change over time.

    Items whose host is None are bound by `capacity` alone.
    """

    def __init__(
        self, items: Iterable[tuple[str | None, T]], capacity: Callable[[int], int], host_capacity: Callable[[str], int]
    ) -> None:
        self._capacity, self._host_capacity = capacity, host_capacity
        self._waiting: dict[str | None, deque[T]] = {}
        self._active: dict[asyncio.Task[None], str | None] = {}
        for host, item in items:
            self._waiting.setdefault(host, deque()).append(item)

    async def drain(self, work: Callable[[T], Coroutine[Any, Any, None]], stopping: Callable[[], bool]) -> None:
        """Once `stopping()` is true, or some work raises, the active work is cancelled and the rest is left."""
        try:
            while (self._waiting or self._active) and not stopping():
                self._start_more(work)
                done, _ = await asyncio.wait(self._active, timeout=_STOP_POLL_S, return_when=asyncio.FIRST_COMPLETED)
                for each in done:
                    del self._active[each]
                    each.result()
        finally:
            for each in self._active:
                each.cancel()
            await asyncio.gather(*self._active, return_exceptions=True)

    def _start_more(self, work: Callable[[T], Coroutine[Any, Any, None]]) -> None:
        busy = Counter(self._active.values())
        for _ in range(len(self._active), self._capacity(len(self._active))):
            has_room = (host for host in self._waiting if host is None or busy[host] < self._host_capacity(host))
            free = next(([host] for host in has_room), None)
            if free is None:
                return
            host = free[0]
            self._active[asyncio.create_task(work(self._waiting[host].popleft()))] = host
            busy[host] += 1
            if not self._waiting[host]:
                del self._waiting[host]
