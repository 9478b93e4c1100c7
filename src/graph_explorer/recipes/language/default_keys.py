"""Giving `key: auto` to the fields that are taught to make people or organisations."""

from typing import Any

from graph_explorer.model.recipe import AUTO_KEY
from graph_explorer.model.types import Types
from graph_explorer.recipes.language.editing import declared_types


def with_default_keys(selectors: dict[str, Any], text: str, type_name: str, types: Types) -> dict[str, Any]:
    """A field that makes nodes with no key in `text` stays so, since a key would make new nodes of them."""
    declared = declared_types(text).get(type_name)
    return _keyed_fields(selectors, declared.data().get("selectors") if declared else None, types)


def _keyed_fields(fields: dict[str, Any], stored: Any, types: Types) -> dict[str, Any]:
    stored = stored if isinstance(stored, dict) else {}
    return {name: _keyed(rule, stored.get(name), types) for name, rule in fields.items()}


def _keyed(rule: Any, stored: Any, types: Types) -> Any:
    stored = stored[0] if isinstance(stored, list) and stored else stored
    if isinstance(rule, list):
        return [_keyed(each, stored, types) for each in rule]
    if not isinstance(rule, dict):
        return rule
    stored = stored if isinstance(stored, dict) else {}
    was_keyless = "node" in stored and stored["node"] == rule.get("node") and "key" not in stored
    if types.is_a(str(rule.get("node")), "Person", "Organization") and not (was_keyless or {"key", "follow"} & {*rule}):
        rule = rule | {"key": AUTO_KEY}
    if isinstance(rule.get("fields"), dict):
        rule = rule | {"fields": _keyed_fields(rule["fields"], stored.get("fields"), types)}
    return rule
