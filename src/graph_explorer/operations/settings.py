"""The settings that can be stored: the model's, the network's and the enrichers'. No operation gives a secret back."""

import re
from contextlib import suppress
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field

from graph_explorer.home.setting_values import Key, Origin
from graph_explorer.messages import joined, message
from graph_explorer.model.enricher import Enricher
from graph_explorer.model.errors import InputError, suggestion
from graph_explorer.model.requests import API_KEY_PATTERN
from graph_explorer.model.settings import Setting
from graph_explorer.net.llm.model_choice import MODEL_KEY, locate_model
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.own_settings import OWN_SETTINGS, SettingGroup, check_own_value, group_of
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import declared_settings, key_address, key_of


class SettingInfo(View):
    name: str
    variable: str
    description: Text
    kind: Literal["text", "address", "secret"]
    required: bool
    is_set: bool = Field(description="Whether it has a value, which can be its default")
    value: str | None = Field(description="Always null for a secret. A proxy is given without its login")
    origin: Origin | None = Field(description="Where the value comes from; null for the default")
    group: SettingGroup = "enrichers"
    service: str | None = Field(default=None, description="The name of the service whose address this is")
    sent_to: str | None = Field(default=None, description="The only server that receives this key")
    is_withheld: bool = Field(default=False, description="The key was given for another address, and is not used")
    has_login: bool = Field(default=False, description="The proxy has a user name and password, which are not shown")


class SettingList(ViewWithMessages):
    settings: list[SettingInfo]
    plugins_folder: str = Field(description="A Python file in this folder adds its enrichers")
    warnings: list[Text]


@operation(Effect.READ)
def list_settings(workspace: Workspace, /) -> SettingList:
    """Lists the settings of the model, the network and the enrichers. A secret is shown only as set or not set."""
    declared, problems = declared_settings()
    return _listed(workspace, OWN_SETTINGS | declared, problems)


@operation(Effect.WRITE)
def set_setting(
    workspace: Workspace, /, name: str, value: Annotated[str, Field(description="A secret is never sent back")]
) -> SettingList:
    """Stores a setting or a secret in the app folder, for every project. Store an address before its key."""
    setting, value = find_setting(name), value.strip()
    if not value:
        raise InputError(message("setting.empty", name=setting.name))
    if setting.kind == "secret" and not re.fullmatch(API_KEY_PATTERN, value):
        raise InputError(message("setting.malformed_key", name=setting.name, variable=setting.variable))
    if setting.kind == "address":
        from graph_explorer.net.policy import endpoint_of

        if not re.fullmatch(r"https?://[^\s/\\?#@]+(/[^\s?#]*)?", value):
            example = setting.default or "http://localhost:8080"
            raise InputError(message("setting.malformed_address", name=setting.name, example=example))
        endpoint_of(value)  # a bad host or port is refused now, instead of stopping every later run
    check_own_value(setting.name, value)
    return _store(workspace, setting, value)


@operation(Effect.DESTRUCTIVE)
def unset_setting(workspace: Workspace, /, name: str) -> SettingList:
    """Removes a stored setting or secret from the app folder, even that of a plug-in which is gone."""
    values = workspace.home.settings.values
    if name.isidentifier() and name in values.stored() and name not in OWN_SETTINGS | declared_settings()[0]:
        values.store(name, None)
        return _listed(workspace, {}, [])
    return _store(workspace, find_setting(name), None)


def setting_views(workspace: Workspace, enricher: Enricher) -> list[SettingInfo]:
    own = {each.name: each for each in enricher.settings}
    return [_view(workspace, each, own) for each in enricher.settings]


def find_setting(given: str) -> Setting:
    """A setting can be named by its variable too. An unknown name is not repeated, since it may be a misplaced key."""
    (declared, problems), name = declared_settings(), given.strip().lower().removeprefix("gx_")
    known = OWN_SETTINGS | declared
    if name not in known:
        raise InputError(joined(message("setting.unknown", names=list(known)), suggestion(name, known), *problems))
    return known[name]


def _store(workspace: Workspace, setting: Setting, value: str | None) -> SettingList:
    """The result warns when the change has no effect, and when it leaves a key without its address."""
    declared, typed_for = declared_settings()[0], None
    keys = [each for each in (OWN_SETTINGS | declared).values() if each.kind == "secret"]
    in_use = [each for each in keys if _view(workspace, each, declared).is_set]
    if value and setting.kind == "secret":
        settings = workspace.home.settings
        is_models = setting.name == MODEL_KEY
        typed_for = locate_model(settings).base_url if is_models else key_address(workspace.home, setting, declared)
    workspace.home.settings.values.store(setting.name, value, typed_for=typed_for)
    view, warnings = _view(workspace, setting, declared), list[str]()
    if view.origin in ("variable", "config.toml"):
        place = view.variable if view.origin == "variable" else workspace.home.config_file
        warnings.append(message("setting.overridden", name=setting.name, place=place))
    for key in (_view(workspace, each, declared) for each in in_use):
        if key.is_withheld:
            warnings.append(message("setting.key_withheld", name=key.name, server=key.sent_to))
    return SettingList(settings=[view], plugins_folder=str(workspace.home.plugins), warnings=warnings)


def _listed(workspace: Workspace, settings: dict[str, Setting], warnings: list[str]) -> SettingList:
    views = [_view(workspace, each, settings) for each in settings.values()]
    return SettingList(settings=views, plugins_folder=str(workspace.home.plugins), warnings=warnings)


def _view(workspace: Workspace, setting: Setting, declared: dict[str, Setting]) -> SettingInfo:
    view = SettingInfo(
        name=setting.name,
        variable=setting.variable,
        description=setting.description,
        kind=setting.kind,
        required=setting.required,
        is_set=False,
        value=None,
        origin=workspace.home.settings.values.origin(setting.name),
        group=group_of(setting),
        service=setting.service or None,
    )
    if setting.kind == "secret":
        _describe_key(workspace, setting, declared, view)
        return view
    value = workspace.home.settings.values.value(setting.name) or setting.default
    view.is_set, view.value = bool(value), value
    if setting.name == "proxy" and value:
        from graph_explorer.net.upstream import Upstream

        view.value, view.has_login = "", "@" in value
        with suppress(InputError):  # a proxy that cannot be read is not shown, since its password could be any part
            view.value = str(Upstream.parse(value))
    elif setting.kind == "address":
        view.value = re.sub(r"^(\w+://)?.*@", r"\1", value)  # a variable can hold a login
    return view


def _describe_key(workspace: Workspace, setting: Setting, declared: dict[str, Setting], view: SettingInfo) -> None:
    key, url = Key(origin=view.origin), None
    if setting.name != MODEL_KEY:
        key, url = key_of(workspace.home, setting, declared), key_address(workspace.home, setting, declared)
    else:
        view.variable = ""  # each provider has its own
        with suppress(InputError):
            choice = locate_model(workspace.home.settings)
            key, url, view.variable = choice.key, choice.base_url, choice.key_variable
    view.is_set, view.origin, view.is_withheld = bool(key.value), key.origin, key.is_withheld
    view.sent_to = url and urlsplit(url).netloc.rpartition("@")[2]
