"""Reading a type's fields from a page, its later pages, and the pages and files that they lead to."""

import asyncio
from dataclasses import dataclass, field, replace

from graph_explorer import Capture, Citation, Context, Lead, Outcome, PageRequest, TaskError, Visit, joined, message
from graph_explorer.enrichers._page.completeness import fits_the_page
from graph_explorer.enrichers._page.visits import Visits
from graph_explorer.parsers import (
    BY_HAND,
    FOLLOW_FILE,
    GONE_STATUSES,
    NEEDS_A_PERSON,
    CapturedPage,
    FieldItem,
    FieldProblem,
    FieldResults,
    PageActions,
    Recipe,
    add_later_page,
    address_action,
    all_field_items,
    drop_repeats,
    find_unread_page,
    next_page,
    normalise_url,
    plan_request,
    read_fields,
    reading_gaps,
    refused_response,
    trim_to_max_items,
    without_tokens,
)

MAX_FOLLOWED = 500

_ENDS_THE_TASK = {*NEEDS_A_PERSON, Outcome.PENDING, Outcome.CANCELLED}


@dataclass
class Traversal:
    """A failure past the first page loses nothing that was read: it is noted here, and the reading is incomplete."""

    ctx: Context
    visits: Visits
    problems: list[FieldProblem] = field(default_factory=list)
    downloads: dict[str, Visit | None] = field(default_factory=dict)  # None: it could not be fetched
    gone: dict[str, Visit] = field(default_factory=dict)  # the answers of addresses that gave 404 or 410
    stopped_by: TaskError | None = None
    pages: int = 0
    _followed: dict[tuple[str, str], FieldResults] = field(default_factory=dict)
    _actions: dict[Capture, PageActions] = field(default_factory=dict)

    async def read(self, visit: Visit, request: PageRequest, recipe: Recipe) -> FieldResults:
        page = CapturedPage(visit, self.ctx.read)
        results = await self._read_page(page, recipe, self.problems)
        self.pages += 1
        if not any(result.matched for result in results.values()):
            return results
        if recipe.next_page and any(each.many for each in recipe.fields):
            await self._read_later_pages(page, request, recipe, results)
        drop_repeats(results, self.problems)
        for item in all_field_items(results):
            if item.rule.follow:
                await self._follow(item, item.rule.follow)
        return results

    async def _read_page(self, page: CapturedPage, recipe: Recipe, problems: list[FieldProblem]) -> FieldResults:
        results = await asyncio.to_thread(read_fields, page, recipe.fields, problems)
        for gap in await asyncio.to_thread(reading_gaps, page, recipe):
            self.ctx.cut_short(gap)
        for pattern in sorted(page.slow_patterns):
            self.ctx.cut_short(message("extract.slow_regex", pattern=pattern))
        if url := refused_response(page, recipe.fields):
            self.ctx.cut_short(message("extract.list_may_go_on", url=url))
        if BY_HAND not in page.visit.effort and (reason := trim_to_max_items(results, recipe, page.visit)):
            self.ctx.cut_short(page.visit.cut_short or reason)
        return results

    async def _read_later_pages(
        self, page: CapturedPage, request: PageRequest, recipe: Recipe, results: FieldResults
    ) -> None:
        assert recipe.next_page is not None
        addresses: set[str] = set()
        contents = {_content(results)}
        for number in range(2, recipe.max_pages + 2):
            addresses |= {normalise_url(page.visit.url), normalise_url(page.visit.final_url)}
            target = await asyncio.to_thread(next_page, page, recipe.next_page)
            if target.unreachable:
                self.ctx.cut_short(message("extract.next_page_no_address", page=number - 1))
            if target.url is None:
                break
            if normalise_url(target.url) in addresses:
                self.ctx.warn(message("extract.next_page_loops", page=number - 1, url=target.url))
                break
            if number > recipe.max_pages:
                self.ctx.cut_short(message("extract.page_cap", limit=recipe.max_pages))
                return
            if skipped := await self._skip_if_acting(target.url, page.visit.capture("dom")):
                self.ctx.cut_short(skipped)
                return
            what = message("extract.numbered_page", page=number)
            if (visit := await self._visit(replace(request, url=target.url), what)) is None:
                return
            following = CapturedPage(visit, self.ctx.read)
            problems: list[FieldProblem] = []
            later = await self._read_page(following, recipe, problems)
            if not any(result.matched for result in later.values() if result.field.many):
                self.ctx.cut_short(message("extract.no_list_on_page", page=number, url=visit.url))
                return
            if _content(later) in contents:
                self.ctx.warn(message("extract.repeated_page", page=number, url=visit.url))
                break
            contents.add(_content(later))
            add_later_page(results, later, self.problems, problems)
            page = following
            self.pages += 1
        await self._check_for_unread_pages(page, recipe, results, addresses)

    async def _check_for_unread_pages(
        self, page: CapturedPage, recipe: Recipe, results: FieldResults, read: set[str]
    ) -> None:
        """Paging has not reached the end while the last page links to one that held other records last time."""
        unread = {url: CapturedPage(visit, self.ctx.read) for url, visit in self.visits.last.items() if url not in read}
        if url := await asyncio.to_thread(find_unread_page, unread, page, recipe.fields, results):
            self.visits.keep_last(url)
            self.ctx.cut_short(message("extract.page_not_reached", url=url))

    async def _follow(self, item: FieldItem, target: str) -> None:
        url = item.value
        if skipped := await self._skip_if_acting(url, item.citation.capture):
            self.ctx.warn(skipped)
            return
        if url not in self.downloads and (url, target) not in self._followed:
            await (self._download(url) if target == FOLLOW_FILE else self._read_detail(url, target))
        item.followed = self._followed.get((url, target), {})

    async def _skip_if_acting(self, url: str, page: Capture | None) -> str | None:
        """Lists a link that would act as skipped, and returns the sentence that says so."""
        if page is not None and page.kind == "dom" and page not in self._actions:
            self._actions[page] = await asyncio.to_thread(PageActions, self.ctx.read(page), page.url)
        reason = self._actions[page].reason(url) if page in self._actions else address_action(url)
        if reason is None:
            return None
        self.ctx.report_leads([Lead(url, reason, citation=Citation(page) if page else None)])
        return message("skipped.link", url=without_tokens(url), why=message(f"skipped.{reason}"))

    async def _download(self, url: str) -> None:
        request = replace(self.visits.linked(url), screenshot=None, resources=False)
        visit = self.downloads[url] = await self._visit_link(request, message("extract.linked_file"), needed=False)
        if visit and not visit.capture("file"):
            self.ctx.warn(message("extract.page_in_place_of_file", url=url))

    async def _read_detail(self, url: str, type_name: str) -> None:
        recipe = self.ctx.types[type_name].recipe
        request = plan_request(self.visits.linked(url), recipe)
        visit = await self._visit_link(request, message("extract.linked_page", type=type_name))
        self._followed[url, type_name] = {}
        if visit := visit or self.visits.keep_last(url):  # else its record would seem to have lost those fields
            results = self._followed[url, type_name] = await self.read(visit, request, recipe)
            if fits_the_page(results):
                self._check_failed_requests(results, visit)
            else:
                self.ctx.cut_short(message("extract.no_match_on_linked_page", type=type_name, target=url))

    def _check_failed_requests(self, results: FieldResults, visit: Visit) -> None:
        """What an empty field of a linked page held before is not known here, so any failed request counts."""
        if visit.failed_requests and not visit.cut_short and not all(each.items for each in results.values()):
            failure = next(iter(visit.failed_requests))
            self.ctx.cut_short(message("extract.values_may_be_missing", fields=visit.url, failure=failure))

    async def _visit_link(self, request: PageRequest, what: str, *, needed: bool = True) -> Visit | None:
        if len(self.downloads) + len(self._followed) < MAX_FOLLOWED:
            return await self._visit(request, what, needed=needed)
        self.ctx.cut_short(message("extract.follow_cap", limit=MAX_FOLLOWED))
        return None

    async def _visit(self, request: PageRequest, what: str, *, needed: bool = True) -> Visit | None:
        if self.stopped_by:
            return None
        try:
            return await self.visits.get(request)
        except TaskError as error:
            if error.outcome in _ENDS_THE_TASK:
                self.stopped_by = error
            if error.answer and error.answer.status in GONE_STATUSES:
                self.gone[request.url] = error.answer
            note = self.ctx.cut_short if needed or self.stopped_by else self.ctx.warn
            outcome = message(f"state.{error.outcome}")
            note(joined(message("extract.not_read", what=what, url=request.url, outcome=outcome), str(error)))
            return None


def _content(results: FieldResults) -> tuple[str, ...]:
    return tuple(item.lasting for result in results.values() if result.field.many for item in result.items)
