"""Reading files and folders as documents."""

import os
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import starmap
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from graph_explorer.ingest.listing import list_files, shown_path
from graph_explorer.messages import message
from graph_explorer.model.clock import stamp
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import shorten_label
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.running.enriching import Passwords, password_list
from graph_explorer.operations.running.runs import RunSummary, wait_for_run
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.documents import INGEST, Documents


class UploadedFile(BaseModel):
    path: str = Field(min_length=1, description="Its name, after any folders that were dropped with it")
    sha256: str = Field("", pattern="^([0-9a-f]{64})?$", description="What the upload returned")
    modified: float | None = Field(None, description="In seconds since 1970")
    problem: str = Field("", description="Why it could not be uploaded")


@operation(Effect.WRITE)
def ingest_files(
    workspace: Workspace,
    /,
    paths: Annotated[list[Path] | Path, Field(description="Files and folders on this machine")],
    password: Passwords = None,
    *,
    ocr_languages: Annotated[list[str] | None, Field(description="Instead of the setting `ocr_languages`")] = None,
    reread: Annotated[bool, Field(description="Also read the files that were read before")] = False,
) -> RunSummary:
    """Reads files and folders as documents, with one task for each file. Known bytes are not read again."""
    from graph_explorer.ingest.ocr.options import OcrOptions
    from graph_explorer.runs.ingesting.execution import own_paths
    from graph_explorer.runs.ingesting.jobs import params_for

    workspace.store  # noqa: B018 - a new project's files must exist before they can be left out
    excluded, left_out = own_paths(workspace.home, workspace.folder), set[str]()
    roots = _checked_paths(workspace, paths if isinstance(paths, list) else [paths])
    files = [(path, root) for root in roots for path in list_files(root, excluded, left_out)]
    shown = list(map(shown_path, roots))
    if not files:
        raise InputError(message("ingest.no_files", paths=shown))
    names = sorted(shown_path(Path(each).name) for each in left_out)
    spec: dict[str, Any] = {
        "paths": shown,
        "notices": [message("ingest.own_files_left_out", names=names)] if names else [],
    }
    spec["ocr_languages"] = OcrOptions.from_settings(workspace.home, ocr_languages or ()).languages
    spec["reread_until"] = Documents(workspace.store.db).last_observation() if reread else 0
    return _start(
        workspace, [shown_path(root.name or root) for root in roots], spec, starmap(params_for, files), password
    )


@operation(Effect.WRITE)
def ingest_uploads(
    workspace: Workspace, /, files: Annotated[list[UploadedFile], Field(min_length=1)], password: Passwords = None
) -> RunSummary:
    """Reads as documents the files that were sent to /api/upload/document, with one task for each."""
    params = [each.model_dump() | {"path": shown_path(each.path), "modified": _moment(each.modified)} for each in files]
    return _start(
        workspace, list(dict.fromkeys(shown_path(each.path).split("/")[0] for each in files)), {}, params, password
    )


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path if os.path.lexists(path) else os.path.expanduser(path)))  # noqa: PTH111


def _checked_paths(workspace: Workspace, given: Sequence[Path]) -> list[Path]:
    """Returns the real paths, without those that lie inside another."""
    from graph_explorer.runs.ingesting.execution import own_paths

    if not given:
        raise InputError(message("ingest.no_paths"))
    found: dict[Path, None] = {}
    home, own = workspace.home.path.resolve(), own_paths(workspace.home, workspace.folder)
    for path in given:
        try:
            (real := real_path(path)).stat()
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise InputError(message("ingest.bad_path", path=shown_path(path), reason=reason)) from None
        # The default project lies in the app folder, and a person may keep documents beside its files.
        barred = own - {str(home)} if real.is_relative_to(workspace.folder) and workspace.folder != home else own
        if (real.is_relative_to(home) and workspace.folder in home.parents) or any(map(real.is_relative_to, barred)):
            raise InputError(message("ingest.own_path", path=shown_path(path)))
        found[real] = None
    return [path for path in found if found.keys().isdisjoint(path.parents)]


def _start(
    workspace: Workspace, names: list[str], spec: dict[str, Any], tasks: Iterable[dict[str, Any]], password: Passwords
) -> RunSummary:
    from graph_explorer.runs.ingesting.jobs import file_name, path_key

    store, types = workspace.store, workspace.types
    title = message("ingest.title", names=shorten_label(", ".join(names[:3]) + ", …" * (len(names) > 3)))
    with store.db.transaction():
        run = store.runs.add_run("ingest", title, workspace.actor)
        store.runs.set_spec(run, spec)
        for params in tasks:
            node = Documents(store.db).placeholder(path_key(params["path"]), file_name(params["path"]))
            store.runs.add_tasks(run, INGEST, params, [node])
        lock = store.runs.take(run)
    workspace.runner.start_ingest(run, lock, types, password_list(password))
    return wait_for_run(workspace, f"r{run}")


def _moment(seconds: float | None) -> str | None:
    try:
        return None if seconds is None else stamp(datetime.fromtimestamp(seconds, UTC))
    except (ValueError, OverflowError, OSError):
        return None
