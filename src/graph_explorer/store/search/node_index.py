"""The index of the labels and fields of the visible nodes."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.store.search.words import indexed_text


def index_nodes(db: Database, nodes: Iterable[tuple[int, str, list[Any]]]) -> None:
    """Each node is given as its id, its label and its other values."""
    sql = "INSERT OR REPLACE INTO node_words (rowid, label, metadata) VALUES (?, ?, ?)"
    db.connection.executemany(sql, ((node, *node_entry(label, values)) for node, label, values in nodes))


def node_entry(label: str, values: dict[str, Any] | list[Any]) -> tuple[str, str]:
    return indexed_text(label), indexed_text("\n".join(_scalars(values)))


def matching_nodes(db: Database, expression: str) -> set[int]:
    return set(json.loads(db.value("SELECT json_group_array(rowid) FROM node_words(?)", expression)))


def _scalars(values: dict[str, Any] | list[Any]) -> Iterator[str]:
    for each in values.values() if isinstance(values, dict) else values:
        if isinstance(each, str):
            yield each
        elif isinstance(each, dict | list):
            yield from _scalars(each)
        elif each is not None:
            yield str(each)
