from collections.abc import AsyncIterator

from graph_explorer import Claim, Context, Subject, enricher
from graph_explorer.enrichers._crawling.params import CrawlParams


@enricher(
    "crawl_site",
    applies_to=["Url", "Webpage"],
    produces=["Webpage", "Document"],
    params=CrawlParams,
    exposure="target",
)
async def crawl_site(node: Subject, params: CrawlParams, ctx: Context) -> AsyncIterator[Claim]:
    """Capture a site's own pages and linked files, by its links and sitemaps, and read each with its matching type.

    Each page is a task of the run. Links that act, such as "Log out", are never opened. The run lists what it skipped.
    """
    from graph_explorer.enrichers._crawling.pages import crawl_page

    async for claim in crawl_page(node, params, ctx):
        yield claim
