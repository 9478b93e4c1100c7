"""One throttle for each host across the cluster. They live on the scheduler, and workers ask it for their turns."""

import asyncio
import json
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any
from uuid import uuid4

from distributed import Scheduler, SchedulerPlugin, Worker

from graph_explorer.messages import message
from graph_explorer.messages.coded import from_json, to_json
from graph_explorer.model.errors import TaskError
from graph_explorer.model.requests import NoteWaiting, ignore_waiting
from graph_explorer.runs.fetching.throttle import Rate, Throttle

Updates = list[tuple[str, str, Any]]  # a throttle's name, "hold" or "close", and the argument


class ThrottlePlugin(SchedulerPlugin):
    """Keeps the throttles on the scheduler. A worker that dies gives up its turns at once."""

    name = "gx-throttles"
    idempotent = True

    async def start(self, scheduler: Scheduler) -> None:
        self._throttles: defaultdict[str, defaultdict[str, Throttle]] = defaultdict(lambda: defaultdict(Throttle))
        self._turns: dict[str, tuple[str, asyncio.Task[None]]] = {}
        scheduler.handlers.update(gx_enter=self._enter, gx_leave=self._leave, gx_forget=self._forget)

    def remove_worker(self, scheduler: Scheduler, worker: str, **_: Any) -> None:
        for ticket in [ticket for ticket, (holder, _) in self._turns.items() if holder == worker]:
            self._turns.pop(ticket)[1].cancel()

    async def _enter(self, run: str, name: str, ticket: str, worker: str, **rate: Any) -> str | None:
        """Returns None when it is the worker's turn, or else the encoded reason why the throttle is closed."""
        answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()

        async def keep_turn() -> None:
            try:
                async with self._throttles[run][name].turn(Rate(**rate)):
                    answer.set_result(None)
                    await asyncio.Event().wait()
            except TaskError as closed:
                answer.set_result(str(closed))

        keeping = asyncio.create_task(keep_turn())
        self._turns[ticket] = worker, keeping
        either: list[asyncio.Future[Any]] = [answer, keeping]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return answer.result() if answer.done() else _encoded(message("fetch.skipped"))

    def _leave(self, run: str, ticket: str, updates: Updates) -> None:
        for name, action, value in updates:
            throttle = self._throttles[run][name]
            (throttle.hold if action == "hold" else throttle.close)(value)
        if turn := self._turns.pop(ticket, None):
            turn[1].cancel()

    def _forget(self, run: str) -> None:
        self._throttles.pop(run, None)


class RemoteThrottle(Throttle):
    """A worker's end of one throttle. The run's throttles share `updates`, which is sent when any turn ends."""

    def __init__(self, worker: Worker, run: str, updates: Updates, name: str) -> None:
        super().__init__()
        self._worker, self._run, self._name, self._updates = worker, run, name, updates

    def hold(self, seconds: float) -> None:
        self._updates.append((self._name, "hold", seconds))

    def close(self, reason: str) -> None:
        super().close(reason)
        self._updates.append((self._name, "close", _encoded(reason)))

    @asynccontextmanager
    async def turn(self, rate: Rate, site: Throttle | None = None) -> AsyncIterator[NoteWaiting]:
        scheduler, ticket = self._worker.scheduler, uuid4().hex
        rate = replace(rate, cold=not self._has_answered)
        (site or self).check_open()
        try:
            closed = await scheduler.gx_enter(
                run=self._run, name=self._name, ticket=ticket, worker=self._worker.address, **vars(rate)
            )
            if closed is not None:
                super().close(from_json(json.loads(closed)))
            self.check_open()
            (site or self).check_open()
            yield ignore_waiting
        finally:
            self._has_answered = True
            updates, self._updates[:] = list(self._updates), []
            await asyncio.shield(scheduler.gx_leave(run=self._run, ticket=ticket, updates=updates))


def _encoded(reason: str) -> str:
    """Dask's own encoding would not keep a message's code."""
    return json.dumps(to_json(reason))
