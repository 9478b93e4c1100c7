"""A tour of the product on the practice site."""

import sys
import time
from typing import Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.run_output import follow, tally
from graph_explorer.cli.terminal import notify, plural, say
from graph_explorer.model.errors import InputError
from graph_explorer.model.outcomes import exit_code

app = typer.Typer()
_MARKER_FILE = ".demo"  # in a project that the demo made


@command(app, "demo")
def demo(
    cli: Invocation,
    serve: Annotated[bool, typer.Option("--serve", help="Only serve the practice site, until Ctrl+C.")] = False,
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help="The practice site's port.")] = None,
) -> int:
    """Run the main job on a bundled practice site, offline."""
    from graph_explorer.demo.site import practice_site

    with practice_site(port) as origin:
        if serve:
            print(origin, flush=True)
            notify("The practice site is up. Ctrl+C stops it.")
            while True:
                time.sleep(60)
        _choose_project(cli)
        code = _tour(cli, origin)
        if code == 0:
            _suggest_next_steps(cli)
        return code


def _choose_project(cli: Invocation) -> None:
    """The demo never uses the current project, because its invented people must not get into a real case."""
    from graph_explorer.home.folder import Home

    cli.project = cli.project or Home().projects / "demo"
    mark = cli.workspace.folder / _MARKER_FILE
    if cli.workspace.store.graph.count() and not mark.exists():
        raise InputError(f"{mark.parent} holds an investigation. Give the demo an empty folder with --project.")
    mark.touch()


def _narrate(cli: Invocation, text: str, style: str = "") -> None:
    if cli.as_json:
        notify(text)
    else:
        say(text, style)


def _tour(cli: Invocation, origin: str) -> int:
    from graph_explorer.demo import tour

    workspace = cli.workspace
    _narrate(cli, "1. Read a JavaScript page into typed fields", "bold")
    _narrate(cli, f"$ gx run extract_dom_data {origin}{tour.PROFILE_PATH} --type Profile", "cyan")
    if code := follow(cli, tour.read_a_profile(workspace, origin)):
        return code

    _narrate(cli, "\n2. Import a messy spreadsheet", "bold")
    _narrate(cli, "$ gx import leads.csv", "cyan")
    imported = tour.import_leads(workspace, origin)
    _narrate(
        cli, f"{plural(imported.rows, 'row')}, {plural(imported.new_nodes, 'new node')}, {imported.bad_row_count} bad."
    )

    _narrate(cli, "\n3. Follow every lead, and merge the people and companies that turn up twice", "bold")
    _narrate(cli, f"$ gx playbook run leads --found-by {imported.id} --all Url", "cyan")
    run = tour.follow_leads(workspace, imported)
    _narrate(
        cli, f"{run.id} {run.status}: {tally(run)}. Merged: {', '.join(tour.merge_namesakes(workspace)) or 'none'}."
    )

    _narrate(cli, "\n4. Write a report that others can verify", "bold")
    _narrate(cli, "$ gx report report.pdf", "cyan")
    _narrate(cli, str(tour.report(workspace)))
    return exit_code(run.outcomes) or _trace_suppliers(cli, origin)


def _trace_suppliers(cli: Invocation, origin: str) -> int:
    from graph_explorer.cli.owner_output import print_owners
    from graph_explorer.demo.suppliers import trace_suppliers
    from graph_explorer.messages.shell import quote

    folder = cli.workspace.folder / "suppliers"
    _narrate(
        cli, "\n5. In a second project, find who owns some suppliers, and screen them against a made-up list", "bold"
    )
    _narrate(cli, "$ gx lists add practice-list.csv\n$ gx playbook run owners --from suppliers.csv", "cyan")
    run, owners = trace_suppliers(folder, origin)
    _narrate(cli, f"{run.id} {run.status}: {tally(run)}.")
    _narrate(cli, f"$ gx owners {owners.node.id} --project {quote(str(folder))}", "cyan")
    if not cli.as_json:
        print_owners(owners)
    return exit_code(run.outcomes)


def _suggest_next_steps(cli: Invocation) -> None:
    _narrate(cli, f"\nTry next, inside {cli.workspace.folder} (or add --project):", "bold")
    _narrate(cli, "  gx show n1            every value with its source")
    _narrate(cli, "  gx shared --overlap   who worked together")
    _narrate(
        cli, "  gx demo --serve       keep the practice site up: a members' area, a forum, a feed, a search engine"
    )
    _narrate(cli, "  gx serve              the explorer: see the graph, grow it, and open the evidence")
    if cli.as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return
    print("\nOpen the explorer now? [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() in ("y", "yes"):
        from graph_explorer.web.server import serve

        serve(cli.workspace, lambda serving: say(f"{serving.url}\nThe practice site stays up too. Ctrl+C stops both."))
