import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.command import Gx
from tests.support.fork_server import ForkServer
from tests.support.shared_browser import SharedBrowser
from tests.support.site import Site

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Many tests start Playwright's driver, and each start would compile its scripts again.
os.environ.setdefault("NODE_COMPILE_CACHE", str(Path(__file__).parents[1] / ".tools" / "node-cache"))


def pytest_configure(config):
    config.addinivalue_line("markers", "own_processes: each project starts its own browser, and each `gx` is a process")
    gc.set_threshold(50_000)  # a test process holds every library, so each search for cycles is slow


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own app folder and project, no pauses, and none of the developer's settings."""
    for name in list(os.environ):
        if (name.startswith("GX_") and name != "GX_BROWSER") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GX_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GX_PROJECT", str(tmp_path / "project"))
    monkeypatch.setenv("GX_AUTO_INSTALL", "false")
    monkeypatch.setenv("GX_DELAY_S", "0")
    monkeypatch.setenv("GX_LOGIN_DELAY_S", "0")
    monkeypatch.setenv("GX_CHALLENGE_WAIT_S", "0")
    monkeypatch.setenv("COLUMNS", "160")


@pytest.fixture(scope="session", autouse=True)
def fork_server():
    server = ForkServer()
    with pytest.MonkeyPatch.context() as patch:
        server.install(patch)
        yield
    server.close()


@pytest.fixture(scope="session")
def shared_browser():
    shared = SharedBrowser()
    yield shared
    shared.close()


@pytest.fixture(autouse=True)
def warm_browser(request, shared_browser, monkeypatch):
    if request.node.get_closest_marker("own_processes") is None:
        shared_browser.install(monkeypatch)


@pytest.fixture
def make_site():
    """Starts further servers, optionally on another loopback address such as 127.0.0.2."""
    started = []

    def start(host="127.0.0.1"):
        started.append(Site(host))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def gx(request):
    return Gx(own_process=request.node.get_closest_marker("own_processes") is not None)


@pytest.fixture
def project(tmp_path):
    """The project that `gx` uses too, through the Python API."""
    from graph_explorer import Project

    with Project(tmp_path / "project") as opened:
        yield opened


@pytest.fixture
def observe(project, tmp_path, monkeypatch):
    """`observe(targets, script)` runs an enricher whose claims are `script(node, ctx, citation)`."""
    from tests.support.scripted import install_plugin, run_script

    install_plugin(tmp_path / "plugins")
    monkeypatch.syspath_prepend(tmp_path / "plugins")
    return lambda targets, script, **options: run_script(project, targets, script, **options)
