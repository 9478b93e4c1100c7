"""What a new capture does to the fields that extract_dom_data read from an earlier one."""

import asyncio

from graph_explorer import Citation, Claim, Context, NoValue, Revision, Subject, Value, Visit, message
from graph_explorer.enrichers._page.completeness import fits_the_page, lost_fields, other_page_shown, shortened_lists
from graph_explorer.parsers import (
    FIELD_TOPIC,
    PAGE_FIELDS,
    STALE_FIELDS,
    CapturedPage,
    FieldProblem,
    FieldResults,
    Recipe,
    all_rules,
    drop_repeats,
    effort_covers,
    field_claims,
    lost_identifiers,
    read_fields,
)

_READER = "extract_dom_data"


async def revised_fields(visit: Visit, node: Subject, ctx: Context) -> list[Claim]:
    """The fields are read again if this one capture holds them all, and are otherwise marked as stale."""
    recipe = ctx.types[node.type].recipe if node.type in ctx.types else Recipe()
    selected = [each.name for each in recipe.fields if each.name in node.metadata and _was_selected(each.name, node)]
    shown = visit.capture("dom", "file")
    if not selected or shown is None:
        return []
    if _holds_all_fields(visit, recipe, node):
        page = CapturedPage(visit, ctx.read)
        results = await asyncio.to_thread(_read, page, recipe)
        if (
            results
            and _can_replace(results, visit, node)
            and not other_page_shown(page, results, node.metadata)
            and not lost_identifiers(recipe.about, results, node.metadata)
        ):
            claims = await asyncio.to_thread(field_claims, results, ctx.types, visit.final_url, recipe.about, node)
            claims += displaced_page_fields(results, visit)
            return [Revision(_READER, tuple(claims), (f"{FIELD_TOPIC}*", STALE_FIELDS))]
    if any(earlier.sha256 == shown.sha256 for each in node.visits[:1] for earlier in each.captures):
        return []
    ctx.warn(message("extract.stale_fields", fields=selected, node=node.id))
    return [Revision(_READER, (Value(STALE_FIELDS, selected, Citation(shown), volatile=("*",), topic=STALE_FIELDS),))]


def no_longer_stale(node: Subject) -> list[Claim]:
    return [Revision(_READER, (), (STALE_FIELDS,))] if STALE_FIELDS in node.metadata else []


def displaced_page_fields(results: FieldResults, visit: Visit) -> list[Claim]:
    """Without these, an HTTP status from before the type was taught would pass for its empty `status` field."""
    shown = visit.capture("dom", "file")
    return [
        NoValue(name, None, Citation(shown) if shown else None, topic=FIELD_TOPIC + name)
        for name, result in results.items()
        if name in PAGE_FIELDS and not result.items
    ]


def _was_selected(name: str, node: Subject) -> bool:
    """A page that was only captured has a `title` too, but none that a selector has displaced."""
    return name not in PAGE_FIELDS or ("http_status" if name == "status" else f"page_{name}") in node.metadata


def _holds_all_fields(visit: Visit, recipe: Recipe, node: Subject) -> bool:
    reads_more = recipe.steps or recipe.next_page or any(r.follow or r.response for r in all_rules(recipe.fields))
    did_less = any(
        not effort_covers(visit.effort, each.effort) or each.profile not in (None, "default", visit.profile)
        for each in node.visits
    )
    return not (reads_more or did_less or visit.cut_short)


def _read(page: CapturedPage, recipe: Recipe) -> FieldResults | None:
    if not page.visit.rendered and page.root.xpath("//script[not(contains(@type, 'json'))]"):
        return None  # plain HTTP did not run the scripts that may fill the fields
    problems: list[FieldProblem] = []
    results = read_fields(page, recipe.fields, problems)
    drop_repeats(results, problems)
    return None if page.slow_patterns else results


def _can_replace(results: FieldResults, visit: Visit, node: Subject) -> bool:
    """A value is withdrawn only if it is `optional`, or one of a list, and nothing can have kept it from the page."""
    lost = lost_fields(results, node.metadata)
    if not fits_the_page(results) or not all(any(rule.optional for rule in results[n].field.rules) for n in lost):
        return False
    is_doubtful = visit.failed_requests or visit.warnings
    return not (is_doubtful and (lost or shortened_lists(results, node.metadata)))
