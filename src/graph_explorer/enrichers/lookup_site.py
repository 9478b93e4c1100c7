from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import (
    BrowserParams,
    Claim,
    Consent,
    Context,
    InputError,
    Subject,
    Types,
    enricher,
    message,
    parsers,
)


class SiteParams(BrowserParams):
    site: str | None = Field(default=None, description="The type whose `lookup` is used; needed when several fit")
    consent: Consent = Field(default="reject", description="What to answer a cookie banner")
    screenshot: bool | None = Field(default=None, description="Take a screenshot; by default only when logged in")


def _node_types(types: Types, params: SiteParams | None) -> list[str]:
    sites = parsers.lookup_sites(types, params.site) if params else list(types)
    looked_up = [[name for each in site.recipe.lookups for name in each.node_types] for site in sites]
    if params and sites[1:] and all(set(each) == set(looked_up[0]) for each in looked_up):
        raise InputError(message("site.choose", sites=[site.name for site in sites]))
    return [name for each in looked_up for name in each]


@enricher(
    "lookup_site",
    applies_to=["Organization", "Person"],
    applies_in=_node_types,
    produces=["Person", "Organization", "Location"],
    params=SiteParams,
    exposure="third_party",
)
async def lookup_site(node: Subject, params: SiteParams, ctx: Context) -> AsyncIterator[Claim]:
    """Look a node up on a site that has no API, by the `lookup` of a type in types.yaml.

    One match fills the node's fields. Several matches, or one that seems to be someone else, wait for review.
    """
    from graph_explorer.enrichers._page.capture import PageParams
    from graph_explorer.enrichers._page.site_lookup import SiteLookup

    query = parsers.site_query(node, ctx.types, params.site)
    for claim in await SiteLookup(node, query, PageParams(**params.model_dump(exclude={"site"})), ctx).run():
        yield claim
