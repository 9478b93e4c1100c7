"""Finding and installing, with stand-ins for every program. Nothing is downloaded."""

import asyncio
import sys

import pytest

from graph_explorer.browser.launching import install
from graph_explorer.browser.launching.executables import download_folder, find_browser
from graph_explorer.browser.launching.install import Installer
from graph_explorer.home.folder import Home
from graph_explorer.model.errors import GxError, InputError


def program(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def makes(path):
    return f"/bin/mkdir -p {path.parent}; echo > {path}; /bin/chmod +x {path}"


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """A machine with no browser, and nothing on its PATH but this folder."""
    if sys.platform != "linux":
        pytest.skip("it simulates a Linux machine with shell scripts")
    monkeypatch.delenv("GX_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "downloads"))
    monkeypatch.setattr("graph_explorer.browser.launching.install.freedesktop_os_release", lambda: {"ID": "debian"})
    return tmp_path / "bin"


def add_browser(download, notices):
    installer = Installer(Home(), notices.append, download=(str(download),), platform="linux")
    asyncio.run(installer.add_browser(full=True))


def test_order_of_preference(programs, tmp_path, monkeypatch):
    assert find_browser(Home()) is None
    for name in ("microsoft-edge", "google-chrome", "chromium", "chromium-headless-shell"):
        assert program(programs / name) == find_browser(Home()).path
    assert find_browser(Home(), full=True).path.name == "chromium"
    own = program(download_folder("chromium") / "chrome-linux64" / "chrome")
    assert find_browser(Home()).path == own
    shell = program(download_folder("chromium-headless-shell") / "chrome-x" / "chrome-headless-shell")
    assert (find_browser(Home()).path, find_browser(Home(), full=True).path) == (shell, own)
    monkeypatch.setenv("GX_BROWSER", str(program(tmp_path / "mine")))
    assert find_browser(Home()).source == "GX_BROWSER"
    monkeypatch.setenv("GX_BROWSER", str(tmp_path / "missing"))
    with pytest.raises(InputError, match=r"GX_BROWSER.*missing"):
        find_browser(Home())


@pytest.mark.parametrize(
    ("platform", "variable", "path"),
    [
        ("darwin", "HOME", "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"),
        ("win32", "PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_the_usual_places_of_other_systems(programs, tmp_path, monkeypatch, platform, variable, path):
    monkeypatch.setenv(variable, str(tmp_path))
    assert program(tmp_path / path) == find_browser(Home(), platform=platform).path


def test_a_download_comes_first_and_shows_progress_and_uses_the_proxy(programs, tmp_path, monkeypatch):
    monkeypatch.setenv("GX_PROXY", "http://me:password@proxy.invalid:1")
    program(programs / "apt-get", makes(programs / "chromium"))
    fetched = makes(download_folder("chromium") / "chrome-linux64" / "chrome")
    notices = []
    add_browser(program(tmp_path / "download", f"echo 40% by $HTTPS_PROXY; {fetched}"), notices)
    assert notices[1].strip() == "40% by http://proxy.invalid:1"
    assert find_browser(Home()).source == "Playwright"
    assert not (programs / "chromium").exists()


@pytest.mark.parametrize("root", [True, False])
def test_then_the_package_manager_if_it_needs_no_password(programs, tmp_path, monkeypatch, root):
    monkeypatch.setattr(install, "is_root", lambda: root)
    if not root:
        program(programs / "sudo", '[ "$1" = -n ] && shift && "$@"')
    program(programs / "apt-get", f'[ "$*" = "install -y chromium" ] || exit 0; {makes(programs / "chromium")}')
    add_browser(program(tmp_path / "download", "exit 1"), [])
    assert find_browser(Home()).path == programs / "chromium"


def test_else_the_exact_command(programs, tmp_path, monkeypatch):
    monkeypatch.setattr(install, "is_root", lambda: False)
    program(programs / "sudo", "exit 1")
    program(programs / "dnf", makes(programs / "chromium"))
    with pytest.raises(GxError, match=r"no route.*needs a password.*`sudo dnf install -y chromium`"):
        add_browser(program(tmp_path / "download", "echo Error: no route; exit 1"), [])
    assert find_browser(Home()) is None
