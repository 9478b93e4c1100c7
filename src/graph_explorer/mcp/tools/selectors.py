"""Teaching a site: trying selectors on a stored page, and saving them as a type."""

from typing import Annotated, Any

from pydantic import Field

from graph_explorer.mcp.replies import PAGE_CHARS, Reply, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.messages import message
from graph_explorer.operations import starter_updates
from graph_explorer.operations.teaching import repair, type_trials, types
from graph_explorer.operations.teaching.type_runs import record_types_change

NextPage = Annotated[str | None, Field(description="The selector of the link to a list's next page")]


@tool(type_trials.try_selectors)
def try_selectors(call: ToolCall, /, id: str, selectors: dict[str, Any], next_page: NextPage = None) -> Reply:
    """Shows what selectors give on a node's stored page. It saves nothing and fetches nothing.

    Example: {"name": "h1", "skills": {"css": ".skill", "many": true}, "jobs": {"css": "li.job", "many": true,
    "fields": {"role": ".title", "page": {"css": "a", "attr": "href", "as": "url"}}}}
    """
    trial = type_trials.try_selectors(call.workspace, id, selectors, next_page)
    room = max(200, min(2_500, PAGE_CHARS // max(1, len(trial.fields))))
    fields = [
        {"name": each.name, "count": each.count, "value": within(call.secrets.hidden_in(each.value), room)}
        for each in trial.fields
    ]
    advice = "save_type keeps them." if trial.matched else 'Nothing matched. read_capture with kind "dom" shows why.'
    about = trial.model_dump(include={"matched", "next_page"})
    return about | {"fields": fields, "warnings": within(trial.warnings, 2_000), "next": advice}


@tool(types.save_type, shows_pages=False, empty_removes=True)
def save_type(
    call: ToolCall,
    /,
    name: Annotated[str, Field(description="A new or existing type, such as ForumThread")],
    selectors: dict[str, Any],
    match: str | None = None,
    next_page: str | None = None,
    steps: list[dict[str, Any]] | None = None,
    about: types.AboutEntity = None,
    lookup: types.SiteLookup = None,
) -> Reply:
    """Saves selectors as a type in the project's types.yaml, keeping its other fields. A null selector removes one."""
    workspace = call.workspace
    workspace.store  # noqa: B018 - a new project's types.yaml is written as it opens
    before = types.types_text(workspace)
    saved = types.save_type(workspace, name, selectors, match, next_page, steps, about, lookup)
    run = record_types_change(workspace, message("approval.type_saved", type=name), before)
    advice = f'run_enricher("extract_dom_data", targets, type="{name}") fills its fields. undo_run takes {run} back.'
    return {"run": run, "type": saved.name, "match": saved.match, "fields": list(saved.selectors), "next": advice}


@tool(repair.repair_type)
def repair_type(call: ToolCall, /, type: str, apply: bool = False, accept: list[str] | None = None) -> Reply:
    """Proposes selectors for a redesigned site, from pages captured before and after. Only `apply` writes them."""
    result = repair.repair_type(call.workspace, type, apply, accept)
    room = max(200, min(2_500, PAGE_CHARS // (2 * len(result.fields))))
    fields = [each.model_dump(include={"name", "status"}) for each in result.fields]
    for shown, field in zip(fields, result.fields, strict=True):
        if field.status not in ("works", "unchecked"):
            values = [each.model_dump(include={"node", "old", "new"}) for each in field.values[:3]]
            shown |= field.model_dump(include={"reason", "columns", "same", "different", "empty"})
            shown["new_selector"] = within(call.secrets.hidden_in(field.new_selector), room)
            shown["values"] = within(call.secrets.hidden_in(values), room)
    about = result.model_dump(include={"pages", "captured_twice", "applied", "run"})
    code = "repair.written" if result.applied else "repair.not_written"
    said = message(code, type=result.type, fields=result.applied)
    return about | {"message": said, "fields": fields, "warnings": within(result.warnings, 2_000)}


@tool(starter_updates.update_starter_types, shows_pages=False)
def update_starter_types(call: ToolCall, /, name: str | None = None) -> Reply:
    """Updates the types that have a newer_starter in list_types, keeping the user's edits. undo_run takes it back."""
    return starter_updates.update_starter_types(call.workspace, name).model_dump(exclude={"file"})
