"""The standard form of an entity's fields, and when two values of a field mean the same."""

import json
import re
from typing import Any

from graph_explorer.messages import Message, message
from graph_explorer.model.folding import fold
from graph_explorer.resolution.addresses import parse_address
from graph_explorer.resolution.jurisdictions import is_placeholder, jurisdiction_code
from graph_explorer.resolution.periods import dates_in
from graph_explorer.resolution.register_numbers import JURISDICTION, registry_key

ALIASES = "aliases"
BIRTH_DATE = "birth_date"
ENTITY_FAMILIES = ("Person", "Organization")
_SHORT_FORMS = {"limited": "ltd", "incorporated": "inc", "corporation": "corp", "company": "co", "and": ""}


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


def exact_date(text: str) -> str | None:
    """The ISO form of a text that is one date. None if that would lose something, as with `c. 1970` or `03/04/1970`."""
    dates, parts = (
        dates_in(text),
        re.findall(r"\d+(?:st|nd|rd|th)?|[^\W\d]+|[?~<>]", re.sub(r"\b(?:de|of)\b", "", text)),
    )
    return dates[0] if len(dates) == 1 and len(parts) == len(dates[0].split("-")) else None


def comparison_key(field: str, value: Any, jurisdiction: Any = None) -> str:
    """Two values of a field with the same key differ only in how they are written."""
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True)
    match field:
        case "jurisdiction" | "country" | "nationality" if code := jurisdiction_code(text):
            return code
        case "birth_date" if date := exact_date(text):
            return date
        case "registry_number" if key := registry_key(text, jurisdiction):
            return key
        case "address" if address := parse_address(text):
            return address.key
        case "name":
            return "".join(_SHORT_FORMS.get(word, word) for word in re.findall(r"[^\W_]+", fold(text)))
        case "phone":
            return "".join(filter(str.isalnum, fold(text)))
    return re.sub(r"^(-?\d+)\.0$", r"\1", " ".join(text.casefold().split()))
