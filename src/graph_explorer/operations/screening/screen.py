"""Screening nodes against the watchlists."""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.candidate_views import Candidate, candidate_view
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.running import enriching as shared
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.screening.lists import WatchlistInfo, watchlist_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import find_enricher
from graph_explorer.store.candidates import entity_of

if TYPE_CHECKING:
    from graph_explorer.runs.screening import Screener

_BATCH = 500


class Screening(ViewWithMessages):
    id: str = Field(description="The run, which has a task for each node and can be undone")
    screened: int
    not_screened: list[str] = Field(description="The nodes that have no name, or that a stopped run did not reach")
    lists: list[WatchlistInfo]
    candidates: list[Candidate] = Field(description="The undecided and the accepted hits, best first")
    rejected: int = Field(description="How many more hits were rejected before")
    message: Text
    warnings: list[Text]


@operation(Effect.WRITE)
def screen_nodes(
    workspace: Workspace,
    /,
    nodes: shared.TargetList = None,
    *,
    all: shared.AllOfType = None,
    tag: shared.Tagged = None,
    found_by: shared.FoundBy = None,
    type: shared.ChosenType = None,
    lists: Annotated[list[str] | None, Field(description="The lists to search. Default: all")] = None,
    threshold: Annotated[float | None, Field(ge=0.3, le=1, description="The lowest score. Default: 0.7")] = None,
) -> Screening:
    """Screens people and organisations against the watchlists, offline. With no nodes chosen, it screens them all."""
    from graph_explorer.runs.screening import Screener
    from graph_explorer.store.watchlists.folder import ListFolder

    store, enricher = workspace.store, find_enricher("screen_lists")
    with closing(Screener(workspace.home, store.evidence, lists or ())) as screener:
        if not (nodes or all or tag or found_by):
            types = [*workspace.types.descendants("Person"), *workspace.types.descendants("Organization")]
            nodes = [f"n{each.id}" for each in store.graph.select(types, None)]
            if not nodes:
                raise InputError(message("lists.nobody_to_screen"))
        selection = Selection(targets=nodes or (), type=type, all=all, found_by=found_by, tag=tag)
        targets = resolve_targets(workspace, selection, enricher.id, enricher.applies_to)
        described = [each.described for each in screener.editions]
        screener.captures  # noqa: B018 - a list whose files are lost is refused before anything is written
        with store.db.transaction():
            run = store.runs.add_run("enricher", message("lists.title", lists=described), workspace.actor)
            store.runs.set_spec(run, {"notices": screener.warnings})
            chosen = targets.write(run)
            store.runs.add_tasks(run, enricher.id, {"lists": lists or [], "threshold": threshold}, chosen)
            lock = store.runs.take(run)
        try:
            found = _work(workspace, run, screener, threshold)
        finally:
            lock.release()
    missed = [f"n{task.node}" for task in store.runs.tasks(run, unfinished=True)]
    queued = store.candidates.select(None, "list", chosen)
    hits = [each for each in queued if (each.node.id, each.entry.source, each.entry.id) in found]
    shown = [candidate_view(store, each) for each in hits if each.status != "rejected"]
    counts = {"screened": len(chosen) - len(missed), "rejected": len(hits) - len(shown)}
    code = "lists.found" if shown else "lists.found_rejected" if hits else "lists.found_none"
    gaps = [message("lists.not_screened", nodes=missed[:10], count=len(missed), run=f"r{run}")] if missed else []
    return Screening(
        id=f"r{run}",
        **counts,
        not_screened=missed,
        lists=[watchlist_view(ListFolder(workspace.home), each) for each in screener.editions],
        candidates=shown,
        message=message(code, count=len(shown), lists=described, **counts) if counts["screened"] else gaps.pop(),
        warnings=[*screener.warnings, *gaps],
    )


def _work(workspace: Workspace, run: int, screener: "Screener", threshold: float | None) -> set[tuple[int, str, str]]:
    """Does what the enricher would, but commits many tasks at a time, which is far quicker.

    Returns the node, the list and the entry of each hit.
    """
    from graph_explorer.runs.commit import commit_task
    from graph_explorer.runs.task_data import TaskResult

    store, types = workspace.store, workspace.types
    tasks, found = store.runs.waiting_tasks(run), set[tuple[int, str, str]]()
    for start in range(0, len(tasks), _BATCH):
        if store.runs.cancel_requested(run):
            store.runs.set_status(run, "interrupted")
            return found
        results = [(task, TaskResult()) for task in tasks[start : start + _BATCH]]
        nodes = store.graph.nodes(task.node for task, _ in results)
        for task, result in results:
            hits = screener.screen(entity_of(nodes[task.node]), result, threshold)
            result.claims += hits
            found.update((task.node, each.source, each.entry_id) for each in hits)
        with store.db.transaction():
            for task, result in results:
                commit_task(store, types, task, result)
    store.runs.set_status(run, "finished")
    return found
