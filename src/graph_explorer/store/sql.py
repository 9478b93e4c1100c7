"""Pieces of SQL and of batching that several queries share."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

# A list of any length is passed as one JSON parameter: the next one for IN_LIST, and the first for IN_FIRST.
IN_LIST = "IN (SELECT value FROM json_each(?))"
IN_FIRST = "IN (SELECT value FROM json_each(?1))"
# Pairs each node of the first parameter, as `head`, with itself and with each node that is merged into it.
MEMBERS = """members (head, id) AS (
    SELECT value, value FROM json_each(?1) UNION ALL
    SELECT merged_into, nodes.id FROM json_each(?1) CROSS JOIN nodes ON merged_into = value)"""
INSERT_NODE = "INSERT INTO nodes (family, key, type, label) VALUES (?, ?, ?, ?)"
INSERT_LINK = """INSERT INTO links (source, target, relation, key, from_node, to_node) VALUES (?1, ?2, ?3, ?4,
    (SELECT coalesce(merged_into, id) FROM nodes WHERE id = ?1),
    (SELECT coalesce(merged_into, id) FROM nodes WHERE id = ?2))"""


def batched(items: Iterable[T], size: int = 1_000) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
