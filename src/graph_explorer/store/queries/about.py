"""Finding the entities that pages describe."""

from collections.abc import Iterable

from graph_explorer.home.database import Database
from graph_explorer.model.recipe import ABOUT
from graph_explorer.model.types import Types
from graph_explorer.store.facts import encode


def described_entities(db: Database, types: Types, pages: Iterable[int]) -> set[int]:
    """Only a type with `about` counts, since structured data can also say that an article is about somebody."""
    sql = """SELECT to_node FROM json_each(?) AS wanted CROSS JOIN nodes ON nodes.id = wanted.value
             CROSS JOIN visible_links ON from_node = nodes.id
             WHERE relation = ? AND nodes.type IN (SELECT value FROM json_each(?))"""
    describing = [each.name for each in types if each.recipe.about]
    return {row[0] for row in db.rows(sql, encode(list(pages)), ABOUT, encode(describing))}
