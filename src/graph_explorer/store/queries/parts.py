"""Reading a part of the graph, a batch at a time, so that memory does not grow with its size."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from graph_explorer.store.facts import VISIT, encode
from graph_explorer.store.queries.graph import LinkRow, NodeRow, _link
from graph_explorer.store.sql import batched
from graph_explorer.store.store import Store


class GraphPart:
    """The visible nodes that have one of `types` and one of `ids` (None: any), and the links among them.

    A `strict` part also leaves out the links to other nodes, and the evidence that it shares with them.
    """

    def __init__(
        self,
        store: Store,
        description: str = "the whole graph",
        types: Sequence[str] | None = None,
        ids: Iterable[int] | None = None,
        strict: bool = False,
    ) -> None:
        self.store, self.description, self.types = store, description, types
        self.ids = None if ids is None else frozenset(ids)
        self.is_whole = types is None and ids is None
        self.is_strict = strict and not self.is_whole
        self._values = [encode(sorted(each)) if each is not None else None for each in (types, self.ids)]
        conditions = (f"{column} IN (SELECT value FROM json_each(?{at}))" for at, column in ((1, "type"), (2, "id")))
        narrowed = (
            each if given else f"?{at} IS NULL"
            for at, each, given in zip((1, 2), conditions, self._values, strict=True)
        )
        self._ids_sql = f"SELECT id FROM nodes WHERE visible AND {' AND '.join(narrowed)}"

    def __contains__(self, node: NodeRow) -> bool:
        return (
            node.visible
            and (self.types is None or node.type in self.types)
            and (self.ids is None or node.id in self.ids)
        )

    def node_ids(self) -> Iterator[int]:
        """Yields the oldest first."""
        return (row[0] for row in self.store.db.execute(f"{self._ids_sql} ORDER BY id", *self._values))

    def nodes(self) -> Iterator[NodeRow]:
        """Yields the oldest first."""
        if self.ids is None:
            return self.store.graph.select(self.types)
        return (node for ids in batched(self.node_ids()) for node in self.store.graph.visible(ids))

    def links(self) -> Iterator[LinkRow]:
        if self.is_whole:
            return self.store.graph.links()
        sql = f"""WITH part AS MATERIALIZED ({self._ids_sql})
                  SELECT id, from_node, relation, to_node, fields FROM visible_links
                  WHERE from_node IN part AND +to_node IN part ORDER BY id"""
        return map(_link, self.store.db.execute(sql, *self._values))

    @cached_property
    def node_count(self) -> int:
        return int(self.store.db.value(f"SELECT count(*) FROM ({self._ids_sql})", *self._values))

    @cached_property
    def link_count(self) -> int:
        sql = f"""WITH part AS MATERIALIZED ({self._ids_sql})
                  SELECT count(*) FROM visible_links WHERE from_node IN part AND +to_node IN part"""
        return int(self.store.db.value(sql, *self._values))

    @cached_property
    def shared_evidence(self) -> frozenset[str]:
        """The hashes of the files that tell of nodes outside a strict part. A node's own page is not among them."""
        if not self.is_strict:
            return frozenset()
        # The captures of one visit share their time and address, and each of them shows the same things.
        files = """SELECT sha256 FROM captures WHERE (captured_at, url) IN (
                       SELECT captured_at, url FROM captures WHERE id IN (SELECT capture FROM facts WHERE {}))"""
        own = f"""SELECT sha256 FROM captures WHERE id IN (SELECT each.value FROM facts,
                  json_each(facts.value, '$.captures') AS each WHERE field = '{VISIT}' AND node IN members)"""
        sql = f"""WITH part AS MATERIALIZED ({self._ids_sql}),
                  members AS MATERIALIZED (SELECT id FROM part UNION SELECT id FROM nodes WHERE merged_into IN part)
                  {files.format("node NOT IN members")} EXCEPT {own}"""
        return frozenset(row[0] for row in self.store.db.execute(sql, *self._values))

    def labels(self, nodes: Iterable[int]) -> dict[int, str]:
        sql = "SELECT id, label FROM nodes WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self.store.db.rows(sql, encode(list(nodes))))


def nodes_of_run(store: Store, run: int) -> set[int]:
    """Returns the run's targets and every node of its facts. A merged node gives the one that is kept."""
    run = store.runs.run(run).spec.get("repeats", run)  # a repeated import writes nothing of its own
    sql = """WITH said AS MATERIALIZED (
                 SELECT facts.node, link FROM observations JOIN facts ON observation = observations.id WHERE run = ?1)
             SELECT coalesce(merged_into, id) FROM nodes WHERE id IN (
                 SELECT node FROM tasks WHERE run = ?1 UNION SELECT node FROM said
                 UNION SELECT source FROM said JOIN links ON links.id = link
                 UNION SELECT target FROM said JOIN links ON links.id = link)"""
    return {row[0] for row in store.db.execute(sql, run)}


def nodes_around(store: Store, node: int, depth: int) -> set[int]:
    """The node and those within `depth` links of it, in either direction."""
    sql = """SELECT to_node FROM visible_links WHERE from_node IN (SELECT value FROM json_each(?1))
             UNION SELECT from_node FROM visible_links WHERE to_node IN (SELECT value FROM json_each(?1))"""
    reached, edge = {node}, {node}
    while edge and depth > 0:
        edge = {row[0] for row in store.db.execute(sql, encode(list(edge)))} - reached
        reached |= edge
        depth -= 1
    return reached
