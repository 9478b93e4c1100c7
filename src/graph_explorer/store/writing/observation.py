"""Writing one observation: the facts that one task, edit or batch of an import asserts."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from graph_explorer.home.database import Database
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation
from graph_explorer.model.clock import now
from graph_explorer.model.identity import Identity, shorten_label
from graph_explorer.store.captures import Captures
from graph_explorer.store.facts import EDITORS, LINK, MENTION, VISIT, Origin, TypeRank, encode
from graph_explorer.store.sql import INSERT_LINK, INSERT_NODE
from graph_explorer.store.writing.bulk import insert_rows
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.stored_keys import StoredKeys
from graph_explorer.store.writing.supersession import Touched, apply_supersession


@dataclass(frozen=True, kw_only=True)
class Observer:
    """Who made an observation. A task also gives the fields after `origin`, by which a later one replaces it."""

    run: int
    origin: Origin
    task: int | None = None
    node: int | None = None
    enricher: str | None = None
    profile: str | None = None
    complete: bool = False
    looked_for: tuple[str, ...] = ()
    observed_at: str | None = None  # None: now


class FactSource(NamedTuple):
    citation: Citation | None = None
    topic: str = ""
    place: str = ""  # stands for the citation's locator, so that one citation can serve a whole file


NO_SOURCE = FactSource()


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def link_key(fields: dict[str, Any]) -> str:
    """The default key of a link, which tells it apart from other links between the same nodes."""
    return digest(encode(sorted(fields.items()))) if fields else ""


def rank_of(identity: Identity, chosen: bool) -> TypeRank:
    return TypeRank.FAMILY if identity.type == identity.family else TypeRank.CHOSEN if chosen else TypeRank.SUBTYPE


class Observation:
    """Collects facts and writes them in `finish`. `Store.observe` makes one inside its transaction."""

    def __init__(self, db: Database, captures: Captures, observer: Observer) -> None:
        self._db, self._captures, self.observer = db, captures, observer
        self._id = db.insert(
            """INSERT INTO observations (run, task, node, origin, enricher, profile, complete, observed_at, looked_for)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(observer.run, observer.task, observer.node, observer.origin, observer.enricher, observer.profile),
            *(observer.complete, observer.observed_at or now(), encode(sorted(observer.looked_for))),
        )
        self._keys = StoredKeys(db)
        self._cursor = db.connection.cursor()
        self._facts: list[tuple[Any, ...]] = []
        self._first_mentions: dict[int, list[Any]] = {}
        self._touched = Touched()
        self._capture_ids: dict[Capture, int] = {}
        self._last_cited: tuple[Capture | None, int | None] = None, None
        self._repeats: Counter[tuple[int, str, str]] = Counter()

    def mention(self, identity: Identity, source: FactSource = NO_SOURCE, *, chosen: bool = False) -> int:
        """Asserts that a node exists, and returns its id. With `chosen`, its type outranks what captures show."""
        node, visible = self._known_node(identity) or (self._insert_node(identity), False)
        rank = rank_of(identity, chosen)
        # One more plain mention changes nothing, and a much-linked node has too many facts to read again each time.
        changes_nothing = visible and rank == TypeRank.FAMILY and self.observer.origin not in EDITORS
        value = [rank, identity.type, identity.label, identity.fields]
        self._first_mentions.setdefault(node, value)
        self._add(node, None, MENTION, None, value, source)
        if not changes_nothing:
            self._touched.nodes.add(node)
        return node

    def support(self, node: int, source: FactSource = NO_SOURCE) -> None:
        """Keeps a node visible for as long as this observation stands, even if whatever first found it goes."""
        self.retype(node, None, TypeRank.SUPPORT, source=source)

    def retype(
        self, node: int, type: str | None, rank: TypeRank, title: str | None = None, source: FactSource = NO_SOURCE
    ) -> None:
        """Mentions a node again as it was last spelled, with another type, and the title that a capture shows."""
        sql = """SELECT facts.value FROM facts JOIN observations ON observations.id = observation
                 WHERE facts.node = ? AND field = '@node' AND facts.value IS NOT NULL
                 ORDER BY standing DESC, origin IN ('person', 'model') DESC, facts.id DESC LIMIT 1"""
        _, old_type, spelling, fields, *_ = self._first_mentions.get(node) or json.loads(self._db.value(sql, node))
        titled = [shorten_label(title)] if title else []
        self.set(node, MENTION, [rank, type or old_type, spelling, fields, *titled], source)

    def set(
        self, node: int, field: str, value: Any, source: FactSource = NO_SOURCE, volatile: tuple[str, ...] = ()
    ) -> None:
        """Sets a single value. None deletes the field, or the node when the field is MENTION."""
        self._add(node, None, field, None, value, source, volatile)
        self._touched.nodes.add(node)

    def add_item(
        self,
        node: int,
        field: str,
        value: Any,
        source: FactSource = NO_SOURCE,
        *,
        key: str | None = None,
        volatile: tuple[str, ...] = (),
    ) -> None:
        """Adds one item to a list. None with a `key` removes it. Equal items with no key are all kept."""
        if key is None:
            lasting = {k: v for k, v in value.items() if k not in volatile} if isinstance(value, dict) else value
            content = digest(encode(lasting))
            self._repeats[node, field, content] += 1
            key = f"#{content}-{self._repeats[node, field, content]}"
        self._add(node, None, field, key, value, source, volatile)
        self._touched.nodes.add(node)

    def add_visit(self, node: int, visit: Visit, topic: str) -> None:
        cited = visit.capture("text", "dom", "file", "response")
        source = FactSource(Citation(cited) if cited else None, topic)
        self._add(node, None, VISIT, f"{visit.captured_at} {visit.url}", self._captures.pack_visit(visit), source)
        self._touched.nodes.add(node)

    def link(
        self,
        ends: tuple[int, int],
        relation: str,
        fields: dict[str, Any],
        source: FactSource = NO_SOURCE,
        key: str | None = None,
    ) -> int:
        key = link_key(fields) if key is None else key
        link = self._known_link(ends, relation, key) or self._db.insert(INSERT_LINK, *ends, relation, key)
        self.set_link(link, fields, source)
        return link

    def withdraw_link(
        self, ends: tuple[int, int], relation: str, fields: dict[str, Any], source: FactSource, key: str | None
    ) -> None:
        """Deletes the link if anything still asserts it. An editor's own word on it outranks this."""
        link = self._known_link(ends, relation, link_key(fields) if key is None else key)
        if link and self._db.value("SELECT 1 FROM facts WHERE link = ? AND standing = 1 AND value IS NOT NULL", link):
            self.set_link(link, None, source)

    def set_link(self, link: int, fields: dict[str, Any] | None, source: FactSource = NO_SOURCE) -> None:
        """None deletes the link."""
        self._add(None, link, LINK, None, fields, source)
        self._touched.links.add(link)

    def family_of(self, node: int) -> str:
        return str(self._db.value("SELECT family FROM nodes WHERE id = ?", node))

    def finish(self) -> None:
        db, observer = self._db, self.observer
        columns = "observation, topic, node, link, field, item, value, volatile, capture, locator"
        insert_rows(db, f"facts ({columns})", self._facts)
        topics = encode(sorted({fact[1] for fact in self._facts}))
        db.execute("UPDATE observations SET topics = ? WHERE id = ?", topics, self._id)
        if observer.node is not None and observer.enricher is not None and observer.profile is not None:
            apply_supersession(db, observer.node, observer.enricher, observer.profile, self._touched)
        refresh(db, self._touched)

    def _known_node(self, identity: Identity) -> tuple[int, bool] | None:
        return self._stored_node(identity, self._keys.of(identity))

    def _stored_node(self, identity: Identity, key: str) -> tuple[int, bool] | None:
        """Returns the node's id, and whether it is visible under this name. A page's label is not its name."""
        sql = "SELECT id, visible AND (label = ? OR family = 'Url') FROM nodes WHERE family = ? AND key = ?"
        values = identity.label, identity.family, key
        known: tuple[int, bool] | None = self._cursor.execute(sql, values).get
        return known

    def _known_link(self, ends: tuple[int, int], relation: str, key: str) -> int | None:
        sql = "SELECT id FROM links WHERE source = ? AND target = ? AND relation = ? AND key = ?"
        known: int | None = self._cursor.execute(sql, (*ends, relation, key)).get
        return known

    def _insert_node(self, identity: Identity) -> int:
        return self._db.insert(INSERT_NODE, identity.family, identity.key, identity.type, identity.label)

    def _add(
        self,
        node: int | None,
        link: int | None,
        field: str,
        item: str | None,
        value: Any,
        source: FactSource,
        volatile: tuple[str, ...] = (),
    ) -> str | None:
        """Returns the value as it is stored."""
        capture, locator = None, ""
        if citation := source.citation:
            if citation.capture is not self._last_cited[0]:
                if citation.capture not in self._capture_ids:
                    self._capture_ids[citation.capture] = self._captures.record(citation.capture)
                self._last_cited = citation.capture, self._capture_ids[citation.capture]
            capture, locator = self._last_cited[1], source.place or citation.locator
        encoded, unstable = None if value is None else encode(value), encode(volatile) if volatile else None
        self._facts.append((self._id, source.topic, node, link, field, item, encoded, unstable, capture, locator))
        return encoded
