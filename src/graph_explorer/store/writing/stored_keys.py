"""Finding the key under which a project already holds a node.

Keys are never rewritten, because two nodes could then have one key and because other keys are derived from them.
Release 0.1.0 keyed a web address without `url_key`, and a company by its number without its jurisdiction.
"""

import json
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from graph_explorer.home.database import Database
from graph_explorer.model.identity import Identity
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.url_keys import url_key
from graph_explorer.resolution import register_numbers as numbers
from graph_explorer.resolution.matching.names import organization_name
from graph_explorer.store.schema import SIGNIFICANT_PART

# A company's jurisdiction is the last one that an editor gave, or else the first that was found.
_COMPANIES = f"""SELECT key, label, (
        SELECT value FROM facts CROSS JOIN observations ON observations.id = observation
        WHERE facts.node = nodes.id AND standing = 1 AND field IN ('jurisdiction', 'jurisdiction_code')
        ORDER BY iif(origin IN ('person', 'model'), -facts.id, facts.id) LIMIT 1)
    FROM nodes INDEXED BY nodes_by_register_number WHERE key GLOB 'registry:*' AND {SIGNIFICANT_PART} = ? AND family = ?
        AND EXISTS (SELECT 1 FROM facts WHERE node = nodes.id AND standing = 1)"""


@dataclass
class _OlderUrls:
    by_url_key: dict[str, list[str]] = field(default_factory=dict)
    last_node: int = 0


@dataclass
class _Company:
    key: str
    name: str
    register: str


_OLDER_URLS: WeakKeyDictionary[Database, _OlderUrls] = WeakKeyDictionary()


class StoredKeys:
    """An instance serves one observation, and remembers the companies that it has not yet written."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._older_urls: dict[str, list[str]] | None = None
        self._companies: dict[tuple[str, str], list[_Company]] = {}

    def of(self, identity: Identity) -> str:
        if identity.family == "Url":
            return self._url_key(identity)
        return self._company_key(identity) if identity.key.startswith(numbers.KEY_PREFIX) else identity.key

    def _company_key(self, identity: Identity) -> str:
        """When only one of two mentions of a number has a jurisdiction, they are one company if the names agree."""
        number, register = numbers.split_key(identity.key)
        known = self._companies_with(identity.family, numbers.significant_part(number))
        if any(each.key == identity.key for each in known):
            return identity.key
        same = [each for each in known if _is_same_company(each, number, register, identity.label)]
        if len(same) == 1 or (same and register):
            same[0].register = same[0].register or register
            return same[0].key
        known.append(_Company(identity.key, identity.label, register))
        return identity.key

    def _companies_with(self, family: str, digits: str) -> list[_Company]:
        if (family, digits) not in self._companies:
            self._companies[family, digits] = [
                _Company(key, name, numbers.split_key(key)[1] or numbers.register_of(json.loads(stated or "null")))
                for key, name, stated in self._db.rows(_COMPANIES, digits, family)
            ]
        return self._companies[family, digits]

    def _url_key(self, identity: Identity) -> str:
        if not (older := self._older_url_keys().get(identity.key)):
            return identity.key
        as_written = [normalise_url(each) for each in identity.fields.values()]
        sql = "SELECT 1 FROM nodes WHERE family = 'Url' AND key = ?"
        return next((key for key in (*as_written, identity.key, *older) if self._db.value(sql, key)), identity.key)

    def _older_url_keys(self) -> dict[str, list[str]]:
        if self._older_urls is None:
            known = _OLDER_URLS.setdefault(self._db, _OlderUrls())
            last = self._db.value("SELECT max(id) FROM nodes") or 0
            sql = """SELECT key FROM nodes WHERE id > ? AND +family = 'Url'
                     AND (key GLOB '*[%;=(]*' OR instr(key, '/.')) ORDER BY id"""
            for (key,) in self._db.rows(sql, known.last_node):
                if (current := url_key(key)) != key:
                    known.by_url_key.setdefault(current, []).append(key)
            self._older_urls, known.last_node = known.by_url_key, last
        return self._older_urls


def _is_same_company(known: _Company, number: str, register: str, name: str) -> bool:
    either, known_number = register or known.register, numbers.split_key(known.key)[0]
    if not either or numbers.number_in_register(known_number, either) != numbers.number_in_register(number, either):
        return False
    if register and known.register:
        return register == known.register
    one, other = organization_name(name), organization_name(known.name)
    return (one.sorted_keys, one.numbers) == (other.sorted_keys, other.numbers)
