"""Choosing a period, and the part of the graph that belongs to it."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from graph_explorer.extract.values.stored_dates import stored_date
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.canvas import Shown
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.events import read_events

Since = Annotated[str | None, Field(description="From the start of this date: 2019, 2019-03 or 2019-03-14")]
Until = Annotated[str | None, Field(description="To the end of this date")]


class PeriodFilter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    since: Since = None
    until: Until = None
    keep_undated: bool = Field(default=False, description="Also keep the nodes that are in no event at all")


class OutsidePeriod(View):
    ids: list[str] = Field(description="The nodes and links to leave out")


@operation(Effect.READ)
def draw_period(workspace: Workspace, /, period: PeriodFilter, shown: Shown) -> OutsidePeriod:
    """Which of the nodes that a viewer has, and of the dated links between them, lie outside a period."""
    events, held = read_events(workspace.store.db), {parse_id("n", each) for each in shown}
    rows = events.between(*bounds(period.since, period.until))
    nodes = (held & events.dated_nodes if period.keep_undated else held).difference(*(row.nodes for row in rows))
    among = {link.id for link in workspace.store.graph.links_among(held - nodes)}
    links = (among & events.dated_links).difference(*(row.links for row in rows))
    return OutsidePeriod(ids=[*(f"n{node}" for node in sorted(nodes)), *(f"l{link}" for link in sorted(links))])


def nodes_in_period(workspace: Workspace, period: PeriodFilter) -> tuple[set[int] | None, set[int]]:
    """Returns the only nodes to keep, or None for all, and the nodes to leave out."""
    events = read_events(workspace.store.db)
    inside = {node for row in events.between(*bounds(period.since, period.until)) for node in row.nodes}
    return (None, events.dated_nodes - inside) if period.keep_undated else (inside, set())


def bounds(since: str | None, until: str | None) -> tuple[str, str]:
    """Returns both dates in ISO form. One that was not given is empty."""
    first, last = _bound(since), _bound(until)
    if first > last + "~":
        raise InputError(message("timeline.reversed", since=first, until=last))
    # 2019-01-01 to 2019-12-31 is the year 2019, in which an event of that year surely falls.
    first = next((first[:size] for size in (4, 7) if first and first_day(first[:size]) == first_day(first)), first)
    last = next((last[:size] for size in (4, 7) if last and last_day(last[:size]) == last_day(last)), last)
    return first, last


def first_day(text: str) -> date:
    return date.fromisoformat(f"{text}-01-01"[:10])


def last_day(text: str) -> date:
    if len(text) == 10:
        return date.fromisoformat(text)
    return (first_day(f"{text}-12"[:7]) + timedelta(days=31)).replace(day=1) - timedelta(days=1)


def _bound(given: str | None) -> str:
    if not (text := (given or "").strip()):
        return ""
    found = stored_date(text, is_expected=True)
    if found is None or (len(found) == 4 and found != text):  # 03/04/2019 must not become the whole year
        raise InputError(message("timeline.not_a_date", text=text[:60]))
    return found[:10]
