"""Commands that compare names and decide on candidates."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.node_output import print_edit
from graph_explorer.cli.terminal import brief, plural, say

if TYPE_CHECKING:
    from graph_explorer.operations.review.comparing import Comparison
    from graph_explorer.operations.review.queue import Review

app = typer.Typer()


@command(app, "compare")
def compare(
    cli: Invocation,
    a: str,
    b: str,
    type: Annotated[str | None, typer.Option(metavar="T", help="The type of a name: Person or Organization.")] = None,
) -> None:
    """Score whether two nodes or names are the same, with the reasons."""
    from graph_explorer.operations.review.comparing import compare

    cli.show(compare(cli.workspace, a, b, type), _print_comparison)


@command(app, "review")
def review(
    cli: Invocation,
    decision: Annotated[str | None, typer.Argument(metavar="[accept|reject]")] = None,
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    kind: Annotated[str | None, typer.Option(metavar="K", help="Only duplicate, list, register or mention.")] = None,
    status: Annotated[str, typer.Option(metavar="S", help="undecided, accepted or rejected.")] = "undecided",
    limit: Annotated[int | None, typer.Option(metavar="N", help="At most this many.")] = None,
) -> None:
    """List the duplicates, list hits, register hits and mentions that wait, or decide on some."""
    from graph_explorer.operations.review.queue import accept_candidates, list_candidates, reject_candidates

    if decision is None:
        found = list_candidates.invoke(cli.workspace, {"kind": kind, "status": status, "limit": limit})
        cli.show(found, lambda result: _print_review(result, status))
    elif decision in ("accept", "reject") and ids:
        cli.show((accept_candidates if decision == "accept" else reject_candidates)(cli.workspace, ids), print_edit)
    else:
        raise typer.BadParameter("Give accept or reject and then ids, as in `gx review accept c4`.")


def _print_comparison(result: "Comparison") -> None:
    say(f"{'Possible match' if result.match else 'No match'}, score {result.score:.2f}", "bold")
    for reason in result.reasons:
        say(f"  {reason}")


def _print_review(result: "Review", status: str) -> None:
    for each in result.candidates:
        say(f"{each.id}  {each.kind}  score {each.score:.2f}", "bold")
        sides = [
            (each.node.id, each.node.label, each.node.metadata),
            (
                each.entry.id if each.kind == "duplicate" else f"{each.source} {each.entry.id}",
                each.entry.name,
                each.entry.fields,
            ),
        ]
        if each.kind == "mention":
            sides.pop()
        for id, name, fields in sides:
            # The line is cut, so what both sides have comes first.
            shown = sorted(fields, key=lambda field: not all(field in side[2] for side in sides))
            details = "; ".join(f"{field}: {brief(fields[field], 60)}" for field in shown if fields[field] != name)
            say(f"  {id}  {brief(name)}  {brief(details, 240)}".rstrip())
        if each.kind == "mention":
            place = each.entry.fields
            pages = [str(one["page"]) for one in (place, *place.get("other_pages", ())) if one["page"]]
            where = f", page {brief(', '.join(pages))}" if pages else ""
            say(f"  {place['document_id']}  {brief(place['document'])}{where}")
            say(f"    {place['snippet']}")
        for reason in each.reasons:
            say(f"    {reason}", "dim")
    part = f"{len(result.candidates):,} of " if len(result.candidates) < result.total else ""
    advice = " Decide with `gx review accept ID` or `gx review reject ID`." if status == "undecided" else ""
    say(f"{part}{plural(result.total, f'{status} candidate')}.{advice if result.total else ''}", "dim")
