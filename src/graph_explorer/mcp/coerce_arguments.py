"""Correcting the mistakes that models make in a tool's arguments, where only one thing can be meant."""

import re
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

_CITED_IDS = re.compile(r"\[?n[0-9]+\]?(?:[,\s]+\[?n[0-9]+\]?)*")


def coerce_argument(name: str, value: Any, schema: dict[str, Any]) -> Any:
    """`value`, in the shape that its JSON Schema asks for. Anything else is left for validation to name."""
    kind = schema.get("anyOf", [schema])[0].get("type")
    if kind == "string" and type(value) is int:
        return str(value)
    if kind in ("array", "object") and isinstance(value, str):
        if value.lstrip().startswith(("[", "{")) and not _CITED_IDS.fullmatch(value):
            with suppress(ValueError):
                value = from_json(value)
        elif kind == "array":
            value = [value]
    if name == "id" and isinstance(value, str):
        return value.strip("[] ")
    if name == "targets" and isinstance(value, list):
        return [target for each in value for target in _ids_in(each) or [each]]
    if name == "params" and isinstance(value, dict):
        return {param: each for param, each in value.items() if each is not None}
    return value


def _ids_in(target: Any) -> list[str]:
    """Taken as a value, `[n12]` or `n1, n2` would be sent to a search engine."""
    return re.findall(r"n[0-9]+", target) if isinstance(target, str) and _CITED_IDS.fullmatch(target) else []
