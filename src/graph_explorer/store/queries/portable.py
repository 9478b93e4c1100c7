"""Keys that mean the same node in every project.

A name that was typed by hand is keyed by that name alone, which another project may use for somebody else.
Outside its project, such a key also says when the node was first mentioned.
"""

import re

from graph_explorer.home.database import Database
from graph_explorer.store.writing.observation import digest

_BY_HAND = "in:hand:"
_EXPORTED = re.compile(r"in:hand-[0-9a-f]{20}:")


def portable_key(db: Database, node: int, key: str) -> str:
    if not key.startswith(_BY_HAND):
        return key
    sql = "SELECT min(observed_at) FROM facts JOIN observations ON observations.id = observation WHERE facts.node = ?"
    return f"in:hand-{digest(db.value(sql, node) or '')}:{key.removeprefix(_BY_HAND)}"


def local_key(db: Database, family: str, key: str) -> str:
    """The key that this project has for a portable one."""
    if exported := _EXPORTED.match(key):
        own = _BY_HAND + key[exported.end() :]
        node = db.value("SELECT id FROM nodes WHERE family = ? AND key = ?", family, own)
        if node is not None and portable_key(db, node, own) == key:
            return own
    return key
