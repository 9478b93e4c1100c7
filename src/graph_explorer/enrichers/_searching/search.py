"""A whole search: turning pages, falling through engines, and the claims that the results make."""

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil

from graph_explorer import (
    Citation,
    Claim,
    Context,
    InputError,
    Link,
    Outcome,
    Ref,
    Subject,
    TaskError,
    Value,
    joined,
    message,
)
from graph_explorer.enrichers._searching.engine_client import EngineClient, EngineReply, Query
from graph_explorer.enrichers._searching.params import SearchParams, fill_query
from graph_explorer.parsers import (
    ONE_PAGE,
    Locale,
    NextPageRequest,
    SearchResult,
    locale_for,
    next_page_request,
    normalise_url,
    results_are_unrelated,
)


async def search(
    node: Subject, params: SearchParams, clients: Sequence[EngineClient], ctx: Context
) -> AsyncIterator[Claim]:
    """Asks each engine in turn until one gives results or says that there are none."""
    request = params.model_copy(update={"query": fill_query(params.query, node)})
    failures: dict[str, TaskError] = {}
    for client in clients:
        name = client.engine.name
        results = _ResultCollector(client, request)
        try:
            await results.collect()
        except TaskError as error:
            if error.outcome is Outcome.CANCELLED or (error.outcome is Outcome.PENDING and len(clients) == 1):
                raise
            failures[name] = error
            continue
        topic = " | ".join(filter(None, (name, request.language, request.region, request.query)))
        # Only the ranks that were asked for are replaced, so a smaller `limit` withdraws nothing below it.
        asked = len(results.found) if results.end_is_unknown else request.limit
        reached_the_end = len(results.found) < asked > ONE_PAGE or not results.found
        for rank in ["*"] if reached_the_end else map(str, range(1, asked + 1)):
            ctx.looked_for(f"{topic}\n{rank}")
        for line in _failure_messages(failures):
            ctx.warn(line)
        count = len(results.found)
        summary = message("search.results" if count else "search.none", engine=name, count=count, query=request.query)
        (ctx.say if count else ctx.nothing_there)(joined(summary, *_failure_messages(failures)))
        for claim in results.claims(topic):
            yield claim
        return
    outcomes = [error.outcome for error in failures.values()]
    raise TaskError(
        Outcome.BLOCKED if Outcome.BLOCKED in outcomes else outcomes[0], joined(*_failure_messages(failures))
    )


def _failure_messages(failures: dict[str, TaskError]) -> list[str]:
    return [
        joined(message("search.no_answer", engine=name, outcome=message(f"state.{error.outcome}")), str(error))
        for name, error in failures.items()
    ]


@dataclass
class _ResultCollector:
    """Collects one engine's results. A failure on the first page fails it; a later one keeps what was read."""

    client: EngineClient
    request: SearchParams
    found: dict[str, tuple[SearchResult, Citation]] = field(default_factory=dict)
    end_is_unknown: bool = False

    async def collect(self) -> None:
        engine, ctx, request = self.client.engine, self.client.ctx, self.request
        locale = locale_for(engine, request.language, request.region)
        more = ceil(request.limit / ONE_PAGE) - 1
        answer = await self.client.ask(Query(request.query, locale.params, locale.cookies, more=more))
        if answer.page.kind not in ("results", "empty"):
            raise self.client.error_for(answer.page)
        if locale.ignored:
            ctx.warn(message("search.locale_ignored", engine=engine.name, what=locale.ignored))
        if answer.page.notice:
            ctx.warn(message("search.engine_notice", engine=engine.name, notice=answer.page.notice))
        try:
            await self._read_later_pages(answer, locale)
        except TaskError as error:
            outcome = message(f"state.{error.outcome}")
            stopped = message("search.stopped", engine=engine.name, count=len(self.found), outcome=outcome)
            ctx.cut_short(joined(stopped, str(error)))
        if self.found and results_are_unrelated(request.query, (result for result, _ in self.found.values())):
            ctx.warn(message("search.unrelated", engine=engine.name))
        if unresolved := sum(result.unresolved for result, _ in self.found.values()):
            ctx.cut_short(message("search.unresolved", engine=engine.name, count=unresolved))

    async def _read_later_pages(self, answer: EngineReply, locale: Locale) -> None:
        turn, limit, pages = NextPageRequest(), self.request.limit, 1
        while (is_new := await self._add_results(answer)) and len(self.found) < limit > ONE_PAGE:
            following = next_page_request(self.client.engine, answer.page, turn)
            if following is None:
                break
            turn, pages = following, pages + 1
            answer = await self.client.ask(
                Query(
                    self.request.query, turn.params | locale.params, locale.cookies, is_later_page=True, post=turn.post
                )
            )
            if turn.guessed and answer.page.kind == "layout_changed":  # it may only be past the end
                self.end_is_unknown = True
                self.client.ctx.warn(message("search.no_next_page", engine=self.client.engine.name, page=pages))
            elif answer.page.kind not in ("results", "empty"):
                raise self.client.error_for(answer.page)
        if pages == 2 and answer.page.results and not is_new and not turn.guessed:
            raise TaskError(Outcome.FAILED, message("search.repeated_page"))
        if answer.page.matches.get("more") and len(self.found) < limit > ONE_PAGE:
            raise TaskError(Outcome.LAYOUT_CHANGED, message("search.more_failed"))

    async def _add_results(self, answer: EngineReply) -> bool:
        """Whether the page held anything new. Past its end, an engine can repeat its last page."""
        before, ctx = len(self.found), self.client.ctx
        if count := answer.page.unreadable_links:
            ctx.warn(message("search.unreadable_links", count=count, engine=self.client.engine.name))
        failure = None
        for result in answer.page.results:
            if len(self.found) == self.request.limit:
                break
            try:
                if result.unresolved and failure is None and (url := await self.client.resolve(result.url)):
                    result = replace(result, url=url, unresolved=False)
            except TaskError as error:
                failure = error
            try:
                self.found.setdefault(normalise_url(result.url), (result, Citation(answer.capture, result.locator)))
            except InputError as error:
                ctx.warn(message("search.bad_result", error=error))
        if failure:
            raise failure
        return len(self.found) > before

    def claims(self, topic: str) -> Iterator[Claim]:
        asked = {"engine": self.client.engine.name, "query": self.request.query}
        for rank, (result, citation) in enumerate(self.found.values(), 1):
            url = Ref("Url", result.url)
            fields = {**asked, "rank": rank, "title": result.title, "snippet": result.snippet}
            if result.unresolved:
                fields["unresolved"] = True
            yield Link(None, "search_result", url, citation, fields, key=topic, topic=f"{topic}\n{rank}")
            if result.title:
                yield Value("title", result.title, citation, url, topic=f"{topic}\n{rank}")
