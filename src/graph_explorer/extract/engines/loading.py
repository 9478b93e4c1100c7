"""Reads the shipped engines.yaml and the person's own over it."""

import re
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from graph_explorer.extract.engines.description import ApiEngine, Engine, NamedEngine
from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import InputError, did_you_mean
from graph_explorer.model.normalise import normalise_url

_ADDRESS_KEYS = ("url", "html_url")
_API_PATHS = {"brave": "/res/v1/web/search", "searxng": "/search"}


def load_engines(shipped_yaml: str, own_yaml: str = "") -> dict[str, NamedEngine]:
    shipped: dict[str, dict[str, Any]] = YAML(typ="safe").load(shipped_yaml)
    own = _read_own(own_yaml)
    engines = {}
    for name in {**shipped, **own}:
        changes = own.get(name) or {}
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
            raise _mistake(_line_of(own, name), f"{name} needs {{query}} in `html_url` or in `html_form`.")
        usual_site = site_of(usual.get("url", engine.url))
        engines[name] = NamedEngine.model_construct(name=name, usual_site=usual_site, **dict(engine))
    return engines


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
        raise _mistake(
            text.count("\n", 0, pasted.start()), "there is a no-break space here. Type plain spaces instead."
        )
    try:
        own = YAML().load(text)
    except MarkedYAMLError as error:
        hint = " Indent with spaces, not tabs." if "\\t" in str(error.problem) else ""
        hint = hint or " Remove the ``` lines around the YAML." * ("`" in str(error.problem))
        mark = error.problem_mark or error.context_mark
        raise _mistake(mark.line, f"this is not valid YAML ({error.problem}).{hint}") from None
    except YAMLError as error:
        raise InputError(f"engines.yaml is not YAML text ({error}). Save it as UTF-8.") from None
    if own is None:
        return CommentedMap()
    if not isinstance(own, CommentedMap):
        raise _mistake(0, "expected the names of engines as the top-level keys, such as `google:`.")
    for name, keys in own.items():
        if not isinstance(name, str) or not isinstance(keys, CommentedMap | None):
            raise _mistake(_line_of(own, name), f"expected an engine's name, with its keys indented below {name!r}.")
    return own


def _explain(error: ValidationError, name: str, own: CommentedMap, shipped: dict[str, Any]) -> InputError:
    problems = error.errors()
    problem = next((each for each in problems if each["type"] != "missing"), problems[0])
    key = problem["loc"][0]
    where = ".".join(map(str, (name, *problem["loc"])))
    line = _line_of(own[name], key) if key in (own[name] or ()) else _line_of(own, name)
    if problem["type"] == "extra_forbidden":
        return _mistake(line, f"there is no key {where}.{did_you_mean(str(key), Engine.model_fields.keys() - {key})}")
    if problem["type"] == "missing":
        hint = (
            "" if name in shipped else did_you_mean(name, shipped) or " A new engine needs `url`, and `link` or `api`."
        )
        return _mistake(line, f"{where} is missing.{hint}")
    return _mistake(line, f"{where}: {problem['msg'].removeprefix('Value error, ').removesuffix('.')}.")


def _line_of(mapping: CommentedMap, key: object) -> int:
    """A key that came through `<<` has no place of its own."""
    return int((mapping.lc.data or {}).get(key, [mapping.lc.line])[0])


def _mistake(line: int, problem: str) -> InputError:
    return InputError(f"engines.yaml, line {line + 1}: {problem}")
