"""Reads the shipped engines.yaml and the person's own over it."""

import re
from functools import cache
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from graph_explorer.extract.engines.description import ApiEngine, Engine, NamedEngine
from graph_explorer.messages import joined, message
from graph_explorer.messages.validation import reason_of
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.normalise import normalise_url

_ADDRESS_KEYS = ("url", "html_url")
_API_PATHS = {"brave": "/res/v1/web/search", "searxng": "/search"}


def load_engines(shipped_yaml: str, own_yaml: str = "", urls: dict[str, str] | None = None) -> dict[str, NamedEngine]:
    """`urls` has the addresses that settings give to engines, which win over both files."""
    shipped = _read_shipped(shipped_yaml)
    own = _read_own(own_yaml)
    engines = {}
    for name in {**shipped, **own}:
        changes = own.get(name) or {}
        if url := (urls or {}).get(name):
            changes = {**changes, "url": url}
        usual = _usual_keys(name, changes, shipped)
        merged = {**usual, **changes}
        if "url" not in merged and name not in own:
            continue  # SearXNG has no address until the person gives one
        if merged.get("api") and isinstance(merged.get("url"), str):
            merged["url"] = _api_address(merged["url"], str(merged["api"]))
        if changes.get("url", usual.get("url")) != usual.get("url") and "html_url" not in changes:
            merged.pop("html_url", None)  # whoever moves an engine means all of its traffic
        try:
            engine = (ApiEngine if merged.get("api") else Engine).model_validate(merged)
        except ValidationError as error:
            raise _explain(error, name, own, shipped) from None
        if "{query}" not in "".join([engine.html_url or engine.url, *engine.html_form.values()]):
            raise _mistake(_line_of(own, name), message("engines_yaml.no_html_query", engine=name))
        usual_site = site_of(usual.get("url", engine.url))
        engines[name] = NamedEngine.model_construct(name=name, usual_site=usual_site, **dict(engine))
    return engines


@cache
def _read_shipped(text: str) -> dict[str, dict[str, Any]]:
    return dict(YAML(typ="safe").load(text))


def _usual_keys(name: str, changes: dict[str, Any], shipped: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """An entry that names an `api` starts from that API's keys. One with a `link` reads pages, whatever its name."""
    if changes.get("api"):
        return next((each for each in shipped.values() if each.get("api") == changes["api"]), {})
    usual = shipped.get(name, {})
    return {} if "api" in usual and "link" in changes else usual


def _api_address(url: str, api: str) -> str:
    """The address of an instance is enough, with or without the path of its search."""
    if "{" in url or not url.lower().startswith(("http://", "https://")):
        return url
    base, _, params = url.partition("?")
    path = "" if base.rstrip("/").endswith("/search") else _API_PATHS.get(api, "")
    return f"{base.rstrip('/')}{path}?q={{query}}&{params}".rstrip("&")


def written_addresses(own_yaml: str) -> list[str]:
    try:
        engines = [each for each in _read_own(own_yaml).values() if each]
        return [normalise_url(str(each[key])) for each in engines for key in _ADDRESS_KEYS if each.get(key)]
    except InputError:
        return []


def _read_own(text: str) -> CommentedMap:
    if pasted := re.search(r"(?m)^ *(- *)?([\w-]+: *)?\xa0", text):
        raise _mistake(text.count("\n", 0, pasted.start()), message("engines_yaml.no_break_space"))
    try:
        own = YAML().load(text)
    except MarkedYAMLError as error:
        problem, mark = str(error.problem), error.problem_mark or error.context_mark
        hint = message("engines_yaml.tabs") if "\\t" in problem else "`" in problem and message("engines_yaml.fence")
        raise _mistake(mark.line, message("engines_yaml.invalid", problem=problem), hint or None) from None
    except YAMLError as error:
        raise InputError(message("engines_yaml.not_text", error=error)) from None
    if own is None:
        return CommentedMap()
    if not isinstance(own, CommentedMap):
        raise _mistake(0, message("engines_yaml.not_mapping"))
    for name, keys in own.items():
        if not isinstance(name, str) or not isinstance(keys, CommentedMap | None):
            raise _mistake(_line_of(own, name), message("engines_yaml.not_engine", name=name))
    return own


def _explain(error: ValidationError, name: str, own: CommentedMap, shipped: dict[str, Any]) -> InputError:
    problems = error.errors()
    problem = next((each for each in problems if each["type"] != "missing"), problems[0])
    key = problem["loc"][0]
    where = ".".join(map(str, (name, *problem["loc"])))
    line = _line_of(own[name], key) if key in (own.get(name) or ()) else _line_of(own, name)
    if problem["type"] == "extra_forbidden":
        hint = suggestion(str(key), Engine.model_fields.keys() - {key})
        return _mistake(line, message("engines_yaml.unknown_key", key=where), hint)
    if problem["type"] == "missing":
        hint = None if name in shipped else suggestion(name, shipped) or message("engines_yaml.new_engine")
        return _mistake(line, message("engines_yaml.missing_key", key=where), hint)
    reason = reason_of(problem)
    return _mistake(line, message("engines_yaml.bad_value", key=where, reason=reason))


def _line_of(mapping: CommentedMap, key: object) -> int:
    """A key that came through `<<` has no place of its own."""
    return int((mapping.lc.data or {}).get(key, [mapping.lc.line])[0])


def _mistake(line: int, *problems: str | None) -> InputError:
    return InputError(joined(message("engines_yaml.at_line", line=line + 1), *problems))
