"""Checking that this machine can do the work, and naming each cure."""

import socket
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.model.context import Context
from graph_explorer.model.errors import GxError
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.requests import HttpRequest
from graph_explorer.net.policy import policy_for
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

Status = Literal["ok", "note", "failed"]
_Finding = tuple[Status, str]
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Check(View):
    name: str
    status: Status = Field(description="A note concerns something optional")
    detail: str = Field(description="What was found and, unless it is ok, the cure")


class Checkup(View):
    ok: bool
    checks: list[Check]


@operation(Effect.NETWORK)
def check_machine(
    workspace: Workspace,
    /,
    url: Annotated[str | None, Field(description="Also fetch this address, to try the route to the outside")] = None,
) -> Checkup:
    """Checks folders, settings, browser, route and display. Unless given a `url`, it contacts no site."""
    examinations: dict[str, Callable[[], _Finding]] = {
        "app folder": lambda: _writable(workspace.home.path),
        "settings": lambda: _settings(workspace),
        "project": lambda: _project(workspace),
        "browser": lambda: _browser(workspace),
        "network": lambda: _route(workspace) if url is None else _fetch(workspace, url),
        "display": _display,
    }
    checks = []
    for name, examine in examinations.items():
        try:
            status, detail = examine()
        except (GxError, OSError) as error:
            status, detail = "failed", str(error)
        checks.append(Check(name=name, status=status, detail=detail))
    return Checkup(ok=all(check.status != "failed" for check in checks), checks=checks)


def _writable(folder: Path) -> _Finding:
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"x")
    except OSError as error:
        return "failed", f"{folder} cannot be written: {error.strerror}. Free some space, or correct its permissions."
    return "ok", str(folder)


def _settings(workspace: Workspace) -> _Finding:
    policy_for(workspace.home.settings, frozenset())
    return "ok", str(workspace.home.config_file)


def _project(workspace: Workspace) -> _Finding:
    store, own_types = workspace.store, sum(not each.built_in for each in workspace.types)
    if (verdict := store.db.value("PRAGMA quick_check(1)")) != "ok":
        return "failed", f"{store.db.path} is damaged ({verdict}). Restore it from a copy."
    status, detail = _writable(workspace.folder)
    return status, f"{detail} (nodes: {store.graph.count():,}; own types: {own_types})"


def _browser(workspace: Workspace) -> _Finding:
    from graph_explorer.browser.launching.executables import find_browser
    from graph_explorer.browser.launching.install import install_command
    from graph_explorer.browser.launching.sandbox import SNAP_ADVICE

    found = find_browser(workspace.home)
    if found is None:
        return "failed", f"No Chromium was found. The first run that needs one installs it, or: {install_command()}"
    try:
        started = f"{found.path} starts, version {workspace.background.call(_started_version(workspace))}"
    except GxError as error:
        return "failed", f"{error} {SNAP_ADVICE}" if found.is_snap else str(error)
    return ("note", f"{started}. {SNAP_ADVICE}") if found.is_snap else ("ok", started)


async def _started_version(workspace: Workspace) -> str:
    from graph_explorer.browser.launching.launcher import Launcher

    launcher = Launcher(workspace.home, workspace.notify)
    try:
        return (await launcher.borrow(headless=True, identity=None)).browser.version
    finally:
        await launcher.aclose()


def _route(workspace: Workspace) -> _Finding:
    import psutil

    from graph_explorer.net.system_proxy import system_proxy
    from graph_explorer.net.upstream import Upstream

    untried = "`gx doctor --url ADDRESS` tries a real site."
    policy = policy_for(workspace.home.settings, frozenset())
    if policy.proxy:
        proxy = Upstream.parse(policy.proxy)
        try:
            socket.create_connection((proxy.host, proxy.port), timeout=5).close()
        except OSError as error:
            return "failed", f"The proxy {proxy} does not answer ({error}). Start it, or unset GX_PROXY."
        if exceptions := [entry for entry in policy.no_proxy if entry not in _THIS_MACHINE]:
            which = "every site" if "*" in exceptions else ", ".join(exceptions)
            return "note", (
                f"NO_PROXY takes {which} round the proxy {proxy}, and those sites see this machine's address. "
                "To send everything through the proxy, name it in GX_PROXY."
            )
        return "ok", f"All traffic goes through the proxy {proxy}, which accepts connections. {untried}"
    if system_proxy().has_script:
        return "note", (
            "The system chooses its proxy with a script (a PAC file), which gx does not run, so sites see this "
            "machine's address. Name the proxy in GX_PROXY."
        )
    addresses = (each for named in psutil.net_if_addrs().values() for each in named)
    if any(each.family == socket.AF_INET and not each.address.startswith("127.") for each in addresses):
        return "ok", f"Direct, so sites see this machine's address; GX_PROXY changes that. {untried}"
    return "note", "This machine has no IPv4 address but loopback. Connect it to reach other sites."


def _fetch(workspace: Workspace, url: str) -> _Finding:
    async def status_of(context: Context) -> int | None:
        return (await context.fetch(HttpRequest(absolute_url(url), judge="none"))).status

    status = workspace.runner.try_out(status_of, workspace.types, granting=[normalise_url(url)])
    return "ok", f"{url} answered with status {status}."


def _display() -> _Finding:
    from graph_explorer.browser.launching.display import has_display

    if has_display():
        return "ok", "Login windows can open."
    return "note", "There is none, so no login window can open. Bring cookies with `gx profile import NAME FILE`."
