"""One visit to one address, in a tab that it has to itself."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urldefrag, urlsplit

from playwright.async_api import BrowserContext, Error, Page

from graph_explorer.browser.page.capturing.body_cache import BodyCache
from graph_explorer.browser.page.capturing.encoding import as_written
from graph_explorer.browser.page.capturing.recorder import Recorder
from graph_explorer.browser.page.closing import close_tab
from graph_explorer.browser.page.dialogs import Dialogs
from graph_explorer.browser.page.idle_tabs import IdleTabs
from graph_explorer.browser.page.limits import GRACE_S, MAX_POP_UPS, STEP_TIMEOUTS
from graph_explorer.browser.page.main_document import MainDocument
from graph_explorer.browser.page.page_reader import PageReader
from graph_explorer.browser.page.tab import Tab
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Part, RawVisit
from graph_explorer.model.clock import now
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import NoteWaiting, PageRequest, Screenshot, ignore_waiting
from graph_explorer.net.http_visit import visit_of

PageHook = Callable[[Page], Awaitable[None]]


def longest_visit_s(request: PageRequest, timeout_s: float) -> float:
    """No visit takes longer: the load and the capture, each step, and the screenshot."""
    return (3 + STEP_TIMEOUTS * (len(request.steps) + 1)) * timeout_s + (15 + 2 * len(request.steps)) * GRACE_S


async def visit_page(
    context: BrowserContext,
    request: PageRequest,
    *,
    timeout_s: float,
    failure_for: Callable[[str], TaskError | None],
    on_stuck: Callable[[], None],
    logged_in: bool = False,
    proof: str | None = None,
    note_waiting: NoteWaiting = ignore_waiting,
    prepare: PageHook | None = None,
    before_close: PageHook | None = None,
    idle_tabs: IdleTabs | None = None,
    bodies: BodyCache | None = None,
) -> RawVisit:
    """An error page or a wall is returned like any other page, but one that lacks `proof` raises `login_required`.

    `on_stuck` is called when a tab may be left that only closing the context gets rid of.
    """
    if urlsplit(request.url).scheme not in ("http", "https"):
        raise TaskError(Outcome.REFUSED, message("page.not_http", url=request.url))
    visit = _Visit(request, timeout_s, logged_in, proof, bodies or BodyCache())
    try:
        try:
            async with asyncio.timeout(max(timeout_s, 5 * GRACE_S)):
                page = (idle_tabs and idle_tabs.take(request.url)) or await context.new_page()
                visit.pages.append(page)
                if prepare:
                    await prepare(page)
                await visit.attach(page, failure_for, idle_tabs, note_waiting)
        except TimeoutError:
            on_stuck()
            raise TaskError(Outcome.TIMEOUT, message("browser.no_tab")) from None
        try:
            result = await visit.run()
        except TaskError as error:
            if before_close and error.outcome is Outcome.LOGIN_REQUIRED:
                await before_close(page)
            raise
        if before_close:
            await before_close(page)
        if idle_tabs:
            await visit.leave_tab_to(idle_tabs)
        return result
    finally:
        if not all(await asyncio.gather(*map(close_tab, visit.pages))):
            on_stuck()


class _Visit:
    def __init__(
        self, request: PageRequest, timeout_s: float, logged_in: bool, proof: str | None, bodies: BodyCache
    ) -> None:
        self._bodies = bodies
        self._request, self._timeout_s, self._logged_in, self._proof = request, timeout_s, logged_in, proof
        self.pages: list[Page] = []  # the tab, then its pop-ups
        self._probe = AsyncExitStack()

    async def attach(
        self,
        page: Page,
        failure_for: Callable[[str], TaskError | None],
        idle_tabs: IdleTabs | None,
        note_waiting: NoteWaiting,
    ) -> None:
        request = self._request
        tab = self._tab = await Tab.attach(page)
        if idle_tabs:
            await idle_tabs.reuse_world(tab)
        self._recorder = Recorder(tab, request, self._bodies, logged_in=self._logged_in)
        self._dialogs = Dialogs(tab)
        self._main = MainDocument(tab, failure_for, self._recorder.too_large)
        self._reader = PageReader(tab, self._main, request, self._timeout_s, note_waiting)
        crashed = TaskError(Outcome.FAILED, message("browser.tab_crashed", url=request.url))
        tab.on("crash", lambda _: self._main.end(crashed))
        tab.on("close", lambda _: self._main.end(crashed))
        tab.on("popup", self._close_pop_up)
        # A site can notice the probe, so it stays out when the person has said what to wait for.
        is_probed = request.wait == "settled" and (request.wait_for is None or bool(request.steps))
        await asyncio.gather(self._main.watch(request.redirect_check), *([self._add_probe()] if is_probed else []))

    async def _add_probe(self) -> None:
        await self._probe.enter_async_context(await self._tab.page.add_init_script(self._tab.probe))

    async def run(self) -> RawVisit:
        try:
            return replace(await self._read_until_ended(), declined=self._dialogs.declined)
        except TaskError as error:
            if error.outcome is Outcome.TIMEOUT and (endless := self._dialogs.endless(self._request.url)):
                raise TaskError(error.outcome, endless) from error
            if self._dialogs.declined:
                error.args = (joined(self._dialogs.declined, str(error)),)
            raise

    async def _read_until_ended(self) -> RawVisit:
        reading = asyncio.create_task(self._read())
        either: list[asyncio.Future[Any]] = [reading, self._main.ended]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)
            self._recorder.stop()
        if not self._main.ended.done():
            return reading.result()
        if error := self._main.ended.result():
            raise error
        return self._file_visit()

    async def _read(self) -> RawVisit:
        request, notes, reading = self._request, self._tab.notes, self._reader
        await reading.load()
        if self._proof:
            await reading.require(self._proof)
        await reading.do_steps()
        failed_requests = self._tab.traffic.not_arrived()
        dom = await reading.capture_dom()
        if not dom.url.startswith("http"):
            raise TaskError(Outcome.FAILED, message("page.left_the_web", url=request.url, address=dom.url[:80]))
        captured_at, hops = now(), list(self._main.hops)
        if not hops[-1].is_page and hops[-1].body:  # a PDF that was served as HTML
            return self._file_visit()
        wanted = request.screenshot
        if wanted == "if_logged_in":
            wanted = Screenshot() if self._logged_in else None
        pictures = await reading.screenshot(wanted) if isinstance(wanted, Screenshot) else []
        exchanges, asked_for = await self._recorder.finish()
        served = visit_of(request.url, hops, None)
        html = as_written(dom, hops[-1], notes)
        moved_by_script = urldefrag(dom.url).url != hops[-1].url
        return replace(
            served,
            final_url=dom.url,
            redirects=(*served.redirects, hops[-1].url) if moved_by_script else served.redirects,
            captured_at=captured_at,
            rendered=True,
            logged_in=self._logged_in,
            consent=reading.consent,
            effort=reading.effort,
            cut_short=notes.why_cut_short,
            failed_requests=failed_requests,
            warnings=tuple(notes.warnings),
            parts=(
                served.parts[0],
                Part(kind="dom", url=dom.url, data=html.encode(), media_type="text/html"),
                *(Part(kind="screenshot", url=dom.url, data=each, media_type="image/png") for each in pictures),
                *asked_for,
            ),
            exchanges=(*served.exchanges, *exchanges),
        )

    def _file_visit(self) -> RawVisit:
        served = visit_of(self._request.url, self._main.hops, None)
        return replace(served, rendered=True, logged_in=self._logged_in, effort=self._reader.effort)

    async def _close_pop_up(self, pop_up: Page) -> None:
        self.pages.append(pop_up)
        pop_up.on("popup", self._close_pop_up)
        if len(self.pages) > MAX_POP_UPS:
            text = message("page.too_many_pop_ups", url=self._request.url, limit=MAX_POP_UPS)
            self._main.end(TaskError(Outcome.REFUSED, text))
        await close_tab(pop_up)

    async def leave_tab_to(self, idle_tabs: IdleTabs) -> None:
        """Keeps the tab for another visit, but only after one plain document that was read without trouble."""
        request, documents = self._request, [hop for hop in self._main.hops if not 300 <= hop.status < 400]
        was_handled = request.steps or isinstance(request.screenshot, Screenshot) or self._logged_in
        went_well = not self._main.ended.done() and not self._tab.notes.shortfalls
        if was_handled or not went_well or len(documents) != 1 or len(self.pages) != 1:
            return
        with suppress(TimeoutError, Error):
            async with asyncio.timeout(2 * GRACE_S):
                await self._probe.aclose()
                if await idle_tabs.keep(self._tab):
                    del self.pages[0]
