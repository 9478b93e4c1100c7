"""The built-in types and a project's types.yaml, as `Types`."""

import re
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files
from typing import Any, get_args

from graph_explorer.model.errors import did_you_mean
from graph_explorer.model.recipe import FOLLOW_FILE, Recipe, all_rules
from graph_explorer.model.types import NaturalKey, NodeType, Types
from graph_explorer.recipes.language.entries import Entry, decode, read_entries
from graph_explorer.recipes.starter_types import origin_of

TYPES_TEMPLATE = """\
# The types of this project: what to read from which pages.
#   gx types list               the types that exist
#   gx types add                starter types for well-known sites
#   gx types try TYPE URL       what each selector gives; writes nothing
#   gx run extract_dom_data URL --type TYPE
#
# Remove the leading "# " from the lines below to start. Keep selectors in quotes.
#
# - name: TeamPage
#   match: "https://example.org/team*"     # pages that match get this type
#   selectors:
#     heading: "h1"                        # CSS, or XPath when it starts with / ./ or (
#     updated: {css: "time", attr: datetime, as: date}
#     members:                             # a list of records, each also a linked Person
#       css: ".member"
#       many: true
#       node: Person
#       relation: lists
#       fields: {name: ".name", job_title: ".role"}
#   next_page: "a[rel=next]"
"""

_RECIPE_KEYS = ("match", "about", "selectors", "steps", "next_page", "max_pages", "locale", "mask", "incomplete_if")
_IDENTITY_KEYS = ("natural_key", "value_field", "registry_field")
_KEYS = ("name", "extends", "starter", "description", "icon", "color", "fields", *_IDENTITY_KEYS, *_RECIPE_KEYS)

Declaration = dict[str, Entry]


@lru_cache(maxsize=8)
def load_types(data: bytes = b"", name: str = "types.yaml") -> Types:
    """The built-in types, amended and extended by the file `data`. A mistake is an InputError with its line."""
    built_in = _declarations(files(__package__).joinpath("builtin_types.yaml").read_bytes(), "builtin_types.yaml")
    own = _declarations(data, name)
    shapes: dict[str, NodeType] = {}
    for type_name in built_in | own:
        _resolve(type_name, built_in, own, shapes, ())
    recipes = _recipes(own, shapes)
    return Types(_with_recipe(shapes[each], recipes[each]) for each in built_in | own)


def _declarations(data: bytes, file_name: str) -> dict[str, Declaration]:
    declared: dict[str, Declaration] = {}
    for entry in read_entries(decode(data, file_name), file_name):
        given = entry.mapping(_KEYS)
        if "name" not in given:
            entry.fail("This type has no `name`.")
        name = given["name"].text()
        if not re.fullmatch(r"[^\W\d_][\w-]{0,99}", name) or name == FOLLOW_FILE:
            given["name"].fail(f"{name!r} cannot name a type. Use letters and digits, as in ForumThread.")
        if name in declared:
            given["name"].fail(
                f"The type {name} is declared twice; the first is on line {declared[name]['name'].line}."
            )
        declared[name] = given
    return declared


def _resolve(
    name: str,
    built_in: dict[str, Declaration],
    own: dict[str, Declaration],
    shapes: dict[str, NodeType],
    heirs: tuple[str, ...],
) -> NodeType:
    """Adds `name` to `shapes`, after its ancestors."""
    if name in shapes:
        return shapes[name]
    given = built_in.get(name) or own[name]
    parent = "Webpage" if any(key in given for key in _RECIPE_KEYS) else None
    if "extends" in given:
        parent = given["extends"].text()
        if parent not in built_in | own:
            given["extends"].fail(f"{name} extends the unknown type {parent!r}.{did_you_mean(parent, built_in | own)}")
        if parent in (*heirs, name):
            given["extends"].fail(f"`extends` is circular: {' extends '.join((*heirs, name, parent))}.")
    shape = NodeType(name=name, lineage=(name,))
    if parent is not None:
        base = _resolve(parent, built_in, own, shapes, (*heirs, name))
        shape = replace(base, name=name, lineage=(name, *base.lineage), description="")
    shape = replace(_declared(shape, given, owns_identity=parent is None), built_in=name in built_in)
    if name not in built_in and (origin := origin_of(given)) and origin.is_outdated:
        shape = replace(shape, newer_starter=origin.name)
    if name in built_in and name in own:
        if "extends" in own[name] and own[name]["extends"].text() != parent:
            own[name]["extends"].fail(f"{name} is built in, so what it extends cannot change. Choose another name.")
        shape = _declared(shape, own[name], owns_identity=False)
    shapes[name] = shape
    return shape


def _declared(shape: NodeType, given: Declaration, *, owns_identity: bool) -> NodeType:
    keys = ("description", "icon", "color", *_IDENTITY_KEYS)
    changes: dict[str, Any] = {key: given[key].text() for key in keys if key in given}
    if "natural_key" in given:
        given["natural_key"].choice(get_args(NaturalKey))
    if "color" in given and not re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}|[a-z]+", changes["color"]):
        given["color"].fail('`color` must be a colour such as "#2563eb".')
    for key in ("natural_key", "value_field"):
        if key in given and not owns_identity and changes[key] != getattr(shape, key):
            given[key].fail(f"{shape.name} shares its keys with {shape.family}, so `{key}` cannot change.")
    if "fields" in given:
        changes["fields"] = shape.fields | _fields(given["fields"])
    return replace(shape, **changes)


def _fields(entry: Entry) -> dict[str, str]:
    if not entry.is_mapping:
        return {each.text(): "" for each in entry.items()}
    for each in entry.mapping().values():
        if each.is_mapping or each.is_list:
            each.fail("A type's `fields` are names with descriptions. What to read from a page goes under `selectors`.")
    return {name: "" if each.is_empty else each.text() for name, each in entry.mapping().items()}


def _recipes(own: dict[str, Declaration], shapes: dict[str, NodeType]) -> dict[str, Recipe]:
    recipes: dict[str, Recipe] = {}
    for name, shape in shapes.items():  # ancestors come first
        inherited = recipes[shape.lineage[1]] if shape.lineage[1:] else Recipe()
        recipes[name] = replace(inherited, match=())
        if keys := [key for key in _RECIPE_KEYS if key in own.get(name, {})]:
            from graph_explorer.recipes.language.recipes import read_recipe  # loads the selector libraries

            if shape.family != "Url":
                own[name][keys[0]].fail(
                    f"Only a page has `{keys[0]}`, and {name} does not extend Webpage. "
                    f"Declare a type for the page, with `about: {name}` or a field that has `node: {name}`."
                )
            recipes[name] = read_recipe(own[name], inherited, shapes)
    for name, given in own.items():
        if "selectors" in given:
            _check_follows(given["selectors"], recipes, (name,))
    return recipes


def _check_follows(entry: Entry, recipes: dict[str, Recipe], path: tuple[str, ...]) -> None:
    for followed in {rule.follow for rule in all_rules(recipes[path[-1]].fields) if rule.follow} - {FOLLOW_FILE}:
        place = _entry_naming(entry, followed) or entry
        if followed in path:
            place.fail(f"`follow` is circular: {' follows '.join((*path, followed))}. For paging, use `next_page`.")
        if not recipes[followed].fields:
            place.fail(f"`follow` names {followed}, which has no selectors. For a download, write `follow: file`.")
        _check_follows(place, recipes, (*path, followed))


def _entry_naming(entry: Entry, followed: str) -> Entry | None:
    if not entry.is_mapping and not entry.is_list:
        return entry if entry.key == "follow" and entry.node.value == followed else None
    children = entry.items() if entry.is_list else entry.mapping().values()
    return next(filter(None, (_entry_naming(child, followed) for child in children)), None)


def _with_recipe(shape: NodeType, recipe: Recipe) -> NodeType:
    selected = {field.name: shape.fields.get(field.name, "") for field in recipe.fields}
    return replace(shape, recipe=recipe, fields=shape.fields | selected)
