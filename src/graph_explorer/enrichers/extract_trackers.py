import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from pydantic import Field

from graph_explorer import (
    Capture,
    Citation,
    Claim,
    Context,
    HttpRequest,
    Link,
    Outcome,
    Params,
    Ref,
    Subject,
    TaskError,
    Value,
    Visit,
    enricher,
    joined,
    message,
    parsers,
)
from graph_explorer.enrichers._page.capture import stored_or_fetched
from graph_explorer.parsers import decode, read_network_log, registrable_domain

if TYPE_CHECKING:
    from graph_explorer.parsers import Tracker

_ADS_TOPIC = "ads.txt"
_DECLARED = {"OWNERDOMAIN": "ads_owner", "MANAGERDOMAIN": "ads_manager"}


class TrackerParams(Params):
    ads_txt: bool = Field(default=True, description="Also fetch the site's ads.txt")
    resellers: bool = Field(default=False, description="Keep its RESELLER lines, which unrelated sites share")


@enricher(
    "extract_trackers",
    applies_to=["Url", "Webpage"],
    produces=["Identifier", "Domain"],
    params=TrackerParams,
    exposure="target",
)
async def extract_trackers(node: Subject, params: TrackerParams, ctx: Context) -> AsyncIterator[Claim]:
    """Find the analytics and advertising ids of a page, its requests and its ads.txt. Shared ids tie sites together."""
    visits, fetched = await stored_or_fetched(node, ctx)
    claims = await asyncio.to_thread(lambda: [claim for visit in visits for claim in _of_visit(visit, ctx)])
    if not visits[0].rendered:
        ctx.warn(message("trackers.not_rendered", url=visits[0].url))
    try:
        if params.ads_txt:
            claims += _of_ads_txt(await _fetch_ads_txt(visits[0].final_url, ctx), params, ctx)
            ctx.looked_for(_ADS_TOPIC)
    except TaskError as error:
        if not claims:
            raise TaskError(error.outcome, joined(message("trackers.none_and_no_ads_txt"), str(error))) from error
        ctx.cut_short(joined(message("trackers.no_ads_txt"), str(error)))
    if not claims:
        ctx.nothing_there(message("trackers.none"))
    for claim in fetched + claims:
        yield claim


def _of_visit(visit: Visit, ctx: Context) -> Iterator[Claim]:

    found: dict[Tracker, Citation] = {}
    if dom := visit.capture("dom"):
        for tracker, locator in parsers.trackers_of_page(ctx.read(dom), visit.final_url):
            found.setdefault(tracker, Citation(dom, locator))
    if network := visit.capture("network"):
        for number, response in enumerate(read_network_log(ctx.read(network))):
            for tracker in (
                parsers.trackers_in(response.url) if response.url not in (visit.url, visit.final_url) else ()
            ):
                found.setdefault(tracker, Citation(network, f"[{number}].url"))
    for tracker, citation in found.items():
        yield from _uses(tracker, "uses_id", citation, {}, "")


async def _fetch_ads_txt(page_url: str, ctx: Context) -> Capture | None:
    """The file of the page's own host, else that of its root domain. None when the site says that it has none."""
    page = urlsplit(page_url)
    root = registrable_domain(page.hostname or "") if page.port is None else None
    for url in dict.fromkeys([urljoin(page_url, "/ads.txt"), f"{page.scheme}://{root or page.netloc}/ads.txt"]):
        visit = await ctx.fetch(HttpRequest(url, judge="service"))
        if visit.status not in (200, 204, 404, 410):
            raise TaskError(Outcome.FAILED, message("trackers.ads_txt_error", url=url, status=visit.status))
        body = visit.capture("file", "response")
        if visit.status == 200 and body and not ctx.read(body).lstrip().startswith(b"<"):  # else a page for any path
            return body
    return None


def _of_ads_txt(file: Capture | None, params: TrackerParams, ctx: Context) -> Iterator[Claim]:

    if file is None:
        return
    ads_txt = parsers.read_ads_txt(decode(ctx.read(file)).text)
    for line, seller, relationship in ads_txt.sellers:
        if relationship == "DIRECT" or params.resellers:
            fields = {"relationship": relationship}
            yield from _uses(seller, "sells_ads_as", Citation(file, f"line {line}"), fields, _ADS_TOPIC)
    for line, name, value in ads_txt.variables:
        if name in _DECLARED:
            domain = Ref("Domain", value.partition(",")[0].strip())
            yield Link(None, _DECLARED[name], domain, Citation(file, f"line {line}"), topic=_ADS_TOPIC)


def _uses(tracker: "Tracker", relation: str, citation: Citation, fields: dict[str, str], topic: str) -> Iterator[Claim]:
    identifier = Ref("Identifier", tracker.value)
    yield Link(None, relation, identifier, citation, fields, topic=topic)
    yield Value("kind", tracker.kind, citation, identifier, topic=topic)
    yield Value("scheme", tracker.scheme, citation, identifier, topic=topic)
