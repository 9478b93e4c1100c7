"""The command that checks the machine."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import say
from graph_explorer.model.errors import InputError

if TYPE_CHECKING:
    from graph_explorer.operations.doctor import Check, Checkup

app = typer.Typer()


@command(app, "doctor")
def doctor(
    cli: Invocation,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Also fetch this, to try the route.")] = None,
) -> int:
    """Check the browser, folders, network, display and model."""
    from graph_explorer.operations.doctor import check_machine

    checkup = check_machine(cli.workspace, url)
    checkup.checks.append(_model_check(cli))
    checkup.ok = all(check.status != "failed" for check in checkup.checks)
    cli.show(checkup, _print_checkup)
    return 0 if checkup.ok else 1


def _model_check(cli: Invocation) -> "Check":
    """This check is here because the operations may not import Echo."""
    from graph_explorer.echo.model_choice import choose_model
    from graph_explorer.operations.doctor import Check

    try:
        if not cli.workspace.home.settings.model:
            detail = "None is set, so Echo is off and everything else works. Set GX_MODEL; `gx echo` shows how."
            return Check(name="model", status="note", detail=detail)
        choice = choose_model(cli.workspace.home.settings)
    except InputError as error:
        return Check(name="model", status="failed", detail=str(error))
    return Check(name="model", status="ok", detail=f"{choice}, which was not contacted.")


def _print_checkup(checkup: "Checkup") -> None:
    for check in checkup.checks:
        say(
            f"{check.status:<7} {check.name:<11} {check.detail}",
            {"note": "yellow", "failed": "red"}.get(check.status, ""),
        )
