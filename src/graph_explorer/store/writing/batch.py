"""One batch of an import. Most of its nodes and links are new, and so are written once, with their current values."""

import json
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.model.identity import Identity
from graph_explorer.store.captures import Captures
from graph_explorer.store.facts import LINK, MENTION, TypeRank, encode
from graph_explorer.store.search.node_index import node_entry
from graph_explorer.store.writing.bulk import insert_rows
from graph_explorer.store.writing.current import next_revision
from graph_explorer.store.writing.observation import NO_SOURCE, FactSource, Observation, Observer, link_key, rank_of


class Batch(Observation):
    """New nodes and links are not in the database until `finish`.

    A new node with one mention and one value for each field needs no resolving. Anything more marks it as touched,
    and it is then worked out from its facts like any other.
    """

    def __init__(self, db: Database, captures: Captures, observer: Observer) -> None:
        super().__init__(db, captures, observer)
        last_ids: dict[str, int] = dict(db.rows("SELECT name, seq FROM sqlite_sequence"))
        self._last_node = last_ids.get("nodes", 0)
        self._last_link = last_ids.get("links", 0)
        self._new_ids: dict[tuple[str, str], int] = {}
        self._new_nodes: dict[int, tuple[Identity, bool, dict[str, Any]]] = {}
        self._new_links: dict[tuple[int, int, str], dict[str, int]] = {}
        self._link_fields: dict[int, str] = {}

    def mention(self, identity: Identity, source: FactSource = NO_SOURCE, *, chosen: bool = False) -> int:
        if self._known_node(identity):
            return super().mention(identity, source, chosen=chosen)
        node = self._new_ids[identity.family, identity.key] = self._last_node = self._last_node + 1
        rank = rank_of(identity, chosen)
        self._new_nodes[node] = identity, rank == TypeRank.CHOSEN, dict(identity.fields)
        value = self._first_mentions[node] = [rank, identity.type, identity.label, identity.fields]
        self._add(node, None, MENTION, None, value, source)
        return node

    def set(
        self, node: int, field: str, value: Any, source: FactSource = NO_SOURCE, volatile: tuple[str, ...] = ()
    ) -> None:
        self._add(node, None, field, None, value, source, volatile)
        new = self._new_nodes.get(node)
        if new and value is not None and field not in new[2] and not field.startswith("@"):
            new[2][field] = value
        else:
            self._touched.nodes.add(node)

    def link(
        self,
        ends: tuple[int, int],
        relation: str,
        fields: dict[str, Any],
        source: FactSource = NO_SOURCE,
        key: str | None = None,
    ) -> int:
        key = link_key(fields) if key is None else key
        if not self.has_new_end(ends) and (link := self._known_link(ends, relation, key)):
            self.set_link(link, fields, source)
            return link
        keys = self._new_links.setdefault((*ends, relation), {})
        if key not in keys:
            keys[key] = self._last_link = self._last_link + 1
        self._link_fields[keys[key]] = self._add(None, keys[key], LINK, None, fields, source) or "{}"
        return keys[key]

    @property
    def is_plain(self) -> bool:
        """Whether no node got a second value for any field, as far as can be told without asking the database."""
        return not self._touched.nodes

    def has_new_end(self, ends: tuple[int, int]) -> bool:
        return ends[0] in self._new_nodes or ends[1] in self._new_nodes

    def new_link_keys(self, ends: tuple[int, int], relation: str) -> list[str]:
        return list(self._new_links.get((*ends, relation), ()))

    def finish(self) -> None:
        revision = next_revision(self._db)
        self._insert_nodes(revision)
        merged: dict[int, int] = dict(self._db.rows("SELECT id, merged_into FROM nodes WHERE merged_into IS NOT NULL"))
        head = merged.get
        links = [
            (link, one, other, relation, key, head(one, one), head(other, other), 1, revision, self._link_fields[link])
            for (one, other, relation), keys in self._new_links.items()
            for key, link in keys.items()
        ]
        columns = "id, source, target, relation, key, from_node, to_node, standing, revision, fields"
        insert_rows(self._db, f"links ({columns})", links)
        super().finish()

    def _known_node(self, identity: Identity) -> tuple[int, bool] | None:
        key = self._keys.of(identity)
        new = self._new_ids.get((identity.family, key))
        return (new, False) if new else self._stored_node(identity, key)

    def _insert_nodes(self, revision: int) -> None:
        nodes, words = [], []
        for node, (identity, chosen, metadata) in self._new_nodes.items():
            is_settled, stored = node not in self._touched.nodes, encode(metadata)
            named = identity.family, identity.key, identity.type, identity.label
            nodes.append((node, *named, is_settled, chosen, revision, stored))
            if is_settled:  # `encode` mends text that SQLite cannot hold
                words.append((node, *node_entry(identity.label, json.loads(stored) if "?" in stored else metadata)))
        insert_rows(self._db, "nodes (id, family, key, type, label, visible, type_chosen, revision, metadata)", nodes)
        insert_rows(self._db, "node_words (rowid, label, metadata)", words)
