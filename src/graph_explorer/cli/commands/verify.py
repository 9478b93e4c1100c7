"""Checking evidence against its hashes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import plural, say

if TYPE_CHECKING:
    from graph_explorer.operations.files.archiving import ArchiveVerification
    from graph_explorer.operations.provenance.evidence import Verification

app = typer.Typer()


@command(app, "verify")
def verify(
    cli: Invocation,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE.wacz]", help="An archive. Default: the project's evidence.")
    ] = None,
) -> int:
    """Hash the evidence or an archive again, and name each changed or missing file."""
    from graph_explorer.operations.files.archiving import verify_archive
    from graph_explorer.operations.provenance.evidence import verify_project

    if file is None:
        own = verify_project(cli.workspace)
        cli.show(own, _print_verification)
        return 0 if own.ok else 1
    archive = verify_archive(cli.workspace, file)
    cli.show(archive, _print_archive)
    return 0 if archive.ok else 1


def _print_verification(result: "Verification | ArchiveVerification") -> None:
    for damage in result.problems:
        say(f"{damage.problem}  {damage.path}" + (f"  ({damage.url})" if damage.url else ""), "red")
        if getattr(damage, "restored", False):
            say("  The true bytes have been captured again. Remove this altered file when you no longer need it.")
    failed = len({damage.path for damage in result.problems})
    verdict = "each matches its hash" if result.ok else f"{failed:,} changed or missing"
    say(f"{plural(result.checked, 'file')} checked: {verdict}.")


def _print_archive(result: "ArchiveVerification") -> None:
    _print_verification(result)
    say(f"The archive's own SHA-256, to compare with the sender's: {result.sha256}")
