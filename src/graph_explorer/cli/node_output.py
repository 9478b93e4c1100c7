"""Nodes, for people."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from graph_explorer.cli.terminal import brief, notify, plural, say, styled, table

if TYPE_CHECKING:
    from graph_explorer.operations.graph.edits import Edit
    from graph_explorer.operations.graph.nodes import NodeDetail, NodeList
    from graph_explorer.operations.views import Node, Source

_MOST_ITEMS = 10
_MOST_LINKS = 50
_MOST_CAPTURES = 12


def node_table(nodes: Sequence["Node"]) -> None:
    table(["ID", "Type", "Label", ""], ([node.id, node.type, brief(node.label), _aside(node)] for node in nodes))


def print_node_list(result: "NodeList") -> None:
    if result.nodes:
        node_table(result.nodes)
    shown = f"{len(result.nodes):,} of " if len(result.nodes) < result.total else ""
    say(shown + plural(result.total, "node") + (". --limit and --offset show others." if shown else ""), "dim")


def print_edit(edit: "Edit") -> None:
    if edit.nodes:
        node_table(edit.nodes)
    for link in edit.links:
        say(f"{link.id}  {link.source} {link.relation} {link.target}  {one_line(link.fields)}".rstrip())
    for warning in edit.warnings:
        notify(warning)
    say(f"`gx undo {edit.run}` takes this back.", "dim")


def print_node(node: "NodeDetail") -> None:
    say(f"{node.id}  {node.type}  {node.label}", "bold")
    for heading, items in (("Tags", node.tags), ("Merged with", node.merged)):
        if items:
            say(f"{heading}: {', '.join(items)}")
    for note in node.notes:
        say(f"Note: {note}")
    say()
    table(["Field", "Value", "Source"], _field_rows(node))
    if node.conflicts:
        _print_conflicts(node)
    if node.links:
        _print_links(node)
    if node.captures:
        say()
        say("Evidence", "bold")
        for capture in node.captures[:_MOST_CAPTURES]:
            say(f"{capture.kind:<10}  {capture.captured_at[:19]}Z  {capture.path}")
        if len(node.captures) > _MOST_CAPTURES:
            say(f"And {len(node.captures) - _MOST_CAPTURES} more; --json lists all.", "dim")


def value_lines(value: Any, most: int = _MOST_ITEMS) -> str:
    if not isinstance(value, list):
        return one_line(value)
    more = [f"… {len(value):,} in all"] if len(value) > most else []
    return "\n".join([*map(one_line, value[:most]), *more])


def describe_source(source: "Source") -> str:
    who = f"{source.run} {source.enricher or source.origin}"
    if source.capture is None:
        return who
    return f"{who}, {source.capture.kind} {source.capture.sha256[:8]} {brief(source.locator, 50)}".rstrip()


def one_line(value: Any) -> str:
    if isinstance(value, dict):
        return brief(", ".join(f"{name}: {brief(each, 60)}" for name, each in value.items() if each is not None), 140)
    return brief(value, 140)


def _aside(node: "Node") -> Any:
    url = node.metadata.get("url")
    parts = [brief(url) if url and url != node.label else "", *(f"#{tag}" for tag in node.tags)]
    return styled(" ".join(filter(None, parts)), "dim")


def _field_rows(node: "NodeDetail") -> Iterator[list[Any]]:
    for name, value in node.metadata.items():
        said = [source for source in node.sources if source.field == name]
        agreeing = [source for source in said if source.value == value] or said
        yield [name, value_lines(value), styled(describe_source(agreeing[-1]) if agreeing else "", "dim")]


def _print_conflicts(node: "NodeDetail") -> None:
    say()
    say("Sources disagree", "bold")
    rows = (
        [
            name,
            one_line(each.value),
            "chosen" if each.chosen else "shown" if each.shown else "",
            styled(value_lines([describe_source(source) for source in each.sources]), "dim"),
        ]
        for name, values in node.conflicts.items()
        for each in values
    )
    table(["Field", "Value", "", "Sources"], rows)
    say(f"`gx set {node.id} FIELD=VALUE` chooses one. Search still finds the others.", "dim")


def _print_links(node: "NodeDetail") -> None:
    sources = {source.link: source for source in node.sources}
    say()
    table(
        ["Link", "Relation", "Node", "Fields", "Source"],
        (
            [
                link.id,
                f"{link.relation} →" if link.direction == "out" else f"← {link.relation}",
                f"{link.node.id} {link.node.type} {brief(link.node.label, 60)}",
                one_line(link.fields),
                styled(describe_source(sources[link.id]), "dim"),
            ]
            for link in node.links[:_MOST_LINKS]
        ),
    )
    if node.link_count > _MOST_LINKS:
        say(f"And {node.link_count - _MOST_LINKS:,} more; --json lists them.", "dim")
