"""The command that lists events in order."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graph_explorer.cli.commands.graph import LimitOption, OffsetOption, TypeOption
from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import brief, say

if TYPE_CHECKING:
    from graph_explorer.operations.timeline.event_views import Event
    from graph_explorer.operations.timeline.events import Timeline

app = typer.Typer()
_MOST_UNREAD = 10


@command(app, "timeline")
def timeline(
    cli: Invocation,
    nodes: Annotated[list[str] | None, typer.Argument(metavar="[NODE]...", help="Only the events of these.")] = None,
    since: Annotated[
        str | None, typer.Option("--since", "--from", metavar="DATE", help="Such as 2019, 2019-03 or 2019-03-14.")
    ] = None,
    until: Annotated[str | None, typer.Option("--until", "--to", metavar="DATE", help="To the end of this.")] = None,
    kind: Annotated[Literal["fact", "link", "post", "mail"] | None, typer.Option(help="Only this kind.")] = None,
    type: TypeOption = None,
    tag: Annotated[str | None, typer.Option(help="Only the events of nodes with this tag.")] = None,
    descending: Annotated[bool, typer.Option("--descending", help="The latest first.")] = False,
    limit: LimitOption = None,
    offset: OffsetOption = 0,
) -> None:
    """List dated facts, links, posts and mail in order, with their sources."""
    from graph_explorer.operations.timeline.events import list_events

    most = limit if limit is not None else 10**9 if cli.as_json else 100
    cli.show(list_events(cli.workspace, nodes, since, until, kind, type, tag, descending, most, offset), _print)


def _print(found: "Timeline") -> None:
    for event in found.events:
        doubts = {
            f"written {event.written}": event.written,
            "may lie outside the period": not event.certain,
            "sources disagree": event.disputed,
        }
        say("; ".join([event.when, *(text for text, applies in doubts.items() if applies)]), "bold")
        say(f"  {_what(event)}")
        for source in event.sources[-1:]:
            place = source.capture.url if source.capture else source.origin
            say(f"  {source.run}  {brief(place, 120)}  {brief(source.locator)}".rstrip(), "dim")
    if found.events:
        say()
    if len(found.events) < found.total:
        say(f"{len(found.events):,} of {found.total:,} events. --limit and --offset show others.", "dim")
    say(found.message)
    for each in found.unread[:_MOST_UNREAD]:
        say(f"  {each.link or each.node}  {brief(each.field)}: {brief(each.value)}")
    if found.unread_total > _MOST_UNREAD:
        say(f"  and {found.unread_total - _MOST_UNREAD:,} more. --json lists further ones.", "dim")


def _what(event: "Event") -> str:
    first, *others = (f"{node.id} {brief(node.label)}" for node in event.nodes)
    name = event.kind if event.kind in ("post", "mail") else brief(", ".join(event.names))
    return "  ".join(filter(None, [first, name, brief(", ".join(others), 200), brief(event.text, 200)]))
