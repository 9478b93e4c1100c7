"""Finding the key under which a project holds a node.

Release 0.1.0 keyed an address without `url_key`. Those keys are never rewritten, since two nodes could then have one
key, and since the keys of other nodes are derived from them. A mention of such a page goes to the node that it has.
"""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from graph_explorer.home.database import Database
from graph_explorer.model.identity import Identity
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.url_keys import url_key


@dataclass
class _OlderKeys:
    by_url_key: dict[str, list[str]] = field(default_factory=dict)
    last_node: int = 0


_OLDER_KEYS: WeakKeyDictionary[Database, _OlderKeys] = WeakKeyDictionary()


class StoredKeys:
    """Serves one transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._older: dict[str, list[str]] | None = None

    def of(self, identity: Identity) -> str:
        if identity.family != "Url" or not (older := self._older_keys().get(identity.key)):
            return identity.key
        as_written = [normalise_url(each) for each in identity.fields.values()]
        sql = "SELECT 1 FROM nodes WHERE family = 'Url' AND key = ?"
        return next((key for key in (*as_written, identity.key, *older) if self._db.value(sql, key)), identity.key)

    def _older_keys(self) -> dict[str, list[str]]:
        if self._older is None:
            known = _OLDER_KEYS.setdefault(self._db, _OlderKeys())
            last = self._db.value("SELECT max(id) FROM nodes") or 0
            sql = """SELECT key FROM nodes WHERE id > ? AND +family = 'Url'
                     AND (key GLOB '*[%;=(]*' OR instr(key, '/.')) ORDER BY id"""
            for (key,) in self._db.rows(sql, known.last_node):
                if (current := url_key(key)) != key:
                    known.by_url_key.setdefault(current, []).append(key)
            self._older, known.last_node = known.by_url_key, last
        return self._older
