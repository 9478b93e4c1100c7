"""How many tasks a run has at a time when the user has not said. The number follows the machine's load."""

import asyncio
import time
from contextlib import suppress

import psutil

FEWEST, MOST = 4, 40
MEMORY_BUDGET = 1400 * 2**20  # of this process and its browsers, without the pages of memory that they share
_MEMORY_LEFT_FREE = 500 * 2**20
_NEARLY_ALL = 0.9  # of the budget, below which no task has to give way
_CPU_SAMPLE_S = 0.25
_MEMORY_SAMPLE_S = 2.0  # a sample costs a few milliseconds for each tab
_GIVEN_UP = 0.25  # places for each sample with no idle time. Pages come in bursts, so one sample says little
_SPARE, _FULL = 0.08, 0.02  # shares of the CPU's time that were idle


class Autoscaler:
    def __init__(self, places: int) -> None:
        self._places = float(places)  # for tasks that work
        self._memory_allows = 2 * places
        self._cpu = _CpuMeter()
        self._weighing: asyncio.Task[None] | None = None

    def capacity(self, active: int, waiting: int) -> int:
        """`waiting` of the `active` tasks only wait for a page. They take memory, and no place."""
        if active >= FEWEST and (self._weighing is None or self._weighing.done()):
            self._weighing = asyncio.create_task(self._weigh(active))
        if (idle := self._cpu.idle_share()) is not None:
            if idle > _SPARE and active - waiting >= int(self._places):
                self._places += round(1 + 4 * idle)
            elif idle < _FULL:
                self._places = max(FEWEST, self._places - _GIVEN_UP)
        return min(int(self._places) + waiting, self._memory_allows, MOST)

    def close(self) -> None:
        if self._weighing is not None:
            self._weighing.cancel()

    async def _weigh(self, active: int) -> None:
        """Assumes that memory grows in proportion to the tasks. Idle tabs make that err on the safe side."""
        used = await asyncio.to_thread(_memory_used)
        allowed = min(MEMORY_BUDGET, used + psutil.virtual_memory().available - _MEMORY_LEFT_FREE)
        fitting = max(FEWEST, min(int(active * allowed / used), 3 * active))
        self._memory_allows = max(fitting, self._memory_allows) if used < _NEARLY_ALL * allowed else fitting
        await asyncio.sleep(_MEMORY_SAMPLE_S)


class _CpuMeter:
    def __init__(self) -> None:
        self._last = self._read()

    def idle_share(self) -> float | None:
        """Since the last sample, or None if that was too recent. Python itself can use only one core."""
        if time.monotonic() - self._last[0] < _CPU_SAMPLE_S:
            return None
        last, self._last = self._last, self._read()
        seconds, own, idle, total = (new - old for new, old in zip(self._last, last, strict=True))
        return min(idle / total if total else 0, 1 - own / seconds)

    @staticmethod
    def _read() -> tuple[float, float, float, float]:
        machine = psutil.cpu_times()
        return time.monotonic(), time.process_time(), machine.idle, sum(machine)


def _memory_used() -> int:
    own, used = psutil.Process(), 1
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.Error):
            used += process.memory_full_info().uss
    return used
