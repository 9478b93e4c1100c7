"""Comparing names, and the review queue."""

from typing import Any, Literal

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.mcp.tools.graph import brief
from graph_explorer.operations.candidate_views import Candidate
from graph_explorer.operations.review import comparing, queue

_AT_ONCE = 50


@tool(comparing.compare)
def compare(call: ToolCall, /, a: str | dict[str, Any], b: str | dict[str, Any], type: str | None = None) -> Reply:
    found = comparing.compare(call.workspace, a, b, type)
    reasons = within(found.reasons, 8_000)
    return {
        "score": found.score,
        "match": found.match,
        "reasons": reasons,
        "next": "A score is no finding. Give the person the reasons.",
    }


@tool(queue.list_candidates)
def list_candidates(call: ToolCall, /, cursor: Cursor = None) -> Reply:
    start = cursor_offset(cursor)
    found = queue.list_candidates(call.workspace, limit=_AT_ONCE, offset=start, rescan=not start)
    advice = "Show the person both sides and the reasons. decide_candidates records what they say."
    return page_of("candidates", map(_candidate, found.candidates), start, found.total) | {"next": advice}


@tool(queue.accept_candidates)
def decide_candidates(call: ToolCall, /, ids: list[str], decision: Literal["accept", "reject"]) -> Reply:
    """Records the person's decision. Call it only when they told you to accept or reject these candidates."""
    edit = (queue.accept_candidates if decision == "accept" else queue.reject_candidates)(call.workspace, ids)
    warnings = {"warnings": within(edit.warnings, 4_000)} if edit.warnings else {}
    return {"run": edit.run, **warnings, "next": f"undo_run takes {edit.run} back."}


def _candidate(found: Candidate) -> Reply:
    return {
        **found.model_dump(include={"id", "kind", "source", "score"}),
        "node": brief(found.node) | {"fields": within(found.node.metadata, 600)},
        "entry": {"id": found.entry.id, "name": found.entry.name, "fields": within(found.entry.fields, 600)},
        "reasons": found.reasons,
    }
