"""Finding a Chromium that is already on this machine. Nothing here starts or installs anything."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from graph_explorer.home.folder import Home
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_SHELL_COMMANDS = ("chromium-headless-shell", "chrome-headless-shell")
_COMMANDS = (
    *("chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome"),
    *("microsoft-edge-stable", "microsoft-edge", "msedge"),
)
_SCRIPT_BYTES = 8192
_MAC_APPS = ("Chromium", "Google Chrome", "Microsoft Edge")
_WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_DOWNLOADED = {
    "chromium": ("chrome-*/chrome", "chrome-*/chrome.exe", "chrome-*/*.app/Contents/MacOS/*"),
    "chromium-headless-shell": ("chrome-*/chrome-headless-shell", "chrome-*/chrome-headless-shell.exe"),
}


@dataclass(frozen=True)
class Executable:
    path: Path
    source: str  # "GX_BROWSER", "Playwright" or "installed"

    @property
    def is_shell(self) -> bool:
        """The headless shell is quicker than a full Chromium, and has no windows."""
        return "headless" in self.path.name.lower()

    @property
    def is_snap(self) -> bool:
        """Ubuntu's `chromium` links to the snap program, and its `chromium-browser` is a script that runs that."""
        try:
            with self.path.open("rb") as file:
                start = file.read(_SCRIPT_BYTES)
        except OSError:
            return False
        return self.path.resolve().name == "snap" or (start.startswith(b"#!") and b"/snap/bin/" in start)


def find_browser(home: Home, *, full: bool = False, platform: str = sys.platform) -> Executable | None:
    """The browser that would be used. With `full`, one that can open a window."""
    return next(candidates(home, full=full, platform=platform), None)


def candidates(home: Home, *, full: bool, platform: str = sys.platform) -> Iterator[Executable]:
    """Yields browsers in order of preference. A setting rules out the others, unless it cannot open a window."""
    if chosen := home.settings.browser:
        program = shutil.which(str(chosen.expanduser()))
        if program is None:
            raise InputError(message("browser.bad_setting", file=home.config_file, path=chosen))
        executable = Executable(Path(program), "GX_BROWSER")
        if not (full and executable.is_shell):
            yield executable
            return
    for name in ("chromium",) if full else ("chromium-headless-shell", "chromium"):
        yield from (Executable(path, "Playwright") for path in _downloaded(name, platform))
    commands = _COMMANDS if full else _SHELL_COMMANDS + _COMMANDS
    paths = [*(Path(found) for found in map(shutil.which, commands) if found), *_usual_places(platform)]
    installed = (Executable(path, "installed") for path in paths if path.is_file())
    yield from sorted(installed, key=lambda each: each.is_snap)


def download_folder(name: str, platform: str = sys.platform) -> Path:
    """Where this release of Playwright keeps its own build of `name`."""
    spec = find_spec("playwright")
    assert spec and spec.origin
    package = Path(spec.origin).parent / "driver" / "package"
    builds = json.loads((package / "browsers.json").read_bytes())["browsers"]
    revision = next(build["revision"] for build in builds if build["name"] == name)
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH")
    root = package / ".local-browsers" if chosen == "0" else Path(chosen or _cache(platform) / "ms-playwright")
    return root / f"{name.replace('-', '_')}-{revision}"


def _downloaded(name: str, platform: str) -> list[Path]:
    folder = download_folder(name, platform)
    return [path for pattern in _DOWNLOADED[name] for path in folder.glob(pattern) if path.is_file()]


def _cache(platform: str) -> Path:
    if platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    if platform == "darwin":
        return Path.home() / "Library" / "Caches"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")


def _usual_places(platform: str) -> list[Path]:
    if platform == "darwin":
        roots = (Path("/Applications"), Path.home() / "Applications")
        return [root / f"{app}.app" / "Contents" / "MacOS" / app for app in _MAC_APPS for root in roots]
    if platform == "win32":
        folders = filter(None, map(os.environ.get, ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")))
        roots_on_windows = [Path(folder) for folder in folders]
        return [root / program for program in _WINDOWS_PROGRAMS for root in roots_on_windows]
    return []
