"""The review queue: pairs of a node and an entry that may be the same, and what a person decided on each.

A candidate stands while a run that proposed it is not undone, and a decision stands while its own run is not undone.
The other entries of a register are out of the queue for as long as one stands accepted.
A rejection also lapses when the pair is proposed again with other data, and an accepted duplicate when it is unmerged.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from graph_explorer.home.database import Database
from graph_explorer.messages.coded import from_json, to_json
from graph_explorer.model.claims import Citation
from graph_explorer.resolution.matching.entity import Entity, as_family
from graph_explorer.resolution.matching.fingerprint import fingerprint
from graph_explorer.store.captures import Captures
from graph_explorer.store.facts import encode
from graph_explorer.store.queries.graph import Graph, NodeRow
from graph_explorer.store.sql import IN_LIST, MEMBERS
from graph_explorer.store.writing.current import next_revision

if TYPE_CHECKING:
    from graph_explorer.resolution.matching.matcher import Match

Kind = Literal["list", "register", "duplicate", "mention"]
Status = Literal["undecided", "accepted", "rejected"]
NO_RUN = 0  # proposes the duplicates, which follow from the graph itself
_PRECEDENCE = ("accepted", "undecided", "rejected")
# A party has one of each in a register. It can have several records as an officer, or in a leak.
_OWN_NUMBERS = ("registry_number", "lei", "cik", "siren", "wikidata_id")
_SITE_ENTRY = "_entry"  # ends the name of the field that holds the entry chosen on a site

_STATUS = """coalesce((SELECT decisions.status FROM decisions CROSS JOIN runs ON runs.id = run
    WHERE candidate = candidates.id AND runs.status != 'undone'
        AND iif(decisions.status = 'accepted', candidates.kind != 'duplicate' OR twin.id = head.id,
            decisions.fingerprint = candidates.fingerprint)
    ORDER BY run DESC LIMIT 1), 'undecided')"""
_IS_PROPOSED = """EXISTS (SELECT 1 FROM proposals LEFT JOIN runs ON runs.id = run
    WHERE candidate = candidates.id AND runs.status IS NOT 'undone')"""
_SELECT = f"""SELECT candidates.id, {_STATUS} AS decided, head.id, kind, source, entry, entry_type, entry_key, fields,
        capture, locator, score, reasons, twin.id
    FROM candidates CROSS JOIN nodes AS own ON own.id = node
    CROSS JOIN nodes AS head ON head.id = coalesce(own.merged_into, own.id)
    LEFT JOIN nodes AS second ON second.id = other
    LEFT JOIN nodes AS twin ON twin.id = coalesce(second.merged_into, second.id)
    WHERE head.visible AND (other IS NULL OR twin.visible)
        AND (decided != 'undecided' OR ({_IS_PROPOSED} AND twin.id IS NOT head.id))"""


@dataclass(frozen=True, kw_only=True)
class Entry:
    """The other side of a pair. `fields` has `name` and the matcher's other field names, and may have more."""

    source: str  # the name of the list or register
    id: str  # the source's own reference
    type: str | None  # Person or Organization; None where the source does not say
    fields: dict[str, Any]
    citation: Citation | None = None  # its file must be in the project's evidence
    key: str | None = None  # the key by which enrichers name it, as in `Ref`

    @property
    def entity(self) -> Entity:
        return Entity.from_fields(as_family(self.type), self.fields)

    @property
    def name(self) -> str:
        return next(iter(self.entity.names), self.id)


@dataclass(frozen=True, kw_only=True)
class Proposal:
    kind: Kind
    node: NodeRow
    entry: Entry
    score: float
    reasons: Sequence[str]
    other: NodeRow | None = None  # the second node of a duplicate, or the document of a mention

    @property
    def fingerprint(self) -> str:
        twin = self.other if self.kind == "duplicate" else None
        return fingerprint(entity_of(self.node), entity_of(twin) if twin else self.entry.entity)


@dataclass(frozen=True, kw_only=True)
class CandidateRow(Proposal):
    id: int
    status: Status

    @property
    def pair(self) -> object:
        """Equal for the candidates that merges have made into one."""
        is_merged = self.other and self.other.id == self.node.id
        return self.id if is_merged else (self.kind, self.entry.source, frozenset((f"n{self.node.id}", self.entry.id)))

    def rules_out(self, other: "CandidateRow") -> bool:
        """Whether this is a node's accepted entry in a register, and the other is another party in that register."""
        if (self.status, self.kind, other.kind) != ("accepted", "register", "register"):
            return False
        own, others = self.entry.fields, other.entry.fields
        numbers = [name for name in own.keys() & others.keys() if name in _OWN_NUMBERS or name.endswith(_SITE_ENTRY)]
        is_same_search = (self.node.id, self.entry.source) == (other.node.id, other.entry.source)
        return is_same_search and any(own[name] != others[name] for name in numbers)


def entity_of(node: NodeRow) -> Entity:
    return Entity.from_node(node.family, node.label, node.metadata)


def match_of(kind: Kind, node: NodeRow, entry: Entry) -> "Match":
    from graph_explorer.resolution.matching.matcher import compare, compare_with_listed

    return (compare_with_listed if kind == "list" else compare)(entity_of(node), entry.entity)


def node_entry(node: NodeRow) -> Entry:
    return Entry(source="project", id=f"n{node.id}", type=node.type, fields=node.metadata | {"name": node.label})


class Candidates:
    def __init__(self, db: Database, captures: Captures, graph: Graph) -> None:
        self._db, self._captures, self._graph = db, captures, graph

    def propose(self, run: int, proposals: Iterable[Proposal]) -> list[CandidateRow]:
        """Queues the pairs and returns them, best first. A pair that is known keeps its id and its decision."""
        with self._db.transaction():
            ids = [self._store(each) for each in proposals]
            self._db.execute("INSERT OR IGNORE INTO proposals SELECT value, ? FROM json_each(?)", run, encode(ids))
            if ids and run != NO_RUN:
                next_revision(self._db)
        return self.by_id(ids)

    def withdraw(self, kind: Kind, nodes: Iterable[int] | None = None, sources: Iterable[str] | None = None) -> None:
        """Takes undecided pairs off the queue. Call it before `propose`, so that what no longer matches goes."""
        where, values = _filter(kind, nodes, sources)
        self._db.execute(f"DELETE FROM proposals WHERE candidate IN (SELECT id FROM candidates WHERE {where})", *values)

    def select(
        self, status: Status | None = "undecided", kind: Kind | None = None, nodes: Iterable[int] | None = None
    ) -> list[CandidateRow]:
        """Merging nodes can make two pairs into one. That one is accepted if either was, and waits if either does."""
        where, values = _filter(kind, nodes, None)
        rows, distinct = self._read(where, *values), dict[object, int]()
        for row in sorted(rows, key=lambda each: _PRECEDENCE.index(each.status)):
            distinct.setdefault(row.pair, row.id)
        chosen: dict[int, list[CandidateRow]] = {}
        for row in rows:
            if (row.status, row.kind) == ("accepted", "register"):
                chosen.setdefault(row.node.id, []).append(row)
        return [
            row
            for row in rows
            if distinct[row.pair] == row.id
            and status in (None, row.status)
            and not (row.status == "undecided" and any(each.rules_out(row) for each in chosen.get(row.node.id, ())))
        ]

    def rescore(self) -> None:
        """Gives new scores and reasons to the waiting hits whose nodes have changed since they were compared."""
        hits = "kind IN ('list', 'register')"
        compared: dict[int, str] = dict(self._db.rows(f"SELECT id, fingerprint FROM candidates WHERE {hits}"))
        waiting = self._read(f"{hits} AND decided = 'undecided'")
        if stale := [row for row in waiting if row.fingerprint != compared.get(row.id)]:
            with self._db.transaction():
                for row in stale:
                    match = match_of(row.kind, row.node, row.entry)
                    sql = "UPDATE candidates SET score = ?, reasons = ?, fingerprint = ? WHERE id = ?"
                    self._db.execute(sql, match.score, encode(to_json(match.reasons)), row.fingerprint, row.id)

    def without_rejected(self, duplicates: Iterable[Proposal]) -> list[Proposal]:
        sql = """SELECT node, entry, decisions.fingerprint FROM decisions JOIN candidates ON candidates.id = candidate
                 JOIN runs ON runs.id = run AND runs.status != 'undone'
                 WHERE candidates.kind = 'duplicate' AND decisions.status = 'rejected'"""
        rejected = set(self._db.rows(sql))
        nodes = {row[0] for row in rejected}
        return [
            each
            for each in duplicates
            if each.node.id not in nodes or (each.node.id, each.entry.id, each.fingerprint) not in rejected
        ]

    def list_hits(self, nodes: Iterable[int]) -> dict[int, list[CandidateRow]]:
        """The undecided and the accepted list hits of each of these nodes that has any."""
        hits: dict[int, list[CandidateRow]] = {}
        for each in self.select(None, "list", nodes):
            if each.status != "rejected":
                hits.setdefault(each.node.id, []).append(each)
        return hits

    def by_id(self, ids: Iterable[int]) -> list[CandidateRow]:
        return self._read(f"candidates.id {IN_LIST}", encode(list(ids)))

    def later_decision(self, run: int) -> int | None:
        """A run that is not undone and has since decided on one of this run's candidates."""
        later: int | None = self._db.value(
            """SELECT max(later.run) FROM decisions AS own JOIN decisions AS later USING (candidate)
               JOIN runs ON runs.id = later.run AND runs.status != 'undone' WHERE own.run = ?1 AND later.run > ?1""",
            run,
        )
        return later

    def decide(self, run: int, candidate: CandidateRow, status: Status) -> None:
        """A rejection covers the candidates that merges have made the same pair, lest one take its place."""
        seen, ids = candidate.fingerprint, {candidate.id}
        if status == "rejected":
            where, values = _filter(candidate.kind, [candidate.node.id], [candidate.entry.source])
            ids |= {
                row.id for row in self._read(where, *values) if (row.pair, row.status) == (candidate.pair, "undecided")
            }
        for id in ids:
            self._db.execute("UPDATE candidates SET fingerprint = ? WHERE id = ?", seen, id)
            self._db.execute("INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?)", id, run, status, seen)

    def _store(self, proposal: Proposal) -> int:
        db, entry, other = self._db, proposal.entry, proposal.other
        pair = proposal.kind, entry.source, entry.id
        known = f"""WITH {MEMBERS} SELECT candidates.id FROM members CROSS JOIN candidates ON node = members.id
                    WHERE kind = ?2 AND source = ?3 AND entry = ?4"""
        added = "INSERT INTO candidates (node, other, kind, source, entry) VALUES (?, ?, ?, ?, ?)"
        candidate: int = db.value(known, encode([proposal.node.id]), *pair) or db.insert(
            added, proposal.node.id, other.id if other else None, *pair
        )
        cited = (
            (self._captures.record(entry.citation.capture), entry.citation.locator) if entry.citation else (None, "")
        )
        db.execute(
            """UPDATE candidates SET entry_type = ?, entry_key = ?, fields = ?, capture = ?, locator = ?, score = ?,
               reasons = ?, fingerprint = ? WHERE id = ?""",
            *(
                entry.type,
                entry.key,
                encode({} if proposal.kind == "duplicate" else entry.fields),
                *cited,
                proposal.score,
            ),
            *(encode(to_json(proposal.reasons)), proposal.fingerprint, candidate),
        )
        return candidate

    def _read(self, where: str, *values: Any) -> list[CandidateRow]:
        rows = self._db.rows(f"{_SELECT} AND {where} ORDER BY score DESC, candidates.id", *values)
        nodes = self._graph.nodes({node for row in rows for node in (row[2], row[-1]) if node})
        captures = self._captures.by_id({row[9] for row in rows if row[9]})
        found = []
        for id, status, node, kind, source, entry_id, type, key, fields, capture, locator, score, reasons, twin in rows:
            citation = Citation(captures[capture], locator) if capture in captures else None
            entry = Entry(source=source, id=entry_id, type=type, key=key, fields=json.loads(fields), citation=citation)
            found.append(
                CandidateRow(
                    id=id,
                    status=status,
                    kind=kind,
                    node=nodes[node],
                    entry=node_entry(nodes[twin]) if kind == "duplicate" else entry,
                    other=nodes.get(twin),
                    score=score,
                    reasons=from_json(json.loads(reasons)),
                )
            )
        return found


def _filter(kind: Kind | None, nodes: Iterable[int] | None, sources: Iterable[str] | None) -> tuple[str, list[Any]]:
    conditions, values = ["kind = coalesce(?, kind)"], list[Any]([kind])
    if nodes is not None:
        group = f"(SELECT value FROM json_each(?) UNION SELECT id FROM nodes WHERE merged_into {IN_LIST})"
        conditions.append(f"(node IN {group} OR other IN {group})")
        values += [encode(list(nodes))] * 4
    if sources is not None:
        conditions.append(f"source {IN_LIST}")
        values.append(encode(list(sources)))
    return " AND ".join(conditions), values
