"""Asks an engine that answers in JSON: the Brave Search API, or a SearXNG instance."""

import asyncio
from dataclasses import dataclass, replace

from graph_explorer import HttpRequest, Outcome, TaskError, message
from graph_explorer.enrichers._searching.engine_client import EngineClient, EngineReply, Query
from graph_explorer.enrichers._searching.params import BRAVE_KEY, BRAVE_SETTING
from graph_explorer.parsers import ResultPage, read_api_reply, search_address

_FIXED_PARAMS = {"brave": {"count": "20"}, "searxng": {"format": "json"}}
_BACKOFF_S = (1.0, 3.0)


@dataclass(frozen=True)
class ApiClient(EngineClient):
    async def _ask(self, query: Query) -> EngineReply:
        answer = await self._ask_once(query)
        for pause_s in _BACKOFF_S:
            if answer.page.may_pass:
                await asyncio.sleep(max(pause_s, self.engine.delay_s))
                answer = await self._ask_once(query)
        return answer

    async def _ask_once(self, query: Query) -> EngineReply:
        api = self.engine.api or ""
        url = search_address(self.engine.url, query.text, _FIXED_PARAMS[api] | query.params)
        key = replace(BRAVE_KEY, setting=BRAVE_SETTING.name, service_url=self.engine.url) if api == "brave" else None
        request = HttpRequest(url, headers={"Accept": "application/json"}, judge="none", api_key=key)
        visit = await self.ctx.fetch(request)
        if "location" in visit.headers and 300 <= (visit.status or 0) < 400:
            raise TaskError(Outcome.FAILED, message("search.redirect"))
        capture = self._capture_of(visit)
        return EngineReply(read_api_reply(self.engine, self.ctx.read(capture), url, visit.status or 200), capture)

    def error_for(self, page: ResultPage) -> TaskError:
        return TaskError(page.kind, self._blocked_message(page.why))

    def _blocked_message(self, why: str) -> str:
        return message("search.api_failed", why=why)
