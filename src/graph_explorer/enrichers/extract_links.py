import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING

from pydantic import Field

from graph_explorer import (
    Capture,
    Citation,
    Claim,
    Context,
    InputError,
    Link,
    Outcome,
    Params,
    Ref,
    Subject,
    TaskError,
    Value,
    Visit,
    enricher,
    message,
    parsers,
)
from graph_explorer.enrichers._page.capture import stored_or_fetched

if TYPE_CHECKING:
    from graph_explorer.parsers import Anchor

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
        ctx.nothing_there(message("extract.no_links"))
    if len(links) > params.limit:
        ctx.cut_short(message("extract.link_limit", limit=params.limit, total=len(links)))
    for (node_type, key), (anchor, capture) in list(links.items())[: params.limit]:
        found = Ref(node_type, anchor.address if node_type == "Url" else key)
        citation = Citation(capture, anchor.locator)
        yield Link(None, "links_to", found, citation, {"text": anchor.text}, key="link")
        if node_type == "Account":
            yield Value("url", anchor.address, citation, found)


def _distinct_links(visits: tuple[Visit, ...], ctx: Context) -> Links:
    """Where several links lead to one thing, keeps the first that has any text."""

    links: Links = {}
    malformed = []
    for anchor, capture in (each for visit in visits for each in _anchors(visit, ctx)):
        try:
            for key in parsers.node_keys_of_address(anchor.address):
                if key not in links or (anchor.text and not links[key][0].text):
                    links[key] = anchor, capture
        except InputError as error:
            malformed.append(error)
    if malformed:
        ctx.warn(message("extract.malformed_links", count=len(malformed), first=malformed[0]))
    return links


def _anchors(visit: Visit, ctx: Context) -> Iterator[tuple["Anchor", Capture]]:

    if dom := visit.capture("dom"):
        yield from ((each, dom) for each in parsers.anchors_of(ctx.read(dom), visit.final_url))
        return
    file, text = visit.capture("file"), visit.capture("text")
    clickable = [(each, file) for each in parsers.pdf_anchors(ctx.read(file))] if file else []
    if not clickable and text is None:
        raise TaskError(Outcome.FAILED, message("extract.no_text_for_links", url=visit.url))
    yield from clickable
    if text:
        yield from ((each, text) for each in parsers.written_anchors(ctx.read(text).decode()))
