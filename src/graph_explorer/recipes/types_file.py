"""The built-in types and a project's types.yaml, as `Types`."""

import re
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files
from typing import Any, get_args

from graph_explorer.messages import message
from graph_explorer.model.errors import suggestion
from graph_explorer.model.recipe import FOLLOW_FILE, Recipe, all_rules
from graph_explorer.model.types import NaturalKey, NodeType, Types
from graph_explorer.recipes.language.entries import YamlEntry, decode, read_entries
from graph_explorer.recipes.starter_types import origin_of

TYPES_TEMPLATE = files(__package__).joinpath("types_template.yaml").read_text(encoding="utf-8")

_PAGE_KEYS = ("match", "about", "selectors", "steps", "next_page", "max_pages", "locale", "mask", "incomplete_if")
_RECIPE_KEYS = (*_PAGE_KEYS, "lookup")
_IDENTITY_KEYS = ("natural_key", "value_field", "registry_field")
_KEYS = ("name", "extends", "starter", "description", "icon", "color", "fields", *_IDENTITY_KEYS, *_RECIPE_KEYS)

Declaration = dict[str, YamlEntry]


@lru_cache(maxsize=8)
def load_types(data: bytes = b"", name: str = "types.yaml") -> Types:
    """The built-in types, amended and extended by the file `data`. A mistake is an InputError with its line."""
    built_in = _declarations(files(__package__).joinpath("builtin_types.yaml").read_bytes(), "builtin_types.yaml")
    own = _declarations(data, name)
    node_types: dict[str, NodeType] = {}
    for type_name in built_in | own:
        _resolve(type_name, built_in, own, node_types, ())
    recipes = _recipes(own, node_types)
    return Types(_with_recipe(node_types[each], recipes[each]) for each in built_in | own)


def _declarations(data: bytes, file_name: str) -> dict[str, Declaration]:
    declared: dict[str, Declaration] = {}
    for entry in read_entries(decode(data, file_name), file_name):
        given = entry.mapping(_KEYS)
        if "name" not in given:
            entry.fail(message("types.no_name"))
        name = given["name"].text()
        if not re.fullmatch(r"[^\W\d_][\w-]{0,99}", name) or name == FOLLOW_FILE:
            given["name"].fail(message("types.invalid_name", name=name))
        if name in declared:
            given["name"].fail(message("types.declared_twice", name=name, line=declared[name]["name"].line))
        declared[name] = given
    return declared


def _resolve(
    name: str,
    built_in: dict[str, Declaration],
    own: dict[str, Declaration],
    node_types: dict[str, NodeType],
    descendants: tuple[str, ...],
) -> NodeType:
    """Adds `name` to `node_types`, after its ancestors."""
    if name in node_types:
        return node_types[name]
    given = built_in.get(name) or own[name]
    parent = "Webpage" if any(key in given for key in _RECIPE_KEYS) else None
    if "extends" in given:
        parent = given["extends"].text()
        if parent not in built_in | own:
            given["extends"].fail(
                message("types.unknown_parent", name=name, parent=parent), suggestion(parent, built_in | own)
            )
        if parent in (*descendants, name):
            given["extends"].fail(
                message("types.circular_extends", chain=" extends ".join((*descendants, name, parent)))
            )
    node_type = NodeType(name=name, lineage=(name,))
    if parent is not None:
        base = _resolve(parent, built_in, own, node_types, (*descendants, name))
        node_type = replace(base, name=name, lineage=(name, *base.lineage), description="")
    node_type = replace(_declared(node_type, given, owns_identity=parent is None), built_in=name in built_in)
    if name not in built_in and (origin := origin_of(given)) and origin.is_outdated:
        node_type = replace(node_type, newer_starter=origin.name)
    if name in built_in and name in own:
        if "extends" in own[name] and own[name]["extends"].text() != parent:
            own[name]["extends"].fail(message("types.built_in_parent", name=name))
        node_type = _declared(node_type, own[name], owns_identity=False)
    node_types[name] = node_type
    return node_type


def _declared(node_type: NodeType, given: Declaration, *, owns_identity: bool) -> NodeType:
    keys = ("description", "icon", "color", *_IDENTITY_KEYS)
    changes: dict[str, Any] = {key: given[key].text() for key in keys if key in given}
    if "natural_key" in given:
        given["natural_key"].choice(get_args(NaturalKey))
    if "color" in given and not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}|[a-z]+", changes["color"]):
        given["color"].fail(message("types.invalid_color"))
    for key in ("natural_key", "value_field"):
        if key in given and not owns_identity and changes[key] != getattr(node_type, key):
            given[key].fail(message("types.inherited_identity", name=node_type.name, family=node_type.family, key=key))
    if "fields" in given:
        changes["fields"] = node_type.fields | _fields(given["fields"])
    return replace(node_type, **changes)


def _fields(entry: YamlEntry) -> dict[str, str]:
    if not entry.is_mapping:
        return {each.text(): "" for each in entry.items()}
    for each in entry.mapping().values():
        if each.is_mapping or each.is_list:
            each.fail(message("types.selectors_under_fields"))
    return {name: "" if each.is_empty else each.text() for name, each in entry.mapping().items()}


def _recipes(own: dict[str, Declaration], node_types: dict[str, NodeType]) -> dict[str, Recipe]:
    recipes: dict[str, Recipe] = {}
    for name, node_type in node_types.items():  # ancestors come first
        inherited = recipes[node_type.lineage[1]] if node_type.lineage[1:] else Recipe()
        recipes[name] = replace(inherited, match=(), lookups=())
        if keys := [key for key in _RECIPE_KEYS if key in own.get(name, {})]:
            from graph_explorer.recipes.language.recipes import read_recipe  # loads the selector libraries

            if node_type.family != "Url" and "lookup" in keys:
                own[name]["lookup"].fail(message("site.own_type", name=name))
            if node_type.family != "Url":
                own[name][keys[0]].fail(message("types.not_a_page", key=keys[0], name=name))
            recipes[name] = read_recipe(own[name], inherited, node_types)
    for name, given in own.items():
        if "selectors" in given:
            _check_follows(given["selectors"], recipes, (name,))
    return recipes


def _check_follows(entry: YamlEntry, recipes: dict[str, Recipe], path: tuple[str, ...]) -> None:
    for followed in {rule.follow for rule in all_rules(recipes[path[-1]].fields) if rule.follow} - {FOLLOW_FILE}:
        place = _entry_naming(entry, followed) or entry
        if followed in path:
            place.fail(message("types.circular_follow", chain=" follows ".join((*path, followed))))
        if not recipes[followed].fields:
            place.fail(message("types.follow_has_no_selectors", name=followed))
        _check_follows(place, recipes, (*path, followed))


def _entry_naming(entry: YamlEntry, followed: str) -> YamlEntry | None:
    if not entry.is_mapping and not entry.is_list:
        return entry if entry.key == "follow" and entry.node.value == followed else None
    children = entry.items() if entry.is_list else entry.mapping().values()
    return next(filter(None, (_entry_naming(child, followed) for child in children)), None)


def _with_recipe(node_type: NodeType, recipe: Recipe) -> NodeType:
    selected = {field.name: node_type.fields.get(field.name, "") for field in recipe.fields}
    return replace(node_type, recipe=recipe, fields=node_type.fields | selected)
