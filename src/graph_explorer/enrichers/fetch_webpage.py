from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import Claim, Context, HttpRequest, Params, Subject, enricher
from graph_explorer.enrichers._page.capture import capture_claims


class FetchParams(Params):
    timeout_s: float = Field(default=30, gt=0, le=86_400, description="The deadline for the page, in seconds")


@enricher(
    "fetch_webpage",
    applies_to=["Url", "Webpage"],
    produces=["Webpage", "Document"],
    params=FetchParams,
    exposure="target",
)
async def fetch_webpage(node: Subject, params: FetchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Capture a page by plain HTTP: quick, but with no JavaScript and no login.

    Keeps the response and the main text. A download becomes a Document.
    """
    for claim in await capture_claims(await ctx.fetch(HttpRequest(node.url, timeout_s=params.timeout_s)), node, ctx):
        yield claim
