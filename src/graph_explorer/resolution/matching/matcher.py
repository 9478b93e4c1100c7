"""Scoring two entities. The names start at 1, and each feature adds to that or takes from it."""

from dataclasses import dataclass, replace
from itertools import product

from rapidfuzz import fuzz

from graph_explorer.messages import Message
from graph_explorer.resolution.matching.details import detail_features
from graph_explorer.resolution.matching.entity import Entity, Family
from graph_explorer.resolution.matching.feature import Feature
from graph_explorer.resolution.matching.names import Name, organization_name, person_name
from graph_explorer.resolution.matching.organization_names import organization_name_features
from graph_explorer.resolution.matching.person_names import person_name_features

THRESHOLD = 0.7
_NAME_ALONE = 0.95  # so that a birth date or a number ranks a pair above one of equal names
_MOST_NAME_PAIRS = 12
_OTHER_TYPE = Feature("listed_as_other_type", -0.15)


@dataclass(frozen=True)
class Match:
    """The score ranks pairs from 0 to 1. It is not a probability."""

    score: float
    features: tuple[Feature, ...]

    @property
    def is_match(self) -> bool:
        return self.score >= THRESHOLD

    @property
    def reasons(self) -> list[Message]:
        return [feature.reason for feature in self.features]


def compare(one: Entity, other: Entity) -> Match:
    if one.family and other.family and one.family != other.family:
        return Match(0, (Feature("different_type", -1),))
    known = one.family or other.family
    families: tuple[Family, ...] = (known,) if known else ("Person", "Organization")
    by_name = max(
        (compare_names(*pair, family) for family in families for pair in _likeliest_names(one, other, family)),
        key=lambda match: match.score,
        default=Match(0, (Feature("nothing_shared", -1),)),
    )
    details = tuple(detail_features(one, other))
    return Match(_bounded(by_name.score + sum(each.weight for each in details)), by_name.features + details)


def may_be_mistyped(entity: Entity) -> bool:
    """A column of owners or suppliers gives all its names one type. A birth date or a legal form settles it."""
    if entity.family == "Person":
        return not entity.birth_dates
    return not any(organization_name(name).legal_forms for name in entity.names)


def compare_with_listed(entity: Entity, listed: Entity) -> Match:
    """A wrong type must not hide a listed party, so an entry of the other type counts if the names are very close."""
    if None in (entity.family, listed.family) or entity.family == listed.family or not may_be_mistyped(entity):
        return compare(entity, listed)
    match = compare(replace(entity, family=listed.family), listed)
    return Match(_bounded(match.score + _OTHER_TYPE.weight), (*match.features, _OTHER_TYPE))


def compare_names(one: Name, other: Name, family: Family) -> Match:
    features = tuple((person_name_features if family == "Person" else organization_name_features)(one, other))
    score = _bounded(min(1 + sum(each.weight for each in features), _NAME_ALONE))
    if features:
        summary = "similar_names" if score >= THRESHOLD else "different_names"
    else:
        summary = "same_name" if one.text.casefold() == other.text.casefold() else "equivalent_names"
    return Match(score, (Feature(summary, 0, one.text, other.text), *features))


def parse_name(text: str, family: Family) -> Name:
    return person_name(text) if family == "Person" else organization_name(text)


def _likeliest_names(one: Entity, other: Entity, family: Family) -> list[tuple[Name, Name]]:
    """Listed people have dozens of aliases, so only the pairs that look most alike are compared in full."""
    names, other_names = ([parse_name(text, family) for text in each.names] for each in (one, other))
    pairs = list(product(names, other_names))
    if len(pairs) > _MOST_NAME_PAIRS:
        pairs.sort(key=lambda pair: -fuzz.ratio(pair[0].sorted_keys, pair[1].sorted_keys))
    return pairs[:_MOST_NAME_PAIRS]


def _bounded(score: float) -> float:
    return round(min(max(score, 0), 1), 2)
