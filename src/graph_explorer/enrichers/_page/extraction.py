"""The work of extract_dom_data. It has its own module so that listing the enrichers loads no parser."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import islice

from graph_explorer import (
    Citation,
    Claim,
    Context,
    Link,
    NodeType,
    Outcome,
    PageRequest,
    Reading,
    Ref,
    Subject,
    TaskError,
    Value,
    Visit,
    joined,
    message,
    parsers,
)
from graph_explorer.enrichers._page.capture import describe, settled_type
from graph_explorer.enrichers._page.completeness import (
    fits_the_page,
    lost_fields,
    other_page_shown,
    reasons_for_doubt,
    unexplained_absences,
)
from graph_explorer.enrichers._page.recapture import displaced_page_fields, no_longer_stale
from graph_explorer.enrichers._page.traversal import Traversal
from graph_explorer.enrichers._page.visits import Visits
from graph_explorer.parsers import (
    FIELD_TOPIC,
    PAGE_TOPIC,
    About,
    CapturedPage,
    FieldResult,
    FieldResults,
    field_claims,
    lost_identifiers,
    newer_starter_notice,
    plan_request,
    reading_warnings,
    stops_at_known,
    type_of,
    with_followed_fields,
    with_known_records,
)

# A topic for each file, so that one that cannot be fetched again keeps what is known of it.
_FILE_TOPIC = "file:"
_MOST_DOUBTS = 3


async def extraction(node: Subject, visits: Visits, ctx: Context) -> AsyncIterator[Claim]:
    node_type, request, visit = await _first_page(node, visits, ctx)
    traversal = Traversal(ctx, visits)
    results = await traversal.read(visit, request, node_type.recipe)
    if results and not _any_matched(results) and not visit.rendered and visit.capture("dom"):
        visits.start_over_in_browser()  # plain HTTP did not run the scripts that may fill the page
        node_type, request, visit = await _first_page(node, visits, ctx)
        traversal = Traversal(ctx, visits)
        results = await traversal.read(visit, request, node_type.recipe)

    for claim in await describe(visit, node, ctx):
        yield claim
    for later in visits.used[1:]:
        yield Reading(later, topic=PAGE_TOPIC)
    for reason in {each.cut_short for each in visits.reused if each.cut_short}:
        ctx.cut_short(reason)
    ctx.looked_for(
        f"{FIELD_TOPIC}*", "structured", *([] if None in traversal.downloads.values() else [f"{_FILE_TOPIC}*"])
    )

    if node_type.recipe.fields:
        claims = await _selected(node, node_type, visit, results, traversal)
    else:
        claims = await _structured(node_type, visit, visits, ctx)
    for claim in (*claims, *no_longer_stale(node)):
        yield claim
    if error := traversal.stopped_by:
        raise TaskError(
            error.outcome, joined(str(error), message("extract.pages_kept", count=traversal.pages)), keep=True
        )


async def _first_page(node: Subject, visits: Visits, ctx: Context) -> tuple[NodeType, PageRequest, Visit]:
    settled = settled_type(node, ctx.types)
    node_type = ctx.types[settled or (type_of(node.visits[0], ctx.types) if node.visits else "Webpage")]
    request = await _request(node, node_type, visits, ctx)
    visit = await visits.get(request)
    if settled is None and (shown := ctx.types[type_of(visit, ctx.types)]) is not node_type:
        node_type, request = shown, await _request(node, shown, visits, ctx)  # a redirect led to a `match`
        visit = await visits.get(request)
    return node_type, request, visit


async def _request(node: Subject, node_type: NodeType, visits: Visits, ctx: Context) -> PageRequest:
    recipe = node_type.recipe
    request = plan_request(visits.request, recipe)
    if not stops_at_known(recipe):
        return request
    held = [CapturedPage(each, ctx.read) for each in node.visits]
    return await asyncio.to_thread(with_known_records, request, recipe, node.metadata, held)


def _any_matched(results: FieldResults) -> bool:
    return any(result.matched for result in results.values())


async def _selected(
    node: Subject, node_type: NodeType, visit: Visit, results: FieldResults, traversal: Traversal
) -> list[Claim]:
    ctx, age = traversal.ctx, traversal.visits.age_note()
    update = newer_starter_notice(node_type.newer_starter) if node_type.newer_starter else ""
    for warning in (warnings := reading_warnings(results, traversal.problems)):
        ctx.warn(warning)
    doubts = list(islice(reasons_for_doubt(results, node.metadata, traversal.visits.used), _MOST_DOUBTS))
    for reason in doubts:
        ctx.cut_short(reason)
    if not doubts and not visit.cut_short and any(each.field.many for each in results.values()):
        for failure in [text for text, kind in visit.failed_requests.items() if kind == "data"][:1]:
            ctx.warn(message("extract.check_lists", failure=failure))
    other_page = await asyncio.to_thread(other_page_shown, CapturedPage(visit, ctx.read), results, node.metadata)
    lost = lost_fields(results, node.metadata)
    is_unexplained = not doubts and not all(results[name].matched or results[name].field.optional for name in lost)
    repair = message("repair.offer", type=node_type.name) if is_unexplained else ""
    if other_page or not fits_the_page(results):
        failure = other_page or joined(message("extract.no_match", type=node_type.name, target=node.id), update, repair)
        raise TaskError(Outcome.LAYOUT_CHANGED, joined(failure, age), keep=True)
    if warnings and (update or repair):
        ctx.warn(update or repair)
    for reason in unexplained_absences(results, node.metadata):
        ctx.cut_short(reason)
    if not _any_matched(results) and lost:
        ctx.warn(message("extract.only_optional", type=node_type.name, target=node.id))
    _check_about(node, node_type.recipe.about, with_followed_fields(results), ctx)
    claims = await asyncio.to_thread(field_claims, results, ctx.types, visit.final_url, node_type.recipe.about, node)
    claims += displaced_page_fields(results, visit)
    claims += await _attachments(traversal)
    filled = [result for result in results.values() if result.items]
    if not filled and not traversal.problems and all(result.matched for result in results.values()):
        ctx.nothing_there(joined(message("extract.empty_lists"), age))
    else:
        ctx.say(joined(_summary(filled, len(results), traversal.pages), age))
    return claims


async def _attachments(traversal: Traversal) -> list[Claim]:
    """A file that is gone keeps what was known of it, beside the status that its address now gives."""
    claims: list[Claim] = []
    for url, download in traversal.downloads.items():
        file, answer = Ref("Url", url), traversal.gone.get(url)
        if download is not None:
            described = await describe(download, file, traversal.ctx)
            claims += [replace(claim, topic=_FILE_TOPIC + url) for claim in described]
        elif answer and (served := answer.capture("response", "file", "dom")):
            source = Citation(served, "HTTP status")
            claims.append(Value("status", answer.status, source, file, topic=f"{_FILE_TOPIC}status:{url}"))
    return claims


def _check_about(node: Subject, about: About | None, fields: FieldResults, ctx: Context) -> None:
    if lost := lost_identifiers(about, fields, node.metadata):
        ctx.cut_short(message("types.about_lost", fields=lost))
    elif about and not fields[about.name].items:
        ctx.warn(message("types.about_unnamed", type=about.node, field=about.name))


def _summary(filled: list[FieldResult], total: int, pages: int) -> str:
    lists = [message("extract.list_size", count=len(it.items), field=it.field.name) for it in filled if it.field.many]
    read = message("extract.fields_of_pages" if pages > 1 else "extract.fields", n=len(filled), of=total, pages=pages)
    return message("extract.read_with_lists" if lists else "extract.read", fields=read, lists=lists)


async def _structured(node_type: NodeType, visit: Visit, visits: Visits, ctx: Context) -> list[Claim]:

    page, claims = CapturedPage(visit, ctx.read), []
    if (dom := page.dom) is not None:
        claims = await asyncio.to_thread(lambda: parsers.structured_claims(page.structured, dom))
        for warning in page.structured.warnings:
            ctx.warn(warning)
    if claims:
        named = {claim.target for claim in claims if isinstance(claim, Link)}
        summary = message("extract.structured", count=len(named))
    else:
        summary = message("extract.nothing_to_read", type=node_type.name)
    ctx.say(joined(summary, visits.age_note()))
    return claims
