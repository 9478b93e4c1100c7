"""Checking the search engines."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import brief, say
from graph_explorer.model.errors import InputError

if TYPE_CHECKING:
    from graph_explorer.operations.running.engines import EngineChecks

app = typer.Typer()
engines = typer.Typer(help="Check the search engines' selectors.", no_args_is_help=True)
app.add_typer(engines, name="engines")


@command(engines, "check")
def check(
    cli: Invocation,
    what: Annotated[
        list[str] | None, typer.Argument(metavar="[ENGINE|FILE]...", help="Engines to try (default: all), or a page.")
    ] = None,
    engine: Annotated[list[str] | None, typer.Option(help="An engine, as above.")] = None,
    page: Annotated[Path | None, typer.Option("--page", "--file", help="A saved page, as above.")] = None,
    repeat: Annotated[int, typer.Option(help="Search this many times, and report the first challenge.")] = 1,
    query: Annotated[str | None, typer.Option(help="What to search for.")] = None,
    profile: Annotated[str, typer.Option(help="The browser profile.")] = "default",
    headless: Annotated[bool, typer.Option(help="Hide the browser's window.")] = True,
) -> int:
    """Try each engine, or read a saved result page, and say which selector broke."""
    from graph_explorer.operations.running.engines import check_engines, check_saved_page

    files = [each for each in what or () if Path(each).suffix or Path(each).name != each]
    names = [each for each in what or () if each not in files] + (engine or [])
    pages = [*map(Path, files), *([page] if page else [])]
    if pages and (len(pages) > 1 or len(names) > 1 or repeat != 1):
        raise InputError("Give one saved page, with at most one engine and no --repeat.")
    if pages:
        result = check_saved_page(cli.workspace, pages[0], names[0] if names else None)
    else:
        result = check_engines(cli.workspace, names, repeat, query, profile, headless)
    cli.show(result, lambda checks: _print_checks(checks, with_results=bool(pages)))
    failed = {each.kind for each in result.engines if not each.ok}
    return 3 if failed & {"blocked", "consent"} else int(bool(failed))


def _print_checks(checks: "EngineChecks", *, with_results: bool) -> None:
    for each in checks.engines:
        say(f"{each.engine}: {each.kind}. {each.message}", "" if each.ok else "red")
        if each.matches:
            say(f"  elements matched: {', '.join(f'{key} {count}' for key, count in each.matches.items())}", "dim")
        for rank, result in enumerate(each.results if with_results else (), 1):
            say(f"  {rank:>2}. {brief(result.title, 70)}  {result.url}")
