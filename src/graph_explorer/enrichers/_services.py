"""Asking a public JSON service within its limits."""

import json
from dataclasses import dataclass
from typing import Any, TypeVar

from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.context import Context
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import HttpRequest

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Service:
    name: str
    setting: str  # its key among the configured base addresses
    public_site: str
    delay_s: float  # the public service's limit; a server of one's own is paced like any other host
    timeout_s: float = 60
    accept: str = "application/json"

    def base(self, ctx: Context) -> str:
        return ctx.configuration.services[self.setting]

    async def ask(self, ctx: Context, url: str) -> Visit:
        turn = (f"service:{self.setting}", self.delay_s) if site_of(url) == self.public_site else None
        headers = {"Accept": self.accept}
        return await ctx.fetch(HttpRequest(url, headers=headers, timeout_s=self.timeout_s, judge="service", turn=turn))

    def read(self, ctx: Context, visit: Visit, shape: type[T]) -> tuple[T, Capture]:
        """Only a whole, successful reply of the expected shape: an error page must never read as no data."""
        capture = visit.capture("file", "response")
        if visit.status != 200 or capture is None:
            raise TaskError(Outcome.FAILED, f"{self.name} answered HTTP {visit.status} with no data. {self._advice}")
        try:
            reply: Any = json.loads(ctx.read(capture))
        except ValueError:
            raise TaskError(Outcome.FAILED, f"{self.name} did not answer with whole JSON. {self._advice}") from None
        if not isinstance(reply, shape):
            raise self.unexpected_reply()
        return reply, capture

    def unexpected_reply(self) -> TaskError:
        return TaskError(Outcome.LAYOUT_CHANGED, f"{self.name} did not answer in its usual format. {self._advice}")

    @property
    def _advice(self) -> str:
        return f"Try `gx resume` later, and check GX_{self.setting.upper()}_URL if you set it."
