"""The login windows that a server opened. They outlive the call that asked for them."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass

from graph_explorer.model.context import SavedLogin
from graph_explorer.model.errors import InputError
from graph_explorer.operations.logins.profiles import login_window
from graph_explorer.operations.workspace import Workspace

_SAVE_TIMEOUT_S = 30


@dataclass(frozen=True)
class Window:
    url: str
    result: Future[SavedLogin]
    ended: threading.Event  # unlike the future, it waits for a cancelled window to save


class Logins:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._windows: dict[str, Window] = {}
        self._lock = threading.Lock()

    def open(self, profile: str, url: str) -> Window:
        """Returns the open window if there is one, because a client repeats its call after a timeout."""
        ended = threading.Event()

        async def watched() -> SavedLogin:
            try:
                return await login_window(self._workspace, profile, url)
            finally:
                ended.set()

        with self._lock:
            window = self._windows.get(profile)
            if window is None or window.ended.is_set():
                window = self._windows[profile] = Window(url, self._workspace.background.submit(watched()), ended)
            elif window.url != url:
                raise InputError(f"{profile!r} has a login window open at {window.url}. browser_close closes it.")
            return window

    def latest(self) -> dict[str, Window]:
        """The latest window of each profile."""
        with self._lock:
            return dict(self._windows)

    def close(self) -> None:
        """Saves and closes the windows that are still open."""
        for window in self.latest().values():
            if window.result.cancel():
                window.ended.wait(_SAVE_TIMEOUT_S)
