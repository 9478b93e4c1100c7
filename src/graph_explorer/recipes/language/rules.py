"""The `selectors` of a type."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from lxml.html.defs import tags as html_tags

from graph_explorer.extract.selectors import is_xpath
from graph_explorer.messages import message
from graph_explorer.model.errors import suggestion
from graph_explorer.model.recipe import AUTO_KEY, FOLLOW_FILE, Conversion, Field, Rule
from graph_explorer.model.types import NodeType
from graph_explorer.recipes.language import expressions
from graph_explorer.recipes.language.entries import YamlEntry

# What a field is read from, which decides what a bare string means.
Scope = Literal["page", "element", "json", "structured"]

_PLAIN_KEYS: dict[str, Callable[[YamlEntry], Any]] = {
    "attr": YamlEntry.text,
    "visible": YamlEntry.flag,
    "without": expressions.css,
    "response": YamlEntry.text,
    "many": YamlEntry.flag,
    "optional": YamlEntry.flag,
    "required": YamlEntry.flag,
    "mask": expressions.regex,
    "regex": expressions.regex,
    "locale": expressions.locale,
    "volatile": YamlEntry.flag,
    "node": YamlEntry.text,
    "relation": YamlEntry.text,
    "reverse": YamlEntry.flag,
    "platform": YamlEntry.text,
    "follow": YamlEntry.text,
}
_PLACES: dict[str, Callable[[YamlEntry], str]] = {
    "css": expressions.css,
    "xpath": expressions.xpath,
    "structured": expressions.dotted_path,
    "json": expressions.json_path,
}
_KEYS = (*_PLACES, *_PLAIN_KEYS, "template", "as", "key", "fields")
_EXCLUSIVE = ("css", "xpath", "structured", "response")
_NEEDS = {
    "relation": ("node", "follow"),
    "reverse": ("node",),
    "platform": ("node",),
    "key": ("fields",),
    "template": ("regex",),
}
_KEYS_OF_ELEMENTS = ("css", "xpath", "attr", "visible", "without")


@dataclass(frozen=True)
class RuleReader:
    types: Mapping[str, NodeType]  # without their recipes
    locale: str | None = None
    mask: str | None = None

    def fields(self, entry: YamlEntry, scope: Scope = "page") -> tuple[Field, ...]:
        return tuple(self.field(each, scope) for each in entry.mapping().values())

    def field(self, entry: YamlEntry, scope: Scope = "page") -> Field:
        rules = tuple(rule for each in _fallbacks(entry) for rule in self._rules(each, scope))
        if len({rule.many for rule in rules}) > 1:
            entry.fail(message("selector.mixed_many", key=entry.key))
        if any((rule.relation or entry.key) == "same_as" for rule in rules if rule.node or rule.follow):
            entry.fail(message("selector.reserved_relation"))
        return Field(entry.key, rules)

    def _rules(self, entry: YamlEntry, scope: Scope) -> list[Rule]:
        given = entry.mapping(_KEYS) if entry.is_mapping else {_bare_key(entry, scope): entry}
        auto_key = _has_auto_key(given)
        if auto_key:
            del given["key"]
        _check_combination(entry, given, scope)
        options = {key: read(given[key]) for key, read in _PLAIN_KEYS.items() if key in given}
        options["auto_key"] = auto_key
        options.setdefault("locale", self.locale)
        options.setdefault("mask", self.mask)
        if "template" in given:
            options["template"] = expressions.template(given["template"], options["regex"])
        if "as" in given:
            options["convert"] = given["as"].choice(get_args(Conversion))
        if "fields" in given:
            options["fields"] = self.fields(given["fields"], _scope_of_fields(given, scope))
        if "key" in given:
            options["key"] = _key(given["key"], options["fields"])
        rules = [Rule(**options)]
        self._check_references(rules[0], given)
        for key, read in _PLACES.items():
            if key in given:
                places: list[dict[str, Any]] = [{key: read(each)} for each in _fallbacks(given[key])]
                rules = [replace(rule, **place) for rule in rules for place in places]
        return rules

    def _check_references(self, rule: Rule, given: dict[str, YamlEntry]) -> None:
        if rule.relation == "same_as":
            given["relation"].fail(message("selector.reserved_relation"))
        if rule.follow not in (None, FOLLOW_FILE):
            named_type(given["follow"], self.types, FOLLOW_FILE)
        if rule.node is None:
            return
        node_type = named_type(given["node"], self.types)
        if rule.platform and node_type.natural_key != "account":
            given["platform"].fail(message("selector.platform_needs_account", type=node_type.name))
        names = {field.name for field in rule.fields}
        naming = {node_type.value_field} | ({"name", "url"} if node_type.natural_key == "account" else set())
        if names and node_type.natural_key and not rule.key and not names & naming:
            given["node"].fail(message("selector.unidentified_node", type=node_type.name, field=node_type.value_field))


def named_type(entry: YamlEntry, types: Mapping[str, NodeType], *other_choices: str) -> NodeType:
    if (name := entry.text()) not in types:
        hint = suggestion(name, [*types, *other_choices]) or message("types.declare_it", name=name)
        entry.fail(message("types.names_unknown_type", key=entry.key, name=name), hint)
    return types[name]


def _fallbacks(entry: YamlEntry) -> list[YamlEntry]:
    items = entry.items()
    if not items:
        entry.fail(message("yaml.empty_list", key=entry.key))
    if entry.is_list and entry.is_bracketed and len(items) == 1 and items[0].is_unquoted:
        text = items[0].text()
        if re.fullmatch(r"[\w-]+([~|^$*]?=.*)?", text) and text not in html_tags:
            entry.fail(message("yaml.selector_is_list", text=text))
    return items


def _has_auto_key(given: dict[str, YamlEntry]) -> bool:
    """A record's own field of that name wins."""
    is_asked = "node" in given and "key" in given and given["key"].data() == AUTO_KEY
    return is_asked and not ("fields" in given and AUTO_KEY in given["fields"].mapping())


def _bare_key(entry: YamlEntry, scope: Scope) -> str:
    if scope in ("json", "structured"):
        return scope
    return "xpath" if is_xpath(entry.text().strip()) else "css"


def _scope_of_fields(given: dict[str, YamlEntry], scope: Scope) -> Scope:
    if "json" in given or "response" in given:
        return "json"
    if "structured" in given:
        return "structured"
    return "element" if scope == "page" else scope


def _check_combination(entry: YamlEntry, given: dict[str, YamlEntry], scope: Scope) -> None:
    places = [key for key in _EXCLUSIVE if key in given]
    if len(places) > 1:
        given[places[1]].fail(message("selector.exclusive_keys", one=places[0], other=places[1]))
    if scope == "page" and not places and "json" not in given:
        entry.fail(message("selector.no_place", key=entry.key))
    for key, needed in _NEEDS.items():
        if key in given and not any(each in given for each in needed):
            given[key].fail(message("types.needs_other_key", key=key, needed=_either(needed)))
    reads_data = scope in ("json", "structured") or "response" in given or "structured" in given
    for key in given:
        if reads_data and key in _KEYS_OF_ELEMENTS:
            given[key].fail(message("selector.needs_elements", key=key, field=entry.key))
        if "fields" in given and (
            key in ("as", "follow", "regex", "without") or (key == "attr" and "json" not in given)
        ):
            given[key].fail(message("selector.for_one_value", key=key))
    if scope == "page" and "required" in given:
        given["required"].fail(message("selector.required_outside_record"))
    if scope != "page" and "response" in given:
        given["response"].fail(message("selector.response_in_record"))


def _either(keys: tuple[str, ...]) -> str:
    return message("types.either_key", one=keys[0], other=keys[1]) if keys[1:] else keys[0]


def _key(entry: YamlEntry, fields: tuple[Field, ...]) -> tuple[str, ...]:
    names = [field.name for field in fields]
    key = tuple(each.text() for each in entry.items())
    for name in key:
        if name not in names:
            hint = suggestion(name, names) or message("types.they_are", names=names)
            entry.fail(message("selector.unknown_key_field", name=name), hint)
    return key
