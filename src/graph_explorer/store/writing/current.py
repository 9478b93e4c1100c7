"""Keeping the current values of nodes and links in step with the facts."""

from collections import defaultdict

from graph_explorer.home.database import Database
from graph_explorer.store.facts import SAME_AS, encode
from graph_explorer.store.search.documents import refresh_documents
from graph_explorer.store.search.node_index import index_nodes
from graph_explorer.store.sql import MEMBERS, batched
from graph_explorer.store.writing.resolve import CurrentValues, Fact, deciding_fact, resolve_node
from graph_explorer.store.writing.supersession import Touched

_BATCH = 2_000
_FACT = "facts.observation, origin IN ('person', 'model'), field, item, facts.value"


def next_revision(db: Database) -> int:
    revision: int = db.value("UPDATE revision SET number = number + 1 RETURNING number")
    return revision


def refresh(db: Database, touched: Touched) -> None:
    revision = next_revision(db)
    for links in batched(sorted(touched.links), _BATCH):
        _refresh_links(db, links, revision)
    if touched.links and db.value("SELECT 1 FROM links WHERE relation = ? AND revision = ?", SAME_AS, revision):
        touched.nodes |= _regroup(db, revision)
    for nodes in batched(sorted(touched.nodes), _BATCH):
        _refresh_nodes(db, nodes, revision)


def rebuild(db: Database) -> None:
    """Works every current value out again from the facts."""
    nodes, links = ({row[0] for row in db.execute(f"SELECT id FROM {table}")} for table in ("nodes", "links"))
    refresh(db, Touched(nodes, links))


def _refresh_links(db: Database, links: list[int], revision: int) -> None:
    facts: defaultdict[int, list[Fact]] = defaultdict(list)
    for row in db.execute(
        f"""SELECT link, {_FACT} FROM json_each(?) AS wanted CROSS JOIN facts ON link = wanted.value AND standing = 1
            CROSS JOIN observations ON observations.id = facts.observation
            ORDER BY observed_at, facts.id""",
        encode(links),
    ):
        facts[row[0]].append(Fact._make(row))
    values = ((deciding_fact(facts[link]).value if link in facts else None, revision, link) for link in links)
    db.connection.executemany(
        "UPDATE links SET standing = ?1 IS NOT NULL, fields = coalesce(?1, fields), revision = ?2 WHERE id = ?3", values
    )


def resolve_nodes(db: Database, heads: list[int]) -> dict[int, CurrentValues]:
    """Works out the values of these nodes, each with those merged into it. A node that is not visible is left out."""
    facts: defaultdict[int, list[Fact]] = defaultdict(list)
    for row in db.execute(
        f"""WITH {MEMBERS}
            SELECT head, facts.node, {_FACT} FROM members CROSS JOIN facts ON facts.node = members.id AND standing = 1
            CROSS JOIN observations ON observations.id = facts.observation WHERE field != '@visit'
            ORDER BY observed_at, facts.id""",
        encode(heads),
    ):
        facts[row[0]].append(Fact._make(row[1:]))
    return {head: current for head in heads if (current := resolve_node(head, facts[head]))}


def _refresh_nodes(db: Database, nodes: list[int], revision: int) -> None:
    heads_sql = "SELECT coalesce(merged_into, id) FROM nodes WHERE id IN (SELECT value FROM json_each(?))"
    heads = sorted({row[0] for row in db.execute(heads_sql, encode(nodes))})
    shown = resolve_nodes(db, heads)
    _hide(db, {*nodes, *heads} - shown.keys(), revision)
    db.connection.executemany(
        """UPDATE nodes SET visible = 1, type = ?, type_chosen = ?, label = ?, metadata = ?, tags = ?, notes = ?,
           revision = ? WHERE id = ?""",
        (
            (*now[:3], encode(now.metadata), _listed(now.tags), _listed(now.notes), revision, node)
            for node, now in shown.items()
        ),
    )
    index_nodes(db, ((node, now.label, list(now[3:])) for node, now in shown.items()))
    refresh_documents(db, {*nodes, *heads}, {node: now.type for node, now in shown.items()})


def _listed(values: list[str]) -> str:
    return encode(values) if values else "[]"


def _hide(db: Database, nodes: set[int], revision: int) -> None:
    for node in nodes:
        if db.rows("UPDATE nodes SET visible = 0, revision = ? WHERE id = ? AND visible RETURNING 1", revision, node):
            db.execute("DELETE FROM node_words WHERE rowid = ?", node)


def _regroup(db: Database, revision: int) -> set[int]:
    """Follows the `same_as` links, each from a duplicate to the node that is kept. Returns the nodes affected."""
    parent: dict[int, int] = {}

    def head(node: int) -> int:
        while node in parent:
            node = parent[node]
        return node

    for duplicate, kept in db.rows("SELECT source, target FROM links WHERE relation = 'same_as' AND standing = 1"):
        if head(duplicate) != head(kept):
            parent[head(duplicate)] = head(kept)
    before: dict[int, int] = dict(db.rows("SELECT id, merged_into FROM nodes WHERE merged_into IS NOT NULL"))
    affected = set()
    for node in before.keys() | parent.keys():
        old, new = before.get(node, node), head(node)
        if old != new:
            affected |= {node, old, new}
            db.execute("UPDATE nodes SET merged_into = nullif(?, id) WHERE id = ?", new, node)
            for current, own in (("from_node", "source"), ("to_node", "target")):
                sql = f"UPDATE links SET {current} = ?, revision = ? WHERE {current} = ? AND {own} = ?"
                db.execute(sql, new, revision, old, node)
    return affected
