from collections.abc import AsyncIterator

from graph_explorer import Claim, Context, Subject, enricher
from graph_explorer.enrichers._page.capture import PageParams, capture_claims, page_request, visit_page


@enricher(
    "fetch_webpage_browser",
    applies_to=["Url", "Webpage"],
    produces=["Webpage", "Document"],
    params=PageParams,
    exposure="target",
)
async def fetch_webpage_browser(node: Subject, params: PageParams, ctx: Context) -> AsyncIterator[Claim]:
    """Capture a page in a real browser, after its JavaScript has run.

    Keeps the response, the DOM, the main text and what a replay needs. A download becomes a Document.
    """
    for claim in await capture_claims(await visit_page(page_request(node.url, params), params, ctx), node, ctx):
        yield claim
