"""The queries of the table of nodes. Each covers the whole project, and reads one column in one pass."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode

_OWN_COLUMNS = {"@label": "label", "@type": "type", "@tags": "json(tags)"}
# The links of `visible_links`, without its two look-ups for each link.
_VISIBLE_LINKS = """links WHERE standing AND relation != 'same_as'
    AND from_node NOT IN (SELECT id FROM nodes WHERE NOT visible)
    AND to_node NOT IN (SELECT id FROM nodes WHERE NOT visible)"""
_LAST_SORTED: WeakKeyDictionary[Database, tuple[object, list[int]]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class NodeFilter:
    types: Sequence[str] | None = None
    without_types: Sequence[str] = ()
    tag: str | None = None
    ids: Sequence[int] | None = None
    without_ids: Sequence[int] = ()


class NodeTable:
    def __init__(self, db: Database, wanted: NodeFilter) -> None:
        lists = {
            "+type IN": wanted.types,
            "type NOT IN": wanted.without_types or None,
            "nodes.id IN": wanted.ids,
            "nodes.id NOT IN": wanted.without_ids or None,
        }
        conditions = {
            f"{test} (SELECT value FROM json_each(?))": encode(v) for test, v in lists.items() if v is not None
        }
        if wanted.tag is not None:
            conditions["tags != '[]' AND ? IN (SELECT value FROM json_each(tags))"] = wanted.tag
        self._db, self._where, self._values = db, " AND ".join(["+visible", *conditions]), list(conditions.values())

    def count(self) -> int:
        return int(self._db.value(f"SELECT count(*) FROM nodes WHERE {self._where}", *self._values))

    def page(self, limit: int, offset: int, *, newest_first: bool) -> list[int]:
        sql = f"SELECT id FROM nodes WHERE {self._where} ORDER BY id {'DESC' * newest_first} LIMIT ? OFFSET ?"
        return [row[0] for row in self._db.rows(sql, *self._values, limit, offset)]

    def sorted_ids(self, name: str, *, descending: bool) -> list[int]:
        """The last order is kept until the project changes, so that turning a page does not sort again."""
        from graph_explorer.extract.values.ordering import sort_order  # it would slow the start of every command

        asked = self._db.value("SELECT number FROM revision"), self._where, self._values, name, descending
        answered, order = _LAST_SORTED.get(self._db, (None, []))
        if answered != asked:
            ids, cells = self.column(name)
            order = [ids[at] for at in sort_order(cells, descending=descending)]
            _LAST_SORTED[self._db] = asked, order
        return order

    def column(self, name: str) -> tuple[list[int], list[Any]]:
        """The nodes, and the value of each in a field or in `@label`, `@type`, `@tags` or `@links`."""
        if name == "@links":
            ids, _ = self.column("@type")
            degrees = self._degrees()
            return ids, [degrees.get(node, 0) for node in ids]
        cell, path = (_OWN_COLUMNS[name], []) if name in _OWN_COLUMNS else ("metadata -> ?", [f"$.{encode(name)}"])
        sql = f"SELECT json_group_array(id), json_group_array({cell}) FROM nodes WHERE {self._where}"
        ((listed, cells),) = self._db.rows(sql, *path, *self._values)
        return json.loads(listed), json.loads(cells)

    def fields(self) -> dict[str, int]:
        """How many nodes have each field, the fullest first. A value that only repeats the label does not count."""
        sql = f"""SELECT field.key, count(*) FROM (SELECT label, metadata FROM nodes WHERE {self._where}),
                  json_each(metadata) AS field WHERE field.atom IS NOT label GROUP BY 1 ORDER BY 2 DESC, 1"""
        return dict(self._db.rows(sql, *self._values))

    def _degrees(self) -> Counter[int]:
        sql = f"SELECT json_group_array(from_node), json_group_array(nullif(to_node, from_node)) FROM {_VISIBLE_LINKS}"
        ((sources, targets),) = self._db.rows(sql)
        return Counter(json.loads(sources) + json.loads(targets))


def count_links(db: Database) -> int:
    return int(db.value(f"SELECT count(*) FROM {_VISIBLE_LINKS}"))


def count_by_tag(db: Database) -> dict[str, int]:
    sql = "SELECT value, count(*) FROM nodes, json_each(tags) WHERE tags != '[]' AND +visible GROUP BY 1 ORDER BY 1"
    return dict(db.rows(sql))
