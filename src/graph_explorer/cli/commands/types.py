"""Listing, trying, repairing and adding types."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, assignments, command
from graph_explorer.cli.terminal import brief, say, table
from graph_explorer.messages.shell import quote
from graph_explorer.model.errors import InputError
from graph_explorer.model.ids import is_id

if TYPE_CHECKING:
    from graph_explorer.operations.starter_updates import StarterUpdate
    from graph_explorer.operations.teaching.type_trials import Trial
    from graph_explorer.operations.teaching.types import StarterList, TypeList

_SHOWN_ITEMS = 5

app = typer.Typer()
types = typer.Typer(help="List the types, try or repair their selectors, add ready-made ones.", no_args_is_help=True)
app.add_typer(types, name="types")


@command(types, "list")
def list_(cli: Invocation) -> None:
    """List the built-in types and those of types.yaml."""
    from graph_explorer.operations.teaching.types import list_types

    cli.show(list_types(cli.workspace), _print_types)


@command(types, "try")
def try_(
    cli: Invocation,
    type: Annotated[str, typer.Argument(metavar="TYPE")],
    target: Annotated[str, typer.Argument(metavar="NODE|URL|FILE")],
    params: Annotated[
        list[str] | None, typer.Option("-p", "--param", metavar="K=V", help="browser_profile or timeout_s.")
    ] = None,
    url: Annotated[str, typer.Option(help="The address that FILE was saved from, for its relative links.")] = "",
) -> int:
    """Show what each selector gives on one page. Writes nothing."""
    from graph_explorer.operations.teaching.type_trials import try_type

    given = assignments(params)
    if unknown := given.keys() - {"browser_profile", "timeout_s"}:
        raise InputError(f"`gx types try` takes the params browser_profile and timeout_s, not {min(unknown)}.")
    place = {"target": url, "file": Path(target)} if _is_file(target) else {"target": target}
    trial = try_type.invoke(cli.workspace, {"type": type, **place, **given})
    cli.show(trial, _print_trial)
    return 0 if trial.matched else 1


@command(types, "repair")
def repair(
    cli: Invocation,
    type: Annotated[str, typer.Argument(metavar="TYPE")],
    apply: Annotated[bool, typer.Option("--apply", help="Write the repairs that are sure to types.yaml.")] = False,
    accept: Annotated[
        list[str] | None, typer.Option(metavar="FIELD", help="With --apply, also write this unsure repair.")
    ] = None,
) -> int:
    """Propose selectors for a site that was redesigned, from the values that were read before."""
    from graph_explorer.cli.repair_output import print_repair
    from graph_explorer.operations.teaching.repair import repair_type

    result = repair_type(cli.workspace, type, apply, accept)
    cli.show(result, print_repair)
    left = [each for each in result.fields if each.name not in result.applied]
    columns = [column for each in result.fields for column in each.columns]
    return int(any(each.status in ("unsure", "not_found") for each in (*left, *columns)) or not result.captured_twice)


@command(types, "add")
def add(cli: Invocation, name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None) -> None:
    """Add a ready-made type to types.yaml. With no NAME, list them."""
    from graph_explorer.operations.teaching.types import add_starter_type, list_starter_types

    if name is None:
        cli.show(list_starter_types(cli.workspace), _print_starters)
    else:
        cli.show(add_starter_type(cli.workspace, name), _print_added)


@command(types, "update")
def update(cli: Invocation, name: Annotated[str | None, typer.Argument(metavar="[NAME]")] = None) -> None:
    """Take the newer version of a ready-made type, and keep your edits. With no NAME, update all."""
    from graph_explorer.operations.starter_updates import update_starter_types

    cli.show(update_starter_types(cli.workspace, name), _print_updated)


def _is_file(target: str) -> bool:
    """Also a file that is missing, so that a mistyped name is never looked up as a host."""
    if is_id("n", target) or re.match(r"(?i)https?://", target):
        return False
    looks_like_a_path = re.fullmatch(r"([./~\\]|[a-zA-Z]:\\).*|[^./]*|([^./]*/.*|[^/]*)\.(x?html?|json)", target)
    return bool(looks_like_a_path) or Path(target).exists()


def _print_types(listed: "TypeList") -> None:
    from graph_explorer.recipes.starter_types import newer_starter_notice

    rows = [
        (each.name, each.extends or "", " ".join(each.match), brief(", ".join(each.selectors), 60), each.description)
        for each in listed.types
    ]
    table(("Type", "Extends", "Match", "Selectors", "Description"), rows)
    say(f"\nThe project's own types are in {listed.file}", "dim")
    for starter in sorted({each.newer_starter for each in listed.types if each.newer_starter}):
        say(newer_starter_notice(starter), "yellow")


def _print_updated(updated: "StarterUpdate") -> None:
    if not updated.types:
        say(f"No starter type in {updated.file} has a newer version.")
        return
    say(f"Updated {', '.join(updated.types)} in {updated.file}")
    if updated.kept_edits:
        say(f"Your edits of {', '.join(updated.kept_edits)} were kept.")
    for warning in updated.warnings:
        say(f"Warning: {warning}", "yellow")
    say(f"To go back: gx undo {updated.run}", "dim")


def _print_starters(listed: "StarterList") -> None:
    table(("Name", "Reads"), [(each.name, each.description) for each in listed.starters])
    say("\nAdd one with: gx types add NAME", "dim")


def _print_added(added: "TypeList") -> None:
    say(f"Added {' and '.join(each.name for each in added.types)} to {added.file}")
    say(f"Sites change their markup, so check it first: gx types try {quote(added.types[0].name)} URL")


def _print_trial(trial: "Trial") -> None:
    rows = []
    for field in trial.fields:
        values = field.value if isinstance(field.value, list) else [field.value] * field.count
        shown = [brief(each, 160) for each in values[:_SHOWN_ITEMS]]
        if len(values) > _SHOWN_ITEMS:
            shown.append(f"and {len(values) - _SHOWN_ITEMS:,} more; --json shows them all")
        rows.append((field.name, brief(field.selector, 60), str(field.count), "\n".join(shown)))
    table(("Field", "Selector", "Found", "Value"), rows)
    if trial.next_page:
        say(f"Next page: {trial.next_page}")
    for warning in trial.warnings:
        say(f"Warning: {warning}", "yellow")
