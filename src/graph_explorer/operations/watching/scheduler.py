"""Running the watches that fall due while the explorer is served."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from graph_explorer.home.folder import Home
from graph_explorer.home.known_projects import known_projects
from graph_explorer.home.watch_destinations import WatchDestinations
from graph_explorer.operations.watching.notifying import deliver
from graph_explorer.operations.watching.running import WatchRuns, is_due, run_watch
from graph_explorer.operations.workspace import Workspace
from graph_explorer.store.watches import WatchRow, has_watches

_log = logging.getLogger(__name__)
_TICK_S = 1
_FIRST_RETRY_S, _LAST_RETRY_S = 5.0, 900.0


def projects_with_watches(home: Home) -> list[Path]:
    return list(filter(has_watches, known_projects(home)))


class WatchScheduler:
    """It reads the wall clock at each tick, so a watch that was missed during a sleep runs once on waking."""

    def __init__(self, workspaces: Callable[[], list[Workspace]]) -> None:
        self._workspaces, self._stop = workspaces, threading.Event()
        self._retries: dict[str, tuple[float, float]] = {}  # by watch: when to deliver again, and the pause before it
        self._thread = threading.Thread(target=self._work, name="gx-watches", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """A watch that is running ends when its workspace is closed, and stays due."""
        self._stop.set()

    def _work(self) -> None:
        with suppress(KeyboardInterrupt):
            while not self._stop.wait(_TICK_S):
                for workspace in self._workspaces():
                    try:
                        self._tick(workspace)
                    except Exception as error:  # such as a full disk, which must not end the thread
                        _log.debug("The watches could not be run", exc_info=True)
                        workspace.notify(str(error))
                        self._stop.wait(60)

    def _tick(self, workspace: Workspace) -> None:
        """A project that somebody sent must not start visiting sites with this machine's logins."""
        for watch in workspace.store.watches.all():
            if self._stop.is_set() or not WatchDestinations(workspace.home).knows(watch.uid):
                continue
            result = WatchRuns(changed=False, runs=[], alerts=[], warnings=[])
            if is_due(watch):
                run_watch(workspace, watch, result, due=True)
            for alert in result.alerts:
                workspace.notify(alert.message)
            if result.alerts or time.time() >= self._retries.get(watch.uid, (0, 0))[0]:
                self._deliver(workspace, watch)

    def _deliver(self, workspace: Workspace, watch: WatchRow) -> None:
        _, pause = self._retries.pop(watch.uid, (0, 0))
        if failures := deliver(workspace, watch):
            for failure in () if pause else failures:
                workspace.notify(failure)
            pause = min(max(pause * 3, _FIRST_RETRY_S), _LAST_RETRY_S)
            self._retries[watch.uid] = time.time() + pause, pause
