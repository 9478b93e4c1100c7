"""The `lookup` key of a type, which says how to look a node up on the type's site."""

import re
from collections.abc import Callable
from dataclasses import replace

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.lookup import Lookup, Template
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.recipe import Field, Recipe, Rule, all_rules
from graph_explorer.model.requests import MISSING_STATUSES, Step
from graph_explorer.recipes.language import expressions
from graph_explorer.recipes.language.entries import YamlEntry
from graph_explorer.recipes.language.rules import RuleReader, named_type

_KEYS = ("for", "url", "steps", "form", "submit", "wait_for", "results", "next_page", "open", "none")
_LINK = "(@href | .//a/@href)[. != '#' and not(starts-with(., 'javascript:'))]"
_RESULT_NAME = Field("name", (Rule(css="a"), Rule(xpath="self::*[td or not(th)]")))  # a heading row is no result
_RESULT_URL = Field("url", (Rule(xpath=_LINK),))
# A look-up that names no `next_page` still must not take the first page of results for all of them.
_NEXT_WORDS = "next|next page|more results|siguiente|suivant|suivante|weiter|nächste|successiva|próxima|volgende"
_WORDING = (
    "concat('|', normalize-space(translate({}, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ»›>→', 'abcdefghijklmnopqrstuvwxyz')), '|')"
)
_SAYS_NEXT = " or ".join(
    f"contains('|{_NEXT_WORDS}|', {_WORDING.format(each)})" for each in (".", "@aria-label", "@title")
)
_USUAL_NEXT = (
    Rule(xpath="(//a | //link)[contains(concat(' ', @rel, ' '), ' next ')]", convert="url"),
    Rule(xpath=f"(//a | //button)[{_SAYS_NEXT} or normalize-space() = '›' or normalize-space() = '»']", convert="url"),
)


def read_lookup(entry: YamlEntry, recipe: Recipe, reader: RuleReader, read_step: Callable[[YamlEntry], Step]) -> Lookup:
    given = entry.mapping(_KEYS)
    if not recipe.fields:
        entry.fail(message("site.needs_selectors"))
    if "url" not in given:
        entry.fail(message("site.needs_url"))
    if "for" not in given and recipe.about is None:
        entry.fail(message("site.needs_for"))
    for key, needed in (("submit", "form"), ("open", "results"), ("next_page", "results")):
        if key in given and needed not in given:
            given[key].fail(message("types.needs_other_key", key=key, needed=needed))
    named = tuple(named_type(each, reader.types).name for each in given["for"].items()) if "for" in given else ()
    lookup = Lookup(
        node_types=named or ((recipe.about.node,) if recipe.about else ()),
        url=_address(given["url"]),
        steps=tuple(map(read_step, given["steps"].items())) if "steps" in given else (),
        form=_form(given["form"]) if "form" in given else (),
        submit=expressions.selector(given["submit"]) if "submit" in given else None,
        wait_for=expressions.selector(given["wait_for"]) if "wait_for" in given else None,
        results=_results(given["results"], reader) if "results" in given else None,
        next_page=_next_page(given.get("next_page"), reader) if "results" in given else None,
    )
    if not lookup.fields:
        entry.fail(message("site.sends_nothing"))
    if lookup.submit and lookup.submit.lower() == "enter":
        lookup = replace(lookup, submit=None)
    if "open" in given and given["open"].text().lower() in ("false", "no"):
        lookup = replace(lookup, opens_result=False)
    elif "open" in given and given["open"].text().lower() not in ("true", "yes"):
        lookup = replace(lookup, open_by_click=expressions.selector(given["open"]))
    return _with_none(lookup, given["none"], reader) if "none" in given else lookup


def _template(entry: YamlEntry) -> Template:
    text = entry.text() if not entry.is_mapping else ""
    if not text:  # YAML reads {name} without quotes as a mapping
        names = entry.mapping()
        if len(names) != 1 or not all(each.is_empty for each in names.values()):
            entry.fail(message("yaml.not_text", key=entry.key))
        text = f"{{{next(iter(names))}}}"
    if (template := Template(text)).has_stray_brace:
        entry.fail(message("site.stray_brace", text=text))
    return template


def _address(entry: YamlEntry) -> Template:
    """The host is written out, so that no value of a node can decide where the request goes."""
    template = Template(_template(entry).text.strip())
    if not (origin := re.match(r"(?i)https?://[^/?#{}\s]+(?=[/?#]|$)", template.text)):
        entry.fail(message("site.bad_url", text=template.text))
    try:
        normalise_url(origin[0])
    except InputError:
        entry.fail(message("site.bad_url", text=template.text))
    return template


def _form(entry: YamlEntry) -> tuple[tuple[str, Template], ...]:
    if not entry.is_mapping:
        entry.fail(message("site.form_is_mapping"))
    values = entry.mapping()
    keys = {str(key.value): key for key, _ in entry.node.value}
    return tuple(
        (expressions.selector(replace(value, node=keys[name])) if name in keys else name, _template(value))
        for name, value in values.items()
    )


def _results(entry: YamlEntry, reader: RuleReader) -> Field:
    field = reader.field(entry)
    if any(rule.node or rule.follow for rule in all_rules((field,))):
        entry.fail(message("site.only_reads", key=entry.key))
    rules = []
    for rule in field.rules:
        is_element = bool(rule.selector) and not rule.json
        fields = {each.name: each for each in (*((_RESULT_NAME, _RESULT_URL) if is_element else ()), *rule.fields)}
        if "name" not in fields:
            entry.fail(message("site.results_need_name"))
        if url := fields.get("url"):
            fields["url"] = Field("url", tuple(replace(each, convert="url") for each in url.rules))
        rules.append(replace(rule, many=True, visible=is_element, fields=tuple(fields.values())))
    return Field(field.name, tuple(rules))


def _next_page(entry: YamlEntry | None, reader: RuleReader) -> Field | None:
    if entry is None:
        return Field("next_page", _USUAL_NEXT)
    if str(entry.data()).lower() in ("false", "no"):
        return None
    field = reader.field(entry)
    if any(rule.many or rule.fields or rule.node or rule.follow for rule in field.rules):
        entry.fail(message("types.next_page_is_one_link"))
    return Field(field.name, tuple(replace(rule, convert="url") for rule in field.rules))


def _with_none(lookup: Lookup, entry: YamlEntry, reader: RuleReader) -> Lookup:
    """Each sign is an HTTP status or a selector. A notice that the page holds but hides says nothing."""
    statuses: list[int] = []
    rules: list[Rule] = []
    for sign in entry.items():
        status = sign.mapping().get("status") if sign.is_mapping else sign if str(sign.data()).isdigit() else None
        if status is not None:
            if sign.is_mapping:
                sign.mapping(("status",))
            statuses.append(int(status.choice([str(each) for each in MISSING_STATUSES])))
        else:
            rules += reader.field(sign).rules
    if any(rule.fields or rule.node or rule.follow for rule in rules):
        entry.fail(message("site.only_reads", key=entry.key))
    shown = tuple(replace(rule, many=True, visible=bool(rule.selector) and not rule.json) for rule in rules)
    return replace(lookup, none=Field("none", shown) if shown else None, none_statuses=tuple(statuses))
