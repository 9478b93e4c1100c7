"""What a search for duplicates depends on."""

from graph_explorer.home.database import Database

_GRAPH = """SELECT (SELECT max(revision) FROM nodes), (SELECT count(*) FROM nodes), (SELECT max(revision) FROM links),
                   (SELECT group_concat(id) FROM runs WHERE status = 'undone')"""


def graph_state(db: Database) -> str:
    """Changes whenever a node or a link does, and when a decision is undone or redone."""
    return repr(db.rows(_GRAPH)[0])


def queue_state(db: Database) -> str:
    """Changes when the stored duplicates do, as in a purge or when the database is replaced by a copy."""
    return repr(db.rows("SELECT count(*), sum(candidate) FROM proposals WHERE run = 0")[0])
