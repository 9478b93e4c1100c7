"""Importing a table, and exporting nodes."""

from itertools import count
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.mcp.replies import Reply, within
from graph_explorer.mcp.tool import Arguments, ToolCall, tool
from graph_explorer.operations.files import exporting, importing
from graph_explorer.operations.files.ingesting import real_path
from graph_explorer.operations.workspace import Workspace

_Extension = Literal["csv", "xlsx", "json", "gexf", "graphml", "ijson", "wacz"]


def _pin_path(_: Workspace, arguments: Arguments) -> Arguments:
    """The person approves the real path, and not a link or a relative path that leads somewhere else."""
    return arguments | {"path": str(real_path(Path(arguments["path"])))}


@tool(importing.import_file, resolve=_pin_path, always_ask=True)
def import_file(
    call: ToolCall,
    /,
    path: Annotated[str, Field(description="Only a file that the person named")],
    mapping: dict[str, str] | None = None,
    subject: str | None = None,
    link: list[str] | None = None,
    preview: bool = False,
) -> Reply:
    """Imports a spreadsheet's rows as nodes. Preview it first, and correct its columns with `mapping`."""
    done = importing.import_file(
        call.workspace, Path(path), mapping=mapping, subject=subject, link=link, preview=preview
    )
    columns = [each.model_dump(include={"name", "read_as", "subject", "samples"}) for each in done.columns]
    return done.model_dump(include={"id", "rows", "types", "new_nodes", "new_links", "bad_row_count"}) | {
        "columns": within(columns, 7_000),
        "first_rows": within([each.model_dump() for each in done.first_rows], 3_000),
        "warnings": within([*filter(None, [done.problem]), *done.warnings], 2_000),
    }


@tool(exporting.export_graph, always_ask=True)
def export_graph(
    call: ToolCall,
    /,
    format: Annotated[_Extension, Field(description="ijson is FollowTheMoney, and wacz holds the evidence")],
    nodes: list[str] | None = None,
    type: str | None = None,
) -> Reply:
    """Writes the graph, or only these nodes or this type, as a new file in the project's `exports` folder."""
    files = (call.workspace.folder / "exports" / f"export-{number}.{format}" for number in count(1))
    file = next(each for each in files if not each.exists())
    done = exporting.export_graph(call.workspace, file, nodes=nodes, type=type, strict=True)
    shown = done.model_dump(include={"file", "node_count", "link_count", "pages"})
    return shown | {"warnings": within(done.warnings, 2_000)}
