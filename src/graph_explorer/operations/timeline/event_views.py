"""An event as a result: its date in honest words, what happened, and its sources."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.operations.message_views import Text
from graph_explorer.operations.views import Source, View, source_views
from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.link_fields import telling_fields
from graph_explorer.store.facts import encode
from graph_explorer.store.queries.conflicts import conflicts_of
from graph_explorer.store.queries.events import POST_TEXT_FIELDS, Dated, EventKind, EventRow
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.sources import SourceRow
from graph_explorer.store.store import Store

_TEXT_CHARS = 300
_VAGUE = {4: "timeline.year_only", 7: "timeline.month_only"}


class EventNode(View):
    id: str
    type: str
    label: str


class Event(View):
    kind: EventKind
    start: str | None = Field(description="2019, 2019-03, 2019-03-14 or a time; null if only a period's end is known")
    end: str | None = Field(description="The same as `start` for a moment; null if a period has no recorded end")
    is_period: bool
    when: Text = Field(description="The dates in words, with what is not known about them")
    written: str | None = Field(description="The date as it is stored, where that is not in ISO form")
    certain: bool = Field(description="False if its dates are too vague to say that it falls in the period asked for")
    disputed: bool = Field(description="Whether another source gives another value for this field")
    nodes: list[EventNode] = Field(description="The node with the date, then a link's other end or a mail's parties")
    link: str | None
    names: list[str] = Field(description="The link's relation, or the fields that hold the date")
    text: str = Field(description="The start of a mail's subject, a post's words, or a link's or record's other values")
    sources: list[Source]


class _NodeSources:
    """The sources of a node by field and value, since a node can hold thousands of posts."""

    def __init__(self, store: Store, node: NodeRow) -> None:
        rows = store.sources.of_nodes(store.graph.group(node.id))
        self.disputed = {name for name, rivals in conflicts_of(node, rows).items() if not rivals[0].chosen}
        self._by_value: defaultdict[tuple[str, str | None], list[SourceRow]] = defaultdict(list)
        for row in rows:
            self._by_value[row.field, None].append(row)
            for item in as_list(row.value):
                self._by_value[row.field, encode(item)].append(row if item is row.value else replace(row, value=item))

    def of(self, field: str, value: Any) -> list[SourceRow]:
        return self._by_value[field, encode(value)] or self._by_value[field, None]


def event_views(store: Store, rows: list[EventRow], since: str, until: str) -> list[Event]:
    nodes = store.graph.nodes({node for row in rows for node in row.nodes})
    held = {node: _NodeSources(store, nodes[node]) for node in {row.nodes[0] for row in rows if row.kind != "link"}}
    events = []
    for row in rows:
        dated, node, link, disputed = row.dated, nodes[row.nodes[0]], None, False
        text = _text_of(row, node)
        if row.kind == "link":
            stated = store.graph.any_link(row.links[0])
            link, names = f"l{stated.id}", [stated.relation]
            text = _link_text(stated, dated, [nodes[each].label for each in row.nodes])
            sources = store.sources.of_links(row.links)
        elif row.item:
            names = list(dict.fromkeys([row.item[0], *(each for each in dated.fields if each != "date")]))
            sources = held[node.id].of(*row.item)
        else:
            names, disputed = list(dated.fields), not held[node.id].disputed.isdisjoint(dated.fields)
            sources = [each for name in names for each in held[node.id].of(name, node.metadata.get(name))]
        parties = (nodes[each] for each in dict.fromkeys(row.nodes))
        events.append(
            Event(
                kind=row.kind,
                start=dated.start,
                end=dated.end,
                is_period=dated.is_period,
                when=_in_words(dated),
                written=dated.written,
                certain=row.surely_overlaps(since, until),
                disputed=disputed,
                nodes=[EventNode(id=f"n{each.id}", type=each.type, label=each.label) for each in parties],
                link=link,
                names=names,
                text=_shortened(text),
                sources=source_views(store, sources),
            )
        )
    return events


def _in_words(dated: Dated) -> str:
    start, end = dated[:2]
    if start is None:
        return message("timeline.no_start", end=end)
    if end is None:
        return message("timeline.no_end", start=start)
    if start != end:
        return message("timeline.period", start=start, end=end)
    if len(start) in _VAGUE:
        return message(_VAGUE[len(start)], date=start)
    return start.replace("T", " ").replace("Z", " UTC").replace("+00:00", " UTC")


def _text_of(row: EventRow, node: NodeRow) -> str:
    if row.kind == "mail":
        return str(node.metadata.get("title") or "")
    record = row.item[1] if row.item else None
    if not isinstance(record, dict):
        return ""
    said = [record.get(name) for name in ("author", *POST_TEXT_FIELDS)]
    values = said if row.kind == "post" else [value for name, value in record.items() if name not in row.dated.fields]
    return (": " if row.kind == "post" else ", ").join(each for each in values if each and isinstance(each, str))


def _link_text(link: LinkRow, dated: Dated, ends: list[str]) -> str:
    """Tells a payment from the next one between the same two nodes."""
    fields = telling_fields(link.relation, link.fields, ends)
    plain = {
        name: each for name, each in fields.items() if name not in dated.fields and isinstance(each, str | int | float)
    }
    return "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in plain.items())


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _TEXT_CHARS else f"{text[:_TEXT_CHARS]}…"
