"""Running one enricher on one node. Whatever goes wrong becomes the task's outcome."""

import asyncio
import logging
from typing import Protocol

from graph_explorer.home.settings import Settings
from graph_explorer.messages import message
from graph_explorer.model.claims import Citation, Claim, Value
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.errors import GxError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.page_fields import GONE_STATUSES, PAGE_TOPIC, page_field_name
from graph_explorer.model.params import BrowserParams
from graph_explorer.runs.autoscaling import Autoscaler
from graph_explorer.runs.catalogue import checked_params
from graph_explorer.runs.context import TaskContext
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.fetcher import Fetcher
from graph_explorer.runs.mentions import MentionSearch
from graph_explorer.runs.task_data import TaskInput, TaskResult
from graph_explorer.store.evidence import Evidence

_log = logging.getLogger(__name__)


class Executor(Protocol):
    """Runs the tasks of one run, in this process or on a cluster."""

    async def open(self) -> None: ...

    def capacity(self, active: int) -> int:
        """How many tasks it can take now, counting the `active` ones that it has."""

    def waiting_on(self, host: str) -> int:
        """How many of its tasks only wait for a page of that host to finish."""

    async def perform(self, enricher: Enricher, job: TaskInput) -> TaskResult: ...

    async def aclose(self) -> None: ...


class LocalExecutor:
    def __init__(self, fetcher: Fetcher, evidence: Evidence, settings: Settings, mentions: MentionSearch) -> None:
        self._fetcher, self._evidence, self._mentions = fetcher, evidence, mentions
        self._concurrency = settings.concurrency
        self._autoscaler = None if "concurrency" in settings.model_fields_set else Autoscaler(settings.concurrency)
        self._locks: dict[str, asyncio.Lock] = {}

    async def open(self) -> None:
        """The browser and the HTTP client start at first need."""

    def capacity(self, active: int) -> int:
        if self._autoscaler is None:
            return self._concurrency
        return self._autoscaler.capacity(active, len(self._fetcher.waiting_pages))

    def waiting_on(self, host: str) -> int:
        return list(self._fetcher.waiting_pages.values()).count(host)

    async def perform(self, enricher: Enricher, job: TaskInput) -> TaskResult:
        return await perform(enricher, job, self._fetcher, self._evidence, self._locks, self._mentions)

    async def aclose(self) -> None:
        if self._autoscaler is not None:
            self._autoscaler.close()
        await self._fetcher.aclose()


async def perform(
    enricher: Enricher,
    job: TaskInput,
    fetcher: Fetcher,
    evidence: Evidence,
    locks: dict[str, asyncio.Lock],
    mentions: MentionSearch | None = None,
) -> TaskResult:
    result = TaskResult()
    context = TaskContext(
        types=job.types,
        configuration=job.configuration,
        fetcher=fetcher,
        evidence=evidence,
        locks=locks,
        browser=BrowserParams(),
        result=result,
        by_hand=job.by_hand,
        mentions=mentions,
        crawl_position=job.crawl_position,
        is_found_link=job.is_found_link,
    )
    try:
        await _collect_claims(enricher, job, context)
    except TaskError as error:
        _fail(result, error.outcome, str(error), keep=error.keep)
        result.claims += _status_of_removed_page(error, job, result)
    except GxError as error:
        _fail(result, Outcome.FAILED, str(error))
    except Exception as error:
        _log.debug("%s failed", enricher.id, exc_info=True)
        cause = f"{type(error).__name__}: {error}"
        _fail(result, Outcome.FAILED, message("task.enricher_fault", enricher=enricher.id, cause=cause))
    if result.outcome is Outcome.OK and not result.claims:
        result.outcome = Outcome.EMPTY if result.complete else Outcome.TIMEOUT
        result.message = result.message or message("task.empty" if result.complete else "task.cut_short")
    return result


async def _collect_claims(enricher: Enricher, job: TaskInput, context: TaskContext) -> None:
    subject = job.subject
    if not job.types.is_a(subject.type, *enricher.target_types(job.types)):
        code = "task.type_changed" if subject.type in job.types else "task.type_missing"
        raise TaskError(Outcome.REFUSED, message(code, enricher=enricher.id, node=subject.id, type=subject.type))
    params = checked_params(enricher, job.params)
    if isinstance(params, BrowserParams):
        context.browser = params
    async for claim in enricher.function(subject, params, context):
        if not isinstance(claim, Claim):
            raise TypeError(f"it yielded a {type(claim).__name__}, not a claim")
        context.result.claims.append(claim)


def _status_of_removed_page(error: TaskError, job: TaskInput, result: TaskResult) -> list[Claim]:
    """A page that was captured before, and now answers 404 or 410, shows that status beside what it last held."""
    visit, subject = error.visit if isinstance(error, FetchError) else None, job.subject
    if visit is None or visit.status not in GONE_STATUSES or visit.url != subject.metadata.get("url"):
        return []
    answer = next((each for each in result.captures if each.captured_at == visit.captured_at), None)
    if answer is None or "final_url" not in subject.metadata:
        return []
    name = page_field_name("status", subject.type, job.types)
    return [Value(name, visit.status, Citation(answer, "HTTP status"), topic=PAGE_TOPIC)]


def _fail(result: TaskResult, outcome: Outcome, text: str, *, keep: bool = False) -> None:
    result.outcome, result.message, result.complete = outcome, text, outcome is Outcome.EMPTY
    if not keep:
        result.claims.clear()
