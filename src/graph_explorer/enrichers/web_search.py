from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import Claim, Context, Subject, enricher
from graph_explorer.enrichers._searching.params import (
    BRAVE_SETTING,
    SEARCHABLE,
    SEARXNG_SETTING,
    SearchParams,
    check_engine_param,
)


class PlainSearchParams(SearchParams):
    engine: str = Field(default="ddg", description="ddg, brave_api, searxng, or one from your engines.yaml")


@enricher(
    "web_search",
    applies_to=SEARCHABLE,
    produces=["Url"],
    exposure="third_party",
    params=PlainSearchParams,
    check=check_engine_param,
    settings=[BRAVE_SETTING, SEARXNG_SETTING],
)
async def web_search(node: Subject, params: PlainSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Searches DuckDuckGo, Brave's API or your SearXNG with no browser, and links the organic results in rank order."""
    from graph_explorer.enrichers._searching.engines import choose_engine, client_for, engines_of
    from graph_explorer.enrichers._searching.search import search

    client = client_for(choose_engine(engines_of(ctx.configuration), params.engine), ctx, profile=None)
    async for claim in search(node, params, [client], ctx):
        yield claim
