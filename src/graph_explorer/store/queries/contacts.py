"""Nodes that are linked with the same e-mail address, phone or account."""

import json
from collections.abc import Iterable, Iterator

from graph_explorer.home.database import Database
from graph_explorer.store.facts import encode
from graph_explorer.store.sql import IN_FIRST


def shared_contacts(db: Database, families: Iterable[str]) -> Iterator[tuple[str, str, list[int]]]:
    """The family and label of each node of these families that has several neighbours, and those neighbours."""
    sql = f"""SELECT family, label, json_group_array(DISTINCT neighbour) FROM (
                  SELECT from_node AS contact, to_node AS neighbour FROM visible_links
                  UNION ALL SELECT to_node, from_node FROM visible_links)
              JOIN nodes ON nodes.id = contact WHERE family {IN_FIRST} GROUP BY contact HAVING count(*) > 1"""
    return ((family, label, json.loads(ids)) for family, label, ids in db.rows(sql, encode(list(families))))
