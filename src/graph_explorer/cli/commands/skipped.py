"""Listing what a run left unopened."""

from itertools import groupby
from typing import TYPE_CHECKING, Annotated, cast

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import brief, say

if TYPE_CHECKING:
    from graph_explorer.model.crawling import SkipReason
    from graph_explorer.operations.running.skipped import SkippedList

app = typer.Typer()


@command(app, "skipped")
def skipped(
    cli: Invocation,
    run: Annotated[str, typer.Argument(help="A run's id, such as r3.")],
    reason: Annotated[str | None, typer.Option(metavar="R", help="Only this reason, such as robots.")] = None,
) -> None:
    """List the addresses that a crawl or a run left unopened, and why."""
    from graph_explorer.operations.running.skipped import list_skipped

    cli.show(list_skipped(cli.workspace, run, cast("SkipReason | None", reason)), _print)


def _print(result: "SkippedList") -> None:
    for (reason, why), links in groupby(result.skipped, lambda each: (each.reason, each.message)):
        say(f"{reason}: {why}", "bold")
        for link in links:
            say(f"  {link.url}  {brief(link.text, 60)}".rstrip())
    if not result.skipped:
        say("Nothing was skipped.")
