"""The `Context` that an enricher is given: the run's fetcher, with every answer stored as evidence."""

import asyncio
from collections.abc import Awaitable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import cast

from graph_explorer.messages import message
from graph_explorer.model.captures import Capture, CaptureKind, Part, RawVisit, Visit
from graph_explorer.model.claims import Mention, PossibleMatch
from graph_explorer.model.clock import now
from graph_explorer.model.context import Configuration, CoolDown, DnsAnswer, SavedLogin
from graph_explorer.model.crawling import CrawlPosition, CrawlSite, Lead, RedirectCheck, SkipReason
from graph_explorer.model.errors import TaskError
from graph_explorer.model.names_models import NamesModels
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.requests import HttpRequest, PageRequest, WindowRequest
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types
from graph_explorer.runs.fetching.errors import FetchError
from graph_explorer.runs.fetching.fetcher import Fetcher
from graph_explorer.runs.mentions import MentionSearch
from graph_explorer.runs.storing import keep_part, keep_visit
from graph_explorer.runs.task_data import TaskResult
from graph_explorer.store.evidence import Evidence


class RunLock(asyncio.Lock):
    """A lock that can be closed for the rest of the run."""

    closed_because: str | None = None

    async def __aenter__(self) -> None:
        await self.acquire()
        if self.closed_because is not None:
            self.release()
            raise TaskError(Outcome.PENDING, self.closed_because)


@dataclass(kw_only=True)
class TaskContext:
    types: Types
    configuration: Configuration
    fetcher: Fetcher
    evidence: Evidence
    browser: BrowserParams
    result: TaskResult
    locks: dict[str, asyncio.Lock]  # shared by the tasks of a run
    by_hand: RawVisit | None = None
    mentions: MentionSearch | None = None  # None on a cluster, where the project is out of reach
    crawl_position: CrawlPosition | None = None
    is_found_link: bool = False

    async def fetch(self, request: HttpRequest | str) -> Visit:
        request = HttpRequest(request) if isinstance(request, str) else request
        request = replace(request, redirect_check=self._reporting(request.redirect_check))
        return await self._keep(self.fetcher.fetch(request), with_text=request.judge == "page")

    async def render(self, request: PageRequest | str) -> Visit:
        request = PageRequest(request) if isinstance(request, str) else request
        request = replace(request, redirect_check=self._reporting(request.redirect_check))
        return await self._keep(self._visit(request), with_text=request.judge)

    async def resolve(self, name: str, record_type: str) -> DnsAnswer:
        raw = await self.fetcher.resolve(name, record_type)
        capture = self.keep(raw.part.kind, raw.part.url, raw.part.data, raw.part.media_type)
        return DnsAnswer(name_exists=raw.name_exists, records=raw.records, capture=capture)

    async def login(self, url: str) -> SavedLogin:
        return await self.fetcher.login(url, self.browser)

    async def offer_window(self, request: WindowRequest) -> bool:
        return await self.fetcher.offer_window(request, self.browser)

    def alone(self, key: str) -> RunLock:
        return cast("RunLock", self.locks.setdefault(key, RunLock()))

    def leave_pending(self, key: str, why: str) -> None:
        self.alone(key).closed_because = why

    async def wait_turn(self, key: str, delay_s: float) -> None:
        await self.fetcher.wait_turn(key, delay_s)

    def cool_down(self, url: str, scope: str = "") -> CoolDown | None:
        return self.fetcher.cool_down(url, scope)

    def start_cool_down(self, url: str, seconds: float, reason: str, scope: str = "") -> CoolDown:
        return self.fetcher.start_cool_down(url, seconds, reason, scope)

    async def screen(
        self, node: Subject, lists: Sequence[str] = (), threshold: float | None = None
    ) -> list[PossibleMatch]:
        from graph_explorer.resolution.matching.entity import Entity
        from graph_explorer.runs.screening import Screener

        def work() -> list[PossibleMatch]:
            with closing(Screener(self.fetcher.home, self.evidence, lists)) as screener:
                self.result.warnings += screener.warnings
                entity = Entity.from_node(self.types[node.type].family, node.label, node.metadata)
                return screener.screen(entity, self.result, threshold)

        return await asyncio.to_thread(work)

    def names_models(self) -> NamesModels:
        from graph_explorer.runs.names.models import SpacyModels

        return SpacyModels(self.configuration.entity_model, self.fetcher.home, self.fetcher.notify)

    async def find_mentions(self, node: Subject) -> list[Mention]:
        if self.mentions is None:
            raise TaskError(Outcome.REFUSED, message("mentions.not_here"))
        return await self.mentions.find(node, self.result)

    def read(self, stored: Capture | str) -> bytes:
        return self.evidence.read(stored if isinstance(stored, str) else stored.sha256)

    def keep(self, kind: CaptureKind, url: str, data: bytes, media_type: str) -> Capture:
        capture = keep_part(self.evidence, Part(kind=kind, url=url, data=data, media_type=media_type), now())
        self.result.captures.append(capture)
        return capture

    def looked_for(self, *topics: str) -> None:
        self.result.looked_for.extend(topics)

    def start_crawl(self, site: CrawlSite) -> None:
        self.result.crawl_site = site

    def report_leads(self, leads: Sequence[Lead]) -> None:
        self.result.leads.extend(leads)

    def stand_in_for(self, enricher: str) -> None:
        self.result.stands_in_for = enricher

    def warn(self, warning: str) -> None:
        if warning not in self.result.warnings:
            self.result.warnings.append(warning)

    def cut_short(self, reason: str) -> None:
        self.result.complete = False
        self.warn(reason)

    def say(self, message: str) -> None:
        self.result.message = message

    def nothing_there(self, message: str) -> None:
        self.result.outcome, self.result.message = Outcome.EMPTY, message

    def _reporting(self, check: RedirectCheck | None) -> RedirectCheck | None:
        """Makes a check list the redirects that it stops."""
        if check is None and not self.is_found_link:
            return None
        from graph_explorer.extract.actions.links import redirect_refusal

        def report(url: str) -> SkipReason | None:
            if reason := (check or redirect_refusal)(url):
                self.report_leads([Lead(url, reason)])
            return reason

        return report

    async def _visit(self, request: PageRequest) -> RawVisit:
        if self.by_hand is None:
            return await self.fetcher.render(request, self.browser)
        if request.url != self.by_hand.url:
            raise TaskError(Outcome.REFUSED, message("task.only_one_page", url=request.url))
        return self.by_hand

    async def _keep(self, visiting: Awaitable[RawVisit], *, with_text: bool) -> Visit:
        try:
            raw = await visiting
        except FetchError as error:
            if error.visit is not None:
                error.answer = await asyncio.to_thread(keep_visit, self.evidence, error.visit, with_text=False)
                self.result.captures.extend(error.answer.captures)
            raise
        visit = await asyncio.to_thread(keep_visit, self.evidence, raw, with_text=with_text)
        self.result.captures.extend(visit.captures)
        for warning in visit.warnings:
            self.warn(warning)
        if visit.cut_short:
            self.cut_short(visit.cut_short)
        return visit
