"""Commands for getting started."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import say

if TYPE_CHECKING:
    from graph_explorer.operations.projects import ProjectInfo

app = typer.Typer()


@command(app, "init")
def init(
    cli: Invocation,
    folder: Annotated[Path | None, typer.Argument(metavar="DIR")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the folder's name.")] = None,
) -> None:
    """Start a project, with a commented types.yaml. --name also renames a project that exists."""
    from graph_explorer.operations.projects import describe_project, rename_project

    cli.project = folder or cli.project or Path.cwd()
    if name is not None:
        rename_project(cli.workspace, name)
    cli.show(describe_project(cli.workspace), _print_project)


def _print_project(info: "ProjectInfo") -> None:
    say(f"The project is in {info.project}")
    say("Work inside that folder, or pass --project. Describe the sites you read in its types.yaml.", "dim")
