"""The command that checks the machine."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import say

if TYPE_CHECKING:
    from graph_explorer.operations.doctor import Checkup

app = typer.Typer()


@command(app, "doctor")
def doctor(
    cli: Invocation,
    url: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Also fetch this, to try the route.")] = None,
) -> int:
    """Check the browser, folders, network, display and model."""
    from graph_explorer.operations.doctor import check_machine

    checkup = check_machine(cli.workspace, url)
    cli.show(checkup, _print_checkup)
    return 0 if checkup.ok else 1


def _print_checkup(checkup: "Checkup") -> None:
    for check in checkup.checks:
        say(
            f"{check.status:<7} {check.name:<11} {check.detail}",
            {"note": "yellow", "failed": "red"}.get(check.status, ""),
        )
