"""Seeing what selectors give on one page. Nothing is written, and no later page or link is followed."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.clock import stamp
from graph_explorer.model.context import Context
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import is_id
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.recipe import Recipe
from graph_explorer.model.requests import PageRequest
from graph_explorer.operations.graph.nodes import NodeId, node_row
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.teaching.types import NextLink, Selectors, types_text, without_line
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.recipes.language.editing import declared_types, with_type
from graph_explorer.recipes.types_file import load_types

if TYPE_CHECKING:
    from graph_explorer.recipes.reading.page import CapturedPage

_MAX_FILE_BYTES = 100_000_000
_UNSAVED = "Unsaved-selectors"
_NO_ADDRESS = "https://saved-page.invalid/"


class TriedField(View):
    name: str
    selector: str = Field(description="The one that gave the value, or else all that were tried")
    count: int
    value: Any


class Trial(ViewWithMessages):
    url: str
    captured_at: str
    matched: bool = Field(description="Whether any selector matched")
    fields: list[TriedField]
    next_page: str | None
    warnings: list[Text]


@operation(Effect.NETWORK)
def try_type(
    workspace: Workspace,
    /,
    type: str,
    target: Annotated[str, Field(description="A node id, whose stored page is used, or an address to fetch")] = "",
    *,
    file: Annotated[Path | None, Field(description="A saved page instead; not for remote callers")] = None,
    browser_profile: str = "default",
    timeout_s: Annotated[float, Field(gt=0, le=86_400)] = 30,
) -> Trial:
    """Shows what each selector of a type gives on one page, and writes nothing."""
    recipe = workspace.types[type].recipe
    if not recipe.fields:
        raise InputError(message("types.nothing_to_try", type=type, file=workspace.types_file))
    if file is not None:
        return _trial(_saved_page(workspace, file, target), recipe)
    if is_id("n", target):
        return _trial(_stored_page(workspace, target), recipe, stored=True)
    Profiles(workspace.home).check_name(browser_profile)
    return _live_trial(workspace, target, recipe, BrowserParams(browser_profile=browser_profile, timeout_s=timeout_s))


@operation(Effect.READ)
def try_selectors(
    workspace: Workspace,
    /,
    id: NodeId,
    selectors: Selectors,
    next_page: NextLink = None,
    type: Annotated[str | None, Field(description="The type that they are for, whose locale and mask apply")] = None,
) -> Trial:
    """Shows what selectors that are not saved yet give on a node's stored page."""
    text = types_text(workspace)
    declared = declared_types(text).get(type or "")
    shared = {key: value for key, value in (declared.data() if declared else {}).items() if key in ("locale", "mask")}
    text = with_type(text, _UNSAVED, {"next_page": next_page or None, **shared}, selectors)
    try:
        recipe = load_types(text.encode())[_UNSAVED].recipe
    except InputError as error:
        raise InputError(without_line(error)) from error
    return _trial(_stored_page(workspace, id), recipe, stored=True)


def _stored_page(workspace: Workspace, id: str) -> "CapturedPage":
    from graph_explorer.recipes.reading.page import CapturedPage

    store = workspace.store
    readings = store.sources.readings(store.graph.group(node_row(workspace, id).id))
    if not readings:
        raise InputError(message("types.no_stored_page", id=id))
    return CapturedPage(readings[0][0], lambda capture: store.evidence.read(capture.sha256))


def _saved_page(workspace: Workspace, file: Path, address: str) -> "CapturedPage":
    from graph_explorer.recipes.reading.saved import saved_page

    if workspace.actor != "person":
        raise InputError(message("types.file_needs_person"))
    if not file.is_file() or file.stat().st_size > _MAX_FILE_BYTES:
        raise InputError(message("types.not_a_saved_page", file=file, megabytes=_MAX_FILE_BYTES // 10**6))
    media_type = "application/json" if file.suffix.lower() == ".json" else "text/html"
    saved_at = stamp(datetime.fromtimestamp(file.stat().st_mtime, UTC))
    return saved_page(file.read_bytes(), absolute_url(address) if address else _NO_ADDRESS, media_type, saved_at)


def _live_trial(workspace: Workspace, address: str, recipe: Recipe, browser: BrowserParams) -> Trial:
    import asyncio

    from graph_explorer.recipes.reading.page import CapturedPage
    from graph_explorer.recipes.reading.plan import plan_request

    normalise_url(address)
    request = plan_request(PageRequest(absolute_url(address), screenshot=None, resources=False), recipe)

    async def work(ctx: Context) -> Trial:
        return await asyncio.to_thread(_trial, CapturedPage(await ctx.render(request), ctx.read), recipe)

    granting = [request.url] if workspace.actor == "person" else []
    return workspace.runner.try_out(work, workspace.types, browser, granting)


def _trial(page: "CapturedPage", recipe: Recipe, *, stored: bool = False) -> Trial:
    from graph_explorer.recipes.reading import gaps, paging, places, plan, reader, review

    visit = page.visit
    problems: list[reader.FieldProblem] = []
    results = reader.read_fields(page, recipe.fields, problems)
    review.drop_repeats(results, problems)
    warnings = [*visit.warnings, *filter(None, [visit.cut_short]), *review.reading_warnings(results, problems)]
    warnings += gaps.reading_gaps(page, recipe) if any(result.matched for result in results.values()) else []
    if stored and not plan.can_reuse_visit(visit, plan.plan_request(PageRequest(visit.url), recipe)):
        warnings.append(message("types.stored_page_lacks_steps"))
    fields = [
        TriedField(
            name=name,
            selector=" or ".join(map(places.describe, [each.rule for each in result.items[:1]] or result.field.rules)),
            count=len(result.items),
            value=result.data,
        )
        for name, result in results.items()
    ]
    return Trial(
        url=visit.final_url,
        captured_at=visit.captured_at,
        matched=any(result.matched for result in results.values()),
        fields=fields,
        next_page=paging.next_page(page, recipe.next_page).url if recipe.next_page else None,
        warnings=warnings,
    )
