"""The report that goes to an editor."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import plural, say, warn

if TYPE_CHECKING:
    from graph_explorer.operations.files.reporting import Report

app = typer.Typer()


@command(app, "report")
def report(
    cli: Invocation,
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="A .pdf, .docx or .html file.")] = Path("report.html"),
    title: Annotated[str | None, typer.Option(help="Default: the draft's, or the project's name.")] = None,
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
    no_appendix: Annotated[bool, typer.Option("--no-appendix", help="Leave out the detail and the pictures.")] = False,
    language: Annotated[Literal["en", "es"], typer.Option(metavar="en|es", help="Of the report's own words.")] = "en",
    no_draft: Annotated[bool, typer.Option("--no-draft", help="Ignore the draft, and cover the whole graph.")] = False,
) -> None:
    """Write the findings, their sources and what could not be checked as PDF, DOCX or HTML."""
    from graph_explorer.operations.files.reporting import write_report

    written = write_report(
        cli.workspace,
        file,
        title,
        type,
        run,
        around,
        depth,
        redact,
        redact_selector,
        redact_text,
        max_screenshots,
        appendix=not no_appendix,
        language=language,
        draft=not no_draft,
    )
    cli.show(written, print_report)
    warn(written.warnings, "Warning: ")


def print_report(written: "Report") -> None:
    counts = {"finding": written.findings, "node": written.nodes, "link": written.links, "source": written.sources}
    summary = ", ".join(plural(count, noun) for noun, count in (counts | {"failed attempt": written.failures}).items())
    say(f"Wrote {written.file}: {summary}.")
    if written.redacted:
        say(f"{plural(len(written.redacted), 'file')} masked or withheld. The report lists both hashes at each source.")
