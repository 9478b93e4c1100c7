"""A Dask worker that keeps a browser open. It has its own app folder, which its logins never leave."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Worker, WorkerPlugin, get_worker

from graph_explorer.browser.pool import BrowserPool
from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError
from graph_explorer.net.policy import AddressPolicy, policy_for
from graph_explorer.runs.catalogue import find_enricher
from graph_explorer.runs.cluster.address import is_loopback
from graph_explorer.runs.cluster.security import security_for
from graph_explorer.runs.cluster.throttles import RemoteThrottle
from graph_explorer.runs.executor import perform
from graph_explorer.runs.fetching.fetcher import Fetcher
from graph_explorer.runs.fetching.throttle import Pace
from graph_explorer.runs.task_data import TaskInput, TaskResult
from graph_explorer.store.evidence import Evidence

Files = dict[str, bytes]  # evidence, by its SHA-256
_ABANDONED_AFTER_S = 600
_UNLIMITED = 1_000_000  # a profile's resource picks the worker; it limits nothing


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """The options that the coordinator sends with every task of one run."""

    run: str
    policy: AddressPolicy
    pace: Pace
    settings: dict[str, Any]


@dataclass
class _WorkerRun:
    fetcher: Fetcher
    locks: dict[str, asyncio.Lock] = field(default_factory=dict)
    tasks: set[asyncio.Task[Any]] = field(default_factory=set)
    last_used: float = 0


def profile_resource(profile: str) -> str:
    return f"gx-profile:{profile}"


class _TaskPlugin(WorkerPlugin):
    name = "gx"

    def __init__(self, home: Home, notify: Callable[[str], None]) -> None:
        self._home, self._notify = home, notify
        self._own_policy = policy_for(home.settings)
        self._browsers = BrowserPool(home, notify)
        self._runs: dict[str, _WorkerRun] = {}

    async def do(self, worker: Worker, options: RunOptions, job: TaskInput, given: Files) -> tuple[TaskResult, Files]:
        run = self._runs[options.run] = self._runs.get(options.run) or _WorkerRun(self._fetcher(worker, options))
        with tempfile.TemporaryDirectory(prefix="gx-") as scratch:
            evidence = Evidence(Path(scratch), durable=False)
            for data in given.values():
                evidence.put(data)
            work = asyncio.create_task(perform(find_enricher(job.enricher), job, run.fetcher, evidence, run.locks))
            run.tasks.add(work)
            await asyncio.wait([work])
            run.tasks.discard(work)
            run.last_used = time.monotonic()
            made = {file.stem: file.read_bytes() for file in evidence.folder.glob("*/*") if file.stem not in given}
        for key, each in list(self._runs.items()):
            if not each.tasks and time.monotonic() - each.last_used > _ABANDONED_AFTER_S:
                await self.end(key)
        if work.cancelled():
            raise GxError(message("cluster.worker_stopped"))
        return work.result(), made

    async def end(self, key: str) -> None:
        if run := self._runs.pop(key, None):
            for task in run.tasks:
                task.cancel()
            await asyncio.gather(*run.tasks, return_exceptions=True)
            await run.fetcher.aclose()

    async def stop(self) -> None:
        for key in list(self._runs):
            await self.end(key)
        await self._browsers.aclose()

    def _fetcher(self, worker: Worker, options: RunOptions) -> Fetcher:
        """Uses the coordinator's policy and pace. A worker that has a proxy of its own uses that one instead."""
        no_window = {"challenge_wait_s": 0}  # nobody watches a worker
        home, own = self._home.overriding(options.settings | no_window), self._own_policy
        policy = replace(options.policy, proxy=own.proxy, no_proxy=own.no_proxy) if own.proxy else options.policy
        make_throttle = partial(RemoteThrottle, worker, options.run, [])
        return Fetcher(home, lambda: self._browsers, policy, options.pace, self._notify, make_throttle)


async def do_task(options: RunOptions, job: TaskInput, given: Files) -> tuple[TaskResult, Files]:
    worker = get_worker()
    return await _plugin_of(worker).do(worker, options, job, given)


async def end_run(run: str, dask_worker: Worker) -> None:
    if _TaskPlugin.name in dask_worker.plugins:
        await _plugin_of(dask_worker).end(run)


async def serve(home: Home, address: str, slots: int, notify: Callable[[str], None]) -> None:
    """Works for the scheduler at `address` until it goes away or this is cancelled."""
    logging.getLogger("distributed").setLevel(logging.ERROR)
    profiles = sorted({"default", *Profiles(home).names()})
    plugin = _TaskPlugin(home, notify)
    worker = Worker(
        address,
        nthreads=slots,
        resources=dict.fromkeys(map(profile_resource, profiles), _UNLIMITED),
        security=security_for(address, "worker"),
        host="127.0.0.1" if is_loopback(address) else None,
        dashboard=False,
        dashboard_address="127.0.0.1:0",
        death_timeout=60,
        memory_limit=0,
        plugins=(plugin,),
    )
    try:
        await worker
        notify(message("cluster.working", address=address, slots=slots, profiles=profiles))
        await worker.finished()
    except (OSError, RuntimeError) as error:
        raise GxError(message("cluster.cannot_join", address=address, cause=error)) from error
    finally:
        await worker.close(executor_wait=False)
        await plugin.stop()


def _plugin_of(worker: Worker) -> _TaskPlugin:
    plugin = worker.plugins[_TaskPlugin.name]
    assert isinstance(plugin, _TaskPlugin)
    return plugin
