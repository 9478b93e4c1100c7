"""The settings and secrets that enrichers declare. A secret goes in, and no operation gives it back."""

import re
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.home.enricher_settings import Origin
from graph_explorer.messages import joined, message
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.requests import API_KEY_PATTERN
from graph_explorer.model.settings import Setting
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import declared_settings


class SettingInfo(View):
    name: str
    variable: str
    description: Text
    kind: Literal["text", "address", "secret"]
    required: bool
    is_set: bool = Field(description="Whether it has a value, which can be its default")
    value: str | None = Field(description="Always null for a secret")
    origin: Origin | None = Field(description="Where the value comes from; null for the default")


class SettingList(ViewWithMessages):
    settings: list[SettingInfo]
    plugins_folder: str = Field(description="A Python file in this folder adds its enrichers")
    warnings: list[Text]


@operation(Effect.READ)
def list_settings(workspace: Workspace, /) -> SettingList:
    """Lists the settings that enrichers declare. A secret is shown only as set or not set."""
    return _listed(workspace, *declared_settings())


@operation(Effect.WRITE)
def set_setting(
    workspace: Workspace, /, name: str, value: Annotated[str, Field(description="A secret is never sent back")]
) -> SettingList:
    """Stores the value of an enricher's setting or secret in the app folder, for every project."""
    setting, value = _find(name), value.strip()
    if not value:
        raise InputError(message("setting.empty", name=setting.name))
    if setting.kind == "secret" and not re.fullmatch(API_KEY_PATTERN, value):
        raise InputError(message("setting.malformed_key", name=setting.name, variable=setting.variable))
    if setting.kind == "address" and not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", value):
        raise InputError(message("setting.malformed_address", name=setting.name, example=setting.default))
    if setting.kind == "address":
        from graph_explorer.net.policy import endpoint_of

        endpoint_of(value)  # a bad host or port is refused now, instead of stopping every later run
    return _store(workspace, setting, value)


@operation(Effect.DESTRUCTIVE)
def unset_setting(workspace: Workspace, /, name: str) -> SettingList:
    """Removes a stored setting or secret from the app folder, even that of a plug-in which is gone."""
    values = workspace.home.settings.of_enrichers
    if name in values.stored() and name not in declared_settings()[0]:
        values.store(name, None)
        return _listed(workspace, {}, [])
    return _store(workspace, _find(name), None)


def setting_views(workspace: Workspace, enricher: Enricher) -> list[SettingInfo]:
    return [_view(workspace, each) for each in enricher.settings]


def _find(given: str) -> Setting:
    """A setting can be named by its variable too. An unknown name is not repeated, since it may be a misplaced key."""
    (declared, problems), name = declared_settings(), given.strip().lower().removeprefix("gx_")
    if name not in declared:
        unknown = message("setting.unknown", names=list(declared))
        raise InputError(joined(unknown, suggestion(name, declared), *problems))
    return declared[name]


def _store(workspace: Workspace, setting: Setting, value: str | None) -> SettingList:
    values, warnings = workspace.home.settings.of_enrichers, list[str]()
    values.store(setting.name, value)
    if (origin := values.origin(setting.name)) in ("variable", "config.toml"):
        place = setting.variable if origin == "variable" else workspace.home.config_file
        warnings.append(message("setting.overridden", name=setting.name, place=place))
    return _listed(workspace, {setting.name: setting}, warnings)


def _listed(workspace: Workspace, settings: dict[str, Setting], warnings: list[str]) -> SettingList:
    views = [_view(workspace, each) for each in settings.values()]
    return SettingList(settings=views, plugins_folder=str(workspace.home.plugins), warnings=warnings)


def _view(workspace: Workspace, setting: Setting) -> SettingInfo:
    values = workspace.home.settings.of_enrichers
    value = values.value(setting.name) or setting.default
    return SettingInfo(
        name=setting.name,
        variable=setting.variable,
        description=setting.description,
        kind=setting.kind,
        required=setting.required,
        is_set=bool(value),
        value=None if setting.kind == "secret" else value,
        origin=values.origin(setting.name),
    )
