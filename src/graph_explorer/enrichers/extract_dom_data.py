from collections.abc import AsyncIterator

from pydantic import Field

from graph_explorer import Claim, Context, Subject, Visit, enricher
from graph_explorer.enrichers._page.capture import PageParams
from graph_explorer.parsers import GONE_STATUSES, page_field_name


class ExtractParams(PageParams):
    refresh: bool = Field(default=False, description="Fetch again, instead of reusing the last captures")


@enricher(
    "extract_dom_data",
    applies_to=["Url", "Webpage"],
    produces=["Webpage", "Person", "Organization", "Location", "Account", "Document"],
    params=ExtractParams,
    exposure="target",
)
async def extract_dom_data(node: Subject, params: ExtractParams, ctx: Context) -> AsyncIterator[Claim]:
    """Read a page into fields, records and linked nodes, by the selectors of its type in types.yaml.

    With no selectors, reads its JSON-LD, microdata, RDFa and OpenGraph. A Url is fetched first.
    """
    from graph_explorer.enrichers._page.extraction import extraction
    from graph_explorer.enrichers._page.visits import Visits

    visits = Visits(node.url, params, ctx, _reusable(node, params, ctx), node.visits)
    async for claim in extraction(node, visits, ctx):
        yield claim


def _reusable(node: Subject, params: ExtractParams, ctx: Context) -> tuple[Visit, ...]:
    """With no profile named, any profile's captures do; otherwise only that one's."""
    if params.refresh or node.metadata.get(page_field_name("status", node.type, ctx.types)) in GONE_STATUSES:
        return ()
    if params.browser_profile == "default":
        return node.visits
    return tuple(visit for visit in node.visits if visit.profile == params.browser_profile)
