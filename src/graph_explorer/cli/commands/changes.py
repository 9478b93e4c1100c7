"""Commands that show what changed."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.change_output import print_changes, print_changes_by_node
from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import say
from graph_explorer.model.outcomes import SUCCEEDED

if TYPE_CHECKING:
    from graph_explorer.operations.provenance.changes import Diff, History

app = typer.Typer()
_MOST_FAILURES = 20
_MOST_PRINTED = 500


@command(app, "history")
def history(cli: Invocation, node: Annotated[str, typer.Argument(help="A node's id, such as n12.")]) -> None:
    """List every reading and edit of a node, with what each changed."""
    from graph_explorer.operations.provenance import changes

    cli.show(changes.history(cli.workspace, node), _print_history)


@command(app, "diff")
def diff(
    cli: Invocation,
    node: Annotated[str | None, typer.Argument(help="Default: every node that was read.")] = None,
    since: Annotated[str | None, typer.Option(metavar="RUN", help="Everything that came after this run.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=0, help="The most changes to list. Default: 500, or 10,000 in JSON.")
    ] = None,
) -> None:
    """Show what the latest reading added, edited or removed."""
    from graph_explorer.operations.provenance import changes

    if limit is None:
        limit = changes.MOST_CHANGES if cli.as_json else _MOST_PRINTED
    cli.show(changes.diff(cli.workspace, node, since, limit), _print_diff)


def _print_history(result: "History") -> None:
    say(f"{result.node.id}  {result.node.type}  {result.node.label}", "bold")
    for entry in result.history:
        unchanged = "" if entry.changes else ": no change"
        partly = "" if entry.complete else " (read in part)"
        say(f"{entry.observed_at[:19]}Z  {entry.run}  {entry.enricher or entry.origin}{partly}{unchanged}")
        print_changes(entry.changes, entry.not_checked, limit=20)
    if not result.history:
        say("It has not been read or edited since it was added.")


def _print_diff(result: "Diff") -> None:
    print_changes_by_node(result.changes, result.not_checked, limit=len(result.changes))
    if result.total > len(result.changes):
        say(f"These are the first {len(result.changes):,} of {result.total:,} changes; --limit N lists more.", "yellow")
    for each in result.not_read[:_MOST_FAILURES]:
        how = "was read only in part" if each.outcome in SUCCEEDED else f"ended {each.outcome}"
        say(f"  not checked: {each.node}, which {how} in {each.run}. {each.message}".rstrip(), "yellow")
    if len(result.not_read) > _MOST_FAILURES:
        say(f"  And {len(result.not_read) - _MOST_FAILURES:,} more; --json lists all.", "dim")
    if not result.runs:
        say("Nothing was read in that span, so there is nothing to compare. `gx runs` shows how each run ended.")
        return
    counts = ", ".join(f"{count:,} {verb}" for verb, count in result.totals.items())
    say(f"In {', '.join(result.runs)}: {counts or 'no change'}.", "bold")
