"""Finding enrichers, built in or plugged in, and the settings that they declare."""

import pkgutil
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from graph_explorer import enrichers
from graph_explorer.home.folder import Home
from graph_explorer.home.setting_values import Key, address_name
from graph_explorer.home.settings import Settings
from graph_explorer.messages import joined, message
from graph_explorer.messages.validation import reason_of
from graph_explorer.model.context import Configuration
from graph_explorer.model.decoding import decode_unicode
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.params import Params
from graph_explorer.model.settings import Setting
from graph_explorer.runs.plugins import plugin_loaders

_RESERVED_NAMES = {*Settings.model_fields, "home", "project", "model_api_key"}


def find_enricher(name: str) -> Enricher:
    if name in _built_in_ids():
        return _built_in(name)
    found, problems = all_enrichers()
    by_id = {each.id: each for each in found}
    if name not in by_id:
        raise InputError(joined(message("enricher.unknown", name=name), suggestion(name, by_id), *problems))
    return by_id[name]


def all_enrichers() -> tuple[list[Enricher], list[str]]:
    """Every enricher, and what is wrong with each plug-in that could not be loaded."""
    found = list(map(_built_in, _built_in_ids()))
    problems: list[str] = []
    for plugin, load in plugin_loaders():
        try:
            loaded = load()
        except (Exception, SystemExit) as error:  # one broken plug-in must not take the others with it
            problems.append(message("enricher.plugin_broken", plugin=plugin, error=f"{type(error).__name__}: {error}"))
            continue
        members = [loaded] if isinstance(loaded, Enricher) else getattr(loaded, "__dict__", {}).values()
        declared = [each for each in members if isinstance(each, Enricher)]
        if not declared:
            problems.append(message("enricher.plugin_empty", plugin=plugin))
        for each in (each for each in declared if each not in found):
            if clash := _clash(plugin, each, found):
                problems.append(clash)
            else:
                found.append(each)
    return found, problems


def declared_settings() -> tuple[dict[str, Setting], list[str]]:
    """The settings of every enricher by name, and the problems of the plug-ins that were left out."""
    found, problems = all_enrichers()
    return {setting.name: setting for each in found for setting in each.settings}, problems


def configuration_of(home: Home) -> Configuration:
    """What enrichers may read of the settings. It names the secrets that are set, and holds none of them."""
    declared, file = declared_settings()[0], home.engines_file
    keys = [each for each in declared.values() if each.kind == "secret"]
    values = {each: _value(home, each) for each in declared.values() if each.kind != "secret"}
    return Configuration(
        api_keys=frozenset(each.name for each in keys if key_of(home, each, declared).value),
        settings={each.name: value for each, value in values.items()},
        services={
            each.name.removesuffix("_url"): url.rstrip("/") for each, url in values.items() if each.kind == "address"
        },
        engines_yaml=decode_unicode(file.read_bytes(), str(file)) if file.exists() else "",
        entity_model=home.settings.entity_model,
    )


def chosen_addresses(home: Home) -> list[str]:
    """The addresses of services that the person has set, which may be on a private network."""
    names = (each.name for each in declared_settings()[0].values() if each.kind == "address")
    return list(filter(None, map(home.settings.values.value, names)))


def key_address(home: Home, key: Setting, declared: dict[str, Setting]) -> str | None:
    """Where a service's key would go now. None for a key whose address is not a setting."""
    address = declared.get(address_name(key.name))
    return _value(home, address) if address else None


def key_of(home: Home, key: Setting, declared: dict[str, Setting]) -> Key:
    values, address = home.settings.values, declared.get(address_name(key.name))
    if address is None:
        return Key(values.value(key.name), values.origin(key.name))
    return values.key(key.name, _value(home, address), address.default)


def _value(home: Home, setting: Setting) -> str:
    return home.settings.values.value(setting.name) or setting.default


def checked_params(enricher: Enricher, given: dict[str, Any]) -> Params:
    known = enricher.params.model_fields
    for name in given.keys() - known.keys():
        takes = message("enricher.takes", params=list(known)) if known else message("enricher.takes_none")
        unknown = message("enricher.unknown_param", enricher=enricher.id, name=name)
        raise InputError(joined(unknown, suggestion(name, known) or takes))
    try:
        return enricher.params.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        name = "".join(f" {part}" for part in problem["loc"][:1])
        reason = reason_of(problem)
        raise InputError(message("enricher.wrong_param", enricher=enricher.id, name=name, reason=reason)) from None


def _clash(plugin: str, enricher: Enricher, found: list[Enricher]) -> str | None:
    """Enrichers can share a service only by declaring it alike. Otherwise one's key could go to the other's host."""
    if any(each.id == enricher.id for each in found):
        return message("enricher.id_taken", plugin=plugin, id=enricher.id)
    others = {setting.name: setting for each in found for setting in each.settings}
    for setting in enricher.settings:
        if setting.name in _RESERVED_NAMES or others.get(setting.name, setting) != setting:
            return message("enricher.setting_taken", plugin=plugin, name=setting.name)
    return None


def _built_in_ids() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(enrichers.__path__) if not module.name.startswith("_")]


def _built_in(name: str) -> Enricher:
    found: Enricher = getattr(import_module(f"{enrichers.__name__}.{name}"), name)
    return found
