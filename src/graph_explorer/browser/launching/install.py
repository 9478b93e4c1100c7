"""Getting a Chromium on first need: Playwright's download, else the system's package manager."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from platform import freedesktop_os_release

import psutil
from filelock import AsyncFileLock

from graph_explorer.browser.launching.executables import candidates
from graph_explorer.home.folder import Home
from graph_explorer.home.system_proxy import system_proxy
from graph_explorer.messages import joined, message
from graph_explorer.messages.shell import command_line
from graph_explorer.model.errors import GxError

Command = tuple[str, ...]
DOWNLOAD: Command = (sys.executable, "-m", "playwright", "install", "chromium")
_STEP_TIMEOUT_S = 1800
_SECONDS_BETWEEN_REPORTS = 2


@dataclass(frozen=True)
class PackageManager:
    commands: tuple[Command, ...]
    needs_root: bool = True

    def as_typed(self) -> str:
        return " && ".join(("sudo " if self.needs_root else "") + command_line(*each) for each in self.commands)


_MANAGERS = {
    "darwin": [PackageManager((("brew", "install", "--cask", "google-chrome"),), needs_root=False)],
    "win32": [
        PackageManager(
            (("winget", "install", "--exact", "--id", "Google.Chrome", "--scope", "user", "--disable-interactivity"),),
            needs_root=False,
        )
    ],
    "linux": [
        PackageManager((("apt-get", "update"), ("apt-get", "install", "-y", "chromium"))),
        PackageManager((("dnf", "install", "-y", "chromium"),)),
        PackageManager((("pacman", "-S", "--noconfirm", "chromium"),)),
        PackageManager((("zypper", "--non-interactive", "install", "chromium"),)),
        PackageManager((("apk", "add", "chromium"),)),
    ],
}


def install_command(platform: str = sys.platform) -> str:
    """What a person can type to get a browser."""
    manager = _package_manager(platform)
    return manager.as_typed() if manager else command_line(*DOWNLOAD)


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


class Installer:
    """Each way is tried once, and only when no browser found so far will start."""

    def __init__(
        self, home: Home, notify: Callable[[str], None], *, download: Command = DOWNLOAD, platform: str = sys.platform
    ) -> None:
        self._home, self._notify, self._download, self._platform = home, notify, download, platform
        self._ways = [self._by_download, self._by_package_manager]
        self._failures: list[str] = []

    async def add_browser(self, *, full: bool) -> None:
        """Returns once there is a further browser to try. Raises GxError when every way has been tried."""
        before = self._found(full)
        async with AsyncFileLock(self._home.path / ".install.lock"):  # another process may be at it already
            while self._found(full) == before:
                if not self._ways:
                    raise GxError(
                        message(
                            "browser.none_found",
                            failures=joined(*self._failures),
                            install=install_command(self._platform),
                        )
                    )
                await self._ways.pop(0)()

    def _found(self, full: bool) -> set[object]:
        return set(candidates(self._home, full=full, platform=self._platform))

    def _proxy(self) -> str | None:
        return self._home.settings.proxy or system_proxy().url

    async def _by_download(self) -> None:
        self._notify(message("browser.downloading"))
        if problem := await self._run(self._download):
            self._failures.append(message("browser.download_failed", cause=problem))

    async def _by_package_manager(self) -> None:
        manager = _package_manager(self._platform)
        if manager is None:
            return
        prefix: Command = ("sudo", "-n") if manager.needs_root and not is_root() else ()
        if prefix and await self._run((*prefix, "true"), quiet=True):
            self._failures.append(message("browser.install_needs_password"))
        elif prefix == () or self._proxy() is None:
            self._notify(message("browser.installing", install=manager.as_typed()))
            problems = [await self._run((*prefix, *command)) for command in manager.commands]
            if problems[-1]:
                self._failures.append(
                    message("browser.install_failed", program=manager.commands[-1][0], cause=problems[-1])
                )
        else:
            self._failures.append(message("browser.install_skipped"))

    async def _run(self, command: Sequence[str], *, quiet: bool = False) -> str | None:
        """Reports its progress, and returns what went wrong."""
        environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        if proxy := self._proxy():
            names = ("http_proxy", "https_proxy", "all_proxy")
            environment |= dict.fromkeys((*names, *map(str.upper, names)), proxy) | {"no_proxy": "", "NO_PROXY": ""}
        pipes = asyncio.subprocess
        try:
            process = await asyncio.create_subprocess_exec(
                *command, stdin=pipes.DEVNULL, stdout=pipes.PIPE, stderr=pipes.STDOUT, env=environment
            )
        except OSError as error:
            return f"{command[0]}: {error.strerror}"
        assert process.stdout
        try:
            async with asyncio.timeout(_STEP_TIMEOUT_S):
                last_words = await self._relay(process.stdout, quiet)
                return (last_words or f"exit code {process.returncode}") if await process.wait() else None
        except TimeoutError:
            return message("browser.install_too_slow", minutes=_STEP_TIMEOUT_S // 60)
        finally:
            if process.returncode is None:
                with suppress(psutil.Error):
                    parent = psutil.Process(process.pid)
                    for each in (*parent.children(recursive=True), parent):
                        each.terminate()

    async def _relay(self, output: asyncio.StreamReader, quiet: bool) -> str:
        clock, reported_at, last, error = asyncio.get_running_loop().time, -float("inf"), "", ""
        while chunk := await output.read(65536):
            text = re.sub(r"\x1b\[[0-9;]*[A-Za-z]|(?<=://)[^/\s]*@", "", chunk.decode(errors="replace"))
            for line in filter(None, map(str.strip, text.splitlines())):
                last = line[:200].rstrip(".")
                error = error or (last if re.match(r"(?i)error|E:", line) else "")
            if last and not quiet and clock() - reported_at >= _SECONDS_BETWEEN_REPORTS:
                self._notify(f"  {last}")
                reported_at = clock()
        return error or last


def _package_manager(platform: str) -> PackageManager | None:
    with suppress(OSError):
        if platform == "linux" and freedesktop_os_release()["ID"] == "ubuntu":
            return None  # its package of Chromium only installs the snap
    managers = _MANAGERS.get(platform, _MANAGERS["linux"])
    return next((manager for manager in managers if shutil.which(manager.commands[0][0])), None)
