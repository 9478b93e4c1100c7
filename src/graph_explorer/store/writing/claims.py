"""Turning claims, which name nodes by key, into facts, which name them by id."""

from collections.abc import Sequence

from graph_explorer.model.claims import Citation, Claim, Found, Link, MovedLink, NoValue, Reading, Ref, Value
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import identify
from graph_explorer.model.types import Types
from graph_explorer.store.facts import SAME_AS, Rank
from graph_explorer.store.writing.observation import FactSource, Observation


class ClaimWriter:
    """`scope` is where nodes with no key of their own were found. A claim that cannot be stored becomes a warning."""

    def __init__(self, observation: Observation, types: Types, scope: str) -> None:
        self._observation, self._types, self._scope = observation, types, scope
        self._target = observation.observer.node
        self._mentioned: dict[tuple[Ref, str], int] = {}
        self._registry_numbers: dict[Ref, str] = {}
        self.found: dict[int, None] = {}  # in order of first mention
        self.warnings: dict[str, None] = {}

    def write(self, claims: Sequence[Claim]) -> None:
        for claim in claims:
            if isinstance(claim, Value) and claim.node and claim.value and self._is_registry(claim.node, claim.field):
                self._registry_numbers[claim.node] = str(claim.value)
        for claim in claims:
            try:
                self._write(claim)
            except InputError as error:
                self.warnings[f"Left out: {error}"] = None

    def _is_registry(self, ref: Ref, field: str) -> bool:
        return ref.type in self._types and field == self._types[ref.type].registry_field

    def _write(self, claim: Claim) -> None:
        if isinstance(claim, Reading):
            self._write_reading(claim)
            return
        source = FactSource(claim.citation, claim.topic)
        match claim:
            case Found():
                self._node(claim.node, source, again=True)
            case Value():
                self._write_value(claim, source)
            case Link():
                ends = self._node(claim.source, source), self._node(claim.target, source)
                # Only a person merges nodes.
                relation = f"claimed_{SAME_AS}" if claim.relation == SAME_AS else claim.relation
                self._observation.link(ends, relation, claim.fields, source, claim.key)
                if isinstance(claim, MovedLink) and (earlier := (self._node(None, source), ends[1])) != ends:
                    self._observation.withdraw_link(earlier, relation, claim.fields, source, claim.key)

    def _write_value(self, claim: Value, source: FactSource) -> None:
        node = self._node(claim.node, source)
        field = claim.field.lstrip("@")
        if claim.value is None and not (isinstance(claim, NoValue) and self._observation.observer.complete):
            return
        if claim.many:
            self._observation.add_item(node, field, claim.value, source, key=claim.item_key, volatile=claim.volatile)
        else:
            self._observation.set(node, field, claim.value, source, claim.volatile)

    def _write_reading(self, claim: Reading) -> None:
        shown = claim.visit.capture("dom", "file", "response")
        source = FactSource(Citation(shown) if shown else None, claim.topic)
        node = self._node(claim.node, source)
        self._observation.add_visit(node, claim.visit, claim.topic)
        if claim.type is not None:
            self._observation.retype(node, self._types[claim.type].name, Rank.CAPTURED, claim.label, source)

    def _node(self, ref: Ref | None, source: FactSource, *, again: bool = False) -> int:
        """Each topic mentions its nodes itself, so that they last as long as its claims do."""
        if ref is None:
            if self._target is None:
                raise InputError("a claim names no node.")
            return self._target
        if again or (ref, source.topic) not in self._mentioned:
            identity = identify(ref, self._types[ref.type], self._scope, self._registry_numbers.get(ref))
            node = self._mentioned[ref, source.topic] = self._observation.mention(identity, source)
            self.found[node] = None
        return self._mentioned[ref, source.topic]
