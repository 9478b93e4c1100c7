"""Ubuntu's restricted sandbox and its snap of Chromium, with scripts in the place of the browser."""

import sys

import pytest

from graph_explorer.browser.launching import install, sandbox
from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.home.folder import Home
from graph_explorer.operations.doctor import _browser
from graph_explorer.operations.workspace import Workspace

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it simulates Ubuntu with shell scripts")


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_the_doctor_names_the_cure_for_apparmor_and_for_a_snap(tmp_path, monkeypatch):
    browser = script(tmp_path / "chromium", "# exec /snap/bin/chromium\necho 'No usable sandbox!' >&2; exit 1")
    (tmp_path / "restricted").write_text("1\n")
    monkeypatch.setattr(sandbox, "_RESTRICTION", tmp_path / "restricted")
    monkeypatch.setenv("GX_BROWSER", str(browser))
    with Workspace() as workspace:
        status, detail = _browser(workspace)
    assert status == "failed" and f'"{browser}" flags=(unconfined) {{ userns, }}' in detail and "is a snap" in detail


def test_a_snap_is_the_last_choice_and_is_never_installed(tmp_path, monkeypatch):
    monkeypatch.delenv("GX_BROWSER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "downloads"))
    (tmp_path / "chromium").symlink_to(script(tmp_path / "snap", ""))
    script(tmp_path / "chromium-browser", 'exec /snap/bin/chromium "$@"')
    chrome = script(tmp_path / "google-chrome", "")
    assert find_browser(Home()).path == chrome
    script(tmp_path / "apt-get", "")
    monkeypatch.setattr(install, "freedesktop_os_release", lambda: {"ID": "ubuntu"})
    assert "playwright install chromium" in install.install_command()
