"""The command for capturing pages by hand."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.node_output import node_table
from graph_explorer.cli.terminal import plural, say
from graph_explorer.model.outcomes import SUCCEEDED, exit_code

if TYPE_CHECKING:
    from graph_explorer.operations.running.browse import Browsed

app = typer.Typer()


@command(app, "browse")
def browse(
    cli: Invocation,
    profile: Annotated[str, typer.Argument(help="The browser profile, such as default.")],
    url: Annotated[str | None, typer.Argument(help="The page to start at.")] = None,
    timeout: Annotated[float, typer.Option(metavar="S", help="The deadline for opening the first page.")] = 30,
) -> int:
    """Open a window in which Ctrl+Shift+S captures the page on show.

    The capture gets the same evidence and the same type as in a run. Close the window to end.
    """
    from graph_explorer.operations.running.browse import browse

    result = browse(cli.workspace, profile, url, timeout_s=timeout)
    cli.show(result, _print)
    return exit_code(task.outcome for run in result.runs for task in run.tasks)


def _print(result: "Browsed") -> None:
    tasks = [task for run in result.runs for task in run.tasks]
    captured = {task.target.id: task.target for task in tasks if task.outcome in SUCCEEDED}
    if captured:
        node_table(list(captured.values()))
    for task in tasks:
        for text in task.warnings if task.outcome in SUCCEEDED else [f"{task.outcome}: {task.message}"]:
            say(f"{task.target.id}: {text}")
    say(f"{plural(len(captured), 'page')} captured. The profile {result.profile.name} is saved.")
