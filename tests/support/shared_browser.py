"""One Playwright driver for a test process, and headless Chromiums that one project leaves for the next.

Starting both costs more than most tests do. Each project still has its own app folder, contexts and proxies.
"""

import asyncio
import os
import threading
from functools import partial
from types import SimpleNamespace

from playwright.async_api import async_playwright

from graph_explorer.browser.launching.launcher import Launcher
from graph_explorer.net.event_loop import new_event_loop
from graph_explorer.runs.background import Background

_KEPT_BROWSERS = 3


class SharedBrowser:
    """Playwright's objects belong to one event loop, so the projects share that too."""

    def __init__(self):
        self.loop = new_event_loop()
        self.idle = {}  # by the arguments of their launch
        self._driver = None
        threading.Thread(target=self.loop.run_forever, name="gx-runs", daemon=True).start()

    def install(self, monkeypatch):
        monkeypatch.setattr(f"{Background.__module__}.Background", partial(SharedBackground, self))
        monkeypatch.setattr("graph_explorer.browser.pool.Launcher", self._launcher)
        monkeypatch.setattr("graph_explorer.browser.offline.Launcher", self._launcher)

    def _launcher(self, home, notify):
        is_shared = threading.current_thread().name == "gx-runs" and asyncio.get_running_loop() is self.loop
        return SharedLauncher(self, home, notify) if is_shared else Launcher(home, notify)

    async def driver(self):
        self._driver = self._driver or asyncio.ensure_future(async_playwright().start())
        return await asyncio.shield(self._driver)

    async def keep(self, key, running):
        self.idle[key] = running
        if len(self.idle) > _KEPT_BROWSERS:
            await self.idle.pop(next(iter(self.idle))).browser.close()

    def close(self):
        async def stop():
            if self._driver is not None:
                await (await self._driver).stop()  # which closes its browsers

        asyncio.run_coroutine_threadsafe(stop(), self.loop).result(60)
        self.loop.call_soon_threadsafe(self.loop.stop)


class SharedBackground(Background):
    def __init__(self, shared, home, notify):
        self._home, self._notify, self._pool, self._loop = home, notify, None, shared.loop
        self._launcher = None

    def warm_up(self):
        """The shared browser is warm already."""

    def close(self):
        if self._pool is not None:
            self.submit(self._pool.aclose()).result()


class SharedLauncher(Launcher):
    def __init__(self, shared, home, notify):
        super().__init__(home, notify)
        self._shared, self._keys = shared, {}

    async def _driver(self):
        """The driver may be older than the test, so a browser gets the test's environment, with its screen."""
        launch = partial((await self._shared.driver()).chromium.launch, env=dict(os.environ))
        return SimpleNamespace(chromium=SimpleNamespace(launch=launch))

    async def _launch(self, *arguments):
        key = repr(arguments)
        running = self._shared.idle.pop(key, None)
        if running is None or running.needs_replacing:
            running = await super()._launch(*arguments)
        else:
            self._running.append(running)
        self._keys[running] = key
        return running

    async def aclose(self):
        for running, key in self._keys.items():
            is_as_new = not (running.needs_replacing or running.users or running.browser.contexts)
            if running.headless and is_as_new and running in self._running and key not in self._shared.idle:
                self._running.remove(running)
                await self._shared.keep(key, running)
        await super().aclose()
