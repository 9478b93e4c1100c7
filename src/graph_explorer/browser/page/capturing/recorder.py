"""Keeps the responses of a visit, for a replay and for types that read JSON."""

import asyncio
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from playwright.async_api import Error, Request, Response

from graph_explorer.browser.page.capturing.body_cache import BodyCache
from graph_explorer.browser.page.limits import GRACE_S, MAX_EXCHANGES, MAX_KEPT_BYTES, MAX_RESOURCE_BYTES
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.traffic import DATA_TYPES
from graph_explorer.messages import message
from graph_explorer.model.captures import Exchange, Part
from graph_explorer.model.clock import now
from graph_explorer.model.headers import storable_headers
from graph_explorer.model.recipe import address_matches
from graph_explorer.model.requests import PageRequest
from graph_explorer.net.proxy import ERROR_HEADER

_DRAWS_THE_PAGE = frozenset({"document", "script", "stylesheet", "image", "font"})
_AUDIO_OR_VIDEO = ("audio/", "video/", "application/vnd.apple.mpegurl", "application/x-mpegurl", "application/dash")


@dataclass(frozen=True)
class BodyPolicy:
    """The rule for which response bodies are kept. Behind a login, background data holds more than the page shows."""

    patterns: tuple[str, ...]
    resources: bool
    logged_in: bool

    def is_asked_for(self, url: str) -> bool:
        return any(address_matches(pattern, url) for pattern in self.patterns)

    def keeps(self, exchange: Exchange) -> bool:
        if not _has_storable_body(exchange):
            return False
        is_data = exchange.resource_type not in _DRAWS_THE_PAGE or "json" in exchange.headers.get("content-type", "")
        return self.is_asked_for(exchange.url) or (self.resources and not (self.logged_in and is_data))


def _has_storable_body(exchange: Exchange) -> bool:
    is_media = exchange.resource_type == "media" or exchange.headers.get("content-type", "").startswith(_AUDIO_OR_VIDEO)
    return not is_media and not 300 <= exchange.status < 400


def exchange_of(response: Response) -> Exchange:
    return Exchange(
        url=response.url,
        method=response.request.method,
        status=response.status,
        headers=storable_headers(response.headers),
        time=now(),
        resource_type=response.request.resource_type,
        body=None,
    )


def part_of(exchange: Exchange, body: bytes) -> Part:
    media_type = exchange.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Part(kind="response", url=exchange.url, data=body, media_type=media_type)


class Recorder:
    """Records every response but the main frame's documents, which `MainDocument` keeps."""

    def __init__(self, tab: Tab, request: PageRequest, bodies: BodyCache, *, logged_in: bool) -> None:
        self._tab, self._body_policy = tab, BodyPolicy(request.responses, request.resources, logged_in)
        self._exchanges: dict[Request, Exchange | None] = {}  # in the order of asking
        self._responses: dict[Request, Response] = {}
        self._reading: set[asyncio.Task[None]] = set()
        self._kept_bytes = 0
        self._bodies, self._asked = bodies, Counter[str]()
        self._answered_at: defaultdict[str, set[float]] = defaultdict(set)  # by address
        self.too_large: set[str] = set()
        tab.session.on("Network.responseReceived", self._note_time)
        tab.on("request", self._began)
        tab.on("response", self._answered)
        tab.on("requestfinished", self._finished)

    async def finish(self) -> tuple[list[Exchange], list[Part]]:
        """The responses so far, and the bodies that `responses` asked for."""
        if self._reading:
            await asyncio.wait(self._reading, timeout=2 * GRACE_S)
        exchanges = [each for each in self._exchanges.values() if each]
        parts = []
        for each in exchanges:
            if not self._body_policy.is_asked_for(each.url) or each.method == "OPTIONS" or not 200 <= each.status < 300:
                continue
            if each.body is not None:
                parts.append(part_of(each, each.body))
            elif each.status != 204 and each.resource_type in ("xhr", "fetch"):
                self._tab.notes.cut_short(message("page.body_not_kept", url=each.url))
        return exchanges, parts

    def stop(self) -> None:
        self._responses.clear()
        for task in self._reading:
            task.cancel()

    def _began(self, request: Request) -> None:
        is_main = request.resource_type == "document" and request.frame is self._tab.page.main_frame
        if is_main or not request.url.startswith("http"):
            return
        self._asked[request.url] += 1
        if len(self._exchanges) < MAX_EXCHANGES or self._body_policy.is_asked_for(request.url):
            self._exchanges[request] = None
        else:
            self._tab.notes.warn(message("page.response_limit", limit=MAX_EXCHANGES))

    def _answered(self, response: Response) -> None:
        request = response.request
        if request in self._exchanges and ERROR_HEADER not in response.headers:
            self._responses[request] = response
            self._exchanges[request] = exchange_of(response)

    def _finished(self, request: Request) -> None:
        response, exchange = self._responses.pop(request, None), self._exchanges.get(request)
        if not response or not exchange or not _has_storable_body(exchange):
            return
        if self._body_policy.keeps(exchange) or exchange.resource_type in DATA_TYPES:
            task = asyncio.create_task(self._read(response, exchange))
            self._reading.add(task)
            task.add_done_callback(self._reading.discard)
            if exchange.resource_type in DATA_TYPES:
                self._tab.traffic.unread += 1
                task.add_done_callback(self._has_read_data)

    def _note_time(self, event: Any) -> None:
        if (response := event["response"]).get("responseTime") and not response.get("fromServiceWorker"):
            self._answered_at[response["url"]].add(response["responseTime"])

    async def _body_of(self, response: Response, exchange: Exchange) -> bytes:
        """What the browser took from its cache is taken from ours, if it is known to be the very same response."""
        is_resource, times = exchange.resource_type not in DATA_TYPES, self._answered_at[exchange.url]
        if is_resource and not times:  # the session's events can lag behind Playwright's, and come before its reply
            await self._tab.session.send("Runtime.evaluate", {"expression": "0"})
        if not is_resource or len(times) != 1 or self._asked[exchange.url] != 1:
            return await response.body()
        key = (exchange.url, min(times))
        if (body := self._bodies.get(key)) is None:
            self._bodies.put(key, body := await response.body())
        return body

    def _has_read_data(self, _: object) -> None:
        self._tab.traffic.unread -= 1

    async def _read(self, response: Response, exchange: Exchange) -> None:
        body: bytes | None = None
        if exchange.url not in self.too_large and self._kept_bytes < MAX_KEPT_BYTES:
            with suppress(Error):  # gone with its frame
                body = await self._body_of(response, exchange)
            if body is None:
                return
            if exchange.resource_type in DATA_TYPES:
                self._tab.traffic.note_data(response, body)
        if not self._body_policy.keeps(exchange):
            return
        if body is None or len(body) > MAX_RESOURCE_BYTES:
            self._tab.notes.warn(
                message("page.responses_not_kept", one=MAX_RESOURCE_BYTES >> 20, total=MAX_KEPT_BYTES >> 20)
            )
            return
        self._kept_bytes += len(body)
        if self._body_policy.is_asked_for(exchange.url):
            self._tab.asked_for.append(part_of(exchange, body))
        self._exchanges[response.request] = replace(exchange, body=body)
