"""Sending tasks to workers, and checking what comes back before it is committed."""

import asyncio
import hashlib
import logging
from contextlib import suppress
from typing import Any
from uuid import uuid4

from distributed import Client

from graph_explorer.browser.finishing import within
from graph_explorer.messages.shell import quote
from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Reading
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.errors import GxError
from graph_explorer.model.network_log import read_network_log
from graph_explorer.model.outcomes import Outcome
from graph_explorer.runs.cluster.address import is_protected
from graph_explorer.runs.cluster.security import security_for
from graph_explorer.runs.cluster.throttles import ThrottlePlugin
from graph_explorer.runs.cluster.worker import Files, Terms, do_task, end_run, profile_resource
from graph_explorer.runs.job import TaskInput, TaskResult
from graph_explorer.store.evidence import Evidence

_CONNECT_TIMEOUT_S = 20
_WATCH_S = 3
_ROSTER_LASTS_S = 1


class Coordinator:
    """Performs a run's tasks on a cluster. When a worker dies, Dask gives its tasks to another."""

    def __init__(self, address: str, terms: Terms, evidence: Evidence) -> None:
        self._address, self._terms, self._evidence = address, terms, evidence
        self._security = security_for(address, "client")
        self._client: Any = None
        self._roster: tuple[float, list[dict[str, Any]]] = (-float("inf"), [])

    async def open(self) -> int:
        """Connects, and returns how many tasks the workers take at a time."""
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
            raise GxError(
                f"The scheduler at {self._address} cannot be used ({error}). "
                "Start `dask scheduler` where this release of graph_explorer is installed, then run `gx resume`."
            ) from error
        workers = await self._holders("default")
        if exposed := [each["address"] for each in workers if not is_protected(each["address"])]:
            raise GxError(
                f"The worker {exposed[0]} is not on loopback, so TLS is required. Restart the cluster with it."
            )
        return sum(each["nthreads"] for each in workers) or 1

    async def perform(self, enricher: Enricher, job: TaskInput) -> TaskResult:
        try:
            report, files = await self._on_a_worker(job)
            await asyncio.to_thread(self._take_in, report, files)
        except GxError as error:
            return TaskResult(outcome=Outcome.FAILED, complete=False, message=str(error))
        except Exception as error:  # whatever Dask raises for a lost worker or scheduler
            message = f"The cluster lost this task ({type(error).__name__}: {error}). `gx resume` tries again."
            return TaskResult(outcome=Outcome.FAILED, complete=False, message=message)
        return report

    async def aclose(self) -> None:
        if self._client is None:
            return
        with suppress(Exception):  # the cluster may be gone; workers let go of an abandoned run themselves
            await within(self._client.run(end_run, self._terms.run, on_error="ignore"), 30)
            await self._client.scheduler.gx_forget(run=self._terms.run)
        await self._client.close()

    async def _on_a_worker(self, job: TaskInput) -> tuple[TaskResult, Files]:
        profile = job.params.get("browser_profile", "default")
        await self._require_holder(profile)
        reusable = (each for visit in job.subject.visits for each in visit.captures if each.kind != "screenshot")
        given = await asyncio.to_thread(lambda: {each.sha256: self._evidence.read(each.sha256) for each in reusable})
        future = self._client.submit(
            do_task, self._terms, job, given, key=f"gx-{uuid4().hex}", resources={profile_resource(profile): 1}
        )
        result = asyncio.ensure_future(future)
        try:
            while not (await asyncio.wait([result], timeout=_WATCH_S))[0]:
                await self._require_holder(profile)
            answer: tuple[TaskResult, Files] = result.result()
            return answer
        finally:
            result.cancel()
            future.release()

    async def _require_holder(self, profile: str) -> None:
        if await self._holders(profile):
            return
        start = f"start `gx worker {quote(self._address)}`"
        if profile == "default":
            raise GxError(f"The cluster has no worker. On each machine, {start}; then run `gx resume`.")
        raise GxError(
            f"No worker holds the profile {profile!r}, and a login never travels. "
            f"On one machine, run `gx profile login {quote(profile)} URL` and {start}; then run `gx resume`."
        )

    async def _holders(self, profile: str) -> list[dict[str, Any]]:
        now = asyncio.get_running_loop().time()
        if now - self._roster[0] > _ROSTER_LASTS_S:
            workers = (await self._client.scheduler.identity(n_workers=-1))["workers"]
            self._roster = now, [each | {"address": address} for address, each in workers.items()]
        return [each for each in self._roster[1] if profile_resource(profile) in each["resources"]]

    def _take_in(self, report: TaskResult, files: Files) -> None:
        """Stores the evidence, unless some of it does not match its hash or something cited is absent."""
        if any(hashlib.sha256(data).hexdigest() != sha256 for sha256, data in files.items()):
            raise GxError("A worker sent evidence that does not match its hash, so nothing of this task was kept.")
        captures = _captures_named(report)
        media_types = {each.sha256: each.media_type for each in captures}
        logs = [files[each.sha256] for each in captures if each.kind == "network" and each.sha256 in files]
        named = {*media_types, *(each.sha256 for log in logs for each in read_network_log(log) if each.sha256)}
        if any(sha256 not in files and not self._evidence.path(sha256).exists() for sha256 in named):
            raise GxError("A worker cited evidence that it did not send, so nothing of this task was kept.")
        for sha256 in named & files.keys():
            self._evidence.put(files[sha256], media_types.get(sha256, ""))


def _captures_named(report: TaskResult) -> set[Capture]:
    captures = set(report.captures)
    for claim in report.claims:
        if isinstance(claim, Reading):
            captures.update(claim.visit.captures)
        elif claim.citation:
            captures.add(claim.citation.capture)
    return captures
