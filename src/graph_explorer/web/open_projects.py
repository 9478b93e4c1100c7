"""The projects that this server has open. Each request names its own, so two tabs can show two projects."""

import threading
from collections import deque
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Query, Request

from graph_explorer.home.known_projects import known_projects
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.workspace import Workspace


class OpenProjects:
    def __init__(self, first: Workspace) -> None:
        self._first, self._notify_terminal = first, first.notify
        self._open = {str(first.folder): first}
        self._lock = threading.Lock()
        self._numbers = count(1)
        self.notices: deque[tuple[int, str]] = deque(maxlen=20)
        first.notify = self._notify

    def get(self, folder: str | None) -> Workspace:
        if folder is None:
            return self._first
        with self._lock:
            if folder not in self._open:
                if Path(folder) not in known_projects(self._first.home):
                    raise InputError(message("explorer.unknown_project", folder=folder))
                self._open[folder] = Workspace(Path(folder), home=self._first.home, notify=self._notify)
            return self._open[folder]

    def all(self) -> list[Workspace]:
        with self._lock:
            return list(self._open.values())

    def close(self) -> None:
        with ExitStack() as closing:
            for workspace in self._open.values():
                closing.callback(workspace.close)

    def _notify(self, notice: str) -> None:
        self.notices.append((next(self._numbers), notice))
        self._notify_terminal(notice)


def _workspace_of(
    request: Request,
    project: Annotated[str | None, Query(description="A folder from list_projects. Default: the first")] = None,
) -> Workspace:
    projects: OpenProjects = request.app.state.projects
    return projects.get(project)


RequestWorkspace = Annotated[Workspace, Depends(_workspace_of)]
