"""The report that goes to an editor."""

from pathlib import Path
from tempfile import gettempdir
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.scope import Around, Depth, OfRun, RedactedCopy, Scope, Selectors, Texts
from graph_explorer.operations.graph.nodes import TypeFilter
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.workspace import Workspace

Format = Literal["html", "pdf"]
_FORMATS: dict[str, Format] = {".html": "html", ".htm": "html", ".pdf": "pdf"}


class Report(ViewWithMessages):
    file: str
    format: Format
    nodes: int
    links: int
    sources: int
    failures: int
    redacted: list[RedactedCopy]
    warnings: list[Text]


@operation(Effect.READ)
def write_report(
    workspace: Workspace,
    /,
    file: Path,
    title: str | None = None,
    type: TypeFilter = None,
    run: OfRun = None,
    around: Around = None,
    depth: Depth = 1,
    redact: bool = False,
    redact_selectors: Selectors = None,
    redact_texts: Texts = None,
    max_screenshots: Annotated[int, Field(ge=0, description="How many sources get a picture")] = 200,
) -> Report:
    """Writes the graph, its findings, their numbered sources and what failed, as one HTML file or a PDF."""
    from graph_explorer.exchange.outgoing import replacing
    from graph_explorer.exchange.report.document import compose
    from graph_explorer.exchange.report.exhibits import Exhibitor
    from graph_explorer.exchange.report.material import Material, check_size

    file = file.expanduser().absolute()
    if (format := _FORMATS.get(file.suffix.lower())) is None:
        raise InputError(message("report.unknown_format", file=file.name or file))
    scope = Scope(workspace, type, run, around, depth)
    check_size(scope.part)
    material = Material(scope.part, workspace.types, scope.redacted(redact, redact_selectors, redact_texts))
    private = [workspace.folder, workspace.home.projects.parent, Path.home(), Path(gettempdir())]
    with replacing(file) as partial, scope.renderer() as renderer:
        exhibitor = Exhibitor(material.outgoing, renderer, max_screenshots, workspace.notify)
        document = compose(material, exhibitor, (title or "").strip() or _default_title(workspace), private)
        partial.write_bytes(renderer.print_pdf(document.html) if format == "pdf" else document.html)
    warnings = [*scope.warnings, *exhibitor.warnings]
    if not material.nodes:
        warnings.append(message("report.no_nodes", scope=scope.part.description))
    return Report(
        file=str(file),
        format=format,
        nodes=len(material.nodes),
        links=len(material.links),
        sources=document.sources,
        failures=document.failures,
        redacted=scope.redacted_copies,
        warnings=warnings,
    )


def _default_title(workspace: Workspace) -> str:
    """The project's name, unless that is the researcher's own folder or says nothing."""
    name = workspace.folder.name.replace("_", " ").replace("-", " ")
    return "Findings" if workspace.folder == Path.home() or name in ("", "default") else name[0].upper() + name[1:]
