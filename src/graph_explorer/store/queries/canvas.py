"""What a drawing of the graph needs. Every query here is bounded, whatever the size of the project."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode

HUB_DEGREE = 1000  # links are counted up to here
MAX_LINKS = 20_000
_LINK = "SELECT id, from_node, relation, to_node FROM visible_links"


def _in(parameter: int) -> str:
    return f"IN (SELECT value FROM json_each(?{parameter}))"


@dataclass(frozen=True, slots=True)
class CanvasNode:
    id: int
    type: str
    label: str
    tags: list[str]
    degree: int
    x: float | None
    y: float | None


class Canvas:
    def __init__(self, db: Database) -> None:
        self._db = db

    def highest_id(self) -> int:
        return int(self._db.value("SELECT coalesce(max(id), 0) FROM nodes"))

    def some(self, limit: int) -> list[int]:
        sql = "SELECT id FROM nodes INDEXED BY nodes_by_type WHERE visible LIMIT ?"
        return sorted(row[0] for row in self._db.rows(sql, limit))

    def changed(self, since: int, limit: int) -> list[int]:
        """Returns the visible nodes that changed, the latest change first."""
        sql = """SELECT id FROM (SELECT id, visible FROM nodes WHERE revision > ?1 ORDER BY revision DESC, id DESC
                 LIMIT 20 * ?2) WHERE visible LIMIT ?2"""
        return [row[0] for row in self._db.rows(sql, since, limit)]

    def changed_among(self, nodes: Collection[int], since: int) -> set[int]:
        """Returns those of the nodes that changed, disappeared, or had a link change."""
        links = self._db.rows("SELECT from_node, to_node FROM links WHERE revision > ? LIMIT ?", since, MAX_LINKS)
        if len(links) == MAX_LINKS:
            return set(nodes)
        same = self._db.rows(f"SELECT id FROM nodes WHERE id {_in(1)} AND +revision <= ?2", encode(list(nodes)), since)
        return set(nodes) - ({row[0] for row in same} - {end for link in links for end in link})

    def beside(self, node: int, limit: int) -> list[int]:
        sql = """SELECT to_node FROM visible_links WHERE from_node = ?1 UNION ALL
                 SELECT from_node FROM visible_links WHERE to_node = ?1 LIMIT ?2"""
        return [row[0] for row in self._db.rows(sql, node, limit)]

    def dots(self, nodes: Iterable[int]) -> list[CanvasNode]:
        """Returns what is needed to draw those of the nodes that are visible."""
        sql = f"""SELECT id, type, label, tags, (
                      SELECT count(*) FROM (
                          SELECT 1 FROM visible_links WHERE from_node = drawn.id UNION ALL
                          SELECT 1 FROM visible_links WHERE to_node = drawn.id AND from_node != drawn.id LIMIT ?2)
                  ), x, y
                  FROM nodes AS drawn LEFT JOIN positions ON node = id WHERE id {_in(1)} AND +visible ORDER BY id"""
        rows = self._db.rows(sql, encode(list(nodes)), HUB_DEGREE)
        return [CanvasNode(row[0], row[1], row[2], json.loads(row[3]), *row[4:]) for row in rows]

    def links(self, of: list[CanvasNode], others: Iterable[int]) -> list[tuple[int, int, str, int]]:
        """Returns the links from the nodes of `of` to each other or to `others`, without reading all of a hub's."""
        everyone = {*others, *(dot.id for dot in of)}
        hubs = [dot.id for dot in of if dot.degree >= HUB_DEGREE]
        found = self._touching([dot.id for dot in of if dot.degree < HUB_DEGREE], everyone)
        if hubs:
            degrees = {dot.id: dot.degree for dot in (*of, *self.dots(everyone - {dot.id for dot in of}))}
            found += self._touching([node for node, degree in degrees.items() if degree < HUB_DEGREE], hubs)
            all_hubs = encode([node for node, degree in degrees.items() if degree >= HUB_DEGREE])
            sql = f"""WITH ends (id) AS MATERIALIZED (
                          SELECT value FROM json_each(?1) UNION ALL SELECT id FROM nodes WHERE merged_into {_in(1)})
                      {_LINK} WHERE id IN (
                          SELECT links.id FROM ends AS one CROSS JOIN ends AS other
                          CROSS JOIN links ON source = one.id AND target = other.id)"""
            found += self._db.rows(sql, all_hubs)
        return sorted(set(found))[:MAX_LINKS]

    def place(self, positions: Mapping[int, tuple[float, float]]) -> None:
        with self._db.transaction():
            self._db.connection.executemany(
                "INSERT OR REPLACE INTO positions SELECT id, ?2, ?3 FROM nodes WHERE id = ?1",
                ((node, x, y) for node, (x, y) in positions.items()),
            )

    def place_like(self, node: int, other: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO positions SELECT ?, x, y FROM positions WHERE node = ?", node, other)

    def captured_under(self, address: str, limit: int) -> list[int]:
        """Returns the captured pages whose address starts with this text."""
        sql = """SELECT id FROM (SELECT id, type, visible FROM nodes WHERE family = 'Url' AND key >= ?1
                 AND key < ?1 || char(1114111) LIMIT 20000)
                 WHERE visible AND type NOT IN ('Url', 'Document') LIMIT ?2"""
        return [row[0] for row in self._db.rows(sql, address, limit)]

    def task(self, task: int) -> tuple[int, list[int]] | None:
        """Returns the task's target and its captures."""
        rows = self._db.rows("SELECT node, captures FROM tasks WHERE id = ?", task)
        return (rows[0][0], json.loads(rows[0][1])) if rows else None

    def _touching(self, nodes: list[int], others: Iterable[int]) -> list[tuple[int, int, str, int]]:
        sql = f"""{_LINK} WHERE from_node {_in(1)} AND +to_node {_in(2)} UNION ALL
                  {_LINK} WHERE to_node {_in(1)} AND +from_node {_in(2)} LIMIT ?3"""
        return self._db.rows(sql, encode(nodes), encode(list(others)), 2 * MAX_LINKS)
