"""The report that goes to an editor."""

from itertools import count
from pathlib import Path
from tempfile import gettempdir
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from graph_explorer.home.project_names import stored_name
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.files.scope import Around, Depth, OfRun, RedactedCopy, Scope, Selectors, Texts
from graph_explorer.operations.graph.nodes import TypeFilter
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.drafts import DraftStore
from graph_explorer.store.queries.parts import GraphPart

if TYPE_CHECKING:
    from graph_explorer.exchange.report.composer import Composer
    from graph_explorer.exchange.report.document import Diagram, Document
    from graph_explorer.exchange.snapshots import SnapshotRenderer

Format = Literal["pdf", "docx", "html"]
Language = Annotated[Literal["en", "es"], Field(description="The language of the report's own words")]
Appendix = Annotated[bool, Field(description="Whether to add every node's detail and the sources' pictures")]
_FORMATS: dict[str, Format] = {".html": "html", ".htm": "html", ".pdf": "pdf", ".docx": "docx"}


class Report(ViewWithMessages):
    file: str
    format: Format
    nodes: int
    links: int
    sources: int
    failures: int
    findings: int
    conflicts: int
    candidates: int = Field(description="Possible matches that nobody has reviewed")
    redacted: list[RedactedCopy]
    warnings: list[Text]


class ReportPreview(ViewWithMessages):
    html: str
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
    *,
    appendix: Appendix = True,
    language: Language = "en",
    draft: Annotated[bool, Field(description="False ignores the draft, and reports on the whole graph")] = True,
) -> Report:
    """Writes the findings, their numbered sources and what could not be checked, as PDF, DOCX or one HTML file."""
    from graph_explorer.exchange.outgoing import replacing
    from graph_explorer.exchange.report.screenshots import Screenshots

    file = file.expanduser().absolute()
    if (format := _FORMATS.get(file.suffix.lower())) is None:
        raise InputError(message("report.unknown_format", file=file.name or file))
    scope = Scope(workspace, type, run, around, depth)
    composer, warnings = _composer(workspace, scope, title, language, (redact, redact_selectors, redact_texts), draft)
    data = composer.data
    with replacing(file) as partial, scope.renderer() as renderer:
        screenshots = Screenshots(data, renderer, max_screenshots, workspace.notify)
        document = composer.compose(screenshots if appendix else None)
        partial.write_bytes(_rendered(document, format, renderer, data.say("picture_failed"), warnings))
    return Report(
        file=str(file),
        format=format,
        nodes=len(data.nodes),
        links=len(data.links),
        sources=len(data.citations.sources),
        failures=composer.gaps.failures,
        findings=composer.finding_count,
        conflicts=len(composer.conflicts.caveats),
        candidates=len(composer.candidates.caveats),
        redacted=scope.redacted_copies,
        warnings=[*scope.warnings, *screenshots.warnings, *composer.warnings, *warnings],
    )


@operation(Effect.WRITE)
def save_report(
    workspace: Workspace,
    /,
    format: Format = "pdf",
    title: str | None = None,
    appendix: Appendix = True,
    language: Language = "en",
    redact: bool = False,
    redact_texts: Texts = None,
) -> Report:
    """Writes the report as a new file in the project's folder `reports`, for a caller that may not name a file."""
    files = (workspace.folder / "reports" / f"report-{number}.{format}" for number in count(1))
    file = next(each for each in files if not each.exists())
    return write_report(
        workspace, file, title, redact=redact, redact_texts=redact_texts, appendix=appendix, language=language
    )


@operation(Effect.READ)
def preview_report(
    workspace: Workspace,
    /,
    language: Language = "en",
    redact: bool = False,
    redact_selectors: Selectors = None,
    redact_texts: Texts = None,
) -> ReportPreview:
    """The report as HTML, without its appendix."""
    from graph_explorer.exchange.report.html import to_html

    scope = Scope(workspace, None, None, None, 1)
    composer, warnings = _composer(workspace, scope, None, language, (redact, redact_selectors, redact_texts), True)
    html = to_html(composer.compose(None))
    return ReportPreview(html=html, warnings=[*scope.warnings, *composer.warnings, *warnings])


def _composer(
    workspace: Workspace,
    scope: Scope,
    title: str | None,
    language: Language,
    masking: tuple[bool, list[str] | None, list[str] | None],
    use_draft: bool,
) -> tuple["Composer", list[str]]:
    """A part of the graph is chosen in order to show nothing else, so the draft is used only when none is."""
    from graph_explorer.exchange.report.composer import Composer
    from graph_explorer.exchange.report.data import ReportData, check_size
    from graph_explorer.operations.drafting.findings import findings_of, list_warnings, nodes_covered
    from graph_explorer.operations.drafting.views import draft_view
    from graph_explorer.operations.review.duplicates import queue_duplicates

    store, draft = workspace.store, DraftStore(workspace.store.db)
    items, warnings = draft.items() if use_draft else [], list[str]()
    if items and not scope.part.is_whole:
        items, warnings = [], [message("report.draft_not_used")]
    findings = list(findings_of(workspace, items))
    if any(each.is_finding for each in findings):
        scope.part = GraphPart(store, message("report_text.scope"), ids=nodes_covered(store, findings))
        warnings += draft_view(store).warnings
    elif not scope.part.node_count:
        warnings.append(message("report.no_nodes", scope=scope.part.description))
    check_size(scope.part)
    queue_duplicates(workspace)  # or it would say that none awaits review, only because nobody had looked
    private = [workspace.folder, workspace.home.projects.parent, Path.home(), Path(gettempdir())]
    data = ReportData(scope.part, workspace.types, scope.redacted(*masking), language, private)
    settings = draft.settings()
    title = (title or "").strip() or settings["title"] or _project_title(workspace) or data.say("default_title")
    named = [data.nodes[node] for each in findings for node in each.nodes] or data.nodes.values()
    return Composer(data, findings, title, settings["author"], list_warnings(workspace, named)), warnings


def _rendered(
    document: "Document", format: Format, renderer: "SnapshotRenderer", no_picture: str, warnings: list[str]
) -> bytes:
    from graph_explorer.exchange.report.html import diagram_page, to_html

    if format != "docx":
        html = to_html(document).encode()
        return renderer.print_pdf(html) if format == "pdf" else html
    from graph_explorer.exchange.report.word import to_docx

    failures: list[str] = []

    def draw(diagram: "Diagram") -> bytes | str:
        try:
            if not failures:
                return renderer.draw_html(diagram_page(diagram), diagram.view[3] / diagram.view[2])
        except GxError as error:
            failures.append(joined(message("report.figure_not_drawn"), str(error)))
        return no_picture

    written = to_docx(document, draw)
    warnings += failures
    return written


def _project_title(workspace: Workspace) -> str:
    """The project's name, unless that is the researcher's own folder or says nothing."""
    if given := stored_name(workspace.folder):
        return given
    name = workspace.folder.name.replace("_", " ").replace("-", " ")
    return "" if workspace.folder == Path.home() or name in ("", "default") else name[0].upper() + name[1:]
