"""The command that reads files and folders."""

from pathlib import Path
from typing import Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.passwords import AskPassword, Password, passwords
from graph_explorer.cli.run_output import follow

app = typer.Typer()


@command(app, "ingest")
def ingest(
    cli: Invocation,
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files and folders.")],
    password: Password = None,
    ask_password: AskPassword = False,
    ocr_language: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="A language of the scans, such as de. Default: detect it.")
    ] = None,
    reread: Annotated[bool, typer.Option("--reread", help="Also read the files that were read before.")] = False,
) -> int:
    """Read files and folders as documents.

    Each file is kept as evidence and made searchable, with its attachments and members. Running it again reads only
    what is new or could not be read. It exits with 1 if anything could not be read, and names it.
    """
    from graph_explorer.operations.files.ingesting import ingest_files

    chosen = [Path(each) for each in paths if each]  # an empty argument would mean the current folder
    given = passwords(password, ask_password)
    return follow(cli, ingest_files(cli.workspace, chosen, given, ocr_languages=ocr_language, reread=reread))
