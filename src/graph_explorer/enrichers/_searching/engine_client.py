"""The base of the engine clients. Requests are paced, go one at a time, and pause after an unanswered challenge."""

import asyncio
import random
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace

from graph_explorer import Capture, Context, HttpRequest, Outcome, TaskError, Visit, message
from graph_explorer.parsers import (
    NamedEngine,
    ResultPage,
    is_challenge_address,
    is_engine_detour,
    read_result_page,
    unwrap_link,
)

_JITTER = 0.4  # a pause is up to this much longer than `delay_s`, and never shorter
_LINK_DELAY_S = 1.0
_BANG = re.compile(r"(?<!\S)!+[^\s!]\S*")


@dataclass(frozen=True)
class Query:
    """The request for one page of results."""

    text: str
    params: dict[str, str] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)
    is_later_page: bool = False
    post: bool = False  # the pager that offered this page is a form that posts
    more: int = 0  # how often to press the engine's "more results" button


@dataclass(frozen=True)
class EngineReply:
    page: ResultPage
    capture: Capture


@dataclass(frozen=True)
class EngineClient(ABC):
    """Each subclass is one way to reach an engine: the browser, plain HTTP or an API."""

    engine: NamedEngine
    ctx: Context

    async def ask(self, query: Query) -> EngineReply:
        """Asks for one page, which can turn out to be a challenge or an error."""
        if self.engine.bangs:
            query = replace(query, text=_BANG.sub(r"'\g<0>'", query.text))
        if len(query.text) > self.engine.max_query_chars:
            raise TaskError(Outcome.REFUSED, message("search.query_too_long", limit=self.engine.max_query_chars))
        async with self._turn("queries", self.engine.delay_s):
            answer = await self._ask(query)
            if answer.page.kind == "blocked" and not answer.page.blocked_upstream:
                self._start_cool_down(answer.page.why)
            if answer.page.needs_setup:
                self.ctx.leave_pending(self._lock_key, message("engine.not_asked", engine=self.name))
        return answer

    async def resolve(self, link: str) -> str | None:
        """Where an opaque link leads. The engine says so in a redirect, which is not followed to the site."""
        async with self._turn("links", min(self.engine.delay_s, _LINK_DELAY_S)):
            visit = await self.ctx.fetch(HttpRequest(link, follow_redirects=False, judge="none"))
            location = visit.headers.get("location")
            found = unwrap_link(self.engine, location, link) if location else None
            if visit.status == 429 or (found and is_challenge_address(self.engine, found.url, link)):
                self._start_cool_down(message("search.link_challenged"))
                self._refuse_while_cooling()
                return None
        return found.url if found and not found.opaque and not is_engine_detour(self.engine, found.url, link) else None

    def error_for(self, page: ResultPage) -> TaskError:
        if page.kind in ("blocked", "consent"):
            return TaskError(Outcome.BLOCKED, self._blocked_message(page.why))
        return TaskError(page.kind, message("search.unreadable", why=page.why, engine=self.engine.name))

    @property
    def name(self) -> str:
        return self.engine.name

    @abstractmethod
    async def _ask(self, query: Query) -> EngineReply: ...

    @abstractmethod
    def _blocked_message(self, why: str) -> str:
        """The reason for a challenge, with what the person can do about it."""

    @property
    def _address(self) -> str:
        return self.engine.url

    @property
    def _scope(self) -> str:
        return self.engine.name

    @property
    def _lock_key(self) -> str:
        return f"engine:{self.engine.name}"

    @asynccontextmanager
    async def _turn(self, kind: str, delay_s: float) -> AsyncIterator[None]:
        async with self.ctx.alone(self._lock_key):
            self._refuse_while_cooling()
            await self._wait_turn(kind, delay_s)
            self._refuse_while_cooling()  # another process may have been challenged meanwhile
            yield
            await self._wait_turn(kind, 0)  # the pause runs from the answer, however long the browser took

    async def _wait_turn(self, kind: str, delay_s: float) -> None:
        await self.ctx.wait_turn(f"engine:{self.engine.name}:{kind}", delay_s * random.uniform(1, 1 + _JITTER))

    def _refuse_while_cooling(self) -> None:
        if cooling := self.ctx.cool_down(self._address, self._scope):
            why = message("search.cooling_down", until=cooling.until[:16].replace("T", " "), reason=cooling.reason)
            raise TaskError(Outcome.BLOCKED, self._blocked_message(why))

    def _start_cool_down(self, reason: str) -> None:
        self.ctx.start_cool_down(self._address, self.engine.cool_down_s, reason, self._scope)

    async def _read(self, visit: Visit) -> EngineReply:
        capture = self._capture_of(visit)
        page = await asyncio.to_thread(
            read_result_page, self.engine, self.ctx.read(capture), visit.final_url, visit.status
        )
        return EngineReply(page, capture)

    @staticmethod
    def _capture_of(visit: Visit) -> Capture:
        capture = visit.capture("dom", "response", "file", "network")
        if capture is None:
            raise TaskError(Outcome.FAILED, message("search.no_page", status=visit.status))
        return capture
