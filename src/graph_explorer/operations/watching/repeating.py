"""Starting a watch's run again, with the same targets, params and pace."""

from contextlib import closing
from itertools import groupby

from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.running.enriching import launch
from graph_explorer.operations.running.runs import finish
from graph_explorer.operations.running.targets import Targets
from graph_explorer.operations.screening.lists import add_watchlist
from graph_explorer.operations.watching.readings import is_found_by_crawl
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import find_enricher
from graph_explorer.store.watches import WatchRow


def repeat(workspace: Workspace, watch: WatchRow) -> int:
    """Returns the new run when it has ended. A playbook and a crawl choose their later pages anew."""
    store = workspace.store
    first = store.runs.run(watch.run)
    tasks = [] if first.kind == "playbook" else store.runs.tasks(first.id)
    tasks = [task for task in tasks if not is_found_by_crawl(store, task)]
    for name in {task.enricher for task in tasks}:
        find_enricher(name)

    def queue(run: int, _: list[int]) -> None:
        for (enricher, params), own in groupby(tasks, lambda task: (task.enricher, task.params)):
            afresh = params | ({"refresh": True} if "refresh" in params else {})
            store.runs.add_tasks(run, enricher, afresh, [task.node for task in own])

    spec = {name: value for name, value in first.spec.items() if name != "notices"} | {"watch": watch.id}
    started = launch(
        workspace, first.kind, message("watch.title", name=watch.name), Targets(workspace, None), spec, queue
    )
    return parse_id("r", finish(workspace, started))


def update_lists(workspace: Workspace, watch: WatchRow) -> str | None:
    """Downloads the watchlists of a screening again, if they came from addresses. Returns what went wrong."""
    from graph_explorer.store.watchlists.folder import ListFolder

    searched = [
        each.params.get("lists") for each in workspace.store.runs.tasks(watch.run) if each.enricher == "screen_lists"
    ]
    folder, failures = ListFolder(workspace.home), list[str]()
    for name in (searched[0] or folder.names()) if searched else ():
        try:
            with closing(folder.open(folder.known(name))) as opened:
                sources = [each.url for each in opened.edition.files]
            if all(each.startswith(("http://", "https://")) for each in sources):
                add_watchlist.invoke(workspace, {"sources": sources, "name": name})
        except GxError as error:
            failures.append(joined(message("watch.list_not_updated", name=name), str(error)))
    return joined(*failures) or None
