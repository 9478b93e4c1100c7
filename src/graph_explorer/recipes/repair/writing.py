"""Writing a repaired field into the text of types.yaml."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields as attributes
from typing import Any

from graph_explorer.extract.selectors import is_xpath
from graph_explorer.model.errors import InputError
from graph_explorer.model.recipe import AUTO_KEY, Field, Rule
from graph_explorer.recipes.language.editing import declared_types, with_fallback, with_type
from graph_explorer.recipes.repair.values import NEXT_PAGE
from graph_explorer.recipes.types_file import load_types


def written(field: Field, defaults: Mapping[str, Any]) -> Any:
    """The field as types.yaml spells it. `defaults` are the options that its type gives every rule."""
    rules = [_written_rule(rule, defaults) for rule in field.rules]
    return rules if rules[1:] else rules[0]


def defaults_of(text: str, type_name: str, *, next_page: bool = False) -> dict[str, Any]:
    entry = declared_types(text).get(type_name)
    own = entry.data() if entry else {}
    return {"locale": own.get("locale"), "mask": own.get("mask"), "convert": "url" if next_page else None}


def with_repair(text: str, type_name: str, old: Field, new: Field, *, next_page: bool = False) -> str:
    """Adds the new rules above or below the old ones, whose lines stay as they are, or else rewrites the field."""
    defaults = defaults_of(text, type_name, next_page=next_page)
    path = [NEXT_PAGE] if next_page else ["selectors", new.name]
    added = [_written_rule(rule, defaults) for rule in new.rules if rule not in old.rules]
    is_first = new.rules[0] not in old.rules
    extended = with_fallback(text, type_name, path, added, first=is_first)
    if extended is not None and set(old.rules) <= set(new.rules):
        return extended
    value = written(new, defaults)
    rewritten = with_type(text, type_name, *(({NEXT_PAGE: value}, {}) if next_page else ({}, {new.name: value})))
    with suppress(InputError):
        load_types(rewritten.encode())
        return rewritten
    # Other lines refer to the field's YAML anchors, so its old rules must stay.
    return with_fallback(text, type_name, path, added, first=True) or rewritten


def _written_rule(rule: Rule, defaults: Mapping[str, Any]) -> Any:
    given = {each.name: getattr(rule, each.name) for each in attributes(rule)}
    data = {name: value for name, value in given.items() if value and value != defaults.get(name)}
    if data.pop("auto_key", False) or rule.key:
        data["key"] = AUTO_KEY if rule.auto_key else list(rule.key) if rule.key[1:] else rule.key[0]
    if data.pop("fields", None):
        data["fields"] = {each.name: written(each, defaults) for each in rule.fields}
    if list(data) == ["css"] or (list(data) == ["xpath"] and is_xpath(data["xpath"])):
        return rule.css or rule.xpath
    return {"as" if name == "convert" else name: value for name, value in data.items()}
