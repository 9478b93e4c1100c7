"""Fetching what a site says about itself: robots.txt and the sitemaps."""

import asyncio
from collections import deque
from dataclasses import replace
from urllib.parse import urljoin

from graph_explorer import Capture, Citation, Context, HttpRequest, Lead, Outcome, PageRequest, TaskError, message
from graph_explorer.enrichers._crawling.params import CrawlParams
from graph_explorer.parsers import CrawlScope, is_file_address, read_sitemap, redirect_refusal, sitemaps_named_in

MAX_SITEMAPS = 50
MAX_SITEMAP_ENTRIES = 50_000
_MAX_ROBOTS_BYTES = 512_000  # RFC 9309 asks for at least this much


async def fetch_robots(url: str, params: CrawlParams, ctx: Context) -> str:
    """As RFC 9309 has it, a missing file allows everything, and a server's error allows nothing."""
    address = urljoin(url, "/robots.txt")
    try:
        status, body = await _fetch(address, params, ctx, None)
    except TaskError:
        if params.robots:
            raise
        return ""
    if params.robots and (status >= 500 or status == 429):
        raise TaskError(Outcome.FAILED, message("crawl.robots_unreadable", url=address, status=status))
    return ctx.read(body)[:_MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace") if body and status < 300 else ""


async def sitemap_leads(url: str, robots_txt: str, scope: CrawlScope, params: CrawlParams, ctx: Context) -> list[Lead]:
    """A sitemap that the site names must be readable. The one at the usual address may well be absent."""
    named = [urljoin(url, each) for each in sitemaps_named_in(robots_txt)]
    usual = urljoin(url, "/sitemap.xml")
    waiting, seen, leads = deque([*named, usual]), set[str](), list[Lead]()
    while waiting:
        if (address := waiting.popleft()) in seen:
            continue
        if len(seen) >= MAX_SITEMAPS or len(leads) >= MAX_SITEMAP_ENTRIES:
            ctx.cut_short(message("crawl.sitemap_limit", sitemaps=MAX_SITEMAPS, entries=MAX_SITEMAP_ENTRIES))
            break
        seen.add(address)
        is_guess = address == usual and usual not in named
        if reason := scope.refusal(address) or redirect_refusal(address):
            leads += [] if is_guess else [Lead(address, reason, is_linked=False)]
            continue
        try:
            status, body = await _fetch(address, params, ctx, scope)
        except TaskError as error:
            ctx.warn(message("crawl.sitemap_failed", url=address, cause=str(error)))
            continue
        sitemap = await asyncio.to_thread(read_sitemap, ctx.read(body), address) if body and status < 300 else None
        if (sitemap is None and not is_guess) or (sitemap and not sitemap.is_whole):
            ctx.cut_short(message("crawl.sitemap_unreadable", url=address, status=status))
        if sitemap and body:
            waiting += sitemap.sitemaps
            leads += await asyncio.to_thread(_leads, sitemap.pages, body, scope)
    return leads


def _leads(urls: list[str], sitemap: Capture, scope: CrawlScope) -> list[Lead]:
    return [
        Lead(
            url,
            scope.reason_to_skip(url) or redirect_refusal(url),
            kind="file" if is_file_address(url) else "page",
            citation=Citation(sitemap, f"entry {number}"),
            is_linked=False,
        )
        for number, url in enumerate(urls[:MAX_SITEMAP_ENTRIES], 1)
    ]


async def _fetch(url: str, params: CrawlParams, ctx: Context, scope: CrawlScope | None) -> tuple[int, Capture | None]:
    """These files go the same way as the pages, so a profile's proxy and login apply to them too."""
    check = scope.redirect_refusal if scope else redirect_refusal
    if params.plain_first and params.browser_profile == "default":
        visit = await ctx.fetch(HttpRequest(url, timeout_s=params.timeout_s, judge="none", redirect_check=check))
    else:
        request = PageRequest(url, "domcontentloaded", consent="leave", screenshot=None, resources=False, judge=False)
        visit = await ctx.render(replace(request, redirect_check=check))
    return visit.status or 200, visit.capture("file", "response")
