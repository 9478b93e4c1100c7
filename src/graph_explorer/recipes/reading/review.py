"""Joining the pages of a list, and saying what deserves a warning."""

from collections.abc import Iterator

from graph_explorer.recipes.reading.places import describe
from graph_explorer.recipes.reading.reader import Problem
from graph_explorer.recipes.reading.results import FieldResult, Item, Results

_SHOWN_CHARS = 100  # of the selectors in a warning


def add_later_page(results: Results, later: Results, problems: list[Problem], later_problems: list[Problem]) -> None:
    """Lists continue; single values stay those of page one."""
    for name, result in later.items():
        if result.field.many:
            results[name].items += result.items
            results[name].matched |= result.matched
            problems += [each for each in later_problems if f"{each.field}.".startswith(f"{name}.")]


def drop_repeats(results: Results, problems: list[Problem]) -> None:
    """A record with a key is listed once, though it be pinned to every page."""
    for name, result in results.items():
        first: dict[object, Item] = {}
        for item in result.items:
            # With `node`, the key names the node, and two records about one node can both be right.
            identity = id(item) if item.key is None else (item.key, item.lasting if item.rule.node else None)
            if first.setdefault(identity, item).lasting != item.lasting:
                problems.append(Problem(name, f"different records have the key {item.key!r}, and the first was kept"))
            if item.rule.key and item.key is None and not _is_optional(item.fields[item.rule.key[0]]):
                problems.append(Problem(name, f"a record has no `{item.rule.key[0]}`, its key"))
        result.items = list(first.values())


def warnings_of(results: Results, problems: list[Problem]) -> list[str]:
    """One line for each field that matched nothing, and one for each field with problems."""
    by_field: dict[str, list[str]] = {}
    for problem in problems:
        by_field.setdefault(problem.field, []).append(problem.text)
    lines = list(dict.fromkeys(by_field.pop("", [])))
    lines += _unmatched([results], "")
    for field, texts in by_field.items():
        lines.append(f"Field {field}: {texts[0]}" + (f" (and {len(texts) - 1} more)." if texts[1:] else "."))
    return lines


def _is_optional(result: FieldResult) -> bool:
    return any(rule.optional for rule in result.field.rules)


def _listed(selectors: list[str]) -> str:
    """The first selector, and its fallbacks as far as they fit."""
    first, *fallbacks = selectors
    listed = f"`{first}`" if len(first) <= _SHOWN_CHARS else f"`{first[:_SHOWN_CHARS]}…`"
    for each in fallbacks:
        if len(listed) + len(each) > _SHOWN_CHARS:
            return f"{listed} or its other selectors"
        listed += f" or `{each}`"
    return listed


def _unmatched(records: list[Results], prefix: str) -> Iterator[str]:
    by_name: dict[str, list[FieldResult]] = {}
    for record in records:
        for name, result in record.items():
            by_name.setdefault(name, []).append(result)
    for name, results in by_name.items():
        if any(result.matched for result in results):
            items = [item for result in results for item in result.items]
            yield from _unmatched([each for item in items for each in (item.fields, item.followed)], f"{prefix}{name}.")
        elif not _is_optional(results[0]):
            rules = results[0].field.rules
            selectors = _listed([describe(rule) or "." for rule in rules])
            detail = ", or none of its fields did" if rules[0].fields else ", with its regex" if rules[0].regex else ""
            yield f"Field {prefix}{name} matched nothing: {selectors}{detail}."
