"""The features of what is known about two entities beside their names."""

from collections.abc import Iterator
from itertools import product

from rapidfuzz.distance import OSA

from graph_explorer.resolution.matching.entity import Entity
from graph_explorer.resolution.matching.feature import Feature
from graph_explorer.resolution.register_numbers import significant_part, split_key


def detail_features(one: Entity, other: Entity) -> Iterator[Feature]:
    if one.birth_dates and other.birth_dates:
        yield max((_birth_dates(*pair) for pair in product(one.birth_dates, other.birth_dates)), key=_weight)
    if numbers := list(filter(None, (_numbers(*pair) for pair in product(one.registry_keys, other.registry_keys)))):
        yield max(numbers, key=_weight)
    for name, weight in (("identifiers", 0.5), ("contacts", 0.25)):
        if shared := getattr(one, name) & getattr(other, name):
            yield Feature(f"same_{name}", weight, sorted(shared))
    if one.countries and other.countries:
        if shared := one.countries & other.countries:
            yield Feature("same_country_field", 0.03, sorted(shared))
        else:
            yield Feature("different_country", -0.15, sorted(one.countries), sorted(other.countries))
    if one.gender and other.gender and one.gender != other.gender:
        yield Feature("different_gender", -0.2)


def _birth_dates(one: str, other: str) -> Feature:
    """Dates are compared at the precision that both have. Lists often get one digit, or the year by one, wrong."""
    length = min(len(one), len(other))
    first, second = one[:length], other[:length]
    if first == second:
        return Feature("same_birth_date", {4: 0.1, 7: 0.16}.get(length, 0.25), first)
    is_swapped = first == second[:5] + second[8:] + second[4:7]
    is_year_off = abs(int(first[:4]) - int(second[:4])) == 1 and first[4:] == second[4:]
    is_placeholder = first[:4] == second[:4] and "-01-01" in (first[4:], second[4:])
    if is_swapped or is_placeholder:
        return Feature("near_birth_date", 0, one, other)
    if is_year_off or (length == 10 and OSA.distance(first, second) == 1):
        return Feature("near_birth_date", -0.15, one, other)
    return Feature("different_birth_date", -0.45, one, other)


def _numbers(key: str, other_key: str) -> Feature | None:
    """Numbers of two registers say nothing, and neither do those of different kinds, such as a tax number."""
    (one, register), (other, other_register) = split_key(key), split_key(other_key)
    if register and other_register:
        if register != other_register:
            return None
        is_same_kind = abs(len(one) - len(other)) <= 1
        if one != other:
            return Feature("different_registry_number", -0.5, one, other) if is_same_kind else None
        return Feature("same_registry_number", 0.9, one)
    if significant_part(one) == significant_part(other):
        return Feature("same_registry_number", 0.75 if len(one) >= 9 else 0.4, one)
    return Feature("different_registry_number", -0.2, one, other) if len(one) == len(other) else None


def _weight(feature: Feature) -> float:
    return feature.weight
