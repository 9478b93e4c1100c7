"""One export: the part of the graph that it covers, and that part as flat named values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from graph_explorer.exchange import flat
from graph_explorer.exchange.local_paths import PathShortener
from graph_explorer.store.queries.exporting import last_problems, link_ends, link_origins, node_origins
from graph_explorer.store.queries.graph import LinkRow, NodeRow
from graph_explorer.store.queries.parts import GraphPart
from graph_explorer.store.queries.portable import portable_key
from graph_explorer.store.sql import batched

if TYPE_CHECKING:
    from graph_explorer.exchange.redaction import Redaction

MOST_INCOMING = 200  # in one `links` cell
Values = dict[str, Any]


@dataclass
class ExportJob:
    part: GraphPart
    types_text: str = ""
    redaction: "Redaction | None" = None
    with_evidence: bool = True
    node_count: int = 0
    link_count: int = 0
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def shorten_paths(self) -> PathShortener:
        return PathShortener(self.part.store)

    def masked(self, value: Any, name: str | None = None) -> Any:
        return value if self.redaction is None else self.redaction.value(value, name)

    def masked_values(self, values: Values) -> Values:
        """The names stay, since the file's header has them."""
        return values if self.redaction is None else {name: self.masked(each, name) for name, each in values.items()}

    def nodes(self, *, for_table: bool = False) -> Iterator[tuple[NodeRow, Values]]:
        """Each node with its values by column. Those that it lacks are absent."""
        store, among = self.part.store, set(self.part.node_ids()) if self.part.is_strict else None
        for batch in batched(self.part.nodes()):
            ids = [node.id for node in batch]
            origins = node_origins(store, ids)
            ends, more = link_ends(store, ids, MOST_INCOMING, among) if for_table else ({}, {})
            problems = last_problems(store, ids) if for_table else {}
            for node in batch:
                values: Values = {"label": node.label}
                metadata = self.shorten_paths.fields(node.metadata)
                values |= {flat.column_of(name, flat.NODE_COLUMNS): each for name, each in metadata.items()}
                values |= {name: each for name, each in (("tags", node.tags), ("notes", node.notes)) if each}
                if node.id in ends:
                    lines = [
                        flat.link_line(each.relation, each.outgoing, each.label, each.node, each.fields)
                        for each in ends[node.id]
                    ]
                    values["links"] = "\n".join(
                        [*lines, *([f"← and {more[node.id]:,} more"] if node.id in more else [])]
                    )
                values |= {name: each for name, each in zip(flat.SOURCE_COLUMNS, origins[node.id], strict=True) if each}
                if node.id in problems:
                    values[flat.PROBLEM] = problems[node.id]
                values[flat.KEY] = f"{node.family}:{portable_key(store.db, node.id, node.key)}"
                self.node_count += 1
                yield node, {"id": f"n{node.id}", "type": node.type, **self.masked_values(values)}

    def links(self) -> Iterator[tuple[LinkRow, Values]]:
        for batch in batched(self.part.links()):
            origins = link_origins(self.part.store, [link.id for link in batch])
            for link in batch:
                values: Values = {"relation": link.relation}
                values |= {flat.column_of(name, flat.LINK_COLUMNS): each for name, each in link.fields.items()}
                values |= {name: each for name, each in zip(flat.SOURCE_COLUMNS, origins[link.id], strict=True) if each}
                self.link_count += 1
                yield link, self.masked_values(values)


def node_header(fields: list[str]) -> list[str]:
    own = [flat.column_of(name, flat.NODE_COLUMNS) for name in fields]
    ours = (*flat.SOURCE_COLUMNS, flat.PROBLEM, flat.KEY, flat.JSON_FIELDS)
    return ["id", "type", "label", *own, "tags", "notes", "links", *ours]


def as_text(values: Values, stays: Callable[[str, Any], bool] = lambda _, value: flat.is_plain(value)) -> Values:
    """What cannot stay as it is becomes JSON, and one more value says which those are."""
    encoded = {name: flat.as_json(value) for name, value in values.items() if not stays(name, value)}
    return values | encoded | {flat.JSON_FIELDS: flat.as_json(list(encoded))} if encoded else values
