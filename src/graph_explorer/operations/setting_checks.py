"""Trying a setting out: the model, the proxy, a search API or a service. Nothing is stored in the project."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from graph_explorer.home.setting_values import address_name
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.model.settings import Setting
from graph_explorer.operations.doctor import Check, Status, check_route
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.own_settings import group_of
from graph_explorer.operations.running.engines import check_engines
from graph_explorer.operations.settings import find_setting
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import declared_settings, key_address, key_of

if TYPE_CHECKING:
    from graph_explorer.model.context import Context

_ENGINES = {"brave_api_key": "brave_api", "searxng_url": "searxng"}


@operation(Effect.NETWORK)
def check_setting(
    workspace: Workspace,
    /,
    name: Annotated[str, Field(description="Such as `model`, `proxy` or `github_api_key`")],
    url: Annotated[str | None, Field(description="For the proxy: a page to fetch through it")] = None,
) -> Check:
    """Sends one small request with the setting as it is now, and says what came back."""
    setting = find_setting(name)
    if url is not None and group_of(setting) != "network":
        raise InputError(message("setting.url_is_for_proxy"))
    try:
        status, detail = _try(workspace, setting, url)
    except GxError as error:
        status, detail = "failed", str(error)
    return Check(name=setting.name, status=status, detail=detail)


def _try(workspace: Workspace, setting: Setting, url: str | None) -> tuple[Status, str]:
    if group_of(setting) == "model":
        return _try_model(workspace)
    if group_of(setting) == "network":
        return check_route(workspace, url)
    if setting.name in _ENGINES:
        [engine] = check_engines(workspace, [_ENGINES[setting.name]]).engines
        return "ok" if engine.ok else "failed", engine.message
    return _try_service(workspace, setting)


def _try_model(workspace: Workspace) -> tuple[Status, str]:
    from graph_explorer.net.llm.model_choice import choose_model
    from graph_explorer.net.llm.trial import calls_tools
    from graph_explorer.net.policy import policy_for

    choice = choose_model(workspace.home.settings)
    if workspace.background.call(calls_tools(choice, policy_for(workspace.home.settings))):
        return "ok", message("echo.model_works", model=choice)
    return "note", message("echo.model_calls_no_tools", model=choice)


def _try_service(workspace: Workspace, setting: Setting) -> tuple[Status, str]:
    declared = declared_settings()[0]
    address = declared.get(address_name(setting.name), setting) if setting.kind == "secret" else setting
    if (check := address.check) is None:
        return "note", message("setting.nothing_to_try", name=setting.name)
    key = declared.get(f"{address.name.removesuffix('_url')}_api_key")
    if key and key_of(workspace.home, key, declared).is_withheld:
        server = key_address(workspace.home, key, declared)
        return "failed", message("setting.key_withheld", name=key.name, server=server)

    async def ask(context: "Context") -> tuple[Status, str]:
        is_proven, detail = await check(context)
        return "ok" if is_proven else "note", detail

    return workspace.runner.try_out(ask, workspace.types)
