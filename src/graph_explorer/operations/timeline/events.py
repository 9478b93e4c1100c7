"""Listing events in order, and counting what has no date."""

from typing import Annotated

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.operations.graph.naming import named_node
from graph_explorer.operations.graph.nodes import Limit, Offset, TypeFilter, type_names
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.timeline.bars import TimelineBar, count_bars
from graph_explorer.operations.timeline.event_views import Event, event_views
from graph_explorer.operations.timeline.period import Since, Until, bounds
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.events import EventKind, Events, read_events
from graph_explorer.store.queries.table import NodeFilter, NodeTable, count_links
from graph_explorer.store.store import Store

_MOST_UNREAD = 100


class Undated(View):
    """What cannot be placed in time, whatever the period."""

    nodes: int = Field(description="Those with no date of their own and no dated link")
    links: int
    posts: int


class UnreadDate(View):
    node: str
    link: str | None
    field: str
    value: str


class Timeline(ViewWithMessages):
    events: list[Event]
    total: int
    uncertain: int = Field(description="How many of the total may lie outside the period")
    bars: list[TimelineBar]
    undated: Undated
    unread: list[UnreadDate] = Field(description=f"The first {_MOST_UNREAD} values that should be dates and are not")
    unread_total: int
    message: Text


@operation(Effect.READ)
def list_events(
    workspace: Workspace,
    /,
    nodes: Annotated[list[str] | None, Field(description="Only the events of these nodes, by id or name")] = None,
    since: Since = None,
    until: Until = None,
    kind: EventKind | None = None,
    type: TypeFilter = None,
    tag: str | None = None,
    descending: bool = False,
    limit: Limit = 1000,
    offset: Offset = 0,
) -> Timeline:
    """The timeline: dated facts, links, posts and mail in order, each with its sources."""
    store, (first, last) = workspace.store, bounds(since, until)
    ids = [named_node(workspace, each).id for each in nodes] if nodes else None
    table = NodeTable(store.db, NodeFilter(ids=ids, types=type_names(workspace, type), tag=tag))
    with store.db.snapshot():
        events = read_events(store.db)
        scope = set(table.page(-1, 0, newest_first=False)) if ids or type or tag is not None else None
        rows = [
            row
            for row in events.between(first, last)
            if kind in (None, row.kind) and (scope is None or not scope.isdisjoint(row.nodes))
        ]
        links = {link for row in rows for link in row.links}
        rows = [row for row in rows if row.same_as_link not in links]
        shown = event_views(store, (rows[::-1] if descending else rows)[offset : offset + limit], first, last)
        undated = _undated(store, events, scope)
    uncertain = sum(not row.surely_overlaps(first, last) for row in rows) if first or last else 0
    unread = [each for each in events.unread if scope is None or each.node in scope]
    notes = [
        message("timeline.found", count=len(rows)),
        uncertain and message("timeline.uncertain", count=uncertain),
        (undated.nodes or undated.links) and message("timeline.undated", nodes=undated.nodes, links=undated.links),
        undated.posts and message("timeline.undated_posts", count=undated.posts),
        len(unread) and message("timeline.unread", count=len(unread)),
    ]
    return Timeline(
        events=shown,
        total=len(rows),
        uncertain=uncertain,
        bars=count_bars(rows, first, last),
        undated=undated,
        unread=[
            UnreadDate(node=f"n{node}", link=f"l{link}" if link else None, field=field, value=value)
            for node, link, field, value in unread[:_MOST_UNREAD]
        ],
        unread_total=len(unread),
        message=joined(*(note for note in notes if isinstance(note, str))),
    )


def _undated(store: Store, events: Events, scope: set[int] | None) -> Undated:
    if scope is None:
        nodes, links = store.graph.count() - len(events.dated_nodes), count_links(store.db) - len(events.dated_links)
        return Undated(nodes=nodes, links=links, posts=events.undated_posts.total())
    touching = {link.id for node in scope for link in store.graph.links_of(node)}
    posts = sum(events.undated_posts[node] for node in scope)
    return Undated(nodes=len(scope - events.dated_nodes), links=len(touching - events.dated_links), posts=posts)
