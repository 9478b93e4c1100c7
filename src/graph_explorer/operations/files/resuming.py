"""Finishing an import that was stopped."""

from graph_explorer.exchange.imports.importer import UNFINISHED
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.operations.files.importing import import_file
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.runs import RunRow


def resume_import(workspace: Workspace, run: RunRow) -> None:
    """Reads the project's own copy of the file, with the options that the import had."""
    spec, evidence = run.spec, workspace.store.evidence
    if run.status == "undone":
        raise InputError(message("run.undone", run=f"r{run.id}"))
    if UNFINISHED not in spec:
        raise InputError(message("resume.no_tasks", run=f"r{run.id}", kind=run.kind))
    path = evidence.path(spec["sha256"])
    if problem := evidence.problem_with(spec["sha256"]):
        raise GxError(message(f"store.evidence_{problem}", path=path))
    given = spec[UNFINISHED]["options"] | {"file": path, "name": spec["file"], "format": spec["format"]}
    for warning in import_file.invoke(workspace, given).warnings:
        workspace.notify(warning)
