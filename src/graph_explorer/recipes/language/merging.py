"""Merging a user's edits of a starter type with a newer version of it, as plain data.

`base` is the version that the user started from. None stands for a key that is absent.
"""

from typing import Any

from graph_explorer.extract.selectors import is_xpath

Data = dict[str, Any]

_PLACE_KEYS = ("css", "xpath", "structured", "response", "json", "attr", "regex")


def merged_type(base: Data, own: Data, new: Data, *, combine: bool = True) -> Data:
    """Without `combine`, a field that both sides changed stays as the user wrote it."""
    merged: Data = {}
    for key in {"name": None} | new | own:
        versions = base.get(key), own.get(key), new.get(key)
        if key == "selectors":
            merged[key] = _merged_fields(*(each or {} for each in versions), combine=combine)
        elif key in ("match", "steps", "incomplete_if") and _is_conflict(*versions):
            merged[key] = _merged_items(*map(_as_list, versions))
        else:
            merged[key] = _changed_side(*versions)
    if "about" not in own and "about" in new:
        merged["about"] = _fitted_about(new["about"], merged.get("selectors") or {})
    return {key: value for key, value in merged.items() if value is not None or key in own.keys() - base.keys()}


def edited_parts(base: Data, own: Data) -> list[str]:
    """The keys and the fields in which the user's copy differs from its base."""
    old, now = base.get("selectors") or {}, own.get("selectors") or {}
    keys = [key for key in base | own if key not in ("name", "starter", "selectors") and base.get(key) != own.get(key)]
    return keys + [name for name in old | now if old.get(name) != now.get(name)]


def _fitted_about(about: Data, selectors: Data) -> Data | None:
    """The starter's `about`, without what it takes from fields that the user has removed."""
    fields = {name: source for name, source in about.get("fields", {}).items() if source in selectors}
    fitted = {key: value for key, value in (about | {"fields": fields}).items() if value}
    return fitted if about["name"] in selectors else None


def _is_conflict(base: Any, own: Any, new: Any) -> bool:
    return own is not None and new is not None and base not in (own, new) and own != new


def _changed_side(base: Any, own: Any, new: Any) -> Any:
    return new if own == base else own


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _merged_items(base: list[Any], own: list[Any], new: list[Any]) -> list[Any]:
    kept = [each for each in own if each in new or each not in base]
    return kept + [each for each in new if each not in base and each not in kept]


def _merged_fields(base: Data, own: Data, new: Data, *, combine: bool = True) -> Data:
    merged = {}
    for name in new | own:
        versions = base.get(name), own.get(name), new.get(name)
        merged[name] = _combined(*versions) if combine and _is_conflict(*versions) else _changed_side(*versions)
    return {name: value for name, value in merged.items() if value is not None}


def _combined(base: Any, own: Any, new: Any) -> Any:
    """A changed option applies to each of the new fallbacks. A selector of the user's own is tried before them."""
    if isinstance(base, list) or isinstance(own, list) or base is None or _place(base) != _place(own):
        added = [each for each in _as_list(own) if each not in _as_list(base)]
        dropped = [each for each in _as_list(base) if each not in _as_list(own)]
        return added + [each for each in _as_list(new) if each not in added + dropped]
    rules = [_with_options(_as_rule(base), _as_rule(own), _as_rule(each)) for each in _as_list(new)]
    return rules if isinstance(new, list) else rules[0]


def _with_options(base: Data, own: Data, new: Data) -> Data:
    merged = {key: _changed_side(base.get(key), own.get(key), new.get(key)) for key in new | own}
    if "fields" in new:
        old, edited = base.get("fields") or {}, own.get("fields") or {}
        if _reads_data(new) != _reads_data(base):  # selectors of elements mean nothing in JSON, but removals do
            edited = {name: value for name, value in old.items() if name in edited}
        merged["fields"] = _merged_fields(old, edited, new["fields"])
    return {key: value for key, value in merged.items() if value is not None}


def _as_rule(value: Any) -> Data:
    return value if isinstance(value, dict) else {"xpath" if is_xpath(str(value)) else "css": value}


def _place(value: Any) -> list[Any]:
    return [_as_rule(value).get(key) for key in _PLACE_KEYS]


def _reads_data(rule: Data) -> bool:
    return any(key in rule for key in ("json", "response", "structured"))
