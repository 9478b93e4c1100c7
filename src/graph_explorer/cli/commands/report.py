"""The report that goes to an editor."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import plural, say, warn

if TYPE_CHECKING:
    from graph_explorer.operations.files.reporting import Report

app = typer.Typer()


@command(app, "report")
def report(
    cli: Invocation,
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="A .html or a .pdf file.")] = Path("report.html"),
    title: Annotated[str | None, typer.Option(help="Default: the project's name.")] = None,
    type: Annotated[str | None, typer.Option("--type", metavar="TYPE", help="Only nodes of this type.")] = None,
    run: Annotated[str | None, typer.Option("--run", metavar="RUN", help="Only the nodes of this run.")] = None,
    around: Annotated[str | None, typer.Option(metavar="NODE", help="Only this node and its neighbours.")] = None,
    depth: Annotated[int, typer.Option(help="How many links from --around.")] = 1,
    redact: Annotated[bool, typer.Option("--redact", help="Mask the profiles' secrets.")] = False,
    redact_selector: Annotated[
        list[str] | None, typer.Option(metavar="CSS", help="Also mask these elements, and their text everywhere.")
    ] = None,
    redact_text: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Also mask this text, such as your own name.")
    ] = None,
    max_screenshots: Annotated[int, typer.Option(min=0, metavar="N", help="How many sources get a picture.")] = 200,
) -> None:
    """Write the findings, their sources and what failed as one HTML file or a PDF."""
    from graph_explorer.operations.files.reporting import write_report

    written = write_report(
        cli.workspace, file, title, type, run, around, depth, redact, redact_selector, redact_text, max_screenshots
    )
    cli.show(written, print_report)
    warn(written.warnings, "Warning: ")


def print_report(written: "Report") -> None:
    counts = {"node": written.nodes, "link": written.links, "source": written.sources}
    summary = ", ".join(plural(count, noun) for noun, count in (counts | {"failed attempt": written.failures}).items())
    say(f"Wrote {written.file}: {summary}.")
    if written.redacted:
        say(f"{plural(len(written.redacted), 'file')} masked or withheld. The report lists both hashes at each source.")
