"""Checking that this machine can do the work, and saying how to fix each problem."""

import socket
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.model.context import Context
from graph_explorer.model.errors import GxError
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.requests import HttpRequest
from graph_explorer.net.llm.model_choice import choose_model
from graph_explorer.net.policy import endpoint_of, policy_for
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

Status = Literal["ok", "note", "failed"]
_Result = tuple[Status, str]
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Check(ViewWithMessages):
    name: str
    status: Status = Field(description="A note concerns something optional")
    detail: Text = Field(description="What was found and, unless it is ok, the cure")


class Checkup(View):
    ok: bool
    checks: list[Check]


@operation(Effect.NETWORK)
def check_machine(
    workspace: Workspace,
    /,
    url: Annotated[str | None, Field(description="Also fetch this address, to try the route to the outside")] = None,
) -> Checkup:
    """Checks folders, settings, browser, route, display and model. Unless given a `url`, it contacts no site."""
    tests: dict[str, Callable[[], _Result]] = {
        "app folder": lambda: _writable(workspace.home.path),
        "settings": lambda: _settings(workspace),
        "project": lambda: _project(workspace),
        "browser": lambda: _browser(workspace),
        "network": lambda: check_route(workspace, url),
        "display": _display,
        "model": lambda: _model(workspace),
    }
    checks = []
    for name, test in tests.items():
        try:
            status, detail = test()
        except (GxError, OSError) as error:
            status, detail = "failed", str(error)
        checks.append(Check(name=name, status=status, detail=detail))
    return Checkup(ok=all(check.status != "failed" for check in checks), checks=checks)


def _writable(folder: Path) -> _Result:
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"x")
    except OSError as error:
        return "failed", message("doctor.folder_unwritable", folder=folder, reason=error.strerror)
    return "ok", str(folder)


def _settings(workspace: Workspace) -> _Result:
    policy_for(workspace.home.settings, frozenset())
    return "ok", str(workspace.home.config_file)


def _project(workspace: Workspace) -> _Result:
    store, own_types = workspace.store, sum(not each.built_in for each in workspace.types)
    if (verdict := store.db.value("PRAGMA quick_check(1)")) != "ok":
        return "failed", message("doctor.database_damaged", file=store.db.path, problem=verdict)
    status, detail = _writable(workspace.folder)
    return status, message("doctor.project", detail=detail, nodes=store.graph.count(), types=own_types)


def _browser(workspace: Workspace) -> _Result:
    from graph_explorer.browser.launching.executables import find_browser
    from graph_explorer.browser.launching.install import install_command
    from graph_explorer.browser.launching.sandbox import SNAP_ADVICE

    found = find_browser(workspace.home)
    if found is None:
        return "failed", message("doctor.no_browser", command=install_command())
    try:
        started = message(
            "doctor.browser_starts", path=found.path, version=workspace.background.call(_started_version(workspace))
        )
    except GxError as error:
        return "failed", joined(str(error), SNAP_ADVICE) if found.is_snap else str(error)
    return ("note", joined(started, SNAP_ADVICE)) if found.is_snap else ("ok", started)


async def _started_version(workspace: Workspace) -> str:
    from graph_explorer.browser.launching.launcher import Launcher

    launcher = Launcher(workspace.home, workspace.notify)
    try:
        return (await launcher.borrow(headless=True, identity=None)).browser.version
    finally:
        await launcher.aclose()


def check_route(workspace: Workspace, url: str | None) -> _Result:
    return _route(workspace) if url is None else _fetch(workspace, url)


def _route(workspace: Workspace) -> _Result:
    import psutil

    from graph_explorer.home.system_proxy import system_proxy
    from graph_explorer.net.upstream import Upstream

    policy = policy_for(workspace.home.settings, frozenset())
    if policy.proxy:
        proxy = Upstream.parse(policy.proxy)
        try:
            socket.create_connection((proxy.host, proxy.port), timeout=5).close()
        except OSError as error:
            return "failed", message("doctor.proxy_down", proxy=proxy, error=error)
        if exceptions := [entry for entry in policy.no_proxy if entry not in _THIS_MACHINE]:
            which = message("doctor.every_site") if "*" in exceptions else ", ".join(exceptions)
            return "note", (message("doctor.proxy_exceptions", sites=which, proxy=proxy))
        return "ok", message("doctor.proxy_works", proxy=proxy)
    if system_proxy().has_script:
        return "note", (message("doctor.proxy_script"))
    addresses = (each for named in psutil.net_if_addrs().values() for each in named)
    if any(each.family == socket.AF_INET and not each.address.startswith("127.") for each in addresses):
        return "ok", message("doctor.direct")
    return "note", message("doctor.offline")


def _fetch(workspace: Workspace, url: str) -> _Result:
    async def status_of(context: Context) -> int | None:
        return (await context.fetch(HttpRequest(absolute_url(url), judge="none"))).status

    status = workspace.runner.try_out(status_of, workspace.types, granting=[normalise_url(url)])
    answered, policy = message("doctor.site_answered", url=url, status=status), workspace.runner.policy()
    if not policy.proxy:
        return "ok", answered
    if proxy := policy.upstream_for(*endpoint_of(normalise_url(url))):
        return "ok", joined(answered, message("doctor.went_through_proxy", proxy=proxy))
    return "note", joined(answered, message("doctor.went_round_proxy"))


def _model(workspace: Workspace) -> _Result:
    if not workspace.home.settings.model:
        return "note", message("doctor.no_model")
    return "ok", message("doctor.model", model=choose_model(workspace.home.settings))


def _display() -> _Result:
    from graph_explorer.browser.launching.display import has_display

    if has_display():
        return "ok", message("doctor.display")
    return "note", message("doctor.no_display")
