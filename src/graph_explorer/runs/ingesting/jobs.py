"""One occurrence of a file, and the tally of the task that it belongs to."""

import os
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from graph_explorer.ingest.limits import Nesting
from graph_explorer.ingest.listing import shown_path
from graph_explorer.model.outcomes import Outcome
from graph_explorer.store.runs import TaskRow


@dataclass
class FileTask:
    """A task ends when its file and all the files inside it are written."""

    row: TaskRow
    is_download: bool = False  # then the task's target is an address, and an enricher ends the task
    outcome: Outcome = Outcome.OK
    message: str = ""
    warnings: list[str] = field(default_factory=list)
    found: dict[int, None] = field(default_factory=dict)
    captures: list[int] = field(default_factory=list)
    complete: bool = True
    open_jobs: int = 1
    members: int = 0
    unpacked: set[str] = field(default_factory=set)  # each container once, even if it contains itself


@dataclass(kw_only=True)
class FileJob:
    task: FileTask
    path: str  # as it is shown; a member's goes on from its container's
    url: str  # of its captures
    name: str
    on_disk: Path | None = None  # None when the bytes are already evidence
    sha256: str = ""
    modified: str | None = None
    inner_path: str = ""  # within the task's file; empty for that file itself
    nesting: Nesting = field(default_factory=Nesting)

    def member(self, name: str, sha256: str, modified: str | None, nesting: Nesting | None = None) -> "FileJob":
        return FileJob(
            task=self.task,
            path=f"{self.path}/{name}",
            url=f"{self.url}{'/' if self.inner_path else '#'}{quote(name)}",
            name=file_name(name),
            sha256=sha256,
            modified=modified,
            inner_path=f"{self.inner_path}/{name}" if self.inner_path else name,
            nesting=nesting or Nesting(self.nesting.depth + 1, self.nesting.unpacked),
        )


def file_name(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).name.strip() or path.strip() or "?"


def params_for(path: str) -> dict[str, Any]:
    """The params of a task. A name that JSON cannot hold is also kept as bytes."""
    shown = shown_path(path)
    return {"path": shown} | ({} if shown == path else {"path_bytes": os.fsencode(path).hex()})


def job_for(task: FileTask) -> FileJob:
    params = task.row.params
    path, url, name = params["path"], *url_and_name(params)
    if "sha256" in params:
        return FileJob(task=task, path=path, url=url, name=name, sha256=params["sha256"], modified=params["modified"])
    return FileJob(task=task, path=path, url=url, name=name, on_disk=_on_disk(params))


def url_and_name(params: dict[str, Any]) -> tuple[str, str]:
    if "sha256" in params:  # a browser does not tell where a dropped file lies
        return f"file:{quote(params['path'])}", file_name(params["path"])
    path = _on_disk(params)
    return path.absolute().as_uri(), shown_path(path.name).strip() or "?"


def _on_disk(params: dict[str, Any]) -> Path:
    return Path(os.fsdecode(bytes.fromhex(params["path_bytes"])) if "path_bytes" in params else params["path"])
