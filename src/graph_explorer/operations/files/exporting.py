"""Exporting the graph, or a part of it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.exchange.formats import EXPORTS, format_of
from graph_explorer.exchange.selection import select_graph
from graph_explorer.operations.files.archiving import Archive, RedactedCopy, Selectors, Texts, export_archive
from graph_explorer.operations.graph.nodes import TypeFilter
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.dump import snapshot


class Export(View):
    file: str
    format: str
    size: int
    node_count: int
    link_count: int
    redacted: list[RedactedCopy] = Field(description="Each evidence file that was masked, with both hashes")
    warnings: list[str]


@operation(Effect.READ)
def export_graph(
    workspace: Workspace,
    /,
    file: Annotated[Path, Field(description="Where to write; not for remote callers")],
    format: Annotated[str | None, Field(description="Default: by the extension")] = None,
    *,
    type: TypeFilter = None,
    run: Annotated[str | None, Field(description="Only what this run worked on or found")] = None,
    around: Annotated[str | None, Field(description="Only this node's neighbourhood")] = None,
    depth: Annotated[int, Field(ge=0, description="How many links `around` reaches")] = 1,
    redact: bool = False,
    redact_selectors: Selectors = None,
    redact_texts: Texts = None,
    evidence: Annotated[bool, Field(description="Whether JSON carries the evidence files")] = True,
) -> Export | Archive:
    """Writes the whole graph, a type, a run or a neighbourhood as a file. The project is not changed."""
    from graph_explorer.exchange.exports.exporter import checked_destination, write_export
    from graph_explorer.exchange.exports.job import ExportJob
    from graph_explorer.exchange.redaction import login_warnings, redaction_for
    from graph_explorer.operations.teaching.types import types_text

    format = format_of(file.name, format, EXPORTS)
    file = checked_destination(file, workspace.folder)
    chosen: dict[str, Any] = {"type": type, "run": run, "around": around, "depth": depth}
    if format == "wacz":
        return export_archive(
            workspace, file, **chosen, redact=redact, redact_selectors=redact_selectors, redact_texts=redact_texts
        )
    with snapshot(workspace.store.db):
        part = select_graph(workspace.store, workspace.types, **chosen)
        redaction = redaction_for(workspace.home, part, redact, redact_selectors, redact_texts)
        job = ExportJob(part, types_text(workspace), redaction, evidence)
        write_export(job, file, format)
        warnings = [*login_warnings(part, redaction), *(redaction.warnings if redaction else ()), *job.warnings]
    if job.node_count == 0:
        warnings.append(f"The file covers {part.description}, which is empty. `gx nodes` lists what there is.")
    return Export(
        file=str(file),
        format=format,
        size=file.stat().st_size,
        node_count=job.node_count,
        link_count=job.link_count,
        redacted=[RedactedCopy(**asdict(each)) for each in redaction.changes] if redaction else [],
        warnings=warnings,
    )
