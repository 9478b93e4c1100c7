"""What tables and graph files say about each node and link, read for a batch at a time."""

import json
from collections import defaultdict
from collections.abc import Container
from typing import Any, NamedTuple

from graph_explorer.model.outcomes import SUCCEEDED
from graph_explorer.store.facts import VISIT, encode
from graph_explorer.store.sql import MEMBERS
from graph_explorer.store.store import Store

# A visit before any other capture, a capture before an edit, the latest observation, and its first fact.
_SOURCE_RANK = f"((field = '{VISIT}') << 62) + ((capture IS NOT NULL) << 61) + (observation << 32) - facts.id"


class BestSource(NamedTuple):
    """The capture that best stands for a node or a link. For what a person typed, there is only a time."""

    url: str
    time: str
    sha256: str


class LinkEnd(NamedTuple):
    relation: str
    outgoing: bool
    node: int
    label: str
    fields: dict[str, Any]


def node_origins(store: Store, nodes: list[int]) -> dict[int, BestSource]:
    best = f"""WITH {MEMBERS} SELECT head AS id, capture, observation, max({_SOURCE_RANK})
               FROM members CROSS JOIN facts ON node = members.id AND standing = 1 GROUP BY head"""
    return _origins(store, best, nodes)


def link_origins(store: Store, links: list[int]) -> dict[int, BestSource]:
    best = f"""SELECT link AS id, capture, observation, max({_SOURCE_RANK})
               FROM json_each(?1) AS asked CROSS JOIN facts ON link = asked.value AND standing = 1 GROUP BY link"""
    return _origins(store, best, links)


def _origins(store: Store, best: str, ids: list[int]) -> dict[int, BestSource]:
    sql = f"""SELECT best.id, coalesce(url, ''), coalesce(captured_at, observed_at), coalesce(sha256, '')
              FROM ({best}) AS best CROSS JOIN observations ON observations.id = observation
              LEFT JOIN captures ON captures.id = capture"""
    return {row[0]: BestSource(*row[1:]) for row in store.db.execute(sql, encode(ids))}


def link_ends(
    store: Store, nodes: list[int], most_incoming: int, among: Container[int] | None = None
) -> tuple[dict[int, list[LinkEnd]], dict[int, int]]:
    """Each node's links, outgoing first; and how many incoming ones are past `most_incoming`."""
    ends: defaultdict[int, list[LinkEnd]] = defaultdict(list)
    incoming: defaultdict[int, int] = defaultdict(int)
    for outgoing, here, there in ((True, "from_node", "to_node"), (False, "to_node", "from_node")):
        for node, relation, other, label, fields in store.db.execute(
            f"""SELECT {here}, relation, {there}, label, fields FROM json_each(?) AS asked
                CROSS JOIN links ON {here} = asked.value CROSS JOIN nodes ON nodes.id = {there}
                WHERE standing AND relation != 'same_as' AND visible""",
            encode(nodes),
        ):
            if among is not None and other not in among:
                continue
            if not outgoing:
                incoming[node] += 1
            if outgoing or incoming[node] <= most_incoming:
                ends[node].append(
                    LinkEnd(relation, outgoing, other, label, {} if fields == "{}" else json.loads(fields))
                )
    return ends, {node: count - most_incoming for node, count in incoming.items() if count > most_incoming}


def last_problems(store: Store, nodes: list[int]) -> dict[int, str]:
    """For each node whose latest task failed or was cut short, what happened."""
    sql = f"""WITH {MEMBERS} SELECT head, enricher, outcome, complete, message, warnings ->> 0, max(tasks.id)
              FROM members CROSS JOIN tasks ON node = members.id CROSS JOIN runs ON runs.id = run AND status != 'undone'
              GROUP BY head"""
    problems = {}
    for node, enricher, outcome, complete, message, warning, _ in store.db.execute(sql, encode(nodes)):
        if outcome not in SUCCEEDED:
            problems[node] = f"{enricher}: {outcome}. {message}".strip()
        elif not complete:
            problems[node] = f"{enricher}: incomplete. {warning or ''}".strip()
    return problems
