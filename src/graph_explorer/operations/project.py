"""The Python face of the operations."""

import weakref
from collections.abc import Callable
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from graph_explorer.home.project_names import project_name
from graph_explorer.operations import doctor, projects, setting_checks, settings, starter_updates
from graph_explorer.operations.drafting import editing as drafting
from graph_explorer.operations.files import archiving, exporting, importing, ingesting, reporting
from graph_explorer.operations.finding import pages, search
from graph_explorer.operations.graph import edits, merging, nodes, pasting, purging, reasoning
from graph_explorer.operations.logins import profile_files, profiles
from graph_explorer.operations.operation import Operation
from graph_explorer.operations.ownership import owners, summary
from graph_explorer.operations.provenance import changes, evidence
from graph_explorer.operations.review import comparing, queue
from graph_explorer.operations.running import browse, engines, enriching, playbooks, runs
from graph_explorer.operations.running.skipped import list_skipped
from graph_explorer.operations.screening import lists, screen
from graph_explorer.operations.teaching import repair, type_trials, types
from graph_explorer.operations.timeline import events
from graph_explorer.operations.watching import alerts, notifying, running, schedules, watches
from graph_explorer.operations.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R")


def _method(operation: Operation[P, R]) -> Callable[Concatenate["Project", P], R]:
    @wraps(operation.function)
    def call(project: "Project", /, *args: P.args, **kwargs: P.kwargs) -> R:
        return operation(project._workspace, *args, **kwargs)

    return call


def _to_its_end(
    start: Operation[P, runs.RunSummary], read: Callable[[Workspace, str], R]
) -> Callable[Concatenate["Project", P], R]:
    @wraps(start.function)
    def call(project: "Project", /, *args: P.args, **kwargs: P.kwargs) -> R:
        workspace = project._workspace
        return read(workspace, runs.finish(workspace, start(workspace, *args, **kwargs)))

    return call


class Project:
    """One investigation. Each method gives what the command of its name gives with `--json`, as Pydantic models.

    With no `path`, the project is found as the commands find it. The browser stays warm until `close`.
    """

    def __init__(self, path: str | PathLike[str] | None = None) -> None:
        self._workspace = Workspace(None if path is None else Path(path))
        self._workspace.store  # noqa: B018 - made on first use, and opening it is one
        weakref.finalize(self, self._workspace.close)

    @property
    def path(self) -> Path:
        return self._workspace.folder

    @property
    def name(self) -> str:
        return project_name(self.path)

    def close(self) -> None:
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    rename = _method(projects.rename_project)
    add = _method(edits.add_nodes)
    paste = _method(pasting.add_leads)
    set = _method(edits.set_fields)
    tag = _method(edits.tag_nodes)
    note = _method(edits.add_note)
    link = _method(edits.link_nodes)
    delete = _method(edits.delete)
    find = _method(search.find_nodes)
    read_page = _method(pages.read_page)
    draw_page = _method(pages.draw_page)
    show = _method(nodes.get_node)
    nodes = _method(nodes.list_nodes)

    enrichers = _method(enriching.list_enrichers)
    run = _to_its_end(enriching.start_run, runs.get_run)
    ingest = _to_its_end(ingesting.ingest_files, runs.get_run)
    resume = _to_its_end(enriching.resume_run, runs.get_run)
    show_run = _method(runs.get_run)
    skipped = _method(list_skipped)
    cancel = _method(runs.cancel_run)
    undo = _method(runs.undo_run)
    redo = _method(runs.redo_run)
    runs = _method(runs.list_runs)
    playbook = _to_its_end(playbooks.start_playbook, playbooks.get_playbook_run)
    playbooks = _method(playbooks.list_playbooks)
    browse = _method(browse.browse)

    watch = _method(watches.list_watches)
    watch_add = _method(watches.add_watch)
    watch_set = _method(watches.set_watch)
    watch_remove = _method(watches.remove_watch)
    watch_run = _method(running.run_watches)
    watch_test = _method(notifying.send_test_notification)
    watch_schedule = _method(schedules.get_watch_schedule)
    alerts = _method(alerts.list_alerts)

    timeline = _method(events.list_events)
    history = _method(changes.history)
    diff = _method(changes.diff)
    find_path = _method(reasoning.find_path)
    owners = _method(owners.find_owners)
    owner_summary = _method(summary.summarise_owners)
    shared = _method(reasoning.find_shared)
    duplicates = _method(merging.find_duplicates)
    compare = _method(comparing.compare)
    review = _method(queue.list_candidates)
    review_accept = _method(queue.accept_candidates)
    review_reject = _method(queue.reject_candidates)
    merge = _method(merging.merge_nodes)
    unmerge = _method(merging.unmerge_node)
    preview_purge = _method(purging.preview_purge)
    purge = _method(purging.purge_node)

    lists_add = _method(lists.add_watchlist)
    lists_remove = _method(lists.remove_watchlist)
    lists = _method(lists.list_watchlists)
    screen = _method(screen.screen_nodes)

    add_type = _method(types.add_starter_type)
    starter_types = _method(types.list_starter_types)
    types = _method(types.list_types)
    update_types = _method(starter_updates.update_starter_types)
    try_type = _method(type_trials.try_type)
    repair_type = _method(repair.repair_type)

    profile_login = _method(profiles.login_profile)
    profile_status = _method(profiles.profile_status)
    profile_check = _method(profiles.check_profiles)
    profile_close = _method(profiles.close_profile)
    profile_set = _method(profiles.set_profile)
    profile_delete = _method(profiles.delete_profile)
    profile_import = _method(profile_files.import_cookies)
    profile_export = _method(profile_files.export_cookies)

    draft = _method(drafting.get_draft)
    draft_add = _method(drafting.add_findings)
    draft_write = _method(drafting.add_draft_text)
    draft_edit = _method(drafting.edit_draft_text)
    draft_move = _method(drafting.move_draft_item)
    draft_remove = _method(drafting.remove_draft_items)
    draft_set = _method(drafting.set_draft)

    import_file = _method(importing.import_file)
    export = _method(exporting.export_graph)
    count_export = _method(exporting.count_export)
    report = _method(reporting.write_report)
    export_archive = _method(archiving.export_archive)
    verify = _method(evidence.verify_project)
    verify_archive = _method(archiving.verify_archive)
    check_engines = _method(engines.check_engines)
    check_saved_page = _method(engines.check_saved_page)
    doctor = _method(doctor.check_machine)

    set_setting = _method(settings.set_setting)
    unset_setting = _method(settings.unset_setting)
    check_setting = _method(setting_checks.check_setting)
    settings = _method(settings.list_settings)
