"""The values that were read from each capture of a page, including those that no longer stand."""

import json
from collections.abc import Iterable
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode
from graph_explorer.store.sql import IN_LIST


def values_by_capture(db: Database, nodes: Iterable[int]) -> dict[str, dict[str, list[Any]]]:
    """By the capture's hash and then by field, what selectors gave when they first read that field there."""
    sql = f"""SELECT sha256, field, facts.value, observation FROM facts
              JOIN observations ON observations.id = observation AND NOT withdrawn
              JOIN captures ON captures.id = capture
              WHERE facts.node {IN_LIST} AND topic = 'field:' || field AND facts.value IS NOT NULL ORDER BY facts.id"""
    values: dict[str, dict[str, list[Any]]] = {}
    first: dict[tuple[str, str], int] = {}
    for sha256, field, value, observation in db.rows(sql, encode(list(nodes))):
        if first.setdefault((sha256, field), observation) == observation:
            values.setdefault(sha256, {}).setdefault(field, []).append(json.loads(value))
    return values
