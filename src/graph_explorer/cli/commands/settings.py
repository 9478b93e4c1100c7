"""Commands for the settings and secrets that can be stored."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import notify, say, table

if TYPE_CHECKING:
    from graph_explorer.operations.settings import SettingInfo, SettingList

app = typer.Typer()
settings = typer.Typer(help="List, store and try the model, the proxy and API keys.", no_args_is_help=True)
app.add_typer(settings, name="settings")
SettingName = Annotated[str, typer.Argument(help="`gx settings list` gives the names.")]


@command(settings, "list")
def list_(cli: Invocation) -> None:
    """List the settings that can be stored. A secret is shown only as set or not set."""
    from graph_explorer.operations.settings import list_settings

    cli.show(list_settings(cli.workspace), _print_settings)


@command(settings, "set")
def set_(
    cli: Invocation,
    name: SettingName,
    value: Annotated[str | None, typer.Argument(help="Leave a key out, to keep it from the shell's history.")] = None,
) -> None:
    """Store a setting or an API key in the app folder. With no value, ask for it or read standard input."""
    from graph_explorer.operations.settings import set_setting

    if value is None and sys.stdin.isatty():
        value = typer.prompt(name, hide_input=True, err=True)
    given = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if value is None else value
    cli.show(set_setting(cli.workspace, name, given), _print_change)


@command(settings, "unset")
def unset(cli: Invocation, name: SettingName) -> None:
    """Remove a stored setting or API key."""
    from graph_explorer.operations.settings import unset_setting

    cli.show(unset_setting(cli.workspace, name), _print_change)


@command(settings, "check")
def check(
    cli: Invocation,
    name: SettingName,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="For the proxy: fetch this through it.")] = None,
) -> int:
    """Try the model, the proxy, a search API or a service with one small request."""
    from graph_explorer.operations.setting_checks import check_setting

    result = check_setting(cli.workspace, name, url)
    cli.show(result, lambda each: say(each.detail, {"note": "yellow", "failed": "red"}.get(each.status, "")))
    return int(result.status == "failed")


def shown_value(setting: "SettingInfo") -> str:
    if setting.is_withheld:
        return "given for another address"
    return setting.value or ("set" if setting.is_set else "not set")


def _print_settings(result: "SettingList") -> None:
    rows = [[each.name, shown_value(each), each.origin or "", each.description] for each in result.settings]
    table(["Setting", "Value", "From", "Meaning"], rows)
    say(f"Plug-ins go in {result.plugins_folder}", "dim")
    for warning in result.warnings:
        notify(warning)


def _print_change(result: "SettingList") -> None:
    for each in result.settings:
        say(f"{each.name} is {shown_value(each)}.")
    for warning in result.warnings:
        notify(warning)
