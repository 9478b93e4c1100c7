"""An entry of a site: whether it is the node that was looked up, and what it then says of that node."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from typing import Any

from graph_explorer.messages import message
from graph_explorer.model.claims import Citation, Claim, PossibleMatch, Value
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types
from graph_explorer.recipes.lookup.query import SiteQuery
from graph_explorer.recipes.reading.claims import field_claims
from graph_explorer.recipes.reading.results import FieldResult, FieldResults, all_field_items, with_followed_fields
from graph_explorer.resolution.field_values import ALIASES
from graph_explorer.resolution.matching.entity import Entity, as_family
from graph_explorer.resolution.matching.matcher import Match, compare


@dataclass(frozen=True)
class SiteEntry:
    fields: dict[str, Any]  # under the names that the matcher knows
    citation: Citation
    url: str | None = None

    @property
    def name(self) -> str:
        return str(self.fields.get("name") or "")

    @property
    def id(self) -> str:
        """A number outlasts an address, which may hold a session. An entry with neither is known by its content."""
        known = self.fields.get("registry_number") or self.url
        content = json.dumps(self.fields, sort_keys=True).encode()
        return str(known or hashlib.blake2b(content, digest_size=6).hexdigest())


@dataclass(frozen=True)
class EntryMatcher:
    """Compares a site's entries with the node of one query."""

    node: Subject
    query: SiteQuery
    types: Types

    @property
    def topic(self) -> str:
        """Each site has its own topics, so that a look-up on one withdraws nothing that another said."""
        return f"site:{self.query.site.name}:"

    def is_accepted(self, entry: SiteEntry) -> bool:
        """Whether a person chose this entry in the review queue."""
        return str(self.node.metadata.get(self._choice_field)) == entry.id

    def score(self, entry: SiteEntry) -> float:
        return self._compare(entry.fields, self._own_fields).score

    def objections(self, entry: SiteEntry) -> list[str] | None:
        """Why the entry seems to be someone else. It is None when there is nothing to compare."""
        features = self._compare(entry.fields, self._own_fields).features
        if numbers := [each.reason for each in features if each.name == "different_registry_number"]:
            return list(numbers)
        if not (entry.name and self._has_name):
            return [] if any(each.name == "same_registry_number" for each in features) else None
        # A mistyped number finds another company with that very number, so what was sent proves nothing.
        sent = {value for name, value in self.query.values.items() if name not in (self._name_field, "label")}
        unsent = {name: value for name, value in self._own_fields.items() if name == "name" or str(value) not in sent}
        matches = (self._compare(entry.fields, own) for own in (unsent, self._own_fields))
        failed = next((match for match in matches if not self._is_certain(match)), None)
        return list(failed.reasons) if failed else []

    def _is_certain(self, match: Match) -> bool:
        """A company with one more word in its name, such as Holdings, is often another company of the same group."""
        names = {feature.name for feature in match.features}
        is_relative = self.types[self.node.type].family == "Organization" and "extra_words" in names
        return match.is_match and (not is_relative or "same_registry_number" in names)

    def candidate(self, entry: SiteEntry) -> PossibleMatch:
        fields = entry.fields | {self._choice_field: entry.id}
        family = as_family(self.types[self.node.type].family)
        return PossibleMatch(self.query.site.name, entry.id, fields, entry.citation, family, topic=self.topic)

    def entry_of(self, results: FieldResults, url: str | None) -> SiteEntry | None:
        """The entry that the type's selectors read, or None when they gave no value."""
        fields = self._renamed(results)
        plain = {name: each for name, each in fields.items() if each.items and not each.items[0].rule.fields}
        naming = plain.pop(self._name_field, None)
        if (first := naming.items[0] if naming else next(all_field_items(results), None)) is None:
            return None
        data = {name: each.data for name, each in plain.items()}
        return SiteEntry(data | ({"name": naming.data} if naming else {}), first.citation, url)

    def claims(self, results: FieldResults, url: str) -> list[Claim]:
        """The node keeps the name that its user knows it by. Another spelling becomes an alias."""
        fields = self._renamed(results)
        claims: list[Claim] = []
        own_name = self.node.metadata.get(self._name_field, self.node.label)
        if (naming := fields.get(self._name_field)) and naming.items and self._has_name and naming.data != own_name:
            del fields[self._name_field]
            claims += [Value(ALIASES, each.data, each.citation, many=True, topic="name") for each in naming.items]
        claims += field_claims(fields, self.types, url)
        return [replace(claim, topic=self.topic + claim.topic) for claim in claims]

    def summary(self, entry: SiteEntry, results: FieldResults) -> str:
        count = sum(bool(each.items) for each in results.values())
        name = entry.name or self.node.label
        return message("site.one", site=self.query.site.name, name=name, count=count, total=len(results))

    def _renamed(self, results: FieldResults) -> dict[str, FieldResult]:
        """The type's `about` says which of its fields fill which of the node's."""
        fields, about = with_followed_fields(results), self.query.site.recipe.about
        pairs = ((self._name_field, about.name), *about.fields) if about else ()
        moved = {selected for _, selected in pairs}
        kept = {name: each for name, each in fields.items() if name not in moved}
        return kept | {own: fields[selected] for own, selected in pairs}

    def _compare(self, entry: dict[str, Any], own: dict[str, Any]) -> Match:
        family = as_family(self.types[self.node.type].family)
        return compare(Entity.from_fields(family, own), Entity.from_fields(family, entry))

    @property
    def _own_fields(self) -> dict[str, Any]:
        names = [self.node.label, self.node.metadata.get(self._name_field), *self.node.metadata.get("merged_names", ())]
        return self.node.metadata | {"name": list(filter(None, names))}

    @property
    def _has_name(self) -> bool:
        """A table that has only numbers names its rows by them."""
        label, node_type = self.node.label, self.types[self.node.type]
        numbers = (value for name, value in self.query.values.items() if name not in (self._name_field, "label"))
        return bool(node_type.natural_key) or (any(map(str.isalpha, label)) and label not in numbers)

    @property
    def _name_field(self) -> str:
        return self.types[self.node.type].value_field

    @property
    def _choice_field(self) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", self.query.site.name).lower() + "_entry"
