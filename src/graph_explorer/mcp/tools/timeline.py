"""Listing events in order."""

from graph_explorer.mcp.replies import Cursor, Reply, cursor_offset, page_of, within
from graph_explorer.mcp.tool import ToolCall, tool
from graph_explorer.operations.timeline import events
from graph_explorer.operations.timeline.event_views import Event
from graph_explorer.store.queries.events import EventKind

_AT_ONCE = 50


@tool(events.list_events)
def timeline(
    call: ToolCall,
    /,
    nodes: list[str] | None = None,
    since: str | None = None,
    until: str | None = None,
    kind: EventKind | None = None,
    descending: bool = False,
    cursor: Cursor = None,
) -> Reply:
    """Dated facts, links, posts and mail in order. Quote each `when` as it is."""
    start = cursor_offset(cursor)
    found = events.list_events(
        call.workspace, nodes, since, until, kind, descending=descending, limit=_AT_ONCE, offset=start
    )
    unread = {"unread": within([each.model_dump() for each in found.unread], 1_500)} if found.unread else {}
    return page_of("events", map(_event, found.events), start, found.total) | {"message": found.message} | unread


def _event(event: Event) -> Reply:
    details = event.model_dump(include={"kind", "names", "link", "text", "written", "disputed"})
    sources = [
        {"run": each.run} | ({"capture": each.capture.sha256, "at": each.locator} if each.capture else {})
        for each in event.sources[-1:]
    ]
    return {
        "when": str(event.when),
        **{name: value for name, value in details.items() if value},
        **({} if event.certain else {"may_lie_outside": True}),
        "nodes": [f"{node.id} {node.label[:100]}" for node in event.nodes],
        "sources": sources,
    }
