"""The practice investigation, as the explorer offers it: a project of its own, and the site that it reads."""

import atexit
import threading
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.projects import KnownProject, create_project
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

_MARKER_FILE = ".practice"


class Practice(View):
    site: str | None = Field(description="The practice site's address; null unless this is a practice project")


class _Site:
    """One practice site for the process. It starts at first need, and ends with the process."""

    def __init__(self) -> None:
        self._lock, self._serving, self._origin = threading.Lock(), ExitStack(), ""
        # Left to the garbage collector, it would wait for ever for a thread that Python has already stopped.
        atexit.register(self._serving.close)

    def origin(self) -> str:
        from graph_explorer.demo.site import practice_site

        with self._lock:
            self._origin = self._origin or self._serving.enter_context(practice_site())
            return self._origin


_SITE = _Site()


@operation(Effect.WRITE)
def create_practice(workspace: Workspace, /, name: str = "Practice") -> KnownProject:
    """Starts an empty project for the practice investigation, so that its invented people stay out of real cases."""
    taken = {folder.name.casefold() for folder in workspace.home.projects.glob("*")}
    names = (name if number == 1 else f"{name} {number}" for number in count(1))
    made = create_project(workspace, next(each for each in names if each.casefold() not in taken))
    Path(made.folder, _MARKER_FILE).touch()
    return made


@operation(Effect.READ)
def open_practice(workspace: Workspace, /) -> Practice:
    """In a practice project, serves the practice site on this machine until the explorer stops."""
    return Practice(site=_SITE.origin() if (workspace.folder / _MARKER_FILE).exists() else None)


@operation(Effect.WRITE)
def add_practice_type(workspace: Workspace, /) -> Practice:
    """Adds the type `Profile`, which reads the practice site's people, for a person who skips pointing at them."""
    from graph_explorer.demo.tour import add_profile_type

    if (practice := open_practice(workspace)).site is None:
        raise InputError(message("demo.not_practice"))
    add_profile_type(workspace)
    return practice
