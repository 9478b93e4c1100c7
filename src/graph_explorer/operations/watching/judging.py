"""Turning a watch's finished run into alerts, and keeping the project from filling with readings that say the same."""

from graph_explorer.messages import message
from graph_explorer.operations.watching.alerts import WHOLE_WATCH, report_changes, report_sight
from graph_explorer.operations.watching.comparing import RunComparison
from graph_explorer.operations.watching.hits import hit_changes
from graph_explorer.operations.watching.options import WatchOptions
from graph_explorer.operations.watching.page_changes import Pages
from graph_explorer.operations.watching.readings import Readings
from graph_explorer.operations.watching.relevance import Relevance
from graph_explorer.operations.watching.rotation import rotating_places
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.discarding import delete_discarded_files, discard_run
from graph_explorer.store.facts import encode
from graph_explorer.store.watches import WatchRow


def judge(workspace: Workspace, watch: WatchRow, run: int, failure: str | None) -> list[int]:
    """Returns the alerts. They are committed together with the run's place in the watch, so a crash loses no change."""
    store, options = workspace.store, WatchOptions(**watch.options)
    readings, pages = Readings(store, watch, run), Pages(store, options.mute, list(watch.rotating))
    comparison = RunComparison(store, readings)
    emptied = {each.node.id: each.node.key for each in comparison.revisits if pages.is_emptied(each)}
    revisits = [each for each in comparison.revisits if each.node.id not in emptied]
    pages.rotating += rotating_places(workspace, revisits, pages, options.mute)
    pages.compare(revisits, comparison.findings)
    hits, lapsed = hit_changes(store, watch.id, readings)
    comparison.findings.found = [each for each in comparison.findings.found if each.node.id not in emptied] + hits
    relevance = Relevance(options, pages, comparison.findings, readings.paged)
    changes = [each.as_change(store) for each in relevance.changes if relevance.wanted(each)]

    found: dict[str, tuple[str, str]] = {str(node): each for node, each in readings.problems.items()}
    found |= {str(node): ("layout_changed", message("watch.page_emptied", url=url)) for node, url in emptied.items()}
    found |= {WHOLE_WATCH: ("failed", failure)} if failure else {}
    found |= {key: (cause, "") for key, cause in watch.problems.items() if key in readings.unreached}
    problems = {key: cause for key, (cause, _) in found.items()}
    sight = encode(sorted(problems.items()))
    with store.db.transaction():
        alerts = report_sight(workspace, watch, run, problems, {key: text for key, (_, text) in found.items()})
        alerts += [report_changes(workspace, watch, run, changes)] if changes else []
        if relevance.changes:
            store.watches.keep_spare_runs(watch.id)  # the last of them is the evidence from before
        replaced = store.watches.spare_runs(watch.id, sight)
        store.watches.add_run(watch.id, run, None if alerts or relevance.changes else sight, list(emptied))
        store.watches.note_hits(watch.id, run, lapsed)
        store.watches.update(watch.id, rotating=pages.rotating)
    for each in replaced:
        discard_run(store, each)
    if replaced:
        delete_discarded_files(store)
    return alerts
