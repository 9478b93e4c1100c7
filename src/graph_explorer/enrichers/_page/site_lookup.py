"""The work of lookup_site: asking the site, opening the one result, and deciding what lands on the node."""

import asyncio
from contextlib import nullcontext
from dataclasses import replace

from graph_explorer import Claim, Click, Context, Outcome, Step, Subject, TaskError, Visit, joined, message
from graph_explorer.enrichers._page.capture import PageParams
from graph_explorer.enrichers._page.completeness import reasons_for_doubt, unexplained_absences
from graph_explorer.enrichers._page.traversal import Traversal
from graph_explorer.enrichers._page.visits import Visits
from graph_explorer.parsers import (
    GONE_STATUSES,
    CapturedPage,
    EntryMatcher,
    FieldResults,
    SiteAnswer,
    SiteEntry,
    SiteQuery,
    effort_covers,
    matching_type,
    plan_request,
    read_fields,
    read_site_answer,
    reading_warnings,
)

MAX_CANDIDATES = 20
MAX_RESULT_PAGES = 5


class SiteLookup:
    def __init__(self, node: Subject, query: SiteQuery, params: PageParams, ctx: Context) -> None:
        self._node, self._query, self._ctx = node, query, ctx
        self._site, self._lookup = query.site, query.lookup
        self._visits = Visits(query.url, params, ctx, (), ())
        self._matcher = EntryMatcher(node, query, ctx.types)

    async def run(self) -> list[Claim]:
        # A site may keep the last search in its session, which the tasks of a run share.
        async with self._ctx.alone(f"form of {self._site.name}") if self._lookup.form else nullcontext():
            visit = await self._search()
            answer = await self._whole_answer(visit)
            if answer.says_none and not answer.entries:
                if answer.has_more:
                    raise TaskError(Outcome.FAILED, message("site.none_but_more", site=self._site.name))
                return self._none(visit)
            if visit.status in GONE_STATUSES:
                text = message("site.status_unexplained", url=visit.final_url, status=visit.status)
                raise TaskError(Outcome.LAYOUT_CHANGED, text)
            if not answer.entries:
                return await self._read_direct_answer(visit)
            if accepted := next(filter(self._matcher.is_accepted, answer.entries), None):
                return await self._open(accepted, visit, is_alone=len(answer.entries) == 1)
            if answer.has_more:
                text = message("site.more_pages", site=self._site.name, count=len(answer.entries))
                return self._for_review(answer.entries, text)
            if answer.says_none or len(answer.entries) > 1:
                code = "site.only_suggestions" if answer.says_none else "site.several"
                return self._for_review(answer.entries, message(code, site=self._site.name, count=len(answer.entries)))
            return await self._open(answer.entries[0], visit, is_alone=True)

    async def _whole_answer(self, visit: Visit) -> SiteAnswer:
        """Reads further pages of results, up to a limit, or until the entry that a person chose turns up."""
        answer = await self._answer(visit)
        for _ in range(MAX_RESULT_PAGES - 1):
            if not answer.more.url or any(map(self._matcher.is_accepted, answer.entries)):
                break
            later = await self._ctx.render(self._query.later_page(self._visits.linked(answer.more.url)))
            answer = answer.followed_by(await self._answer(later))
        return answer

    async def _answer(self, visit: Visit) -> SiteAnswer:
        return await asyncio.to_thread(read_site_answer, CapturedPage(visit, self._ctx.read), self._lookup)

    async def _search(self, *then: Step) -> Visit:
        request = self._query.request(self._visits.request, *then)
        visit = await self._ctx.render(request)
        if not effort_covers(visit.effort, request.effort):
            text = message("site.form_not_sent", site=self._site.name, url=request.url)
            raise TaskError(Outcome.LAYOUT_CHANGED, joined(text, visit.cut_short))
        return visit

    def _none(self, visit: Visit) -> list[Claim]:
        """A page often shows its notice before the answer has come, or when the request for it failed."""
        failed = next((text for text, kind in visit.failed_requests.items() if kind == "data"), None)
        if (doubt := visit.cut_short or failed) and visit.status not in GONE_STATUSES:
            raise TaskError(Outcome.FAILED, joined(message("site.none_in_doubt", site=self._site.name), doubt))
        self._ctx.looked_for(f"{self._matcher.topic}*")
        self._ctx.nothing_there(message("site.none", site=self._site.name, query=list(self._query.values.values())))
        return []

    async def _read_direct_answer(self, visit: Visit) -> list[Claim]:
        """The answer is no list. It may be the entry's own page, or any other page that has a heading."""
        fields = await asyncio.to_thread(read_fields, CapturedPage(visit, self._ctx.read), self._site.recipe.fields, [])
        entry = self._matcher.entry_of(fields, None)
        is_entry_page = matching_type(visit.final_url, self._ctx.types) == self._site.name
        is_confirmed = entry is not None and self._matcher.objections(entry) == []
        has_details = sum(bool(each.items) for each in fields.values()) >= min(2, len(fields))
        is_expected = has_details and (self._lookup.results is None or is_entry_page or len(fields) > 1)
        if self._site.recipe.steps and (is_confirmed or is_expected or self._lookup.results is None):
            visit = await self._search(*self._site.recipe.steps)
        elif not (is_expected or (is_confirmed and is_entry_page)):
            raise self._unreadable(visit)
        return await self._read(visit, None)

    async def _open(self, row: SiteEntry, listing: Visit, *, is_alone: bool) -> list[Claim]:
        recipe, click = self._site.recipe, self._lookup.open_by_click
        if row.url and self._lookup.opens_result and not click:
            return await self._read(await self._visits.get(plan_request(self._visits.linked(row.url), recipe)), row)
        if not is_alone:
            raise TaskError(Outcome.FAILED, message("site.cannot_open_choice", site=self._site.name, name=row.name))
        steps = (*([Click(selector=click, submit=True)] if click else []), *recipe.steps)
        return await self._read(await self._search(*steps) if steps else listing, row)

    async def _read(self, visit: Visit, row: SiteEntry | None) -> list[Claim]:
        recipe, matcher = self._site.recipe, self._matcher
        traversal = Traversal(self._ctx, self._visits)
        results = await traversal.read(visit, plan_request(self._visits.linked(visit.final_url), recipe), recipe)
        if (entry := matcher.entry_of(results, None)) is None:
            raise self._unreadable(visit)
        if row:
            entry = replace(entry, fields=row.fields | entry.fields, url=row.url)
        is_accepted = matcher.is_accepted(entry) or (row is not None and matcher.is_accepted(row))
        objections = [] if is_accepted else matcher.objections(entry)
        if objections and len(results) > 1 and sum(bool(each.items) for each in results.values()) == 1:
            raise self._unreadable(visit)  # only a heading matched, such as "Session expired"
        if objections:
            text = message("site.someone_else", site=self._site.name, name=entry.name or entry.id, reasons=objections)
            return self._for_review([entry], text)
        if traversal.stopped_by:
            raise traversal.stopped_by
        if objections is None:
            self._ctx.warn(message("site.not_compared", site=self._site.name))
        self._report(results, traversal, visit)
        self._ctx.say(matcher.summary(entry, results))
        return await asyncio.to_thread(matcher.claims, results, visit.final_url)

    def _report(self, results: FieldResults, traversal: Traversal, visit: Visit) -> None:
        for warning in reading_warnings(results, traversal.problems):
            self._ctx.warn(warning)
        known = self._node.metadata
        for reason in (*reasons_for_doubt(results, known, [visit]), *unexplained_absences(results, known)):
            self._ctx.cut_short(reason)
        self._ctx.looked_for(f"{self._matcher.topic}*")

    def _for_review(self, entries: list[SiteEntry], summary: str) -> list[Claim]:
        best = sorted(entries, key=self._matcher.score, reverse=True)[:MAX_CANDIDATES]
        self._ctx.say(summary)
        self._ctx.cut_short(message("site.nothing_added"))
        if len(best) < len(entries):
            self._ctx.warn(message("site.best_queued", count=len(best)))
        return [self._matcher.candidate(entry) for entry in best]

    def _unreadable(self, visit: Visit) -> TaskError:
        says_none = self._lookup.none or self._lookup.none_statuses
        text = message("site.unreadable", site=self._site.name, url=visit.final_url)
        hint = None if says_none else message("site.declare_none")
        return TaskError(Outcome.FAILED if visit.cut_short else Outcome.LAYOUT_CHANGED, joined(text, hint))
