"""Joining the pages of a list, dropping repeated records, and wording a reading's warnings."""

from collections.abc import Iterator

from graph_explorer.messages import message
from graph_explorer.recipes.reading.places import describe
from graph_explorer.recipes.reading.reader import FieldProblem
from graph_explorer.recipes.reading.results import FieldItem, FieldResult, FieldResults

_SHOWN_CHARS = 100  # of the selectors in a warning


def add_later_page(
    results: FieldResults, later: FieldResults, problems: list[FieldProblem], later_problems: list[FieldProblem]
) -> None:
    """Lists continue; single values stay those of page one."""
    for name, result in later.items():
        if result.field.many:
            results[name].items += result.items
            results[name].matched |= result.matched
            problems += [each for each in later_problems if f"{each.field}.".startswith(f"{name}.")]


def drop_repeats(results: FieldResults, problems: list[FieldProblem]) -> None:
    """Keeps one record for each key, such as a post that is pinned to every page."""
    for name, result in results.items():
        first: dict[object, FieldItem] = {}
        for item in result.items:
            # With `node`, the key names the node, and two records about one node can both be right.
            identity = id(item) if item.key is None else (item.key, item.lasting if item.rule.node else None)
            if first.setdefault(identity, item).lasting != item.lasting:
                problems.append(FieldProblem(name, message("selector.repeated_key", key=item.key)))
            if item.rule.key and item.key is None and not item.fields[item.rule.key[0]].field.optional:
                problems.append(FieldProblem(name, message("selector.missing_key", field=item.rule.key[0])))
        result.items = list(first.values())


def reading_warnings(results: FieldResults, problems: list[FieldProblem]) -> list[str]:
    """One line for each field that matched nothing, and one for each field with problems."""
    by_field: dict[str, list[str]] = {}
    for problem in problems:
        by_field.setdefault(problem.field, []).append(problem.text)
    lines = list(dict.fromkeys(by_field.pop("", [])))
    lines += _unmatched([results], "")
    for field, texts in by_field.items():
        code = "selector.problems" if texts[1:] else "selector.problem"
        lines.append(message(code, field=field, problem=texts[0], more=len(texts) - 1))
    return lines


def _listed(selectors: list[str]) -> str:
    """The first selector, and its fallbacks as far as they fit."""
    first, *fallbacks = selectors
    listed = f"`{first}`" if len(first) <= _SHOWN_CHARS else f"`{first[:_SHOWN_CHARS]}…`"
    for each in fallbacks:
        if len(listed) + len(each) > _SHOWN_CHARS:
            return message("selector.or_others", selectors=listed)
        listed = message("selector.or", selectors=listed, other=each)
    return listed


def _unmatched(records: list[FieldResults], prefix: str) -> Iterator[str]:
    by_name: dict[str, list[FieldResult]] = {}
    for record in records:
        for name, result in record.items():
            by_name.setdefault(name, []).append(result)
    for name, results in by_name.items():
        if any(result.matched for result in results):
            items = [item for result in results for item in result.items]
            yield from _unmatched([each for item in items for each in (item.fields, item.followed)], f"{prefix}{name}.")
        elif not results[0].field.optional:
            rules = results[0].field.rules
            selectors = _listed([describe(rule) or "." for rule in rules])
            code = "selector.no_record" if rules[0].fields else "selector.no_regex_match" if rules[0].regex else None
            yield message(code or "selector.no_match", field=prefix + name, selectors=selectors)
