from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import BrowserParams, Claim, Context, Subject, enricher
from graph_explorer.enrichers._searching.params import (
    BRAVE_SETTING,
    SEARCHABLE,
    SEARXNG_SETTING,
    SearchParams,
    check_engine_param,
)

_FALL_THROUGH = ("google", "ddg", "bing")


class BrowserSearchParams(BrowserParams, SearchParams):
    engine: str = Field(
        default="google", description="google, ddg, bing, brave, brave_api, searxng, or one from your engines.yaml"
    )
    fallback: bool = Field(
        default=True, description="If it fails, try the rest of google, ddg and bing, where engines.yaml allows that"
    )
    offer_window: bool = Field(default=True, description="Show a challenge in a window, and wait for your answer")


@enricher(
    "web_search_browser",
    applies_to=SEARCHABLE,
    produces=["Url"],
    exposure="third_party",
    params=BrowserSearchParams,
    check=check_engine_param,
    settings=[BRAVE_SETTING, SEARXNG_SETTING],
)
async def web_search_browser(node: Subject, params: BrowserSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Searches Google, DuckDuckGo, Bing or Brave in the browser, and links the organic results in rank order."""
    from graph_explorer.enrichers._searching.engines import choose_engine, client_for, engines_of
    from graph_explorer.enrichers._searching.search import search

    engines = engines_of(ctx.configuration)
    falls_through = params.fallback and choose_engine(engines, params.engine).fallback
    names = dict.fromkeys((params.engine, *(_FALL_THROUGH if falls_through else ())))
    clients = [
        client_for(engines[name], ctx, params.browser_profile, offer_window=params.offer_window) for name in names
    ]
    async for claim in search(node, params, clients, ctx):
        yield claim
