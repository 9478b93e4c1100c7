"""Queries that follow links: paths, and neighbours that nodes have in common."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode
from graph_explorer.store.sql import IN_FIRST

_ENDS = f"""SELECT from_node AS own, to_node AS other, id, fields FROM visible_links WHERE from_node {IN_FIRST}
            UNION ALL SELECT to_node, from_node, id, fields FROM visible_links WHERE to_node {IN_FIRST}"""
_Trail = dict[int, tuple[int, int] | None]  # how each node was reached: the node before it, and the link


def shortest_path(
    db: Database, start: int, end: int, max_links: int, is_usable: Callable[[dict[str, Any]], bool] | None = None
) -> list[int] | None:
    """Returns the ids of the path's links, in either direction. `is_usable` judges a link by its fields.

    The search grows from the end with fewer nodes.
    """
    trails: tuple[_Trail, _Trail] = {start: None}, {end: None}
    frontiers = [[start], [end]]
    if start == end:
        return []
    for _ in range(max_links):
        side = int(len(frontiers[1]) < len(frontiers[0]))
        reached = []
        for own, other, link, fields in db.rows(_ENDS, encode(frontiers[side])):
            if other not in trails[side] and (is_usable is None or is_usable(json.loads(fields))):
                trails[side][other] = own, link
                reached.append(other)
                if other in trails[1 - side]:
                    return [*reversed(list(_path_back(trails[0], other))), *_path_back(trails[1], other)]
        frontiers[side] = reached
    return None


def common_neighbours(db: Database, nodes: Sequence[int] | None) -> list[tuple[int, int]]:
    """Each node that two of `nodes` are linked with, and how many nodes in all are. Rarest first.

    With None, each node that any two point at.
    """
    if nodes is None:
        sql = "SELECT to_node, count(DISTINCT from_node) AS n FROM visible_links GROUP BY 1 HAVING n > 1 ORDER BY n, 1"
        return [(node, count) for node, count in db.rows(sql)]
    sql = f"""SELECT other, (SELECT count(*) FROM (SELECT from_node FROM visible_links WHERE to_node = other
                                             UNION SELECT to_node FROM visible_links WHERE from_node = other)) AS n
              FROM ({_ENDS}) GROUP BY other HAVING count(DISTINCT own) > 1 ORDER BY n, other"""
    return [(node, count) for node, count in db.rows(sql, encode(nodes))]


def merge_links(db: Database, node: int) -> list[int]:
    """The `same_as` links that hold this node in its group: its own or, if it is the one kept, those to it."""
    sql = "SELECT id FROM links WHERE relation = 'same_as' AND standing = 1 AND {} = ?"
    return [row[0] for row in db.rows(sql.format("source"), node) or db.rows(sql.format("target"), node)]


def _path_back(trail: _Trail, node: int) -> Iterator[int]:
    while step := trail[node]:
        node, link = step
        yield link
