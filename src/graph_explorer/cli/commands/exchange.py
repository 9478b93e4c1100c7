"""Commands that bring files in and write the graph out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.node_output import one_line
from graph_explorer.cli.terminal import brief, plural, say, table, warn
from graph_explorer.exchange.formats import EXPORTS, IMPORTS
from graph_explorer.model.errors import InputError

if TYPE_CHECKING:
    from graph_explorer.operations.files.archiving import Archive
    from graph_explorer.operations.files.exporting import Export
    from graph_explorer.operations.files.importing import Column, Import

app = typer.Typer()
_BAD_ROWS_SHOWN = 50


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


@command(app, "import")
def import_(
    cli: Invocation,
    file: Annotated[Path, typer.Argument(help="A spreadsheet, a list, a graph file, or our own JSON.")],
    format: Annotated[str | None, _option("--format", "F", f"{', '.join(IMPORTS)}. Default: by extension.")] = None,
    mapping: Annotated[
        list[str] | None, _option("--map", "COLUMN=AS", "Read a column as a type, or as field, tags, notes, skip...")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would come in, and change nothing.")] = False,
    type: Annotated[str | None, _option("--type", "T", "The type of a list's values, or of a graph's nodes.")] = None,
    subject: Annotated[str | None, _option("--subject", "COLUMN", "The column that each row is about.")] = None,
    merge_names: Annotated[bool, typer.Option("--merge-names", help="In this file, one name is one node.")] = False,
    sheet: Annotated[str | None, _option("--sheet", "NAME", "Only this sheet of a workbook.")] = None,
    header: Annotated[int | None, _option("--header", "LINE", "The line of the header; 0 for none.")] = None,
    encoding: Annotated[str | None, _option("--encoding", "NAME", "Such as cp1252. Default: detected.")] = None,
    link: Annotated[
        tuple[str, str] | None, _option("--link", "FROM TO", "Each row is a link between these two columns.")
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="A dry run that shows the first rows, and the columns of any table.")
    ] = False,
) -> None:
    """Import a file as one run, which can be undone."""
    from graph_explorer.operations.files.importing import import_file

    if unpaired := [each for each in mapping or () if "=" not in each]:
        raise InputError(f'{unpaired[0]!r} is not of the form COLUMN=AS, as in --map "Owner=Person".')
    result = import_file(
        cli.workspace,
        file,
        format,
        {pair.rpartition("=")[0]: pair.rpartition("=")[2] for pair in mapping or ()},
        dry_run,
        type=type,
        subject=subject,
        merge_names=merge_names,
        sheet=sheet,
        header=header,
        encoding=encoding,
        link=list(link) if link else None,
        preview=preview,
    )
    cli.show(result, _print_preview if preview else _print_import)
    warn(result.warnings, "Warning: ")


@command(app, "export")
def export(
    cli: Invocation,
    file: Annotated[Path, typer.Argument(help="The file to write. One that exists is replaced.")],
    format: Annotated[str | None, _option("--format", "F", f"{', '.join(EXPORTS)}. Default: by extension.")] = None,
    type: Annotated[str | None, _option("--type", "T", "Only this type and those that extend it.")] = None,
    run: Annotated[str | None, _option("--run", "RUN", "Only what this run worked on or found.")] = None,
    around: Annotated[str | None, _option("--around", "NODE", "Only this node's neighbourhood.")] = None,
    depth: Annotated[int, _option("--depth", "N", "How many links --around reaches.")] = 1,
    redact: Annotated[bool, typer.Option("--redact", help="Mask the profiles' secrets in the copies.")] = False,
    redact_selectors: Annotated[
        list[str] | None, _option("--redact-selector", "CSS", "Also mask these elements; implies --redact.")
    ] = None,
    redact_texts: Annotated[
        list[str] | None, _option("--redact-text", "TEXT", "Also mask this text; implies --redact.")
    ] = None,
    evidence: Annotated[bool, typer.Option(help="Whether JSON carries the evidence files.")] = True,
    nodes: Annotated[list[str] | None, _option("--node", "NODE", "Only these nodes; implies --strict.")] = None,
    tag: Annotated[str | None, _option("--tag", "TAG", "Only the nodes with this tag; implies --strict.")] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Leave out links to other nodes, and evidence shared with them.")
    ] = False,
) -> None:
    """Write the graph, or a part of it, as a file for other programs."""
    from graph_explorer.operations.files.exporting import export_graph
    from graph_explorer.operations.graph.table import TableFilter

    result = export_graph(
        cli.workspace,
        file,
        format,
        type=type,
        run=run,
        around=around,
        depth=depth,
        redact=redact,
        redact_selectors=redact_selectors,
        redact_texts=redact_texts,
        evidence=evidence,
        nodes=nodes or None,
        filter=None if tag is None else TableFilter(tag=tag),
        strict=strict,
    )
    cli.show(result, _print_export)
    warn(result.warnings, "Warning: ")


def _print_export(result: "Export | Archive") -> None:
    from graph_explorer.operations.files.exporting import Export

    for copy in result.redacted:
        say(f"masked  {copy.kind}  {copy.url}  {copy.original_sha256} -> {copy.exported_sha256 or 'left out'}")
    if isinstance(result, Export):
        say(f"Wrote {result.file}: {plural(result.node_count, 'node')} and {plural(result.link_count, 'link')}.")
    else:
        say(f"Wrote {result.file}: {plural(result.pages, 'page')} in {plural(result.files, 'file')}.")
        say(f"Its SHA-256 is {result.sha256}")


def _print_preview(result: "Import") -> None:
    for row in result.first_rows:
        for node in row.nodes:
            say(brief(f"{node.type} {node.label}  {one_line(node.fields)}", 200))
        for link in row.links:
            say(brief(f"{link.source} -{link.relation}-> {link.target}  {one_line(link.fields)}", 200))
        say()
    _print_import(result)
    if result.problem:
        say(result.problem, "yellow")


def _print_import(result: "Import") -> None:
    if result.columns:
        several = len({each.sheet for each in result.columns}) > 1
        table(
            ("column", "read as", "becomes", "examples"),
            (
                (
                    f"{each.sheet}: {each.name}" if several else each.name,
                    each.read_as,
                    _becomes(each),
                    brief(" | ".join(each.samples[:3]), 60),
                )
                for each in result.columns
            ),
        )
        say()
    for bad in result.bad_rows[:_BAD_ROWS_SHOWN]:
        place = ", ".join(filter(None, (bad.sheet, f"line {bad.line}", bad.column)))
        say(f"{place}: {bad.problem} {'Left out.' if bad.left_out else 'The rest of the row is kept.'}", "yellow")
    if result.bad_row_count > _BAD_ROWS_SHOWN:
        say(f"And {result.bad_row_count - _BAD_ROWS_SHOWN:,} more. --json lists the first thousand.", "yellow")
    kinds = ", ".join(f"{count:,} {name}" for name, count in sorted(result.types.items(), key=lambda each: -each[1]))
    nodes, links = plural(result.node_count, "node"), plural(result.link_count, "link")
    say(f"{result.file}: {nodes} ({kinds or 'none'}) and {links}.")
    new = f"{plural(result.new_nodes, 'new node')} and {plural(result.new_links, 'new link')}"
    if result.dry_run:
        say(
            f"Dry run: it would add {new}. Nothing was changed."
            + (' To correct a column: --map "COLUMN=Type".' if result.columns else "")
        )
    elif result.repeats:
        say(f"{result.id} added nothing: {result.repeats} imported the same file.")
    else:
        say(f"{result.id} added {new}. To take it back: gx undo {result.id}")


def _becomes(column: "Column") -> str:
    if column.subject:
        return "the row's node"
    if column.relation:
        return f"{column.belongs_to} -{column.relation}->"
    if column.field:
        return f"field {column.field} of {column.belongs_to or 'the link'}"
    return f"part of {column.belongs_to}" if column.belongs_to else ""
