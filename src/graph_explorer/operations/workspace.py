"""A workspace holds an open project, the app folder, and whether a person or a model is acting."""

import copy
import os
import sys
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from graph_explorer.home.folder import Home
from graph_explorer.home.yaml_names import passed_over, yaml_files
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.store import purge_files
from graph_explorer.store.store import Store

if TYPE_CHECKING:
    from graph_explorer.model.types import Types
    from graph_explorer.runs.background import Background
    from graph_explorer.runs.runner import Runner

Actor = Literal["person", "model"]


def locate_project(home: Home, chosen: Path | None = None) -> Path:
    if folder := chosen or os.environ.get("GX_PROJECT"):
        return Path(folder).expanduser().resolve()
    here = Path.cwd()
    return next((each for each in (here, *here.parents) if (each / "graph.db").is_file()), home.projects / "default")


def _to_stderr(notice: str) -> None:
    print(notice, file=sys.stderr, flush=True)


class _Resources:
    """These are opened on first use, and shared by every actor's view of a workspace."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.store: Store | None = None
        self.types: tuple[bytes, Types] | None = None
        self.background: Background | None = None
        self.runner: Runner | None = None


class Workspace:
    """Safe to use from several threads. `notify` receives what the person should see while something runs."""

    def __init__(
        self, folder: Path | None = None, *, home: Home | None = None, notify: Callable[[str], None] = _to_stderr
    ) -> None:
        self.home = home or Home()
        self.folder = locate_project(self.home, folder)
        self.types_file = yaml_files(self.folder, "types")[0]
        self.notify = notify
        self.actor: Actor = "person"
        self.withheld: frozenset[str] = frozenset()  # sites that the runs started through this view may not visit
        self._resources = _Resources()

    def acting_as(self, actor: Actor) -> Self:
        """Returns the same open project for another actor. An address that a model gives grants no private host."""
        view = copy.copy(self)
        view.actor = actor
        return view

    @property
    def store(self) -> Store:
        with self._resources.lock:
            if self._resources.store is None:
                if not (self.folder / "graph.db").exists():
                    self._create_folders()
                self._resources.store = Store(self.folder)
                if (self.folder / purge_files.MARKER).exists():
                    purge_files.finish_interrupted_purge(self._resources.store, self.notify)
            return self._resources.store

    @property
    def types(self) -> "Types":
        """The types, which are loaded again whenever types.yaml has changed."""
        from graph_explorer.recipes.language.entries import MAX_BYTES
        from graph_explorer.recipes.types_file import load_types

        written = b""
        if self.types_file.exists():
            with self.types_file.open("rb") as file:
                written = file.read(MAX_BYTES + 1)  # enough to be refused
        with self._resources.lock:
            if self._resources.types is None or self._resources.types[0] != written:
                for read, *others in (yaml_files(self.folder, "types"), yaml_files(self.home.path, "engines")):
                    for other in others:
                        self.notify(passed_over(other, read))
                self._resources.types = written, load_types(written, str(self.types_file))
            return self._resources.types[1]

    @property
    def background(self) -> "Background":
        from graph_explorer.runs.background import Background

        with self._resources.lock:
            self._resources.background = self._resources.background or Background(self.home, self.notify)
            return self._resources.background

    @property
    def runner(self) -> "Runner":
        from graph_explorer.runs.runner import Runner

        with self._resources.lock:
            if self._resources.runner is None:
                self._resources.runner = Runner(self.home, self.folder, self.store, self.background, self.notify)
            return self._resources.runner

    @property
    def started_runner(self) -> "Runner | None":
        """None until something has run in this process, which spares loading the network code."""
        return self._resources.runner

    def grant(self, addresses: Iterable[str]) -> None:
        """Lets this project reach the host and port of each address, if it was the person who gave them."""
        if self.actor == "person" and (given := list(addresses)):
            from graph_explorer.home.grants import grant
            from graph_explorer.net.policy import endpoint_of

            grant(self.home, self.folder, set(map(endpoint_of, given)))

    def close(self) -> None:
        """Stops this process's runs, saves the profiles and closes the browser."""
        opened = self._resources
        runner, background, opened.runner, opened.background = opened.runner, opened.background, None, None
        if runner is not None:
            runner.close()
        if background is not None:
            background.close()
        if opened.store is not None:
            opened.store.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _create_folders(self) -> None:
        from graph_explorer.recipes.types_file import TYPES_TEMPLATE

        try:
            for name in ("evidence", "playbooks"):
                (self.folder / name).mkdir(parents=True, exist_ok=True)
            if not self.types_file.exists():
                self.types_file.write_text(TYPES_TEMPLATE, encoding="utf-8")
        except OSError as error:
            raise InputError(message("file.project_not_made", folder=self.folder, reason=error.strerror)) from error
