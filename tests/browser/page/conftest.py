import asyncio

import pytest
from playwright.async_api import async_playwright

from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.browser.page.capturing.body_cache import BodyCache
from graph_explorer.browser.page.closing import close_pop_ups_of
from graph_explorer.browser.page.visit import visit_page
from graph_explorer.home.folder import Home
from graph_explorer.model.errors import TaskError
from graph_explorer.model.requests import PageRequest
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.net.proxy import EgressProxy


class Chromium:
    """One warm context behind the real proxy, which lets it reach 127.0.0.1 and 127.0.0.2."""

    def __init__(self, executable):
        self._runner = asyncio.Runner()
        self.run(self._start(executable))

    def run(self, coroutine):
        return self._runner.get_loop().run_until_complete(coroutine)

    def visit(self, url, **options):
        return self.run(self.visiting(url, **options))

    async def visiting(self, url, *, timeout_s=30, logged_in=False, proof=None, **asked):
        options = {"timeout_s": timeout_s, "logged_in": logged_in, "proof": proof, "on_stuck": lambda: None}
        options |= {"bodies": self._bodies}
        return await visit_page(self.context, PageRequest(url, **asked), failure_for=self._proxy.failure_for, **options)

    def visit_all(self, urls, at_once=10, **options):
        """The visit or the error for each name. An address may come with options of its own, as a pair."""
        slots = asyncio.Semaphore(at_once)

        async def one(target):
            url, own = (target, {}) if isinstance(target, str) else target
            async with slots:
                try:
                    return await self.visiting(url, **options | own)
                except TaskError as error:
                    return error

        async def every():
            return dict(zip(urls, await asyncio.gather(*map(one, urls.values())), strict=True))

        return self.run(every())

    def close(self):
        for closing in (self._browser.close, self._playwright.stop, self._proxy.aclose):
            self.run(closing())
        self._runner.close()

    async def _start(self, executable):
        self._proxy = await EgressProxy.start(AddressPolicy(allow_hosts=("127.0.0.1", "127.0.0.2")))
        self._playwright = await async_playwright().start()
        flags = ["--site-per-process", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        self._browser = await self._playwright.chromium.launch(executable_path=executable.path, args=flags)

    async def renew_context(self):
        for context in self._browser.contexts:
            await context.close()
        proxy = {"server": self._proxy.url, "bypass": "<-loopback>"}
        self.context = await self._browser.new_context(proxy=proxy, viewport={"width": 1280, "height": 800})
        self._bodies = BodyCache()
        close_pop_ups_of(self.context)


def _started(tmp_path_factory, full):
    started = Chromium(find_browser(Home(tmp_path_factory.mktemp("home")), full=full))
    started.run(started.renew_context())
    yield started
    started.close()


@pytest.fixture(scope="session")
def headless_shell(tmp_path_factory):
    yield from _started(tmp_path_factory, full=False)


@pytest.fixture(scope="module")
def chromium(headless_shell):
    """Each module has a context of its own."""
    headless_shell.run(headless_shell.renew_context())
    return headless_shell


@pytest.fixture(scope="module")
def full_chromium(tmp_path_factory):
    yield from _started(tmp_path_factory, full=True)
