"""Exporting the graph, or a part of it."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from graph_explorer.exchange.formats import EXPORTS, format_of
from graph_explorer.exchange.selection import select_graph
from graph_explorer.messages import message
from graph_explorer.operations.files.archiving import Archive, export_archive
from graph_explorer.operations.files.scope import (
    Around,
    Depth,
    OfRun,
    OnlyNodes,
    OnlyPassing,
    RedactedCopy,
    Scope,
    Selectors,
    Strict,
    Texts,
    chosen_nodes,
)
from graph_explorer.operations.graph.nodes import TypeFilter
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.queries.dump import snapshot


class Export(ViewWithMessages):
    file: str
    format: str
    size: int
    node_count: int
    link_count: int
    redacted: list[RedactedCopy] = Field(description="Each evidence file that was masked, with both hashes")
    warnings: list[Text]


class ExportSize(View):
    node_count: int
    link_count: int


@operation(Effect.READ)
def count_export(
    workspace: Workspace,
    /,
    type: TypeFilter = None,
    run: OfRun = None,
    around: Around = None,
    depth: Depth = 1,
    nodes: OnlyNodes = None,
    filter: OnlyPassing = None,
) -> ExportSize:
    """How many nodes, and links among them, an export with these choices would hold."""
    chosen = chosen_nodes(workspace, nodes, filter)
    part = select_graph(workspace.store, workspace.types, type=type, run=run, around=around, depth=depth, chosen=chosen)
    return ExportSize(node_count=part.node_count, link_count=part.link_count)


@operation(Effect.READ)
def export_graph(
    workspace: Workspace,
    /,
    file: Annotated[Path, Field(description="Where to write; not for remote callers")],
    format: Annotated[str | None, Field(description="Default: by the extension")] = None,
    *,
    type: TypeFilter = None,
    run: OfRun = None,
    around: Around = None,
    depth: Depth = 1,
    redact: bool = False,
    redact_selectors: Selectors = None,
    redact_texts: Texts = None,
    evidence: Annotated[bool, Field(description="Whether JSON carries the evidence files")] = True,
    nodes: OnlyNodes = None,
    filter: OnlyPassing = None,
    strict: Strict = False,
) -> Export | Archive:
    """Writes the whole graph, a type, a run, a neighbourhood or chosen nodes as a file."""
    from graph_explorer.exchange.exports.exporter import checked_destination, write_export
    from graph_explorer.exchange.exports.job import ExportJob
    from graph_explorer.operations.teaching.types import types_text

    format = format_of(file.name, format, EXPORTS)
    file = checked_destination(file, workspace.folder)
    if format == "wacz":
        return export_archive(
            workspace,
            file,
            type,
            run,
            around,
            depth,
            redact,
            redact_selectors,
            redact_texts,
            nodes=nodes,
            filter=filter,
            strict=strict,
        )
    workspace.store.watches.keep_spare_runs()  # `Scope` does so too, but nothing lasts that a snapshot writes
    with snapshot(workspace.store.db):
        scope = Scope(workspace, type, run, around, depth, chosen_nodes(workspace, nodes, filter), strict)
        redaction = scope.redacted(redact, redact_selectors, redact_texts).redaction
        job = ExportJob(scope.part, types_text(workspace), redaction, evidence)
        write_export(job, file, format)
        warnings = [*scope.warnings, *job.warnings]
    if job.node_count == 0:
        warnings.append(message("export.empty", scope=scope.part.description))
    return Export(
        file=str(file),
        format=format,
        size=file.stat().st_size,
        node_count=job.node_count,
        link_count=job.link_count,
        redacted=scope.redacted_copies,
        warnings=warnings,
    )
