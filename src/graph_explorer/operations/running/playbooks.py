"""Playbooks: several enrichers in a row, as one run."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.messages import joined, message
from graph_explorer.model.enricher import Exposure
from graph_explorer.model.errors import GxError, InputError, suggestion
from graph_explorer.model.ids import parse_id
from graph_explorer.operations.graph.nodes import TypeFilter
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.provenance.changes import Change, NotChecked, diff_of_runs
from graph_explorer.operations.running import enriching as shared
from graph_explorer.operations.running.runs import Run, RunId, RunSummary, get_run
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.views import Node, View, node_view
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import find_enricher
from graph_explorer.runs.playbooks.playbook import (
    MAX_BUDGET,
    Playbook,
    PlaybookStep,
    find_playbook,
    playbook_files,
    read_playbook,
)
from graph_explorer.store.queries.history import first_mentioned_in

_LEAST_EXPOSED_FIRST: tuple[Exposure, ...] = ("offline", "third_party", "target")


class PlaybookInfo(View):
    name: str
    description: str
    file: str
    applies_to: list[str]
    exposure: Exposure = Field(description="That of its most exposed step")
    enrichers: list[str]
    budget: int


class PlaybookList(ViewWithMessages):
    playbooks: list[PlaybookInfo]
    warnings: list[Text]


class PlaybookRun(Run):
    """A run, and what is new since the same nodes were last read."""

    new_nodes: list[Node]
    changes: list[Change]
    not_checked: list[NotChecked]


@operation(Effect.READ)
def list_playbooks(workspace: Workspace, /, type: TypeFilter = None) -> PlaybookList:
    """Lists the shipped playbooks and the project's own; with `type`, those that apply to it."""
    result, types = PlaybookList(playbooks=[], warnings=[]), workspace.types
    for file in playbook_files(workspace.folder, result.warnings.append).values():
        try:
            playbook = read_playbook(file, types)
        except InputError as error:
            result.warnings.append(str(error))
            continue
        if type is None or types.is_a(types[type].name, *playbook.applies_to):
            result.playbooks.append(_described(playbook, file))
    return result


@operation(Effect.NETWORK)
def start_playbook(
    workspace: Workspace,
    /,
    playbook: Annotated[str, Field(description="A playbook's name")],
    targets: shared.TargetList = None,
    params: Annotated[dict[str, Any] | None, Field(description="Each goes to every step that takes it")] = None,
    *,
    file: Annotated[Path | None, Field(description="Read the playbook from here; not for remote callers")] = None,
    type: shared.ChosenType = None,
    from_file: shared.FromFile = None,
    all: shared.AllOfType = None,
    found_by: shared.FoundBy = None,
    tag: shared.Tagged = None,
    budget: Annotated[int | None, Field(ge=1, le=MAX_BUDGET, description="The most tasks")] = None,
    concurrency: shared.AtOnce = None,
    per_host: shared.AtOnce = None,
    delay_s: shared.Delay = None,
    cluster: shared.Cluster = None,
) -> RunSummary:
    """Starts a playbook. It fetches afresh, and resumes and undoes as one run."""
    book = read_playbook(file or find_playbook(workspace.folder, playbook), workspace.types)
    left_out = [step for step in book.steps if step.optional and _lacks_settings(workspace, step)]
    book = replace(_with_params(workspace, book, params or {}, left_out), budget=budget or book.budget)
    if book.imports and from_file is not None:
        targets, from_file = [*(targets or ()), *_imported(workspace, book, from_file, type)], None
    selection = Selection(targets=targets or (), type=type, from_file=from_file, all=all, found_by=found_by, tag=tag)
    opens = any(find_enricher(step.enricher).exposure == "target" for step in book.steps)
    chosen = resolve_targets(
        workspace, selection, message("target.playbook", name=book.name), book.applies_to, opens=opens
    )
    pace = {"concurrency": concurrency, "per_host": per_host, "delay_s": delay_s, "cluster": cluster}
    spec: dict[str, Any] = {"playbook": asdict(book), "left_out": [step.name for step in left_out], **pace}

    def queue(run: int, nodes: list[int]) -> None:
        workspace.store.runs.set_spec(run, spec | {"start": nodes})

    return shared.launch(workspace, "playbook", message("title.playbook", name=book.name), chosen, spec, queue)


@operation(Effect.READ)
def get_playbook_run(workspace: Workspace, /, id: RunId) -> PlaybookRun:
    """A run with the nodes that it was the first to find, and the changes to those that were known."""
    store, run = workspace.store, parse_id("r", id)
    result = get_run(workspace, id)
    new = first_mentioned_in(store.db, run, [node.id for node in store.graph.visible(store.runs.found_by(run))])
    changed = diff_of_runs(store, run, run)
    unknown = first_mentioned_in(store.db, run, list({parse_id("n", change.node) for change in changed.changes}))
    unknown_ids = {f"n{node}" for node in unknown}
    return PlaybookRun(
        **dict(result),
        new_nodes=list(map(node_view, store.graph.visible(new))),
        changes=[change for change in changed.changes if change.node not in unknown_ids],
        not_checked=changed.not_checked,
    )


def _described(playbook: Playbook, file: Path) -> PlaybookInfo:
    enrichers = [step.enricher for step in playbook.steps]
    return PlaybookInfo(
        name=playbook.name,
        description=playbook.description,
        file=str(file),
        applies_to=playbook.applies_to,
        exposure=max((find_enricher(each).exposure for each in enrichers), key=_LEAST_EXPOSED_FIRST.index),
        enrichers=enrichers,
        budget=playbook.budget,
    )


def _lacks_settings(workspace: Workspace, step: PlaybookStep) -> bool:
    try:
        find_enricher(step.enricher).require_settings(workspace.runner.configuration())
    except GxError:
        return True
    return False


def _imported(workspace: Workspace, playbook: Playbook, file: Path, type: str | None) -> list[str]:
    """Imports the file as a run of its own, and returns its nodes of the kinds that the playbook starts from."""
    from graph_explorer.operations.files.importing import import_file

    store, kinds = workspace.store, playbook.applies_to
    result = import_file(workspace, file, type=type or kinds[0])
    found = store.graph.visible(store.runs.found_by(parse_id("r", result.id or "")))
    nodes = [f"n{each.id}" for each in found if workspace.types.is_a(each.type, *kinds)]
    workspace.notify(message("playbook.imported", file=result.file, run=result.id, count=len(nodes)))
    bad_rows = [joined(message("import.line", line=each.line), each.problem) for each in result.bad_rows]
    for warning in (*result.warnings, *bad_rows):
        workspace.notify(warning)
    return nodes


def _with_params(
    workspace: Workspace, playbook: Playbook, given: dict[str, Any], left_out: list[PlaybookStep]
) -> Playbook:
    steps, known = [], set[str]()
    for step in playbook.steps:
        enricher = find_enricher(step.enricher)
        known.update(enricher.params.model_fields)
        own = {name: value for name, value in given.items() if name in enricher.params.model_fields}
        params = {} if step in left_out else shared.stored_params(workspace, enricher, step.params | own)
        steps.append(replace(step, params=params))
    for name in given.keys() - known:
        raise InputError(
            joined(message("target.unknown_param", playbook=playbook.name, param=name), suggestion(name, known))
        )
    return replace(playbook, steps=steps)
