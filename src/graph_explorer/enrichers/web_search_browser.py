from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer.enrichers._query import BRAVE_SETTING, SEARCHABLE, SearchParams, check_engine_param, fill_query
from graph_explorer.model.claims import Claim
from graph_explorer.model.context import Context
from graph_explorer.model.enricher import enricher
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.subject import Subject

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
    settings=[BRAVE_SETTING],
)
async def web_search_browser(node: Subject, params: BrowserSearchParams, ctx: Context) -> AsyncIterator[Claim]:
    """Searches Google, DuckDuckGo, Bing or Brave in the browser, and links the organic results in rank order."""
    from graph_explorer.enrichers._engines import choose_engine, client_for, engines_of
    from graph_explorer.enrichers._search import SearchQuery, search

    question = SearchQuery(fill_query(params.query, node), params.limit, params.language, params.region)
    engines = engines_of(ctx.configuration)
    falls_through = params.fallback and choose_engine(engines, params.engine).fallback
    names = dict.fromkeys((params.engine, *(_FALL_THROUGH if falls_through else ())))
    clients = [
        client_for(engines[name], ctx, params.browser_profile, offer_window=params.offer_window) for name in names
    ]
    async for claim in search(question, clients, ctx):
        yield claim
