"""A whole search: turning pages, falling through engines, and the claims that the results make."""

from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil

from graph_explorer.enrichers._engine_client import EngineClient, EngineReply, Query
from graph_explorer.extract.engines.locales import Locale, locale_for
from graph_explorer.extract.engines.pages import SearchResult
from graph_explorer.extract.engines.paging import ONE_PAGE, Turn, next_turn
from graph_explorer.extract.engines.relevance import are_unrelated
from graph_explorer.model.claims import Citation, Claim, Link, Ref, Value
from graph_explorer.model.context import Context
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.outcomes import Outcome


@dataclass(frozen=True)
class SearchQuery:
    query: str
    limit: int
    language: str | None = None
    region: str | None = None


async def search(question: SearchQuery, clients: Sequence[EngineClient], ctx: Context) -> AsyncIterator[Claim]:
    """Asks each engine in turn until one gives results or says that there are none."""
    failures: dict[str, TaskError] = {}
    for client in clients:
        name = client.engine.name
        results = _Results(client, question)
        try:
            await results.collect()
        except TaskError as error:
            if error.outcome is Outcome.CANCELLED or (error.outcome is Outcome.PENDING and len(clients) == 1):
                raise
            failures[name] = error
            continue
        topic = " | ".join(filter(None, (name, question.language, question.region, question.query)))
        # Only the ranks that were asked for are replaced, so a smaller `limit` withdraws nothing below it.
        asked = len(results.found) if results.end_is_unknown else question.limit
        reached_the_end = len(results.found) < asked > ONE_PAGE or not results.found
        for rank in ["*"] if reached_the_end else map(str, range(1, asked + 1)):
            ctx.looked_for(f"{topic}\n{rank}")
        for line in _account_of(failures):
            ctx.warn(line)
        count = len(results.found)
        summary = f"{name} answered with {count or 'no'} result{'' if count == 1 else 's'} for {question.query}."
        (ctx.say if count else ctx.nothing_there)(" ".join([summary, *_account_of(failures)]))
        for claim in results.claims(topic):
            yield claim
        return
    outcomes = [error.outcome for error in failures.values()]
    raise TaskError(Outcome.BLOCKED if Outcome.BLOCKED in outcomes else outcomes[0], " ".join(_account_of(failures)))


def _account_of(failures: dict[str, TaskError]) -> list[str]:
    return [f"{name} did not answer ({error.outcome}): {error}" for name, error in failures.items()]


@dataclass
class _Results:
    """What one engine gives for one question. Only the first page can fail it; later trouble keeps what was read."""

    client: EngineClient
    question: SearchQuery
    found: dict[str, tuple[SearchResult, Citation]] = field(default_factory=dict)
    end_is_unknown: bool = False

    async def collect(self) -> None:
        engine, ctx, question = self.client.engine, self.client.ctx, self.question
        locale = locale_for(engine, question.language, question.region)
        more = ceil(question.limit / ONE_PAGE) - 1
        answer = await self.client.ask(Query(question.query, locale.params, locale.cookies, more=more))
        if answer.page.kind not in ("results", "empty"):
            raise self.client.error_for(answer.page)
        if locale.ignored:
            ctx.warn(f"{engine.name} cannot be told {' or '.join(locale.ignored)}, so its own settings applied.")
        if answer.page.notice:
            ctx.warn(f"{engine.name} says: {answer.page.notice}")
        try:
            await self._read_on(answer, locale)
        except TaskError as error:
            ctx.cut_short(f"{engine.name} stopped after {len(self.found)} results ({error.outcome}): {error}")
        if self.found and are_unrelated(question.query, (result for result, _ in self.found.values())):
            ctx.warn(
                f"{engine.name}'s results seem unrelated to the query, since they hardly have its words. "
                "Check them, or try another engine."
            )
        if unresolved := sum(result.unresolved for result, _ in self.found.values()):
            ctx.cut_short(
                f"{engine.name} did not say where {unresolved} of its links lead; they are kept `unresolved`."
            )

    async def _read_on(self, answer: EngineReply, locale: Locale) -> None:
        turn, limit, pages = Turn(), self.question.limit, 1
        while (is_new := await self._take(answer)) and len(self.found) < limit > ONE_PAGE:
            following = next_turn(self.client.engine, answer.page, turn)
            if following is None:
                break
            turn, pages = following, pages + 1
            answer = await self.client.ask(
                Query(
                    self.question.query, turn.params | locale.params, locale.cookies, is_later_page=True, post=turn.post
                )
            )
            if turn.guessed and answer.page.kind == "layout_changed":  # it may only be past the end
                self.end_is_unknown = True
                self.client.ctx.warn(f"{self.client.engine.name} offered no page {pages}, and none could be read.")
            elif answer.page.kind not in ("results", "empty"):
                raise self.client.error_for(answer.page)
        if pages == 2 and answer.page.results and not is_new and not turn.guessed:
            raise TaskError(Outcome.FAILED, "its second page only repeated the first.")
        if answer.page.matches.get("more") and len(self.found) < limit > ONE_PAGE:
            raise TaskError(Outcome.LAYOUT_CHANGED, "it offers more, but its `more` button added too few.")

    async def _take(self, answer: EngineReply) -> bool:
        """Whether the page held anything new. Past its end, an engine can repeat its last page."""
        before, ctx = len(self.found), self.client.ctx
        if count := answer.page.unreadable_links:
            ctx.warn(f"{count} of {self.client.engine.name}'s result links held no web address and were left out.")
        trouble = None
        for result in answer.page.results:
            if len(self.found) == self.question.limit:
                break
            try:
                if result.unresolved and trouble is None and (url := await self.client.resolve(result.url)):
                    result = replace(result, url=url, unresolved=False)
            except TaskError as error:
                trouble = error
            try:
                self.found.setdefault(normalise_url(result.url), (result, Citation(answer.capture, result.locator)))
            except InputError as error:
                ctx.warn(f"A result was left out: {error}")
        if trouble:
            raise trouble
        return len(self.found) > before

    def claims(self, topic: str) -> Iterator[Claim]:
        asked = {"engine": self.client.engine.name, "query": self.question.query}
        for rank, (result, citation) in enumerate(self.found.values(), 1):
            url = Ref("Url", result.url)
            fields = {**asked, "rank": rank, "title": result.title, "snippet": result.snippet}
            if result.unresolved:
                fields["unresolved"] = True
            yield Link(None, "search_result", url, citation, fields, key=topic, topic=f"{topic}\n{rank}")
            if result.title:
                yield Value("title", result.title, citation, url, topic=f"{topic}\n{rank}")
