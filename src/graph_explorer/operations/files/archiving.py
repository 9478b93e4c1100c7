"""Writing the evidence as a WACZ archive, and verifying such an archive."""

import hashlib
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from pydantic import Field

from graph_explorer.messages import message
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


class Archive(ViewWithMessages):
    file: str
    sha256: str = Field(description="Of the whole file. Send it by another route, and the archive can be trusted")
    pages: int
    files: int
    redacted: list[RedactedCopy]
    warnings: list[Text]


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
    type: TypeFilter = None,
    run: OfRun = None,
    around: Around = None,
    depth: Depth = 1,
    redact: bool = False,
    redact_selectors: Selectors = None,
    redact_texts: Texts = None,
    *,
    nodes: OnlyNodes = None,
    filter: OnlyPassing = None,
    strict: Strict = False,
) -> Archive:
    """Writes the evidence behind the graph, or a part of it, as a WACZ archive that replays without the sites."""
    from graph_explorer.exchange.archive.writing import write_archive
    from graph_explorer.exchange.outgoing import replacing
    from graph_explorer.store.queries.evidence_queries import visits_behind

    file = file.expanduser().absolute()
    scope = Scope(workspace, type, run, around, depth, chosen_nodes(workspace, nodes, filter), strict)
    outgoing, visits = scope.redacted(redact, redact_selectors, redact_texts), visits_behind(scope.part)
    covers, shared = scope.part.description, scope.part.shared_evidence
    withheld = {each.sha256 for visit in visits for each in visit.captures} & shared
    visits = [visit for visit in visits if shared.isdisjoint(each.sha256 for each in visit.captures)]
    with replacing(file) as partial, scope.renderer() as renderer:
        written = write_archive(partial, visits, outgoing, renderer, f"Evidence for {covers}")
    warnings = [*scope.warnings, *written.warnings]
    imported = sorted({unquote(visit.url.removeprefix("file:")) for visit in visits if visit.url.startswith("file:")})
    if imported:
        warnings.append(message("archive.holds_imports", files=imported))
    if withheld:
        warnings.append(message("export.shared_evidence", count=len(withheld)))
    if not written.pages:
        warnings.append(message("archive.no_pages", scope=covers))
    return Archive(
        file=str(file),
        sha256=_hash_of(file),
        pages=written.pages,
        files=written.files,
        redacted=scope.redacted_copies,
        warnings=warnings,
    )


@operation(Effect.READ)
def verify_archive(workspace: Workspace, /, file: Path) -> ArchiveVerification:
    """Hashes every file of a WACZ archive again, and names each that is changed, missing or not in its manifest."""
    from graph_explorer.exchange.archive.checking import check_archive

    checked, problems = check_archive(file.expanduser())
    damage = [ArchiveDamage(**vars(each)) for each in problems]
    return ArchiveVerification(ok=not damage, checked=checked, problems=damage, sha256=_hash_of(file.expanduser()))


def _hash_of(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
