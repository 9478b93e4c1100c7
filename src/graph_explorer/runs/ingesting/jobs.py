"""One occurrence of a file, and the tally of the task that it belongs to."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from graph_explorer.ingest.limits import Nesting
from graph_explorer.ingest.listing import shown_path
from graph_explorer.model.outcomes import Outcome
from graph_explorer.store.documents import PATH_PREFIX
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.writing.observation import digest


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

    @property
    def origin_key(self) -> str:
        """Stands for the outermost container, or for the folder of a file that is in none."""
        if self.inner_path:
            return digest(self.path.removesuffix(self.inner_path))
        return digest(self.path.removesuffix(self.name) or self.sha256)

    def member(self, name: str, sha256: str, modified: str | None, nesting: Nesting | None = None) -> "FileJob":
        return FileJob(
            task=self.task,
            path=f"{self.path}/{name}",
            url=f"{self.url}{'/' if self.inner_path else '#'}{quote(name)}",
            name=file_name(name.replace("\\", "/")),
            sha256=sha256,
            modified=modified,
            inner_path=f"{self.inner_path}/{name}" if self.inner_path else name,
            nesting=nesting or Nesting(self.nesting.depth + 1, self.nesting.unpacked),
        )


def file_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2].strip() or "?"


def params_for(path: str, root: Path) -> dict[str, Any]:
    """The params of a task. A path that JSON cannot hold is also kept as bytes."""
    shown, relative = shown_path(path), path.removeprefix(str(root.parent)).lstrip(os.sep).replace(os.sep, "/")
    params = {"path": shown, "relative_path": shown_path(relative)}
    return params if shown == path else params | {"path_bytes": os.fsencode(path).hex()}


def job_for(task: FileTask) -> FileJob:
    params = task.row.params
    # The address leaves out the person's own folders, because it travels with every export.
    path, relative = params["path"], params.get("relative_path", params["path"])
    job = FileJob(task=task, path=path, url=f"file:{quote(relative)}", name=file_name(relative))
    if "sha256" in params:  # an upload
        job.sha256, job.modified = params["sha256"], params["modified"]
    else:
        job.on_disk = Path(os.fsdecode(bytes.fromhex(params["path_bytes"])) if "path_bytes" in params else path)
    return job


def path_key(path: str) -> str:
    return PATH_PREFIX + digest(path)
