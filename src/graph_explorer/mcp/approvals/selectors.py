"""What saving or repairing a type would replace, or let later runs do unasked."""

import re
from collections.abc import Iterator
from functools import reduce
from typing import Any

from graph_explorer.mcp.approvals.concern import Concern
from graph_explorer.mcp.replies import as_text
from graph_explorer.mcp.tool import Arguments
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import InputError
from graph_explorer.model.recipe import Rule, all_rules
from graph_explorer.operations.teaching.repair import repair_type
from graph_explorer.operations.teaching.types import types_text, without_line
from graph_explorer.operations.workspace import Workspace
from graph_explorer.recipes.language.default_keys import with_default_keys
from graph_explorer.recipes.language.editing import declared_types, with_type
from graph_explorer.recipes.types_file import load_types

_UNSAVED = "Unsaved-selectors"
_LITERAL = re.compile(r"'[^']*'|\"[^\"]*\"")
_PREDICATE = re.compile(r"\[[^\[\]]*\]")
_READS_ONLY = re.compile(r"\b(?:text|node|normalize-space|string)\s*\(")
_MAKES_A_VALUE = re.compile(r"['\"$]|[\w-]\s*\(|(?<![\w-])\d")


def of_saving(workspace: Workspace, arguments: Arguments) -> Iterator[Concern]:
    name, selectors, text = arguments["name"], arguments["selectors"], types_text(workspace)
    keys = ("match", "about", "next_page", "steps", "lookup")
    given = {key: arguments[key] for key in keys if arguments.get(key) is not None}
    declared, selectors = declared_types(text).get(name), with_default_keys(selectors, text, name, workspace.types)
    if declared is not None and (lost := _replaced(declared.data(), given, selectors)):
        yield Concern(kind="destructive", subject=name, message=message("approval.replace_type", type=name, keys=lost))
    rules = _rules(text, {field: each for field, each in selectors.items() if each is not None}, given.get("next_page"))
    abilities = {
        message("approval.can_click"): bool(given.get("steps")),
        message("site.can_send"): bool(given.get("lookup")),
        message("approval.can_follow"): any(rule.follow for rule in rules),
        message("approval.can_compose"): any(map(_composes, rules)),
    }
    if used := [ability for ability, has in abilities.items() if has]:
        written = as_text({"selectors": selectors, **given})
        listed = reduce(lambda first, second: message("approval.both_abilities", first=first, second=second), used)
        question = message("approval.save_type", type=name, abilities=listed, definition=written)
        yield Concern(kind="selectors", subject=written, message=question)


def of_repairing(workspace: Workspace, arguments: Arguments) -> Iterator[Concern]:
    if not arguments["apply"]:
        return
    name, accept = arguments["type"], arguments["accept"] or []
    proposed = repair_type(workspace, name, accept=accept).fields
    if written := {
        each.name: each.new_selector for each in proposed if each.status == "repaired" or each.name in accept
    }:
        question = message("repair.approve", type=name, fields=as_text(written))
        yield Concern(kind="destructive", subject=name, message=question)


def _replaced(written: dict[str, Any], keys: dict[str, Any], selectors: dict[str, Any]) -> list[str]:
    pairs = ((written, keys), (written.get("selectors") or {}, selectors))
    return [key for old, new in pairs for key, value in new.items() if key in old and old[key] != value]


def _rules(text: str, selectors: dict[str, Any], next_page: str | None) -> list[Rule]:
    try:
        trial = with_type(text, _UNSAVED, {"next_page": next_page or None}, selectors)
        recipe = load_types(trial.encode())[_UNSAVED].recipe
    except InputError as error:
        raise InputError(joined(message("types.not_saved"), without_line(error))) from error
    return list(all_rules((*recipe.fields, *filter(None, [recipe.next_page]))))


def _composes(rule: Rule) -> bool:
    """XPath and JMESPath can build a string. What they build would pass for something that the page said."""
    if rule.json and re.search(r"['`(]", re.sub(r"\[\?[^\[\]]*\]", "", rule.json)):
        return True
    path = _LITERAL.sub("'", rule.xpath or "")
    while _PREDICATE.search(path):  # a predicate only chooses among elements
        path = _PREDICATE.sub("", path)
    return _MAKES_A_VALUE.search(_READS_ONLY.sub(" / ", path)) is not None
