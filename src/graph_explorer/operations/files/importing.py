"""Importing a spreadsheet, a list or a graph file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.writing.observation import digest

if TYPE_CHECKING:
    from graph_explorer.exchange.imports.items import Item
    from graph_explorer.exchange.imports.tabular.layout import Layout


class Column(View):
    name: str = Field(description="Its heading, by which `mapping` names it")
    position: int
    sheet: str | None
    read_as: str = Field(description="A type's name, or a role such as field, number, date or skip")
    subject: bool = Field(description="Each row is about this column's node")
    field: str | None = Field(description="The field that it fills")
    belongs_to: str | None = Field(description="The column whose node has that field, or links to this one's")
    relation: str | None
    samples: list[str]
    mapped: bool


class BadRow(ViewWithMessages):
    line: int
    sheet: str | None
    column: str | None
    value: str | None
    problem: Text
    left_out: bool = Field(description="False when only this cell gave no node, and the rest of the row came in")


class RowNode(View):
    type: str
    label: str
    fields: dict[str, Any]


class RowLink(View):
    source: str = Field(description="The label of a node")
    relation: str
    target: str
    fields: dict[str, Any]


class ImportedRow(View):
    nodes: list[RowNode]
    links: list[RowLink]


class Import(ViewWithMessages):
    id: str | None = Field(description="The run, which can be undone; null in a dry run")
    kind: Literal["import"] = "import"
    status: Literal["finished", "dry_run"]
    dry_run: bool
    repeats: str | None = Field(description="The earlier run that imported the same file in the same way")
    file: str
    format: str
    sha256: str
    rows: int
    node_count: int = Field(description="The nodes that the file names, new or known")
    link_count: int
    new_nodes: int
    new_links: int
    types: dict[str, int]
    columns: list[Column]
    choices: list[str] = Field(description="What a column can be mapped to")
    bad_rows: list[BadRow] = Field(description="The first thousand")
    bad_row_count: int
    warnings: list[Text]
    first_rows: list[ImportedRow] = Field(default_factory=list, description="What the first rows of each table give")
    link: list[str] | None = Field(default=None, description="Where each row is a link, the columns of its two ends")
    problem: Text | None = Field(default=None, description="In a preview, why nothing would be imported")


@operation(Effect.WRITE)
def import_file(
    workspace: Workspace,
    /,
    file: Annotated[Path, Field(description="A file on this machine; not for remote callers")],
    format: Annotated[str | None, Field(description="Default: by the extension")] = None,
    mapping: Annotated[dict[str, str] | None, Field(description="By heading: a type, field, skip...")] = None,
    dry_run: bool = False,
    *,
    type: Annotated[str | None, Field(description="The type of a list's values, or of a graph's nodes")] = None,
    subject: Annotated[str | None, Field(description="The column that each row is about")] = None,
    merge_names: Annotated[bool, Field(description="Within this file, one name is one node")] = False,
    sheet: str | None = None,
    header: Annotated[int | None, Field(ge=0, le=10_000, description="The header's line; 0 for none")] = None,
    encoding: str | None = None,
    name: Annotated[str | None, Field(description="The file's own name, if `file` is a temporary copy")] = None,
    link: Annotated[
        Annotated[list[str], Field(min_length=2, max_length=2)] | None,
        Field(description="Each row is a link from the first of these columns to the second"),
    ] = None,
    preview: Annotated[bool, Field(description="A dry run that lists the columns even if they give no node")] = False,
) -> Import:
    """Imports a file as one run. A broken file changes nothing, and repeating an import adds nothing."""
    from graph_explorer.exchange.formats import IMPORTS, format_of
    from graph_explorer.exchange.imports.importer import TABLES, Imported, run_import
    from graph_explorer.exchange.imports.input_file import input_file
    from graph_explorer.exchange.imports.items import ImportOptions
    from graph_explorer.exchange.imports.lineage import Lineage
    from graph_explorer.exchange.imports.reading import ImportContext
    from graph_explorer.exchange.imports.tabular.columns import ROLES

    if subject and link:
        raise InputError(message("table.subject_or_link"))
    types, dry_run, problem = workspace.types, dry_run or preview, None
    choices = ImportOptions(
        mapping=mapping or {},
        type=type and types[type].name,
        subject=subject,
        sheet=sheet,
        header=header,
        merge_names=merge_names,
        link=(link[0], link[1]) if link else None,
    )
    with input_file(file, name and Path(name).name, encoding) as opened:
        format = format_of(opened.name, format, IMPORTS)
        if format == "json":
            from graph_explorer.exchange.imports.own_json.json_sections import holds_entities

            format = "ftm" if holds_entities(opened) else format
        if format not in TABLES and (mapping or subject or link or sheet or header is not None):
            raise InputError(message("import.not_a_table", file=opened.name))
        place = digest(str(file.expanduser().resolve().with_suffix("")))
        lineage = Lineage((), place, opened.sha256)
        reading = ImportContext(file=opened, format=format, types=types, choices=choices, lineage=lineage)
        try:
            result = run_import(workspace.store, reading, workspace.actor, workspace.types_file, dry_run=dry_run)
        except KeyboardInterrupt as stop:
            for note in getattr(stop, "__notes__", ()):  # what became of the part that was imported
                workspace.notify(note)
            raise
        except InputError as error:
            if not (preview and (reading.layouts or reading.passed_over)):
                raise
            result, problem = Imported(), str(error)
    remarks, layouts = reading.remarks, [*reading.layouts, *(reading.passed_over if preview else ())]
    ends = next((each.nodes for each in reading.layouts if each.is_edge_list and not each.ownership), None)
    return Import(
        id=None if result.run is None else f"r{result.run}",
        status="dry_run" if dry_run else "finished",
        dry_run=dry_run,
        repeats=None if result.repeats is None else f"r{result.repeats}",
        file=opened.name,
        format=format,
        sha256=opened.sha256,
        rows=remarks.rows,
        node_count=sum(result.types.values()),
        link_count=result.links,
        new_nodes=result.new_nodes,
        new_links=result.new_links,
        types=result.types,
        columns=[column for layout in layouts for column in _columns(layout)],
        choices=[*(each.name for each in types), *ROLES],
        bad_rows=[BadRow(**vars(each)) for each in remarks.bad_rows],
        bad_row_count=remarks.bad_row_count,
        warnings=remarks.warnings,
        first_rows=list(map(_row, reading.first_rows)),
        link=[each.heading for each in ends] if ends else None,
        problem=problem,
    )


def _row(items: "list[Item]") -> ImportedRow:
    from graph_explorer.exchange.imports.items import ImportedNode

    row = ImportedRow(nodes=[], links=[])
    for item in items:
        if isinstance(item, ImportedNode):
            fields = {name.removeprefix("@"): value for name, value, _ in item.fields}
            row.nodes.append(RowNode(type=item.identity.type, label=item.identity.label, fields=fields))
        else:
            source, target = (end if isinstance(end, str) else end.identity.label for end in (item.source, item.target))
            row.links.append(RowLink(source=source, relation=item.relation, target=target, fields=item.fields))
    return row


def _columns(layout: "Layout") -> list[Column]:
    subject = next(iter(layout.nodes), None)
    return [
        Column(
            name=each.heading,
            position=each.index + 1,
            sheet=layout.table.sheet.name,
            read_as=each.read_as,
            subject=each is subject,
            field=each.name if each.read_as in ("field", "number", "date") else None,
            belongs_to=layout.owner_heading(each) if subject else None,
            relation=layout.relation(each) if subject else None,
            samples=[sample[:200] for sample in dict.fromkeys(each.samples)][:5],
            mapped=each.mapped,
        )
        for each in layout.table.columns
        if each.samples or not each.name.startswith("column_")
    ]
