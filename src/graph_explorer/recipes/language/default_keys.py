"""Giving `key: auto` to the fields that are taught to make people or organisations."""

from typing import Any

from graph_explorer.model.recipe import AUTO_KEY
from graph_explorer.model.types import Types
from graph_explorer.recipes.language.editing import declared_types


def with_default_keys(selectors: dict[str, Any], text: str, type_name: str, types: Types) -> dict[str, Any]:
    """A field that makes nodes with no key in `text` stays so, since a key would make new nodes of them."""
    declared = declared_types(text).get(type_name)
    return _keyed_fields(selectors, declared.data().get("selectors") if declared else None, types)


def _keyed_fields(fields: dict[str, Any], held: Any, types: Types) -> dict[str, Any]:
    held = held if isinstance(held, dict) else {}
    return {name: _keyed(rule, held.get(name), types) for name, rule in fields.items()}


def _keyed(rule: Any, held: Any, types: Types) -> Any:
    held = held[0] if isinstance(held, list) and held else held
    if isinstance(rule, list):
        return [_keyed(each, held, types) for each in rule]
    if not isinstance(rule, dict):
        return rule
    held = held if isinstance(held, dict) else {}
    was_keyless = "node" in held and held["node"] == rule.get("node") and "key" not in held
    if types.is_a(str(rule.get("node")), "Person", "Organization") and not (was_keyless or {"key", "follow"} & {*rule}):
        rule = rule | {"key": AUTO_KEY}
    if isinstance(rule.get("fields"), dict):
        rule = rule | {"fields": _keyed_fields(rule["fields"], held.get("fields"), types)}
    return rule
