"""One run of extract_dom_data. Kept apart so that listing the enrichers loads no parser."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace
from itertools import islice

from graph_explorer.enrichers._completeness import fits_the_page, lost_fields, reasons_for_doubt, unexplained_absences
from graph_explorer.enrichers._pages import describe, settled_type
from graph_explorer.enrichers._recapture import displaced_page_fields, no_longer_stale
from graph_explorer.enrichers._traversal import Traversal
from graph_explorer.enrichers._visits import Visits, counted
from graph_explorer.extract.page_claims import type_of
from graph_explorer.messages import message
from graph_explorer.messages.shell import quote
from graph_explorer.model.captures import Visit
from graph_explorer.model.claims import Claim, Link, Reading, Ref
from graph_explorer.model.context import Context
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.page_fields import PAGE_TOPIC
from graph_explorer.model.recipe import About
from graph_explorer.model.requests import PageRequest
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import NodeType
from graph_explorer.recipes.reading.about import lost_identifiers
from graph_explorer.recipes.reading.claims import FIELD_TOPIC, field_claims
from graph_explorer.recipes.reading.page import Page
from graph_explorer.recipes.reading.plan import knowing, planned, stops_at_known
from graph_explorer.recipes.reading.results import Results, with_followed
from graph_explorer.recipes.reading.review import warnings_of
from graph_explorer.recipes.starter_types import newer_starter_notice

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
            error.outcome, f"{error} What was read from {counted(traversal.pages, 'page')} is kept.", keep=True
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
    request = planned(visits.request, recipe)
    if not stops_at_known(recipe):
        return request
    held = [Page(each, ctx.read) for each in node.visits]
    return await asyncio.to_thread(knowing, request, recipe, node.metadata, held)


def _any_matched(results: Results) -> bool:
    return any(result.matched for result in results.values())


async def _selected(
    node: Subject, node_type: NodeType, visit: Visit, results: Results, traversal: Traversal
) -> list[Claim]:
    ctx, age = traversal.ctx, traversal.visits.age_note()
    update = newer_starter_notice(node_type.newer_starter) if node_type.newer_starter else ""
    for warning in (warnings := warnings_of(results, traversal.problems)):
        ctx.warn(warning)
    doubts = list(islice(reasons_for_doubt(results, node.metadata, traversal.visits.used), _MOST_DOUBTS))
    for reason in doubts:
        ctx.cut_short(reason)
    if not doubts and not visit.cut_short and any(each.field.many for each in results.values()):
        for failure in [text for text, kind in visit.failed_requests.items() if kind == "data"][:1]:
            ctx.warn(f"Check that the lists are whole, since one of the page's requests failed: {failure}.")
    if not fits_the_page(results):
        text = (
            f"No selector of {node_type.name} matched. The page is kept, and earlier values stand. "
            f"`gx types try {quote(node_type.name)} {node.id}` shows what each selector gives. {update} {age}"
        )
        raise TaskError(Outcome.LAYOUT_CHANGED, " ".join(text.split()), keep=True)
    if warnings and update:
        ctx.warn(update)
    for reason in unexplained_absences(results, node.metadata):
        ctx.cut_short(reason)
    if not _any_matched(results) and lost_fields(results, node.metadata):
        ctx.warn(
            f"No selector of {node_type.name} matched, and all of them are `optional`. "
            f"If the site has a new layout, check them with `gx types try {quote(node_type.name)} {node.id}`."
        )
    _check_about(node, node_type.recipe.about, with_followed(results), ctx)
    claims = await asyncio.to_thread(field_claims, results, ctx.types, visit.final_url, node_type.recipe.about, node)
    claims += displaced_page_fields(results, visit)
    for url, download in traversal.downloads.items():
        if download is not None:
            described = await describe(download, Ref("Url", url), ctx)
            claims += [replace(claim, topic=_FILE_TOPIC + url) for claim in described]
    filled = [result for result in results.values() if result.items]
    if not filled and not traversal.problems and all(result.matched for result in results.values()):
        ctx.nothing_there(f"The page's own data says that its lists are empty. {age}".strip())
    else:
        lists = "".join(f", {len(each.items):,} in {each.field.name}" for each in filled if each.field.many)
        pages = f" from {traversal.pages} pages" if traversal.pages > 1 else ""
        ctx.say(f"Read {len(filled)} of {counted(len(results), 'field')}{pages}{lists}. {age}".strip())
    return claims


def _check_about(node: Subject, about: About | None, fields: Results, ctx: Context) -> None:
    if lost := lost_identifiers(about, fields, node.metadata):
        ctx.cut_short(message("types.about_lost", fields=lost))
    elif about and not fields[about.name].items:
        ctx.warn(message("types.about_unnamed", type=about.node, field=about.name))


async def _structured(node_type: NodeType, visit: Visit, visits: Visits, ctx: Context) -> list[Claim]:
    from graph_explorer.extract.structured.claims import structured_claims

    page, claims = Page(visit, ctx.read), []
    if (dom := page.dom) is not None:
        claims = await asyncio.to_thread(lambda: structured_claims(page.structured, dom))
        for warning in page.structured.warnings:
            ctx.warn(warning)
    if claims:
        named = {claim.target for claim in claims if isinstance(claim, Link)}
        summary = f"Read the page's structured data, with {counted(len(named), 'linked node')}."
    else:
        summary = (
            f"Captured, but {node_type.name} has no selectors and there is no structured data. "
            "To read fields, declare a type in types.yaml and pass `--type NAME`."
        )
    ctx.say(f"{summary} {visits.age_note()}".strip())
    return claims
