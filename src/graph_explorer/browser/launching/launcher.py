"""The Chromiums of this process, which start at first need, stay warm, and are replaced before they grow large."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Browser, BrowserContext, CDPSession, Playwright, async_playwright

from graph_explorer.browser.finishing import quietly
from graph_explorer.browser.launching.display import has_display, no_display
from graph_explorer.browser.launching.executables import Executable, candidates
from graph_explorer.browser.launching.identity import ordinary_identity, read_headless_identity, version_of
from graph_explorer.browser.launching.install import Installer, is_root
from graph_explorer.browser.launching.launch_flags import NO_ROUTE, launch_flags
from graph_explorer.browser.launching.sandbox import sandbox_problem
from graph_explorer.home.folder import Home
from graph_explorer.home.profile_state import BrowserIdentity
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import GxError, TaskError
from graph_explorer.model.outcomes import Outcome

PAGES_PER_BROWSER = 1200
_WARM_BROWSERS = 2
_START_TIMEOUT_S = 120


@dataclass(eq=False)
class BrowserProcess:
    """One Chromium. `identity` is what its tabs present; None leaves it as it is."""

    browser: Browser
    devtools: CDPSession
    headless: bool
    full: bool  # whether the full browser was asked for
    asked_for: BrowserIdentity | None
    identity: BrowserIdentity | None
    users: int = 0
    pages: int = 0
    faulty: bool = False
    _making_context: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def needs_replacing(self) -> bool:
        return self.faulty or self.pages >= PAGES_PER_BROWSER or not self.browser.is_connected()

    async def new_context(self, **options: Any) -> tuple[BrowserContext, str]:
        """Returns a new context and its DevTools id, which Playwright does not expose."""
        async with self._making_context:
            before = await self._context_ids()
            context = await self.browser.new_context(**options)
            return context, (await self._context_ids() - before).pop()

    async def _context_ids(self) -> set[str]:
        return set((await self.devtools.send("Target.getBrowserContexts"))["browserContextIds"])


class Launcher:
    def __init__(self, home: Home, notify: Callable[[str], None]) -> None:
        self._home, self._notify = home, notify
        self._has_only_a_shell = False
        self._own_identities: dict[Executable, BrowserIdentity] = {}
        self._installer = Installer(home, notify)
        self._playwright: Playwright | None = None
        self._running: list[BrowserProcess] = []
        self._starting: set[asyncio.Task[BrowserProcess]] = set()
        self._one_at_a_time = asyncio.Lock()
        self._will_not_start: dict[Executable, str] = {}

    async def borrow(self, *, headless: bool, identity: BrowserIdentity | None, full: bool = False) -> BrowserProcess:
        """With no `identity`, a window is left as it is, and a headless browser passes for an ordinary one.

        `full` asks for the browser that opens windows even where the headless shell would do.
        """
        full = full or needs_full(headless, identity)
        if not headless and not has_display():
            raise no_display()
        async with self._one_at_a_time:
            fitting = (
                each
                for each in self._running
                if (each.headless, each.full, each.asked_for) == (headless, full, identity)
            )
            running = next((each for each in fitting if not each.needs_replacing), None)
            if running is None:
                use_full = needs_full(headless, identity) or (full and await self._can_have_full())
                await self._install_if_needed(use_full)
                starting = asyncio.create_task(self._start(headless, identity, use_full))
                self._starting.add(starting)
                running = await asyncio.shield(starting)  # a launch that is abandoned would leave a process behind
                self._starting.discard(starting)
                running.full = full
            running.users += 1
            return running

    async def warm_up(self) -> None:
        """Starts the usual headless browser, if one is installed. `borrow` reports whatever goes wrong."""
        with suppress(Exception):
            if self._next_candidate(False) is not None:
                await self.give_back(await self.borrow(headless=True, identity=None))

    async def give_back(self, running: BrowserProcess) -> None:
        running.users -= 1
        idle = [each for each in self._running if not each.users]
        warm = [each for each in idle if each.headless and not each.needs_replacing][-_WARM_BROWSERS:]
        for each in idle:
            if each not in warm and each in self._running:
                self._running.remove(each)
                await quietly(each.browser.close())

    async def aclose(self) -> None:
        await asyncio.gather(*self._starting, return_exceptions=True)
        self._starting.clear()
        running, self._running = self._running, []
        await asyncio.gather(*(quietly(each.browser.close()) for each in running))
        await self._stop_driver()

    async def _stop_driver(self) -> None:
        playwright, self._playwright = self._playwright, None
        if playwright is not None:
            await quietly(playwright.stop(), 45)  # the driver kills a browser that has not gone after 30 s

    def _next_candidate(self, full: bool) -> Executable | None:
        return next((each for each in candidates(self._home, full=full) if each not in self._will_not_start), None)

    async def _install_if_needed(self, full: bool) -> None:
        if self._next_candidate(full) is None:
            try:
                await self._installer.add_browser(full=full)
            except GxError as error:
                raise TaskError(Outcome.FAILED, joined(*self._will_not_start.values(), str(error))) from None

    async def _can_have_full(self) -> bool:
        if not self._has_only_a_shell:
            try:
                await self._install_if_needed(True)
            except TaskError as error:
                if self._next_candidate(False) is None:
                    raise
                self._has_only_a_shell = True
                self._notify(message("browser.only_a_shell", cause=error))
        return not self._has_only_a_shell

    async def _start(self, headless: bool, identity: BrowserIdentity | None, full: bool) -> BrowserProcess:
        while True:
            await self._install_if_needed(full)
            executable = self._next_candidate(full)
            assert executable is not None
            try:
                return await self._launch(executable, headless, identity, full)
            except Exception as error:
                if re.search(r"Missing X server|without having a XServer|Failed to connect to Wayland", str(error)):
                    raise no_display() from None
                if self._playwright is not None and not await quietly(_ping(self._playwright)):
                    await self._stop_driver()
                    continue
                cause = sandbox_problem(executable, str(error)) or _cause(error)
                problem = message("browser.did_not_start", path=executable.path, cause=cause)
                others = (each for each in candidates(self._home, full=full) if each != executable)
                is_last = all(each in self._will_not_start for each in others)
                if is_last and executable.source != "Playwright":  # a download may only lack libraries
                    raise TaskError(Outcome.FAILED, joined(problem, message("browser.choose_another"))) from None
                self._will_not_start[executable] = problem

    async def _launch(
        self, executable: Executable, headless: bool, asked_for: BrowserIdentity | None, full: bool
    ) -> BrowserProcess:
        identity = asked_for
        if headless and identity is None and full:
            identity = await self._own_identity(executable)
        elif headless and identity is None:
            version, _ = await asyncio.gather(version_of(executable), self._driver(), return_exceptions=True)
            if not isinstance(version, str):
                probe = await self._open(executable, True, None)
                version = probe.version
                await probe.close()
            identity = ordinary_identity(executable, version)
        browser = await self._open(executable, headless, identity)
        running = BrowserProcess(browser, await browser.new_browser_cdp_session(), headless, full, asked_for, identity)
        self._running.append(running)
        return running

    async def _own_identity(self, executable: Executable) -> BrowserIdentity:
        if executable not in self._own_identities:
            probe = await self._open(executable, True, None)
            try:
                self._own_identities[executable] = await read_headless_identity(await probe.new_page())
            finally:
                await quietly(probe.close())
        return self._own_identities[executable]

    async def _driver(self) -> Playwright:
        if self._playwright is None:
            self._playwright = await async_playwright().start()
        return self._playwright

    async def _open(self, executable: Executable, headless: bool, identity: BrowserIdentity | None) -> Browser:
        return await (await self._driver()).chromium.launch(
            executable_path=executable.path,
            headless=headless,
            args=launch_flags(identity, for_a_person=needs_full(headless, identity), shell=executable.is_shell),
            proxy={"server": NO_ROUTE},
            chromium_sandbox=not is_root(),
            timeout=_START_TIMEOUT_S * 1000,
            handle_sigint=False,  # Ctrl+C reaches the whole process group, and the profile is still to be saved
        )


def needs_full(headless: bool, identity: BrowserIdentity | None) -> bool:
    return not headless or (identity is not None and identity.from_window)


async def _ping(playwright: Playwright) -> None:
    await (await playwright.request.new_context()).dispose()


def _cause(error: Exception) -> str:
    text = str(error)
    complaints = re.findall(r"\[err\] (.+)", text)
    return str(complaints[-1] if complaints else text.partition("\n")[0])[:300].rstrip(". ") + "."
