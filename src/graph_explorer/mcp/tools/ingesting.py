"""Reading local files."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from graph_explorer.mcp.replies import Reply
from graph_explorer.mcp.tool import Arguments, ToolCall, tool
from graph_explorer.mcp.tools.runs import wait_and_report
from graph_explorer.operations.files import ingesting
from graph_explorer.operations.workspace import Workspace


def _pin_paths(_: Workspace, arguments: Arguments) -> Arguments:
    """The person approves the real path, and not a link or a relative path that leads somewhere else."""
    return {"paths": [str(ingesting.real_path(Path(each))) for each in arguments["paths"] if each]}


@tool(ingesting.ingest_files, resolve=_pin_paths, always_ask=True)
def ingest_files(
    call: ToolCall, /, paths: Annotated[list[str], Field(description="Only files and folders that the person named")]
) -> Reply:
    """Reads local files and folders as searchable Documents. If the status is "running", poll get_run."""
    started = ingesting.ingest_files(call.workspace, list(map(Path, paths)))
    call.started.append(started.id)
    return wait_and_report(call, started.id)
