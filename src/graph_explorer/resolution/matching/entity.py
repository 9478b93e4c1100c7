"""What the matcher knows of a person or an organisation, wherever it comes from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from graph_explorer.resolution.field_values import as_list
from graph_explorer.resolution.jurisdictions import jurisdiction_code
from graph_explorer.resolution.periods import dates_in
from graph_explorer.resolution.register_numbers import plain_number, registry_key

Family = Literal["Person", "Organization"]
_COUNTRY_FIELDS = ("jurisdiction", "country", "nationality", "citizenship")
_IDENTIFIER_FIELDS = ("lei", "passport_number", "id_number", "tax_number", "imo_number", "wikidata_id")
_SHORTEST_IDENTIFIER = 6


@dataclass(frozen=True, kw_only=True)
class Entity:
    family: Family | None  # None where a list does not say which it is
    names: tuple[str, ...]  # the main name, then the aliases
    birth_dates: frozenset[str] = frozenset()  # ISO 8601, as precise as they are known
    countries: frozenset[str] = frozenset()
    registry_keys: frozenset[str] = frozenset()
    identifiers: frozenset[str] = frozenset()
    contacts: frozenset[str] = frozenset()
    gender: str | None = None

    @classmethod
    def from_fields(cls, family: Family | None, fields: Mapping[str, Any]) -> Self:
        """Takes a node's metadata, or a list entry with the same field names. Any value may be a list."""

        def values(*names: str) -> list[str]:
            held = [each for name in names if name in fields for each in as_list(fields[name])]
            return [text for each in held if (text := str(each).strip())] if held else held

        places = values("jurisdiction") or [""]
        identifiers = map(plain_number, values(*_IDENTIFIER_FIELDS))
        gender = "".join(values("gender")[:1])[:1].lower()
        return cls(
            family=family,
            names=tuple(dict.fromkeys(values("name", "aliases"))),
            birth_dates=frozenset(date for text in values("birth_date") for date in dates_in(text)),
            countries=frozenset(code[:2] for code in _present(map(jurisdiction_code, values(*_COUNTRY_FIELDS)))),
            registry_keys=_present(registry_key(number, places[0]) for number in values("registry_number")),
            identifiers=frozenset(each for each in identifiers if len(each) >= _SHORTEST_IDENTIFIER),
            contacts=frozenset("".join(each.lower().split()).rstrip("/") for each in values("email", "phone", "url")),
            gender=gender if gender in ("f", "m") else None,
        )

    @classmethod
    def from_node(cls, family: str, label: str, metadata: Mapping[str, Any]) -> Self:
        """The names of nodes that were merged into this one count as aliases."""
        names = [label, metadata.get("name"), *metadata.get("merged_names", ())]
        return cls.from_fields(as_family(family), {**metadata, "name": list(filter(None, names))})


def as_family(name: str | None) -> Family | None:
    return "Person" if name == "Person" else "Organization" if name == "Organization" else None


def _present(values: Iterable[str | None]) -> frozenset[str]:
    return frozenset(filter(None, values))
