"""Sending tasks to workers, and checking what comes back before it is committed."""

import asyncio
import hashlib
import logging
from contextlib import suppress
from typing import Any
from uuid import uuid4

from distributed import Client

from graph_explorer.browser.finishing import within
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Reading
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.errors import GxError
from graph_explorer.model.network_log import read_network_log
from graph_explorer.model.outcomes import Outcome
from graph_explorer.runs.cluster.address import is_protected
from graph_explorer.runs.cluster.security import security_for
from graph_explorer.runs.cluster.throttles import ThrottlePlugin
from graph_explorer.runs.cluster.worker import Files, RunOptions, do_task, end_run, profile_resource
from graph_explorer.runs.task_data import TaskInput, TaskResult
from graph_explorer.store.evidence import Evidence

_CONNECT_TIMEOUT_S = 20
_WATCH_S = 3
_WORKER_LIST_TTL_S = 1


class Coordinator:
    """Performs a run's tasks on a cluster. When a worker dies, Dask gives its tasks to another."""

    def __init__(self, address: str, options: RunOptions, evidence: Evidence) -> None:
        self._address, self._options, self._evidence = address, options, evidence
        self._security = security_for(address, "client")
        self._client: Any = None
        self._capacity = 1
        self._workers: tuple[float, list[dict[str, Any]]] = (-float("inf"), [])

    async def open(self) -> None:
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = await Client(
                self._address,
                asynchronous=True,
                security=self._security,
                timeout=_CONNECT_TIMEOUT_S,
                set_as_default=False,
            )
            await self._client.register_plugin(ThrottlePlugin())
        except Exception as error:
            raise GxError(message("cluster.scheduler_unusable", address=self._address, cause=error)) from error
        workers = await self._workers_with("default")
        if exposed := [each["address"] for each in workers if not is_protected(each["address"])]:
            raise GxError(message("cluster.worker_needs_tls", address=exposed[0]))
        self._capacity = sum(each["nthreads"] for each in workers) or 1

    def capacity(self, active: int) -> int:
        return self._capacity

    def waiting_on(self, host: str) -> int:
        return 0  # a worker's pages keep their places

    async def perform(self, enricher: Enricher, job: TaskInput) -> TaskResult:
        try:
            result, files = await self._on_a_worker(job)
            await asyncio.to_thread(self._store_evidence, result, files)
        except GxError as error:
            return TaskResult.failed(Outcome.FAILED, str(error))
        except Exception as error:  # whatever Dask raises for a lost worker or scheduler
            cause = f"{type(error).__name__}: {error}"
            return TaskResult.failed(Outcome.FAILED, message("cluster.task_lost", cause=cause))
        return result

    async def aclose(self) -> None:
        if self._client is None:
            return
        with suppress(Exception):  # the cluster may be gone; workers let go of an abandoned run themselves
            await within(self._client.run(end_run, self._options.run, on_error="ignore"), 30)
            await self._client.scheduler.gx_forget(run=self._options.run)
        await self._client.close()

    async def _on_a_worker(self, job: TaskInput) -> tuple[TaskResult, Files]:
        profile = job.params.get("browser_profile", "default")
        await self._require_worker(profile)
        reusable = (each for visit in job.subject.visits for each in visit.captures if each.kind != "screenshot")
        given = await asyncio.to_thread(lambda: {each.sha256: self._evidence.read(each.sha256) for each in reusable})
        future = self._client.submit(
            do_task, self._options, job, given, key=f"gx-{uuid4().hex}", resources={profile_resource(profile): 1}
        )
        pending = asyncio.ensure_future(future)
        try:
            while not (await asyncio.wait([pending], timeout=_WATCH_S))[0]:
                await self._require_worker(profile)
            answer: tuple[TaskResult, Files] = pending.result()
            return answer
        finally:
            pending.cancel()
            future.release()

    async def _require_worker(self, profile: str) -> None:
        if not await self._workers_with(profile):
            code = "cluster.no_worker" if profile == "default" else "cluster.no_worker_with_profile"
            raise GxError(message(code, profile=profile, address=self._address))

    async def _workers_with(self, profile: str) -> list[dict[str, Any]]:
        now = asyncio.get_running_loop().time()
        if now - self._workers[0] > _WORKER_LIST_TTL_S:
            workers = (await self._client.scheduler.identity(n_workers=-1))["workers"]
            self._workers = now, [each | {"address": address} for address, each in workers.items()]
        return [each for each in self._workers[1] if profile_resource(profile) in each["resources"]]

    def _store_evidence(self, result: TaskResult, files: Files) -> None:
        """Stores the evidence, unless some of it does not match its hash or something cited is absent."""
        if any(hashlib.sha256(data).hexdigest() != sha256 for sha256, data in files.items()):
            raise GxError(message("cluster.altered_evidence"))
        captures = _captures_named(result)
        media_types = {each.sha256: each.media_type for each in captures}
        logs = [files[each.sha256] for each in captures if each.kind == "network" and each.sha256 in files]
        named = {*media_types, *(each.sha256 for log in logs for each in read_network_log(log) if each.sha256)}
        if any(sha256 not in files and not self._evidence.path(sha256).exists() for sha256 in named):
            raise GxError(message("cluster.missing_evidence"))
        for sha256 in named & files.keys():
            self._evidence.put(files[sha256], media_types.get(sha256, ""))


def _captures_named(result: TaskResult) -> set[Capture]:
    captures = set(result.captures)
    for claim in result.claims:
        if isinstance(claim, Reading):
            captures.update(claim.visit.captures)
        elif claim.citation:
            captures.add(claim.citation.capture)
    return captures
