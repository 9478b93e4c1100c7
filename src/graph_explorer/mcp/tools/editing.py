"""Adding a list of leads, correcting a type, redoing a run and naming the project."""

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.mcp.tools import graph
from graph_explorer.operations import projects
from graph_explorer.operations.graph import edits, pasting
from graph_explorer.operations.graph.nodes import NodeId
from graph_explorer.operations.running import runs


@tool(pasting.add_leads)
def add_leads(
    call: ToolCall, /, text: str, types: dict[str, str] | None = None, dry_run: bool = False, cursor: Cursor = None
) -> Reply:
    """Splits a list that the person gave into leads of different types, and adds them. `cursor` pages a dry run."""
    start = cursor_offset(cursor)
    added = pasting.add_leads(call.workspace, text, types, dry_run=dry_run or start > 0)
    if added.run is None:
        shown = {"value", "type", "guessed", "remark"}
        leads = (within(each.model_dump(include=shown, exclude_none=True), 600) for each in added.leads[start:])
        return page_of("leads", leads, start, len(added.leads)) | {"next": "Correct with `types`, without dry_run."}
    return {
        "run": added.run,
        "node_count": len(added.nodes),
        "nodes": within([graph.brief(node) for node in added.nodes], 9_000),
        "left_out": within([each.value for each in added.leads if each.type is None], 2_000),
        "next": f"undo_run takes {added.run} back.",
    }


@tool(edits.set_fields, always_ask=True)
def change_type(call: ToolCall, /, id: NodeId, type: str) -> Reply:
    """Corrects a node's type. It keeps its fields, links, notes and evidence, and may get a new id."""
    edit = edits.set_fields(call.workspace, id, type=type)
    return {"run": edit.run, "node": graph.brief(edit.nodes[0]), "next": f"undo_run takes {edit.run} back."}


@tool(runs.redo_run)
def redo_run(call: ToolCall, /, id: runs.RunId) -> Reply:
    return runs.redo_run(call.workspace, id).model_dump(include={"id", "kind", "status", "description"})


@tool(projects.rename_project, shows_pages=False, always_ask=True)
def rename_project(call: ToolCall, /, name: str) -> Reply:
    return {"name": projects.rename_project(call.workspace, name).name}
