"""Evidence that travels: writing a WACZ archive, and checking one."""

import hashlib
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import unquote

from pydantic import Field

from graph_explorer.exchange.selection import select_graph
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

if TYPE_CHECKING:
    from graph_explorer.exchange.redaction import Redaction
    from graph_explorer.exchange.snapshots import Studio

Selectors = Annotated[list[str] | None, Field(description="CSS or XPath of elements to mask; implies redact")]
Texts = Annotated[list[str] | None, Field(description="Texts to mask, such as your own name; implies redact")]


class RedactedCopy(View):
    url: str
    kind: str
    original_sha256: str
    exported_sha256: str | None = Field(description="None when it could not be masked, and was left out")


class Archive(View):
    file: str
    sha256: str = Field(description="Of the whole file. Send it by another route, and the archive can be trusted")
    pages: int
    files: int
    redacted: list[RedactedCopy]
    warnings: list[str]


class ArchiveDamage(View):
    path: str
    problem: Literal["missing", "changed", "unlisted"]
    sha256: str
    url: str


class ArchiveVerification(View):
    ok: bool
    checked: int
    problems: list[ArchiveDamage]
    sha256: str = Field(description="Of the whole file")


@operation(Effect.READ)
def export_archive(
    workspace: Workspace,
    /,
    file: Path,
    type: str | None = None,
    run: str | None = None,
    around: str | None = None,
    depth: int = 1,
    redact: bool = False,
    redact_selectors: Selectors = None,
    redact_texts: Texts = None,
) -> Archive:
    """Writes the evidence behind the graph, or a part of it, as a WACZ archive that replays without the sites."""
    from graph_explorer.exchange.archive.writing import write_archive
    from graph_explorer.exchange.outgoing import Outgoing, replacing
    from graph_explorer.exchange.redaction import login_warnings, redaction_for
    from graph_explorer.store.queries.evidence_queries import visits_behind

    file = file.expanduser().absolute()
    part = select_graph(workspace.store, workspace.types, type=type, run=run, around=around, depth=depth)
    redaction = redaction_for(workspace.home, part, redact, redact_selectors, redact_texts)
    outgoing, visits = Outgoing(workspace.store.evidence, redaction), visits_behind(part)
    with replacing(file) as partial, open_studio(workspace) as studio:
        written = write_archive(partial, visits, outgoing, studio, f"Evidence for {part.description}")
    warnings = [*login_warnings(part, redaction), *(redaction.warnings if redaction else ()), *written.warnings]
    imported = sorted({unquote(visit.url.removeprefix("file:")) for visit in visits if visit.url.startswith("file:")})
    if imported:
        warnings.append(f"It holds the whole of each imported file that a fact cites: {', '.join(imported)}.")
    if not written.pages:
        warnings.append(f"No page was captured for {part.description}, so there is nothing to replay.")
    return Archive(
        file=str(file),
        sha256=_hash_of(file),
        pages=written.pages,
        files=written.files,
        redacted=redacted_copies(redaction),
        warnings=warnings,
    )


@operation(Effect.READ)
def verify_archive(workspace: Workspace, /, file: Path) -> ArchiveVerification:
    """Hashes every file of a WACZ archive again, and names each that is changed, missing or not in its manifest."""
    from graph_explorer.exchange.archive.checking import check_archive

    checked, problems = check_archive(file.expanduser())
    damage = [ArchiveDamage(**vars(each)) for each in problems]
    return ArchiveVerification(ok=not damage, checked=checked, problems=damage, sha256=_hash_of(file.expanduser()))


def open_studio(workspace: Workspace) -> AbstractContextManager["Studio"]:
    from graph_explorer.exchange.snapshots import Studio

    return Studio.opened(workspace.home, workspace.notify, lambda: workspace.background)


def redacted_copies(redaction: "Redaction | None") -> list[RedactedCopy]:
    return [RedactedCopy(**vars(change)) for change in (redaction.changes if redaction else ())]


def _hash_of(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
