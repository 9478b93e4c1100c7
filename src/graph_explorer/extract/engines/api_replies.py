"""Reads the JSON of the engines that answer by API. A reply of any other shape is never taken for "no results"."""

from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, ValidationError

from graph_explorer.extract.documents import element_text, parse_html
from graph_explorer.extract.engines.description import NamedEngine
from graph_explorer.extract.engines.pages import PagerRequest, ResultPage, SearchResult
from graph_explorer.messages import joined, message

_BRAVE_LAST_OFFSET = 9


class _Hit(BaseModel):
    url: str | None = None
    title: str | None = None
    description: str | None = None  # Brave's snippet, in HTML
    content: str | None = None  # SearXNG's snippet, in plain text
    score: float | None = None


class _BraveQuery(BaseModel):
    altered: str | None = None
    bad_results: bool | None = None
    more_results_available: bool | None = None


class _BraveWeb(BaseModel):
    results: list[_Hit]


class _BraveReply(BaseModel):
    type: Literal["search"]
    query: _BraveQuery = _BraveQuery()
    web: _BraveWeb | None = None


class _BraveError(BaseModel):
    code: str = ""
    detail: str = ""
    meta: dict[str, Any] | None = None


class _BraveRefusal(BaseModel):
    error: _BraveError


class _SearxngReply(BaseModel):
    results: list[_Hit]
    unresponsive_engines: list[list[Any]] = []


def read_api_reply(engine: NamedEngine, body: bytes, url: str, status: int) -> ResultPage:
    asked = dict(parse_qsl(urlsplit(url).query))
    try:
        return (_read_brave if engine.api == "brave" else _read_searxng)(body, asked, status)
    except ValidationError:
        if status != 200:
            return ResultPage(
                kind="blocked" if status == 429 else "failed", why=message("search.http_error", status=status)
            )
        return ResultPage(kind="layout_changed", why=message("search.not_json"))


def _read_brave(body: bytes, asked: dict[str, str], status: int) -> ResultPage:
    if status != 200 or b'"ErrorResponse"' in body[:100]:
        return _brave_refusal(_BraveRefusal.model_validate_json(body).error, status)
    reply, offset = _BraveReply.model_validate_json(body), int(asked.get("offset", 0))
    hits = reply.web.results if reply.web else []
    results = [
        SearchResult(url=url, title=_text(each.title), snippet=_text(each.description), locator=f"web.results[{index}]")
        for index, each in enumerate(hits)
        if (url := _web_address(each))
    ]
    notices = [message("search.altered", query=reply.query.altered)] if reply.query.altered else []
    notices += [message("search.few_results")] if reply.query.bad_results and results else []
    has_more = reply.query.more_results_available and offset < _BRAVE_LAST_OFFSET
    return _page(results, len(hits), joined(*notices), {"offset": str(offset + 1)} if has_more else None)


def _brave_refusal(error: _BraveError, status: int) -> ResultPage:
    meta, detail = error.meta or {}, error.detail.rstrip(".") or error.code
    used, quota = meta.get("quota_current"), meta.get("quota_limit")
    is_spent = isinstance(used, int) and isinstance(quota, int) and 0 < quota <= used
    if is_spent or status == 402 or "QUOTA" in error.code:
        return ResultPage(kind="blocked", why=message("search.quota_spent"))
    if status == 429:
        return ResultPage(kind="blocked", why=message("search.too_fast"), may_pass=True)
    if status in (401, 403) or "TOKEN" in error.code:
        return ResultPage(kind="failed", why=message("search.key_refused", detail=detail), needs_setup=True)
    why = message("search.bad_locale" if status == 422 else "search.api_error", status=status, detail=detail)
    return ResultPage(kind="failed", why=why)


def _read_searxng(body: bytes, asked: dict[str, str], status: int) -> ResultPage:
    if status == 403:
        why = message("search.searxng_json_off")
        return ResultPage(kind="failed", why=why, needs_setup=True)
    if status == 429:
        return ResultPage(kind="blocked", why=message("search.searxng_limiter"))
    if status != 200:
        return ResultPage(kind="failed", why=message("search.http_error", status=status))
    reply = _SearxngReply.model_validate_json(body)
    silent = ", ".join(": ".join(map(str, each)) for each in reply.unresponsive_engines)
    if silent and not reply.results:
        why = message("search.upstream_blocked", engines=silent)
        return ResultPage(kind="blocked", why=why, blocked_upstream=True)
    results = [
        SearchResult(url=url, title=each.title or "", snippet=each.content or "", locator=f"results[{index}]")
        for index, each in sorted(enumerate(reply.results), key=lambda pair: -(pair[1].score or 0))
        if (url := _web_address(each))
    ]
    notice = message("search.upstream_silent", engines=silent) if silent else ""
    return _page(results, len(reply.results), notice, {"pageno": str(int(asked.get("pageno", 1)) + 1)})


def _page(results: list[SearchResult], hits: int, notice: str, following: dict[str, str] | None) -> ResultPage:
    if hits and not results:
        return ResultPage(kind="layout_changed", why=message("search.no_addresses", count=hits))
    return ResultPage(
        kind="results" if results else "empty",
        results=tuple(results),
        unreadable_links=hits - len(results),
        notice=notice,
        pager=(PagerRequest(params=following),) if following else (),
        is_last=following is None,
    )


def _web_address(hit: _Hit) -> str | None:
    return hit.url if hit.url and hit.url.lower().startswith(("http://", "https://")) else None


def _text(html: str | None) -> str:
    return element_text(parse_html(f"<p>{html}".encode())) if html else ""
