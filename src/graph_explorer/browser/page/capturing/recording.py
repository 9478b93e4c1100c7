"""Remembers the responses of a tab that a person is using, in case they capture it."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from playwright.async_api import Error, Page, Request, Response

from graph_explorer.browser.page.capturing.recorder import BodyPolicy, exchange_of, part_of
from graph_explorer.browser.page.limits import MAX_EXCHANGES, MAX_KEPT_BYTES, MAX_RESOURCE_BYTES
from graph_explorer.browser.page.waiting.missing import why_incomplete
from graph_explorer.browser.page.waiting.traffic import Traffic
from graph_explorer.model.captures import Exchange, RawVisit


class Recording:
    """The current document's responses. Bodies stay in the browser until a capture asks for them."""

    def __init__(self, page: Page) -> None:
        self._page, self._traffic = page, Traffic(page)
        self._responses: dict[Request, tuple[Response, Exchange]] = {}
        self._finished: set[Request] = set()
        self.patterns: tuple[str, ...] = ()  # as `PageRequest.responses`

    @classmethod
    async def begin(cls, page: Page) -> "Recording":
        recording = cls(page)
        page.on("response", recording._answered)
        page.on("requestfinished", recording._ended)
        session = await page.context.new_cdp_session(page)
        buffers = {"maxTotalBufferSize": MAX_KEPT_BYTES, "maxResourceBufferSize": MAX_RESOURCE_BYTES}
        await session.send("Network.enable", {"enableDurableMessages": True, **buffers})
        return recording

    async def add_to(self, visit: RawVisit, *, logged_in: bool) -> RawVisit:
        body_policy = BodyPolicy(self.patterns, resources=True, logged_in=logged_in)
        exchanges, parts, room = [], [], MAX_KEPT_BYTES
        for request, (response, exchange) in list(self._responses.items()):
            if request in self._finished and body_policy.keeps(exchange) and room > 0:
                with suppress(Error):  # the browser no longer has it
                    body = await response.body()
                    exchange, room = replace(exchange, body=body), room - len(body)
            exchanges.append(exchange)
            is_main = self._is_main_document(request)
            if is_main:
                visit = replace(visit, status=exchange.status, headers=exchange.headers)
            if exchange.body is not None and (is_main or body_policy.is_asked_for(exchange.url)):
                parts.append(part_of(exchange, exchange.body))
        outages = [each for each in self._traffic.failures.since() if each.is_own and each.is_outage]
        visit = replace(
            visit, cut_short=why_incomplete(outages, None, inf), failed_requests=self._traffic.not_arrived()
        )
        return replace(visit, parts=tuple(parts), exchanges=tuple(exchanges))

    def _is_main_document(self, request: Request) -> bool:
        return request.resource_type == "document" and request.frame is self._page.main_frame

    def _answered(self, response: Response) -> None:
        if self._is_main_document(response.request):
            self._responses, self._finished = {}, set()
        if len(self._responses) < MAX_EXCHANGES and response.url.startswith("http"):
            self._responses[response.request] = (response, exchange_of(response))

    def _ended(self, request: Request) -> None:
        if request in self._responses:
            self._finished.add(request)
