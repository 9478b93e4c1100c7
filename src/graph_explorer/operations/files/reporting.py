"""The report that goes to an editor."""

from pathlib import Path
from tempfile import gettempdir
from typing import Annotated, Literal

from pydantic import Field

from graph_explorer.exchange.selection import select_graph
from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.archiving import RedactedCopy, Selectors, Texts, open_studio, redacted_copies
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

Format = Literal["html", "pdf"]
_FORMATS: dict[str, Format] = {".html": "html", ".htm": "html", ".pdf": "pdf"}


class Report(View):
    file: str
    format: Format
    nodes: int
    links: int
    sources: int
    failures: int
    redacted: list[RedactedCopy]
    warnings: list[str]


@operation(Effect.READ)
def write_report(
    workspace: Workspace,
    /,
    file: Path,
    title: str | None = None,
    type: str | None = None,
    run: str | None = None,
    around: str | None = None,
    depth: int = 1,
    redact: bool = False,
    redact_selectors: Selectors = None,
    redact_texts: Texts = None,
    max_screenshots: Annotated[int, Field(ge=0, description="How many sources get a picture")] = 200,
) -> Report:
    """Writes the graph, its findings, their numbered sources and what failed, as one HTML file or a PDF."""
    from graph_explorer.exchange.outgoing import Outgoing, replacing
    from graph_explorer.exchange.redaction import login_warnings, redaction_for
    from graph_explorer.exchange.report.document import compose
    from graph_explorer.exchange.report.exhibits import Exhibitor
    from graph_explorer.exchange.report.material import Material, check_size

    file = file.expanduser().absolute()
    if (format := _FORMATS.get(file.suffix.lower())) is None:
        raise InputError(f"A report is a .html or a .pdf file, and {file.name or file} is neither. Try report.pdf.")
    part = select_graph(workspace.store, workspace.types, type=type, run=run, around=around, depth=depth)
    check_size(part)
    redaction = redaction_for(workspace.home, part, redact, redact_selectors, redact_texts)
    material = Material(part, workspace.types, Outgoing(workspace.store.evidence, redaction))
    private = [workspace.folder, workspace.home.projects.parent, Path.home(), Path(gettempdir())]
    with replacing(file) as partial, open_studio(workspace) as studio:
        exhibitor = Exhibitor(material.outgoing, studio, max_screenshots, workspace.notify)
        document = compose(material, exhibitor, (title or "").strip() or _default_title(workspace), private)
        partial.write_bytes(studio.print_pdf(document.html) if format == "pdf" else document.html)
    warnings = [*login_warnings(part, redaction), *(redaction.warnings if redaction else ()), *exhibitor.warnings]
    return Report(
        file=str(file),
        format=format,
        nodes=len(material.nodes),
        links=len(material.links),
        sources=document.sources,
        failures=document.failures,
        redacted=redacted_copies(redaction),
        warnings=warnings + [f"There are no nodes in {part.description}."] * (not material.nodes),
    )


def _default_title(workspace: Workspace) -> str:
    """The project's name, unless that is the researcher's own folder or says nothing."""
    name = workspace.folder.name.replace("_", " ").replace("-", " ")
    return "Findings" if workspace.folder == Path.home() or name in ("", "default") else name[0].upper() + name[1:]
