"""Starting and resuming runs. They go on in the background: `wait_for_run` follows one."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message, rewritten
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.enricher import Enricher, Exposure
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import shorten_label
from graph_explorer.model.ids import parse_id
from graph_explorer.model.params import BrowserParams
from graph_explorer.operations.graph.edits import addresses_in
from graph_explorer.operations.graph.nodes import TypeFilter
from graph_explorer.operations.message_views import Text, ViewWithMessages
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.running.runs import Run, RunSummary, finish, get_run, wait_for_run
from graph_explorer.operations.running.targets import Selection, Targets, resolve_targets
from graph_explorer.operations.settings import SettingInfo, setting_views
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.catalogue import all_enrichers, checked_params, find_enricher
from graph_explorer.runs.cluster.address import checked_address
from graph_explorer.store.runs import RunKind

TargetList = Annotated[list[str] | None, Field(description="Node ids, or values that are added first")]
ChosenType = Annotated[str | None, Field(description="The type to give the targets")]
FromFile = Annotated[Path | None, Field(description="Also the values in this file; not for remote callers")]
AllOfType = Annotated[str | None, Field(description="Also every node of this type")]
FoundBy = Annotated[str | None, Field(description="Also the nodes that this run found")]
Tagged = Annotated[str | None, Field(description="Also the nodes with this tag")]
AtOnce = Annotated[int | None, Field(ge=1, le=256)]
Delay = Annotated[float | None, Field(ge=0, description="The least pause between two pages of one host")]
Cluster = Annotated[str | None, Field(description="A Dask scheduler to run the tasks on; not for remote callers")]
Passwords = Annotated[list[str] | str | None, Field(description="To try on encrypted files; it is not stored")]


class EnricherInfo(View):
    id: str
    description: str
    applies_to: list[str]
    produces: list[str]
    exposure: Exposure = Field(description="Who can notice a run: nobody, a third party, or the target")
    params: dict[str, Any] = Field(description="The JSON Schema of each param, by name")
    settings: list[SettingInfo]


class EnricherList(ViewWithMessages):
    enrichers: list[EnricherInfo]
    warnings: list[Text]


@operation(Effect.READ)
def list_enrichers(workspace: Workspace, /, type: TypeFilter = None) -> EnricherList:
    """Lists enrichers with their types and params; with `type`, those that apply to it."""
    enrichers, problems = all_enrichers()
    types = workspace.types
    if type is not None:
        enrichers = [each for each in enrichers if types.is_a(types[type].name, *each.target_types(types))]
    described = [
        EnricherInfo(
            id=each.id,
            description=each.description,
            applies_to=list(each.target_types(types)),
            produces=list(each.produces),
            exposure=each.exposure,
            params=each.params.model_json_schema().get("properties", {}),
            settings=setting_views(workspace, each),
        )
        for each in enrichers
    ]
    return EnricherList(enrichers=described, warnings=problems)


@operation(Effect.NETWORK)
def start_run(
    workspace: Workspace,
    /,
    enricher: str,
    targets: TargetList = None,
    params: dict[str, Any] | None = None,
    *,
    type: ChosenType = None,
    from_file: FromFile = None,
    all: AllOfType = None,
    found_by: FoundBy = None,
    tag: Tagged = None,
    concurrency: AtOnce = None,
    per_host: AtOnce = None,
    delay_s: Delay = None,
    cluster: Cluster = None,
) -> RunSummary:
    """Starts an enricher on some targets, one task for each."""
    selection = Selection(targets=targets or (), type=type, from_file=from_file, all=all, found_by=found_by, tag=tag)
    pace = {"concurrency": concurrency, "per_host": per_host, "delay_s": delay_s, "cluster": cluster}
    return _start_enricher(workspace, find_enricher(enricher), selection, params or {}, pace)


@operation(Effect.NETWORK)
def resume_run(
    workspace: Workspace,
    /,
    id: Annotated[str | None, Field(description="Default: the latest run with something left to do")] = None,
    here: Annotated[bool, Field(description="On this machine, even if the run was started on a cluster")] = False,
    password: Passwords = None,
) -> RunSummary:
    """Tries again every task of a run that is not ok or empty. Files that were read in part are tried too."""
    runs, types = workspace.store.runs, workspace.types
    run = runs.latest_unfinished_run() if id is None else parse_id("r", id)
    if run is None:
        raise InputError(message("resume.nothing_left"))
    if (kind := runs.run(run).kind) == "edit":
        raise InputError(message("resume.no_tasks", run=f"r{run}", kind=kind))
    if kind == "import":
        from graph_explorer.operations.files.resuming import resume_import

        resume_import(workspace, runs.run(run))
        return wait_for_run(workspace, f"r{run}")
    if kind == "ingest":
        lock = runs.take(run)
        runs.reopen_tasks(run, or_incomplete=True)
        workspace.runner.start_ingest(run, lock, types, password_list(password))
        return wait_for_run(workspace, f"r{run}")
    if password:
        raise InputError(message("ingest.password_unused", run=f"r{run}"))
    for name in {task.enricher for task in runs.tasks(run, unfinished=True)}:
        find_enricher(name)
    workspace.runner.policy()
    spec = runs.run(run).spec
    if spec.get("cluster") is not None and not here:
        _usable_cluster(spec["cluster"])  # the project may be someone else's
    lock = runs.take(run)
    if here:
        runs.set_spec(run, spec | {"cluster": None})
    runs.reopen_tasks(run)
    workspace.runner.start(run, lock, types, withheld=workspace.withheld)
    return wait_for_run(workspace, f"r{run}")


def password_list(given: Passwords) -> list[str]:
    return list(filter(None, given if isinstance(given, list) else [given]))


def record_visit(workspace: Workspace, visit: RawVisit) -> Run:
    """Commits a page that the person captured by hand, read with the type that matches it."""
    from graph_explorer.recipes.reading.plan import BY_HAND

    visit = replace(visit, effort=(BY_HAND,))
    params = {"refresh": True, "browser_profile": visit.profile or "default"}
    selection = Selection(targets=[visit.url])
    started = _start_enricher(workspace, find_enricher("extract_dom_data"), selection, params, {}, visit)
    return get_run(workspace, finish(workspace, started))


def stored_params(workspace: Workspace, enricher: Enricher, given: dict[str, Any]) -> dict[str, Any]:
    """Checks the params and fills in their defaults, so that a resumed task runs as it would have."""
    params = checked_params(enricher, given)
    if isinstance(params, BrowserParams):
        params = params.model_copy(
            update={"browser_profile": Profiles(workspace.home).stored_name(params.browser_profile)}
        )
    configuration = workspace.runner.configuration()
    enricher.require_settings(configuration)
    if enricher.check is not None:
        enricher.check(params, configuration)
    return params.model_dump(mode="json")


def launch(
    workspace: Workspace,
    kind: RunKind,
    title: str,
    targets: Targets,
    spec: dict[str, Any],
    queue: Callable[[int, list[int]], None],
    by_hand: RawVisit | None = None,
) -> RunSummary:
    """Writes the run, its targets and, through `queue`, its first tasks. Then it starts the run."""
    store, types = workspace.store, workspace.types
    workspace.runner.policy()  # a bad setting is reported before anything is written
    if spec.get("cluster") is not None:
        spec["cluster"] = _usable_cluster(spec["cluster"])
    with store.db.transaction():
        run = store.runs.add_run(kind, rewritten(title, shorten_label), workspace.actor, spec)
        queue(run, targets.write(run))
        if by_hand is None:  # a page can take the window to any address, so where it went grants nothing
            workspace.grant(targets.addresses)
        lock = store.runs.take(run)
    workspace.runner.start(run, lock, types, by_hand=by_hand, withheld=workspace.withheld)
    return wait_for_run(workspace, f"r{run}")


def _usable_cluster(address: str) -> str:
    address = checked_address(address)
    from graph_explorer.runs.cluster.security import security_for

    security_for(address, "client")
    return address


def _opens_usual_browser(workspace: Workspace, enricher: Enricher, selection: Selection, given: dict[str, Any]) -> bool:
    """Whether the run is likely to. A target that is given by its id may have a saved page, which needs no browser."""
    params = checked_params(enricher, given)
    has_addresses = selection.from_file is not None or any("://" in each for each in selection.targets)
    if not (isinstance(params, BrowserParams) and params.headless and has_addresses) or enricher.id == "browser_login":
        return False
    profiles = Profiles(workspace.home)
    return profiles.last_saved(profiles.stored_name(params.browser_profile)).identity is None


def _start_enricher(
    workspace: Workspace,
    enricher: Enricher,
    selection: Selection,
    given: dict[str, Any],
    pace: dict[str, Any],
    by_hand: RawVisit | None = None,
) -> RunSummary:
    if pace.get("cluster") and enricher.id == "browser_login":
        raise InputError(message("target.login_on_cluster"))
    if not (pace.get("cluster") or by_hand) and _opens_usual_browser(workspace, enricher, selection, given):
        workspace.background.warm_up()
    params = stored_params(workspace, enricher, given)
    takes = enricher.target_types(workspace.types, params)
    opens = enricher.exposure == "target"
    targets = resolve_targets(workspace, selection, enricher.id, takes, enricher.default_targets, opens=opens)
    if isinstance(params.get("url"), str):
        workspace.grant(addresses_in([], params))

    def queue(run: int, nodes: list[int]) -> None:
        workspace.store.runs.add_tasks(run, enricher.id, params, nodes)

    title = message("title.capture_by_hand") if by_hand else enricher.id
    return launch(workspace, "enricher", title, targets, pace, queue, by_hand)
