"""Drafting and writing the report. No tool names a file, and none changes the person's own words."""

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.model.errors import InputError
from graph_explorer.operations.drafting import editing
from graph_explorer.operations.drafting.views import Draft, DraftItem
from graph_explorer.operations.files import reporting


@tool(editing.get_draft)
def get_draft(call: ToolCall, /, cursor: Cursor = None) -> Reply:
    start, draft = cursor_offset(cursor), editing.get_draft(call.workspace)
    items = (_item(each) | {"position": at} for at, each in enumerate(draft.items[start:], start + 1))
    return page_of("items", items, start, len(draft.items)) | {"title": draft.title, "warnings": draft.warnings}


@tool(editing.add_findings)
def add_findings(
    call: ToolCall,
    /,
    ids: list[str],
    field: str | None = None,
    result: str | None = None,
    on: str | None = None,
    position: int | None = None,
) -> Reply:
    arguments = {"ids": ids, "field": field, "result": result, "on": on, "position": position}
    return _changed(editing.add_findings.invoke(call.workspace, arguments))


@tool(editing.add_draft_text)
def add_draft_text(call: ToolCall, /, text: str, heading: bool = False, position: int | None = None) -> Reply:
    """Adds a text or a heading to the draft. The report marks it as written by a model."""
    return _changed(editing.add_draft_text(call.workspace, text, heading=heading, position=position))


@tool(editing.edit_draft_text)
def edit_draft_item(
    call: ToolCall, /, id: str, text: str | None = None, position: int | None = None, remove: bool = False
) -> Reply:
    """Moves an item of the draft to a position, or rewrites or removes one that you added."""
    workspace = call.workspace
    if remove:
        return _changed(editing.remove_draft_items(workspace, [id]))
    if text is None and position is None:
        raise InputError("Give text, position or remove.")
    with workspace.store.db.transaction():
        if position is not None:
            editing.move_draft_item(workspace, id, position)
        return _changed(editing.get_draft(workspace) if text is None else editing.edit_draft_text(workspace, id, text))


@tool(reporting.save_report)
def write_report(
    call: ToolCall,
    /,
    format: reporting.Format = "pdf",
    title: str | None = None,
    appendix: bool = True,
    language: reporting.Language = "en",
    redact: bool = False,
    redact_texts: list[str] | None = None,
) -> Reply:
    """Writes the draft, with numbered sources and what could not be checked, to a new file in the project."""
    call.status = "Writing the report"
    written = reporting.save_report(call.workspace, format, title, appendix, language, redact, redact_texts)
    return written.model_dump(exclude={"redacted", "messages", "warnings"}) | {"warnings": written.warnings}


def _item(item: DraftItem) -> Reply:
    return {name: within(value, 4_000) for name, value in item if value}


def _changed(draft: Draft) -> Reply:
    return {"added": draft.added, "items": len(draft.items), "warnings": draft.warnings}
