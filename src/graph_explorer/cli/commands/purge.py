"""The command that erases for good."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import brief, confirm, notify, plural, say

if TYPE_CHECKING:
    from graph_explorer.operations.graph.purging import Purge

app = typer.Typer()


@command(app, "purge")
def purge(
    cli: Invocation,
    node: str,
    with_findings: Annotated[bool, typer.Option("--with-findings", help="Also all found through it.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the preview.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> int:
    """Erase a node and its evidence for good, after a preview."""
    from graph_explorer.operations.graph.purging import preview_purge, purge_node

    if dry_run or not yes:
        preview = preview_purge(cli.workspace, node, with_findings)
        if dry_run or cli.as_json:
            cli.show(preview, _print_purge)
        else:
            _print_purge(preview)
        if dry_run:
            return 0
        if cli.as_json or not confirm("This cannot be undone. Erase it?"):
            notify("Nothing was erased. Answer yes, or pass --yes.")
            return 2
    cli.show(purge_node(cli.workspace, node, with_findings), _print_purge)
    return 0


def _print_purge(result: "Purge") -> None:
    node = result.node
    say(f"{'Erased' if result.purged else 'Would erase'} {node.id} {node.type} {brief(node.label)}:", "bold")
    counts = {"node": len(result.nodes), "fact": result.facts, "link": result.links, "task": result.tasks}
    counts |= {"evidence file": result.evidence_files, "backup": len(result.backups)}
    say("  " + ", ".join(plural(count, noun) for noun, count in counts.items()))
    if result.conversations:
        say(f"  and {plural(len(result.conversations), 'conversation')} with Echo about it")
    for url in dict.fromkeys(capture.url for capture in result.kept_captures):
        say(f"Stays, since other nodes cite it: the evidence of {url}")
    for other in result.still_named_in:
        say(f"Stays, and names it: {other.id} {other.type} {brief(other.label)}")
    if result.kept_captures and not result.purged:
        say("--with-findings also erases what was found through this node.", "dim")
