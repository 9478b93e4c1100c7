"""A browser pool for synchronous tests, and the browser processes under a process."""

from contextlib import suppress
from functools import partial

import psutil
import pytest

from graph_explorer.home.folder import Home
from graph_explorer.model.requests import PageRequest
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.runs.background import Background
from tests.support.shared_browser import SharedBackground


class Pool:
    def __init__(self, home, background=Background):
        self.home, self.notices = home, []
        self.background = background(home, self.notices.append)

    async def visiting(self, profile, url, *, stealth=False, timeout_s=60, policy=None, **request):
        policy = policy or AddressPolicy(allow_hosts=("127.0.0.0/8", "localhost"))
        request = {"wait": "load", "consent": "leave", "screenshot": None, "resources": False} | request
        async with self.background.browsers().lease(profile, stealth=stealth, policy=policy) as held:
            return await held.visit(PageRequest(url, **request), timeout_s)

    def visit(self, profile, url, **options):
        return self.background.call(self.visiting(profile, url, **options))

    def dom(self, profile, url, **options):
        return self.visit(profile, url, **options).part("dom").data.decode()

    def opened(self, profile):
        return self.background.browsers()._shared[profile]._opened

    def tabs(self, profile):
        return self.opened(profile).context.pages

    def release(self):
        """Ends the browser's context, so that the next visit has only the file to go by."""
        self.background.call(self.background.browsers().release())


@pytest.fixture(scope="module")
def warm_pool(tmp_path_factory, shared_browser):
    pool = Pool(Home(tmp_path_factory.mktemp("home")), partial(SharedBackground, shared_browser))
    yield pool
    pool.background.close()


@pytest.fixture
def pool(warm_pool, monkeypatch):
    """Import `warm_pool` too. A module's tests share its browser and app folder, so each names its own profile."""
    monkeypatch.setenv("GX_HOME", str(warm_pool.home.path))
    yield warm_pool
    warm_pool.release()


def browser_processes(pid=None, kind=None):
    """`kind` is "renderer" and the like, or "browser" for the main process."""
    found = []
    for process in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            line = " ".join(process.cmdline())
            is_main = "--remote-debugging-pipe" in line and "--type=" not in line and process.name() != "sh"
            if "chrom" in process.name().lower() and (
                kind is None or f"--type={kind}" in line or (kind == "browser" and is_main)
            ):
                found.append(process)
    return found


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # one's death can end another
            process.kill()


def all_gone(processes):
    def is_gone(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(is_gone, processes))
