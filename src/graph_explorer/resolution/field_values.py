"""The standard form of an entity's fields, and when two values of a field mean the same."""

import json
import re
from typing import Any

from graph_explorer.messages import Message, message
from graph_explorer.model.folding import fold
from graph_explorer.resolution.addresses import parse_address
from graph_explorer.resolution.jurisdictions import is_placeholder, jurisdiction_code
from graph_explorer.resolution.register_numbers import JURISDICTION, registry_key

ALIASES = "aliases"
ENTITY_FAMILIES = ("Person", "Organization")


def as_list(value: Any) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def standard_value(family: str, field: str, value: Any) -> Any:
    """A jurisdiction becomes its ISO 3166 code, and aliases become a list. Any other value stays as it is."""
    if field == JURISDICTION and family == "Organization" and isinstance(value, str):
        return jurisdiction_code(value) or value
    if field == ALIASES and family in ENTITY_FAMILIES and all(isinstance(each, str) for each in as_list(value)):
        names = re.split(r"[;|\n]", value) if isinstance(value, str) else as_list(value)  # a comma may be in a name
        return list(dict.fromkeys(filter(None, map(str.strip, names)))) or None
    return value


def unknown_jurisdiction(family: str, value: Any) -> Message | None:
    """The warning for a company's jurisdiction that names no known place."""
    is_stated = family == "Organization" and isinstance(value, str) and not is_placeholder(value)
    return message("entity.unknown_jurisdiction", value=value) if is_stated and not jurisdiction_code(value) else None


def comparison_key(field: str, value: Any, jurisdiction: Any = None) -> str:
    """Two values of a field with the same key differ only in how they are written."""
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    match field:
        case "jurisdiction" | "country" if code := jurisdiction_code(text):
            return code
        case "registry_number" if key := registry_key(text, jurisdiction):
            return key
        case "address" if address := parse_address(text):
            return address.key
        case "name" | "phone":
            return "".join(filter(str.isalnum, fold(text)))
    return re.sub(r"^(-?\d+)\.0$", r"\1", " ".join(text.casefold().split()))
