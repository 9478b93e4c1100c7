"""Reading the links that say who owns a node."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from graph_explorer.home.database import Database, Row
from graph_explorer.store.facts import encode
from graph_explorer.store.queries.graph import LinkRow
from graph_explorer.store.sql import IN_FIRST

_FROM_OWNER = "('owns', 'owner_of', 'shareholder_of')"
_TO_OWNER = "('owned_by', 'has_owner', 'has_shareholder', 'has_parent_company', 'subsidiary_of')"
_CONTROLS = ("controls", "ultimate_parent_of")
_FROM_OFFICER = ("officer_of", "director_of", *_CONTROLS)
_TO_OFFICER = ("has_officer", "has_director", "controlled_by")
_RELATION = "replace(lower(relation), ' ', '_')"


class OwnershipLink(NamedTuple):
    owner: int
    owned: int
    link: LinkRow


def ownership_links(db: Database, owned: Iterable[int]) -> list[OwnershipLink]:
    """Returns the links that name an owner of any of these nodes, whatever their dates."""
    link = "id, from_node, relation, to_node, fields"
    sql = f"""SELECT from_node, to_node, {link} FROM visible_links
              WHERE to_node {IN_FIRST} AND {_RELATION} IN {_FROM_OWNER} UNION ALL
              SELECT to_node, from_node, {link} FROM visible_links WHERE from_node {IN_FIRST}
              AND ({_RELATION} IN {_TO_OWNER} OR relation = 'has_parent'
                   AND (SELECT family FROM nodes WHERE nodes.id = from_node) = 'Organization') ORDER BY 3"""
    return _links(db.rows(sql, encode(list(owned))))


def _links(rows: list[Row]) -> list[OwnershipLink]:
    return [OwnershipLink(row[0], row[1], LinkRow(row[2], row[3], row[4], row[5], json.loads(row[6]))) for row in rows]


def owned_namesakes(db: Database, nodes: Iterable[int]) -> list[tuple[int, int]]:
    """Pairs each of these nodes with any other node of its name that has an owner."""
    sql = f"""WITH owned AS MATERIALIZED (SELECT id, lower(label) AS name FROM nodes
                  WHERE id IN (SELECT to_node FROM visible_links WHERE relation = 'owns')),
              asked AS MATERIALIZED (SELECT id, lower(label) AS name FROM nodes WHERE id {IN_FIRST})
              SELECT asked.id, owned.id FROM asked JOIN owned USING (name) WHERE asked.id != owned.id"""
    return [(node, other) for node, other in db.rows(sql, encode(list(nodes)))]


def with_owners(db: Database, nodes: Iterable[int]) -> list[int]:
    """Returns these nodes, then their past and present owners, nearest first."""
    found = frontier = dict.fromkeys(nodes)
    while frontier := {each.owner: None for each in ownership_links(db, frontier) if each.owner not in found}:
        found |= frontier
    return list(found)


def with_officers(db: Database, nodes: list[int]) -> list[int]:
    """Returns these nodes, then those that run or control any of them."""
    return list(dict.fromkeys([*nodes, *(each.owner for each in officer_links(db, nodes))]))


def officer_links(db: Database, companies: Iterable[int]) -> list[OwnershipLink]:
    """Returns the links that name someone who runs or controls any of these nodes, as their `owner`."""
    link = "id, from_node, relation, to_node, fields"
    sql = f"""SELECT from_node, to_node, {link} FROM visible_links
              WHERE to_node {IN_FIRST} AND {_RELATION} IN {_FROM_OFFICER} UNION ALL
              SELECT to_node, from_node, {link} FROM visible_links
              WHERE from_node {IN_FIRST} AND {_RELATION} IN {_TO_OFFICER} ORDER BY 3"""
    return _links(db.rows(sql, encode(list(companies))))


def is_control(link: LinkRow) -> bool:
    return link.relation.lower().replace(" ", "_") in (*_CONTROLS, "controlled_by")


def screening_topics(db: Database, task: int) -> list[str]:
    sql = "SELECT looked_for FROM observations WHERE node = (SELECT node FROM tasks WHERE id = ?1) AND task = ?1"
    return [topic for (topics,) in db.rows(sql, task) for topic in json.loads(topics)]


def last_screenings(db: Database, nodes: Iterable[int]) -> dict[int, int]:
    """Returns the latest task that screened each node, unless the node was given another name since."""
    sql = f"""SELECT node, max(tasks.id) FROM tasks JOIN runs ON runs.id = run
              WHERE node {IN_FIRST} AND enricher = 'screen_lists' AND outcome IN ('ok', 'empty') AND status != 'undone'
              AND NOT EXISTS (SELECT 1 FROM facts JOIN observations AS edit ON edit.id = observation
                  WHERE facts.node = tasks.node AND standing = 1 AND field IN ('@label', 'name', 'aliases')
                  AND origin != 'enricher' AND edit.run > tasks.run)
              GROUP BY node"""
    return dict(db.rows(sql, encode(list(nodes))))
