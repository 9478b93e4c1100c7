"""What a run worked on, for describing it."""

from graph_explorer.home.database import Database


def first_targets(db: Database, run: int, limit: int) -> tuple[list[int], int]:
    """The first of the nodes that the run was started on, and how many there are."""
    sql = """SELECT node, count(*) OVER () FROM tasks WHERE run = ?1
             AND step = (SELECT min(step) FROM tasks WHERE run = ?1) GROUP BY node ORDER BY min(id) LIMIT ?2"""
    rows = db.rows(sql, run, limit)
    return [row[0] for row in rows], rows[0][1] if rows else 0


def count_edited(db: Database, run: int) -> int:
    sql = """SELECT count(DISTINCT facts.node) + count(DISTINCT link)
             FROM observations JOIN facts ON observation = observations.id WHERE run = ?"""
    return int(db.value(sql, run))


def own_label(db: Database, node: int) -> str | None:
    """A node that was merged, deleted or undone keeps its last label. A purged one has none."""
    label: str | None = db.value("SELECT label FROM nodes WHERE id = ?", node)
    return label


def link_ends(db: Database, link: int) -> tuple[int, int] | None:
    return next(((row[0], row[1]) for row in db.rows("SELECT source, target FROM links WHERE id = ?", link)), None)


def candidate_sides(db: Database, candidate: int) -> tuple[int, int | None, str] | None:
    """Its node, and the other node or else the name of the entry."""
    sql = "SELECT node, other, coalesce(fields ->> 'name', entry) FROM candidates WHERE id = ?"
    return next(((row[0], row[1], row[2]) for row in db.rows(sql, candidate)), None)
