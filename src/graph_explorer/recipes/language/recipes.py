"""What a type says about its pages: `match`, `about`, `steps`, `selectors`, `next_page` and `lookup`."""

from collections.abc import Mapping
from dataclasses import replace

from graph_explorer.messages import message
from graph_explorer.model.recipe import Field, Gap, Recipe
from graph_explorer.model.requests import Click, Scroll, Step, WaitFor
from graph_explorer.model.types import NodeType
from graph_explorer.recipes.language import expressions
from graph_explorer.recipes.language.about import read_about
from graph_explorer.recipes.language.entries import YamlEntry
from graph_explorer.recipes.language.lookups import read_lookup
from graph_explorer.recipes.language.rules import RuleReader

_MAX_PAGES = 10_000
_MAX_ITEMS = 1_000_000
_STEP_KEYS = {
    "click": ("repeat", "optional", "submit"),
    "scroll": ("in", "max_items", "until"),
    "wait_for": (),
    "wait": (),
}


def read_recipe(given: dict[str, YamlEntry], inherited: Recipe, types: Mapping[str, NodeType]) -> Recipe:
    """Selectors add to the inherited ones, `match` and `lookup` are never inherited, and the rest replaces what is."""
    locale = expressions.locale(given["locale"]) if "locale" in given else None
    reader = RuleReader(types, locale, expressions.regex(given["mask"]) if "mask" in given else None)
    patterns = tuple(each.selector() for each in given["match"].items()) if "match" in given else ()
    recipe = replace(inherited, match=patterns, lookups=())
    if "selectors" in given and not given["selectors"].is_empty:
        for name, entry in given["selectors"].mapping().items():
            if name == "url":
                entry.fail(message("types.field_named_url"))
            if name.startswith("@"):
                entry.fail(message("types.field_starts_with_at"))
        fields = {field.name: field for field in (*inherited.fields, *reader.fields(given["selectors"]))}
        recipe = replace(recipe, fields=tuple(fields.values()))
    if "about" in given:
        about = None if given["about"].is_empty else read_about(given["about"], recipe.fields, types)
        recipe = replace(recipe, about=about)
    if "steps" in given and not given["steps"].is_empty:
        recipe = replace(recipe, steps=tuple(_step(each) for each in given["steps"].items()))
    if "incomplete_if" in given:
        gaps = [] if given["incomplete_if"].is_empty else given["incomplete_if"].items()
        recipe = replace(recipe, incomplete_if=tuple(_gap(each, reader) for each in gaps))
    if "next_page" in given:
        recipe = replace(recipe, next_page=_next_page(given["next_page"], reader))
    if "max_pages" in given:
        recipe = replace(recipe, max_pages=given["max_pages"].number(_MAX_PAGES))
    if "lookup" in given:
        lookups = tuple(read_lookup(each, recipe, reader, _step) for each in given["lookup"].items())
        recipe = replace(recipe, lookups=lookups)
    return recipe


def _gap(entry: YamlEntry, reader: RuleReader) -> Gap:
    given = entry.mapping(("missing", "present", "reason"))
    if ("missing" in given) == ("present" in given):
        entry.fail(message("types.incomplete_if_needs_sign"))
    sign = "present" if "present" in given else "missing"
    field = reader.field(given[sign])
    if any(rule.fields or rule.node or rule.follow for rule in field.rules):
        given[sign].fail(message("types.incomplete_if_only_matches", key=sign))
    rule = field.rules[0]
    place = rule.selector or rule.json or rule.structured or rule.response
    stock = message("selector.present" if sign == "present" else "selector.missing", selector=place)
    return Gap(field, sign == "present", given["reason"].text() if "reason" in given else stock)


def _next_page(entry: YamlEntry, reader: RuleReader) -> Field:
    field = reader.field(entry)
    if any(rule.many or rule.fields or rule.node or rule.follow for rule in field.rules):
        entry.fail(message("types.next_page_is_one_link"))
    return Field(field.name, tuple(replace(rule, convert="url") for rule in field.rules))


def _step(entry: YamlEntry) -> Step:
    every_key = [key for action, keys in _STEP_KEYS.items() for key in (action, *keys)]
    actions = [key for key in entry.mapping(every_key) if key in _STEP_KEYS]
    if len(actions) != 1:
        entry.fail(message("types.step_needs_action"))
    action = actions[0]
    given = entry.mapping((action, *_STEP_KEYS[action]))
    if action == "click":
        flags = {key: given[key].flag() for key in _STEP_KEYS[action] if key in given}
        return Click(selector=expressions.selector(given[action]), **flags)
    if action == "scroll":
        return Scroll(
            direction="up" if given[action].choice(("up", "down")) == "up" else "down",
            pane=expressions.selector(given["in"]) if "in" in given else None,
            max_items=given["max_items"].number(_MAX_ITEMS) if "max_items" in given else None,
            until_known="until" in given and given["until"].choice(("known", "end")) == "known",
        )
    return WaitFor(selector=expressions.selector(given[action]))
