"""One task of a crawl: it captures one address, and reports the addresses that it met."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace

from graph_explorer import (
    Citation,
    Claim,
    Context,
    CrawlSite,
    Lead,
    Outcome,
    PageRequest,
    Subject,
    TaskError,
    Visit,
    message,
    parsers,
)
from graph_explorer.enrichers._crawling.params import CrawlParams
from graph_explorer.enrichers._crawling.site_files import fetch_robots, sitemap_leads
from graph_explorer.enrichers._page.capture import capture_claims, settled_type
from graph_explorer.enrichers._page.extraction import extraction
from graph_explorer.enrichers._page.visits import Visits
from graph_explorer.parsers import GONE_STATUSES, CrawlScope, PageActions, is_file_address, site_host

_DOWNLOAD = re.compile(r"(?i)/(?:download|attachment|file)s?(?:/file)?(?:\.php\?|/(?:[^/?]*\.)?\d+/?$)")


class CrawlVisits(Visits):
    """Keeps the pages that a type leads to within the crawl's scope, budget and pace."""

    def __init__(self, node: Subject, params: CrawlParams, ctx: Context, scope: CrawlScope) -> None:
        super().__init__(node.url, params, ctx, (), node.visits)
        self.scope = scope
        self._is_first = ctx.crawl_position is None
        self._more_pages = ctx.crawl_position.more_pages if ctx.crawl_position else params.max_pages - 1

    async def fetch(self, request: PageRequest) -> Visit:
        if request.url != self.request.url:
            reason = self.scope.refusal(request.url)
            if reason is None and sum(not each.capture("file") for each in self.used) > self._more_pages:
                reason = None if is_file_address(request.url) or _DOWNLOAD.search(request.url) else "max_pages"
            if reason:
                self._ctx.report_leads([Lead(request.url, reason)])
                raise TaskError(Outcome.REFUSED, message(f"skipped.{reason}"))
        if self.scope.delay_s:
            await self._ctx.wait_turn(f"crawl {self.scope.site.hosts[0]}", self.scope.delay_s)
        if not (self._is_first and request.url == self.request.url):  # the user's own address may have moved
            request = replace(request, redirect_check=self.scope.redirect_refusal)
        return await super().fetch(request)


async def crawl_page(node: Subject, params: CrawlParams, ctx: Context) -> AsyncIterator[Claim]:
    position = ctx.crawl_position
    robots_txt = "" if position else await fetch_robots(node.url, params, ctx)
    scope = _scope(position.site if position else _site([node.url], robots_txt, params), params)
    if not position and CrawlScope(scope.site).refusal(node.url):
        raise TaskError(Outcome.REFUSED, message("crawl.robots_forbid_start", url=node.url))
    visits = CrawlVisits(node, params, ctx, scope)
    type_name = settled_type(node, ctx.types)
    try:
        recipe = ctx.types[type_name or "Webpage"].recipe
        visit = await visits.get(parsers.plan_request(visits.request, recipe))
    except TaskError as error:
        status = error.answer.status if error.answer else None
        if position and status in GONE_STATUSES and "final_url" not in node.metadata:
            raise TaskError(Outcome.EMPTY, message("crawl.broken_link", url=node.url, status=status)) from None
        if position and getattr(str(error), "code", "") == "skipped.redirect":
            raise TaskError(Outcome.EMPTY, str(error)) from None
        raise
    if not position:
        if site_host(visit.final_url) not in scope.site.hosts:
            ctx.warn(message("crawl.moved", url=node.url, final_url=visit.final_url))
            robots_txt = await fetch_robots(visit.final_url, params, ctx)
            scope = visits.scope = _scope(_site([visit.final_url, node.url], robots_txt, params), params)
        ctx.start_crawl(scope.site)
        if params.sitemaps and params.depth:
            ctx.report_leads(await sitemap_leads(visit.final_url, robots_txt, scope, params, ctx))
    try:
        if visit.capture("dom") and ctx.types[type_name or parsers.type_of(visit, ctx.types)].recipe.fields:
            ctx.stand_in_for("extract_dom_data")
            async for claim in extraction(node, visits, ctx):
                yield claim
        else:
            for claim in await capture_claims(visit, node, ctx):
                yield claim
    finally:  # a page that its type cannot read still leads on
        ctx.report_leads(await asyncio.to_thread(list, _leads(visits.used, scope, ctx)))


def _site(urls: list[str], robots_txt: str, params: CrawlParams) -> CrawlSite:
    return CrawlSite(hosts=tuple(map(site_host, urls)), robots_txt=robots_txt if params.robots else "")


def _scope(site: CrawlSite, params: CrawlParams) -> CrawlScope:
    return CrawlScope(site, params.include, params.exclude)


def _leads(visits: list[Visit], scope: CrawlScope, ctx: Context) -> Iterator[Lead]:
    for visit in visits:
        dom = visit.capture("dom")
        yield Lead(visit.url, kind="page" if dom else "file", is_read=True)
        if visit.final_url != visit.url:
            yield Lead(visit.final_url, kind="alias", is_read=True)
        if dom is None:
            continue
        html = ctx.read(dom)
        actions, seen = PageActions(html, visit.final_url), set[str]()
        for anchor in parsers.anchors_of(html, visit.final_url):
            url = anchor.address
            if url.startswith(("http:", "https:")) and url not in seen:
                seen.add(url)
                is_file = is_file_address(url) or bool(_DOWNLOAD.search(url))
                reason = scope.reason_to_skip(url, is_file=is_file)
                reason = reason if reason == "other_site" else actions.reason(url) or reason
                yield Lead(url, reason, anchor.text, "file" if is_file else "page", Citation(dom, anchor.locator))
