"""Screening names against the watchlists."""

from graph_explorer.mcp.replies import Reply, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.messages import message
from graph_explorer.operations.screening import screen

_SHOWN = 20


@tool(screen.screen_nodes)
def screen_nodes(call: ToolCall, /, nodes: list[str] | None = None, all: str | None = None) -> Reply:
    call.status = message("echo.screening")
    found = screen.screen_nodes(call.workspace, nodes, all=all)
    candidates = [
        each.model_dump(include={"id", "source", "score", "reasons"})
        | {"node": each.node.id, "entry": {"id": each.entry.id, "name": each.entry.name}}
        for each in found.candidates[:_SHOWN]
    ]
    return {
        "id": found.id,
        "screened": found.screened,
        "lists": [{"name": each.name, "date": each.date} for each in found.lists],
        "candidates": within(candidates, 12_000),
        "total": len(found.candidates),
        "message": found.message,
        "warnings": found.warnings,
        "next": "A candidate is no finding. Tell the person the lists, their dates and the warnings.",
    }
