import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from graph_explorer.enrichers._content import stored_or_fetched
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation, Claim, Link, Ref, Value
from graph_explorer.model.context import Context
from graph_explorer.model.enricher import enricher
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.params import Params
from graph_explorer.model.subject import Subject

if TYPE_CHECKING:
    from graph_explorer.extract.links import Anchor

Links = dict[tuple[str, str], tuple["Anchor", Capture]]


class LinkParams(Params):
    limit: int = Field(default=10_000, ge=1, description="The most links to keep")


@enricher(
    "extract_links",
    applies_to=["Webpage", "Document", "Url"],
    produces=["Url", "Email", "Phone", "Account"],
    params=LinkParams,
    exposure="target",
)
async def extract_links(node: Subject, params: LinkParams, ctx: Context) -> AsyncIterator[Claim]:
    """List a page's links with their anchor text, as addresses, e-mail addresses, phones and social accounts.

    Reads the stored capture. Only a page that has none is fetched.
    """
    visits, claims = await stored_or_fetched(node, ctx)
    for claim in claims:
        yield claim
    links = await asyncio.to_thread(_distinct_links, visits, ctx)
    if not links:
        ctx.nothing_there("It has no links.")
    if len(links) > params.limit:
        ctx.cut_short(f"Only the first {params.limit} of {len(links)} links were kept. Raise `limit` for the rest.")
    for (node_type, key), (anchor, capture) in list(links.items())[: params.limit]:
        found, citation = (
            Ref(node_type, anchor.address if node_type == "Url" else key),
            Citation(capture, anchor.locator),
        )
        yield Link(None, "links_to", found, citation, {"text": anchor.text}, key="link")
        if node_type == "Account":
            yield Value("url", anchor.address, citation, found)


def _distinct_links(visits: tuple[Visit, ...], ctx: Context) -> Links:
    """Of several links to one thing, the first that has any text."""
    from graph_explorer.extract.links import nodes_at

    links: Links = {}
    malformed = []
    for anchor, capture in (each for visit in visits for each in _anchors(visit, ctx)):
        try:
            for key in nodes_at(anchor.address):
                if key not in links or (anchor.text and not links[key][0].text):
                    links[key] = anchor, capture
        except InputError as error:
            malformed.append(error)
    if malformed:
        ctx.warn(f"{len(malformed)} malformed links were left out. The first: {malformed[0]}")
    return links


def _anchors(visit: Visit, ctx: Context) -> Iterator[tuple["Anchor", Capture]]:
    from graph_explorer.extract.links import anchors_of, written_anchors
    from graph_explorer.ingest.pdf.links import pdf_anchors

    if dom := visit.capture("dom"):
        yield from ((each, dom) for each in anchors_of(ctx.read(dom), visit.final_url))
        return
    file, text = visit.capture("file"), visit.capture("text")
    clickable = [(each, file) for each in pdf_anchors(ctx.read(file))] if file else []
    if not clickable and text is None:
        raise TaskError(Outcome.FAILED, f"{visit.url} has no text to read links from. `gx show` gives its file.")
    yield from clickable
    if text:
        yield from ((each, text) for each in written_anchors(ctx.read(text).decode()))
