"""One run, from its waiting tasks to its final status."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, TypeVar

from graph_explorer.browser.finishing import to_the_end
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture, RawVisit
from graph_explorer.model.context import Configuration
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types
from graph_explorer.runs.catalogue import find_enricher
from graph_explorer.runs.commit import commit_task
from graph_explorer.runs.executor import Executor
from graph_explorer.runs.fetching.throttle import host_key
from graph_explorer.runs.ingesting.downloads import downloaded_files, has_parts
from graph_explorer.runs.playbooks.planner import plan_next_step
from graph_explorer.runs.queue import HostQueue
from graph_explorer.runs.task_data import TaskInput, TaskResult
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store

if TYPE_CHECKING:
    from graph_explorer.runs.crawling.planner import CrawlPlanner

T = TypeVar("T")
# The fetcher enforces the per-host limit. These further tasks parse and commit while others have their pages open.
_BEYOND_PER_HOST = 2


def subject_of(store: Store, node: NodeRow, fresh_since: str = "") -> Subject:
    """Visits from before `fresh_since` are left out, so the enricher fetches again."""
    latest = store.sources.readings(store.graph.group(node.id), limit=1)
    return Subject(
        id=f"n{node.id}",
        type=node.type,
        label=node.label,
        metadata=node.metadata,
        type_chosen=node.type_chosen,
        visits=latest[0] if latest and latest[0][0].captured_at >= fresh_since else (),
    )


@dataclass(kw_only=True)
class Execution:
    run: int
    store: Store
    types: Types
    configuration: Configuration
    concurrency: int | None  # None: as many as the executor takes
    per_host: int
    by_hand: RawVisit | None = None
    stop: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._row = self.store.runs.run(self.run)
        self._enricher = cache(find_enricher)
        self._unpacking = asyncio.Lock()
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="gx-commit")

    async def work(self, executor: Executor) -> None:
        runs, ended = self.store.runs, False
        try:
            await executor.open()
            while not self._stopping():
                waiting = await self._in_writer(self._waiting_by_host)
                if not waiting and not await self._in_writer(self._plan_more):
                    ended = True
                    break
                queue = HostQueue(
                    waiting,
                    capacity=lambda active: self.concurrency or executor.capacity(active),
                    host_capacity=lambda host: self.per_host + _BEYOND_PER_HOST + executor.waiting_on(host),
                )
                await queue.drain(lambda task: self._run_task(task, executor), self._stopping)
        finally:
            try:
                await executor.aclose()
                await self._in_writer(lambda: runs.set_status(self.run, "finished" if ended else "interrupted"))
            finally:
                self._writer.shutdown(wait=False)

    @cached_property
    def _crawls(self) -> "CrawlPlanner":
        from graph_explorer.runs.crawling.planner import CrawlPlanner

        return CrawlPlanner(self.store, self.types, self.run)

    def _plan_more(self) -> bool:
        if self.store.leads.crawls(self.run) and self._crawls.plan():
            return True
        return self._row.kind == "playbook" and plan_next_step(self.store, self.types, self.run)

    def _stopping(self) -> bool:
        return self.stop.is_set() or self.store.runs.cancel_requested(self.run)

    def _waiting_by_host(self) -> list[tuple[str | None, TaskRow]]:
        tasks = self.store.runs.waiting_tasks(self.run)
        nodes = self.store.graph.nodes(task.node for task in tasks)
        return [(self._host(task, nodes.get(task.node)), task) for task in tasks]

    def _host(self, task: TaskRow, node: NodeRow | None) -> str | None:
        exposure = self._enricher(task.enricher).exposure
        if exposure == "offline" or node is None:
            return None
        return host_key(node.key) if exposure == "target" and node.family == "Url" else task.enricher

    async def _run_task(self, task: TaskRow, executor: Executor) -> None:
        node = self.store.graph.nodes([task.node]).get(task.node)
        if node is not None:  # after a merge it is the kept node that is read, so the facts are its own
            task = replace(task, node=node.id)
        inside: list[int] = []
        try:
            result = await self._perform(task, node, executor)
            for file, name in downloaded_files(result.claims):
                inside += await self._unpack(task, file, name, result)
        except asyncio.CancelledError:
            result = TaskResult.failed(Outcome.CANCELLED, message("task.stopped", run=f"r{self.run}"))
        await to_the_end(self._in_writer(lambda: commit_task(self.store, self.types, task, result, inside)))

    async def _unpack(self, task: TaskRow, file: Capture, name: str, result: TaskResult) -> list[int]:
        """Makes nodes of a download's members, mail parties and place, and returns them."""
        if not await asyncio.to_thread(has_parts, self.store.evidence.path(file.sha256), name):
            return []
        from graph_explorer.runs.ingesting.execution import IngestExecution

        folder = self.store.evidence.folder.parent
        ingestion = IngestExecution(run=self.run, store=self.store, types=self.types, folder=folder, stop=self.stop)
        async with self._unpacking:  # each uses every core
            unpacked = await to_the_end(asyncio.to_thread(ingestion.unpack, task, file, name))
        if unpacked.outcome is Outcome.CANCELLED:
            raise asyncio.CancelledError
        result.warnings += [each for each in unpacked.warnings if each not in result.warnings]
        return list(unpacked.found)

    async def _perform(self, task: TaskRow, node: NodeRow | None, executor: Executor) -> TaskResult:
        if node is None or not node.visible:
            return TaskResult.failed(Outcome.REFUSED, message("task.node_gone", node=f"n{task.node}"))
        task_input = TaskInput(
            enricher=task.enricher,
            params=task.params,
            subject=subject_of(self.store, node, self._row.started_at if self._needs_fresh(task, node) else ""),
            types=self.types,
            configuration=self.configuration,
            by_hand=self.by_hand,
            crawl_position=self.store.leads.position(task.id),
            is_found_link=node.family == "Url" and bool(self.store.leads.found_on([node.id])),
        )
        return await executor.perform(self._enricher(task.enricher), task_input)

    def _needs_fresh(self, task: TaskRow, node: NodeRow) -> bool:
        """A task with `refresh` fetches again by itself, and uses the earlier visits to tell what it did not reach."""
        if "watch" in self._row.spec and self._row.kind != "playbook":
            return node.family == "Url" and not task.params.get("refresh")
        return self._row.kind == "playbook"

    def _in_writer(self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._writer, work)
