"""Starting, watching and stopping the runs of one project."""

import asyncio
import tempfile
import threading
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from uuid import uuid4

from filelock import BaseFileLock

from graph_explorer.home.folder import Home
from graph_explorer.home.grants import granted
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.context import Configuration, Context
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.types import Types
from graph_explorer.net.policy import AddressPolicy, endpoint_of, policy_for
from graph_explorer.runs.background import Background
from graph_explorer.runs.catalogue import chosen_addresses, configuration_of
from graph_explorer.runs.context import TaskContext
from graph_explorer.runs.execution import Execution
from graph_explorer.runs.executor import Executor, LocalExecutor
from graph_explorer.runs.fetching.fetcher import Fetcher
from graph_explorer.runs.fetching.throttle import Pace
from graph_explorer.runs.mentions import MentionSearch
from graph_explorer.runs.task_data import TaskResult
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.store import Store

if TYPE_CHECKING:
    from graph_explorer.runs.ingesting.execution import IngestExecution

T = TypeVar("T")


@dataclass
class _ActiveRun:
    stop: threading.Event
    future: Future[None]
    notices: list[str] = field(default_factory=list)


class Runner:
    def __init__(
        self, home: Home, folder: Path, store: Store, background: Background, notify: Callable[[str], None]
    ) -> None:
        self._home, self._folder, self._store, self._notify = home, folder, store, notify
        self._background = background
        self._active: dict[int, _ActiveRun] = {}

    def configuration(self) -> Configuration:
        return configuration_of(self._home)

    def policy(self, granting: Iterable[str] = ()) -> AddressPolicy:
        """What this project may reach, and the addresses of `granting` for this once."""
        addresses = [*granting, *chosen_addresses(self._home)]
        if engines := self.configuration().engines_yaml:
            from graph_explorer.extract.engines import configured_addresses

            addresses += configured_addresses(engines)
        return policy_for(self._home.settings, granted(self._home, self._folder) | set(map(endpoint_of, addresses)))

    def start(
        self,
        run: int,
        lock: BaseFileLock,
        types: Types,
        *,
        by_hand: RawVisit | None = None,
        withheld: frozenset[str] = frozenset(),
    ) -> None:
        """Works on the run's waiting tasks in the background, and releases its lock at the end."""
        notices: list[str] = []
        notify = self._noting(notices)

        async def work() -> None:
            try:
                await execution.work(self._executor(execution, spec.get("cluster"), policy, pace, notify))
            finally:
                lock.release()

        try:
            spec, settings, policy = self._store.runs.run(run).spec, self._home.settings, self.policy()
            policy = replace(policy, withheld=withheld)
            pace = Pace(per_host=spec.get("per_host"), delay_s=spec.get("delay_s"))
            execution = Execution(
                run=run,
                store=self._store,
                types=types,
                configuration=self.configuration(),
                concurrency=spec.get("concurrency"),
                per_host=spec.get("per_host") or settings.per_host,
                by_hand=by_hand,
            )
        except BaseException:
            lock.release()
            raise
        self._active[run] = _ActiveRun(execution.stop, self._background.submit(work()), notices)

    def start_ingest(self, run: int, lock: BaseFileLock, types: Types, passwords: Sequence[str]) -> None:
        """As `start`, for a run that reads files. The passwords stay in memory, and only while it runs."""
        stop, notices = threading.Event(), list[str]()

        def work() -> None:
            try:
                self._ingestion(run, types, self._noting(notices), stop, passwords).work()
            finally:
                lock.release()

        self._active[run] = _ActiveRun(stop, self._background.submit(asyncio.to_thread(work)), notices)

    def _ingestion(
        self,
        run: int,
        types: Types,
        notify: Callable[[str], None],
        stop: threading.Event,
        passwords: Sequence[str] = (),
    ) -> "IngestExecution":
        from graph_explorer.runs.ingesting.execution import IngestExecution

        return IngestExecution(
            run=run,
            store=self._store,
            types=types,
            folder=self._folder,
            home=self._home,
            notify=notify,
            passwords=passwords,
            stop=stop,
        )

    def _noting(self, notices: list[str]) -> Callable[[str], None]:
        def notify(notice: str) -> None:
            notices.append(notice)
            self._notify(notice)

        return notify

    def _executor(
        self,
        execution: Execution,
        cluster: str | None,
        policy: AddressPolicy,
        pace: Pace,
        notify: Callable[[str], None],
    ) -> Executor:
        settings, evidence = self._home.settings, self._store.evidence
        if cluster is None:
            fetcher = Fetcher(self._home, self._background.browsers, policy, pace, notify)
            mentions = MentionSearch(self._store, execution.types, execution.run)
            return LocalExecutor(fetcher, evidence, settings, mentions)
        from graph_explorer.runs.cluster.coordinator import Coordinator
        from graph_explorer.runs.cluster.worker import RunOptions

        pacing = settings.model_dump(include={"per_host", "delay_s", "login_delay_s"})
        return Coordinator(cluster, RunOptions(run=uuid4().hex, policy=policy, pace=pace, settings=pacing), evidence)

    def wait(self, run: int, timeout_s: float) -> bool:
        """Returns False when this process is not working on the run. Raises what stopped it, such as a full disk."""
        active = self._active.get(run)
        if active is None:
            return False
        if wait([active.future], timeout_s).done and self._active.pop(run, None) is not None:
            active.future.result()
        return True

    def notices(self, run: int) -> list[str]:
        return list(active.notices) if (active := self._active.get(run)) else []

    def stop(self, run: int) -> None:
        if active := self._active.get(run):
            active.stop.set()

    def close(self) -> None:
        """Stops every run of this process, keeping what is finished."""
        for run in list(self._active):
            self.stop(run)
        wait([active.future for active in self._active.values()])

    def try_out(
        self,
        work: Callable[[Context], Awaitable[T]],
        types: Types,
        browser: BrowserParams | None = None,
        granting: Iterable[str] = (),
    ) -> T:
        """Gives `work` a context whose captures are thrown away afterwards. Nothing is written to the project."""
        policy, configuration = self.policy(granting), self.configuration()

        async def in_scratch(folder: Path) -> T:
            fetcher = Fetcher(self._home, self._background.browsers, policy, Pace(), self._notify)
            context = TaskContext(
                types=types,
                configuration=configuration,
                fetcher=fetcher,
                evidence=Evidence(folder, durable=False),
                browser=browser or BrowserParams(),
                result=TaskResult(),
                locks={},
            )
            try:
                return await work(context)
            finally:
                await fetcher.aclose()

        with tempfile.TemporaryDirectory(prefix="gx-") as scratch:
            return self._background.call(in_scratch(Path(scratch)))
