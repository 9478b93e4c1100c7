"""Turning claims, which name nodes by key, into facts, which name them by id."""

from collections.abc import Sequence
from typing import Any

from graph_explorer.messages import message
from graph_explorer.model.claims import Citation, Claim, Found, Link, Mention, MovedLink, NoValue, Reading, Ref, Value
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import identify
from graph_explorer.model.ids import parse_id
from graph_explorer.model.types import Types
from graph_explorer.resolution.field_values import (
    ALIASES,
    ENTITY_FAMILIES,
    as_list,
    standard_value,
    unknown_jurisdiction,
)
from graph_explorer.resolution.register_numbers import JURISDICTION, registered
from graph_explorer.store.facts import SAME_AS, TypeRank, encode
from graph_explorer.store.writing.mentions import link_mention
from graph_explorer.store.writing.observation import FactSource, Observation


class ClaimWriter:
    """`scope` is where nodes with no key of their own were found. A claim that cannot be stored becomes a warning."""

    def __init__(self, observation: Observation, types: Types, scope: str) -> None:
        self._observation, self._types, self._scope = observation, types, scope
        self._target = observation.observer.node
        self._mentioned: dict[tuple[Ref, str], int] = {}
        self._values: dict[tuple[Ref, str | None], Any] = {}
        self.found: dict[int, None] = {}  # in order of first mention
        self.warnings: dict[str, None] = {}

    def write(self, claims: Sequence[Claim]) -> None:
        self._values |= {(c.node, c.field): c.value for c in claims if isinstance(c, Value) and c.node and c.value}
        for claim in claims:
            try:
                self._write(claim)
            except InputError as error:
                self.warnings[message("store.claim_left_out", problem=str(error))] = None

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
            case Mention(doubt=None):
                document, entity = parse_id("n", claim.document), parse_id("n", claim.entity)
                link_mention(self._observation, document, entity, vars(claim), claim.citation)
                self.found |= {document: None, entity: None}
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
        value = claim.value
        if field in (ALIASES, JURISDICTION) and (family := self._observation.family_of(node)) in ENTITY_FAMILIES:
            value = standard_value(family, field, value)
            if field == JURISDICTION and (warning := unknown_jurisdiction(family, value)):
                self.warnings[warning] = None
            if field == ALIASES and claim.value is not None:  # as items, so that each source adds to the list
                for alias in as_list(value):
                    self._observation.add_item(node, field, alias, source, key=encode(alias))
                return
        if claim.many:
            self._observation.add_item(node, field, value, source, key=claim.item_key, volatile=claim.volatile)
        else:
            self._observation.set(node, field, value, source, claim.volatile)

    def _write_reading(self, claim: Reading) -> None:
        shown = claim.visit.capture("dom", "file", "response")
        source = FactSource(Citation(shown) if shown else None, claim.topic)
        node = self._node(claim.node, source)
        self._observation.add_visit(node, claim.visit, claim.topic)
        if claim.type is not None:
            self._observation.retype(node, self._types[claim.type].name, TypeRank.CAPTURED, claim.label, source)

    def _node(self, ref: Ref | None, source: FactSource, *, again: bool = False) -> int:
        """Each topic mentions its nodes itself, so that they last as long as its claims do."""
        if ref is None:
            if self._target is None:
                raise InputError(message("store.claim_without_node"))
            return self._target
        if again or (ref, source.topic) not in self._mentioned:
            node_type = self._types[ref.type]
            number, place = (self._values.get((ref, each)) for each in (node_type.registry_field, JURISDICTION))
            identity = registered(identify(ref, node_type, self._scope), node_type, number, place)
            node = self._mentioned[ref, source.topic] = self._observation.mention(identity, source)
            self.found[node] = None
        return self._mentioned[ref, source.topic]
