"""The `about` key of a type, which names the entity that its pages describe."""

from collections.abc import Collection, Mapping

from graph_explorer.messages import message
from graph_explorer.model.errors import suggestion
from graph_explorer.model.recipe import About, Field
from graph_explorer.model.types import NodeType
from graph_explorer.recipes.language import expressions
from graph_explorer.recipes.language.entries import YamlEntry
from graph_explorer.recipes.language.rules import named_type


def read_about(entry: YamlEntry, fields: tuple[Field, ...], types: Mapping[str, NodeType]) -> About:
    """`fields` are the type's selectors, with the inherited ones."""
    given = entry.mapping(("node", "name", "key", "fields")) if entry.is_mapping else {"node": entry}
    if "node" not in given:
        entry.fail(message("types.about_needs_node"))
    node_type = named_type(given["node"], types)
    if node_type.family == "Url":
        given["node"].fail(message("types.about_a_page", type=node_type.name))
    single = [each.name for each in fields if not each.many and not any(rule.fields for rule in each.rules)]
    if "name" not in given and node_type.value_field not in single:
        entry.fail(message("types.about_needs_name", type=node_type.name))
    name = _field_name(given["name"], single) if "name" in given else node_type.value_field

    selected = [each.name for each in fields]
    copied = {each: each for each in selected if each in node_type.fields}
    if "fields" in given:
        copied |= {own: _field_name(each, selected) for own, each in given["fields"].mapping().items()}
    copied.pop(node_type.value_field, None)

    key, address_regex, address_template = given.get("key"), None, None
    if key is not None and key.is_mapping:
        parts = key.mapping(("regex", "template"))
        if "regex" not in parts:
            key.fail(message("types.needs_other_key", key="key", needed="regex"))
        address_regex, key = expressions.regex(parts["regex"]), None
        address_template = expressions.template(parts["template"], address_regex) if "template" in parts else None
    key_fields = tuple(_field_name(each, [*single, "url"]) for each in key.items()) if key else ()
    return About(node_type.name, name, key_fields, tuple(copied.items()), address_regex, address_template)


def _field_name(entry: YamlEntry, known: Collection[str]) -> str:
    if (name := entry.text()) not in known:
        hint = suggestion(name, known) or (message("types.choices", names=known) if known else None)
        entry.fail(message("types.about_unknown_field", name=name), hint)
    return name
