"""Reading the graph in its current state."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from graph_explorer.home.database import Database, Row
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity
from graph_explorer.resolution.periods import Period, period_of
from graph_explorer.store.facts import encode
from graph_explorer.store.search.full_text import Search, read_query
from graph_explorer.store.sql import IN_LIST
from graph_explorer.store.writing.stored_keys import StoredKeys

_NODE = "id, family, key, type, type_chosen, label, visible, metadata, tags, notes"
_LINK = "id, from_node, relation, to_node, fields"


@dataclass(frozen=True, slots=True)
class NodeRow:
    id: int
    family: str
    key: str
    type: str
    type_chosen: bool
    label: str
    visible: bool
    metadata: dict[str, Any]
    tags: list[str]
    notes: list[str]


@dataclass(frozen=True, slots=True)
class LinkRow:
    id: int
    source: int
    relation: str
    target: int
    fields: dict[str, Any]

    @property
    def period(self) -> Period:
        """The dates between which the link holds, as far as they are known."""
        return period_of(self.fields) or Period(None, None)


class Graph:
    def __init__(self, db: Database) -> None:
        self._db = db

    def node(self, node: int) -> NodeRow:
        """The visible node that this id stands for, after merges."""
        found = self.nodes([node]).get(node)
        if found is None:
            raise InputError(message("store.unknown_node", node=f"n{node}"))
        if not found.visible:
            raise InputError(message("store.deleted_node", node=f"n{node}"))
        return found

    def nodes(self, ids: Iterable[int]) -> dict[int, NodeRow]:
        """Returns the node that each id stands for after merges, whether it is visible or not."""
        columns = ", ".join(f"head.{column}" for column in _NODE.split(", "))
        sql = f"""SELECT asked.id, {columns} FROM nodes AS asked
                  CROSS JOIN nodes AS head ON head.id = coalesce(asked.merged_into, asked.id)
                  WHERE asked.id {IN_LIST}"""
        return {row[0]: _node(row[1:]) for row in self._db.rows(sql, encode(list(ids)))}

    def visible(self, ids: Sequence[int]) -> list[NodeRow]:
        """Returns the visible nodes in the order of the ids, each once."""
        rows = self.nodes(ids)
        return list({rows[each].id: rows[each] for each in ids if each in rows and rows[each].visible}.values())

    def with_identity(self, identity: Identity) -> NodeRow | None:
        key = StoredKeys(self._db).of(identity)
        node = self._db.value("SELECT id FROM nodes WHERE family = ? AND key = ?", identity.family, key)
        return None if node is None else self.nodes([node])[node]

    def group(self, node: int) -> list[int]:
        """A visible node and those merged into it."""
        return [node, *(row[0] for row in self._db.rows("SELECT id FROM nodes WHERE merged_into = ?", node))]

    def select(
        self, types: Sequence[str] | None = None, tag: str | None = None, limit: int = -1, offset: int = 0
    ) -> Iterator[NodeRow]:
        where, values = _filter(types, tag)
        sql = f"SELECT {_NODE} FROM nodes WHERE {where} ORDER BY id LIMIT ? OFFSET ?"
        return map(_node, self._db.execute(sql, *values, limit, offset))

    def count(self, types: Sequence[str] | None = None, tag: str | None = None) -> int:
        where, values = _filter(types, tag)
        return int(self._db.value(f"SELECT count(*) FROM nodes WHERE {where}", *values))

    def count_by_type(self) -> dict[str, int]:
        return dict(self._db.rows("SELECT type, count(*) FROM nodes WHERE visible GROUP BY type"))

    def search(self, text: str, types: Sequence[str] | None, limit: int, offset: int) -> tuple[list[NodeRow], int]:
        search = Search(self._db, read_query(self._db, text), None if types is None else encode(types))
        ids, total = search.nodes(limit, offset)
        return self.visible(ids), total

    def link(self, link: int) -> LinkRow:
        rows = self._db.rows(f"SELECT {_LINK} FROM visible_links WHERE id = ?", link)
        if not rows:
            raise InputError(message("store.unknown_link", link=f"l{link}"))
        return _link(rows[0])

    def any_link(self, link: int) -> LinkRow:
        """Returns a link even if it was deleted or withdrawn."""
        sql = """SELECT id, iif(relation = 'same_as', source, from_node), relation, to_node, fields
                 FROM links WHERE id = ?"""
        return _link(self._db.rows(sql, link)[0])

    def links(self) -> Iterator[LinkRow]:
        return map(_link, self._db.execute(f"SELECT {_LINK} FROM visible_links ORDER BY id"))

    def links_of(self, node: int, limit: int = -1, offset: int = 0) -> list[LinkRow]:
        """Returns the outgoing links, then the incoming ones."""
        sql = f"""SELECT {_LINK} FROM visible_links WHERE from_node = ?1 UNION ALL
                  SELECT {_LINK} FROM visible_links WHERE to_node = ?1 AND from_node != ?1 LIMIT ?2 OFFSET ?3"""
        return [_link(row) for row in self._db.rows(sql, node, limit, offset)]

    def degree(self, node: int) -> int:
        sql = """SELECT (SELECT count(*) FROM visible_links WHERE from_node = ?1)
                      + (SELECT count(*) FROM visible_links WHERE to_node = ?1 AND from_node != ?1)"""
        return int(self._db.value(sql, node))

    def links_among(self, nodes: Iterable[int]) -> list[LinkRow]:
        listed = encode(list(nodes))
        sql = f"SELECT {_LINK} FROM visible_links WHERE from_node {IN_LIST} AND +to_node {IN_LIST}"
        return [_link(row) for row in self._db.rows(sql, listed, listed)]


def _filter(types: Sequence[str] | None, tag: str | None) -> tuple[str, list[str]]:
    conditions, values = ["visible"], []
    if types is not None:
        conditions.append(f"type {IN_LIST}")
        values.append(encode(types))
    if tag is not None:
        conditions.append("tags != '[]' AND ? IN (SELECT value FROM json_each(tags))")
        values.append(tag)
    return " AND ".join(conditions), values


def _node(row: Row) -> NodeRow:
    node, family, key, node_type, chosen, label, visible, metadata, tags, notes = row
    lists = json.loads(tags), json.loads(notes)
    return NodeRow(node, family, key, node_type, bool(chosen), label, bool(visible), json.loads(metadata), *lists)


def _link(row: Row) -> LinkRow:
    return LinkRow(row[0], row[1], row[2], row[3], json.loads(row[4]))
