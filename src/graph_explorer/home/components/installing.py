"""Installing a component once, however many threads and processes need it at the same time."""

import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from graph_explorer.home.folder import Home
from graph_explorer.home.system_proxy import proxy_environment
from graph_explorer.messages import message
from graph_explorer.model.errors import ComponentError

_RETRY_AFTER_S = 60  # so that a folder of scans does not wait for a dead network once for each file
_failures: dict[Path, tuple[float, str]] = {}


@dataclass(frozen=True)
class Component:
    name: str  # of its folder
    title: str  # what the person is told is being downloaded
    packages: tuple[str, ...]  # conda's match specs
    is_data: bool = False  # its packages are only unpacked, without what they depend on

    def folder(self, home: Path) -> Path:
        return home / "components" / self.name

    def is_installed(self, home: Path) -> bool:
        return (self.folder(home) / ".complete").exists()


def install(component: Component, home: Home, notify: Callable[[str], None]) -> Path:
    """Returns the component's folder. Raises ComponentError, with the cause, when it cannot be installed."""
    folder = component.folder(home.path)
    if component.is_installed(home.path):
        return folder
    if not home.settings.auto_install:
        raise ComponentError(message("component.turned_off", title=component.title))
    try:
        folder.parent.mkdir(exist_ok=True)
        with _lock(component, home, notify):
            cause = None if component.is_installed(home.path) else _attempt(component, home, notify)
    except OSError as error:
        cause = str(error)
    if cause:
        raise ComponentError(message("component.failed", title=component.title, cause=cause))
    return folder


def _lock(component: Component, home: Home, notify: Callable[[str], None]) -> FileLock:
    lock = FileLock(f"{component.folder(home.path)}.lock")
    try:
        with lock.acquire(timeout=0.5):
            pass
    except Timeout:
        notify(message("component.waiting", title=component.title))
    return lock


def _attempt(component: Component, home: Home, notify: Callable[[str], None]) -> str | None:
    """Returns what went wrong. A folder counts only once it is marked, so an interrupted download starts again."""
    folder = component.folder(home.path)
    retry_at, cause = _failures.get(folder, (0, None))
    if cause and time.monotonic() < retry_at:
        return cause
    shutil.rmtree(folder, ignore_errors=True)
    if cause := _download(component, home, notify):
        shutil.rmtree(folder, ignore_errors=True)
        _failures[folder] = time.monotonic() + _RETRY_AFTER_S, cause
        return cause
    shutil.rmtree(folder / ".cache", ignore_errors=True)
    (folder / ".complete").touch()
    notify(message("component.installed", title=component.title))
    return None


def _download(component: Component, home: Home, notify: Callable[[str], None]) -> str | None:
    """The download has a process of its own, because the library takes its proxy from the environment."""
    folder, channel = component.folder(home.path), home.settings.package_channel
    request = [channel, str(folder), component.packages, component.is_data]
    pipe, last_line = subprocess.PIPE, ""
    with subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", "-m", "graph_explorer.home.components.download"],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.STDOUT,
        env=proxy_environment(home.settings.proxy),
        encoding="utf-8",
        errors="replace",
    ) as process:
        assert process.stdin and process.stdout
        try:
            print(json.dumps(request), file=process.stdin, flush=True)
            for line in filter(None, map(str.strip, process.stdout)):
                if size := re.fullmatch(r"size (\d+)", line):
                    megabytes, source = max(1, round(int(size[1]) / 1e6)), _without_password(channel)
                    said = {"title": component.title, "megabytes": megabytes, "channel": source, "folder": folder}
                    notify(message("component.downloading", **said))
                else:
                    last_line = _without_password(line)[:400].rstrip(".")
            return (last_line or f"exit code {process.returncode}") if process.wait() else None
        finally:
            process.kill()


def _without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)
