"""The stages of a visit: loading, waiting, answering the cookie banner, doing the steps and capturing."""

import asyncio
import time
from contextlib import suppress

from playwright.async_api import Error

from graph_explorer.browser.page.capturing.dom import Dom, read_dom
from graph_explorer.browser.page.capturing.screenshot import take_screenshot
from graph_explorer.browser.page.errors import DocumentGoneError, MissingProofError
from graph_explorer.browser.page.limits import GRACE_S
from graph_explorer.browser.page.main_document import MainDocument
from graph_explorer.browser.page.steps.click_step import click
from graph_explorer.browser.page.steps.consent import NO_BANNER, answer_banner
from graph_explorer.browser.page.steps.form_step import submit_form
from graph_explorer.browser.page.steps.scroll_step import scroll
from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.missing import why_incomplete
from graph_explorer.browser.page.waiting.page_state import PageState, Stage, read_page_state
from graph_explorer.browser.page.waiting.settle import mark_action, settle
from graph_explorer.browser.page.waiting.waits import check_selector, wait_for_element, wait_for_event
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import Click, NoteWaiting, PageRequest, Screenshot, Scroll, Step, SubmitForm, WaitFor

_ERROR_PAGE_S = 6.0  # long enough for a challenge that passes by itself
_PROOF_S = 5.0
_BANNER_S = 15.0


class PageReader:
    def __init__(
        self, tab: Tab, main: MainDocument, request: PageRequest, timeout_s: float, note_waiting: NoteWaiting
    ) -> None:
        self._note_waiting = note_waiting
        self._tab, self._main, self._request, self._timeout_s = tab, main, request, timeout_s
        self._deadline = time.monotonic() + timeout_s
        self._banner: str | None = None
        tab.traffic.failures.wanted = request.responses
        self._doubt: str | None = None  # the page looked unfinished, but the steps may be what fills it
        self.has_unsent_form = any(isinstance(step, SubmitForm) for step in request.steps)

    @property
    def consent(self) -> str:
        return f"{self._request.consent}: {self._banner or NO_BANNER}"

    @property
    def effort(self) -> tuple[str, ...]:
        return () if self.has_unsent_form else self._request.effort

    @property
    def _is_error_page(self) -> bool:
        return self._main.hops[-1].status >= 400

    async def load(self) -> None:
        tab, request = self._tab, self._request
        await self._navigate()
        if request.wait != "settled" and not await wait_for_event(tab, request.wait, self._deadline):
            tab.notes.cut_short(message("wait.event_not_reached", event=request.wait))
        if request.wait_for:
            tab.has_awaited_element = await self._wait_for(request.wait_for, self._deadline)
            tab.ignores_loading_signs = tab.has_awaited_element
        if request.wait == "settled":
            await self._settle()
        else:
            with suppress(DocumentGoneError, TimeoutError):
                async with asyncio.timeout_at(self._deadline):
                    await self._answer_any_banner()
        await self._check_that_it_answers()
        await self._let_a_download_end()
        self._main.takes_files = False

    async def require(self, proof: str) -> None:
        deadline = time.monotonic() + self._timeout_s
        if not self._is_error_page and not await wait_for_element(self._tab, proof, deadline, _PROOF_S):
            dom = (await self.capture_dom()).html.encode()
            raise MissingProofError(message("page.login_sign_missing", url=self._request.url, selector=proof), dom)

    async def do_steps(self) -> None:
        began = time.monotonic()
        for step in self._request.steps:
            if self._is_error_page:
                return
            clock = StepClock(self._timeout_s)
            try:
                async with asyncio.timeout_at(clock.end + GRACE_S):
                    await self._do(step, clock)
            except DocumentGoneError:
                self._tab.notes.cut_short(message("step.page_moved"))
                await settle(self._tab, clock.deadline)
            except TimeoutError:
                self._tab.notes.cut_short(message("step.out_of_time"))
                await self._check_that_it_answers()
            if isinstance(step, SubmitForm) and self.has_unsent_form:
                return
        await self._judge_the_result(began)

    async def _judge_the_result(self, steps_began: float) -> None:
        tab, state = self._tab, None
        is_judged = self._request.judge and not self._is_error_page  # or the caller knows what the page must hold
        failures = tab.traffic.failures.since() if is_judged else []
        if self._doubt or failures:
            tab.ignores_loading_signs = False
            with suppress(DocumentGoneError, TimeoutError):
                async with asyncio.timeout(GRACE_S):
                    state = await read_page_state(tab)
        if state is None or state.stage <= Stage.LOADING:
            tab.notes.cut_short(self._doubt)
        tab.notes.cut_short(why_incomplete(failures, state, steps_began))

    async def capture_dom(self) -> Dom:
        """The DOM and the body that the last hop is given belong to the same document."""
        with suppress(TimeoutError):
            async with asyncio.timeout(max(self._timeout_s, 3 * GRACE_S)):
                while True:
                    hops = len(self._main.hops)
                    with suppress(DocumentGoneError):
                        dom, _ = await asyncio.gather(read_dom(self._tab), self._main.read_body())
                        if hops == len(self._main.hops):
                            return dom
                    self._tab.notes.cut_short((await settle(self._tab, time.monotonic() + GRACE_S)).unfinished)
        raise self._timeout("wait.frozen")

    async def screenshot(self, wanted: Screenshot) -> list[bytes]:
        if self._is_error_page:
            wanted = Screenshot(full_page=False)
        clock = StepClock(self._timeout_s)
        with suppress(TimeoutError, DocumentGoneError, Error):
            async with asyncio.timeout_at(clock.end + 3 * GRACE_S):
                return await take_screenshot(self._tab, wanted, clock)
        self._tab.notes.cut_short(message("screenshot.failed"))
        return []

    async def _navigate(self) -> None:
        arrived = asyncio.Event()  # until then, the tab holds its blank document
        self._tab.on("framenavigated", lambda frame: arrived.set() if frame.url != "about:blank" else None)
        try:
            async with asyncio.timeout_at(self._deadline):
                reply = await self._tab.session.send("Page.navigate", {"url": self._request.url})
                if code := reply.get("errorText"):
                    await asyncio.sleep(GRACE_S)  # the network's own report, which knows the last address, comes first
                    raise self._main.error_for(self._request.url, code)
                await arrived.wait()
                await self._main.has_answered.wait()
        except TimeoutError:
            raise self._timeout("wait.still_downloading" if self._main.is_downloading else "wait.no_answer") from None
        except Error as error:
            raise self._main.error_for(self._request.url, error.message) from error

    async def _settle(self) -> None:
        tab, deadline = self._tab, self._deadline
        if self._is_error_page:
            deadline = min(deadline, time.monotonic() + _ERROR_PAGE_S)
        until_banner = self._banner is None and self._request.consent != "leave"
        settled = await settle(tab, deadline, until_banner=until_banner, note_waiting=self._note_unless_error)
        if settled.state and settled.state.banner and self._banner is None:
            await self._answer_banner()
            if self._request.consent != "leave":
                settled = await settle(tab, max(deadline, time.monotonic() + 1), note_waiting=self._note_unless_error)
        if self._request.steps:
            self._note_waiting(None)
        if settled.unfinished and deadline < self._deadline and not self._is_error_page:
            return await self._settle()  # it was a challenge, and it has passed
        await self._let_a_download_end()
        self._require_something(settled.state, settled.unfinished)
        if settled.only_looks_unfinished and self._request.steps:
            self._doubt = settled.unfinished
        else:
            tab.notes.cut_short(settled.unfinished)
        if self._request.wait_for and settled.state:
            tab.ignores_loading_signs &= settled.state.has_spinner
        if settled.warning:
            tab.notes.warn(settled.warning)
        if settled.state and settled.state.more_below and settled.state.scripted and not self._request.steps:
            tab.notes.warn(message("wait.more_below"))
        return None

    def _note_unless_error(self, connections: int | None) -> None:
        """An error page may be a challenge, which the host's next page must know of before it starts."""
        self._note_waiting(None if self._is_error_page else connections)

    async def _let_a_download_end(self) -> None:
        while self._main.is_downloading:
            if time.monotonic() >= self._deadline:
                raise self._timeout("wait.still_downloading")
            await asyncio.sleep(0.05)

    def _require_something(self, state: PageState | None, unfinished: str | None) -> None:
        if state is None:
            raise self._timeout("wait.frozen")
        is_blank = state.stage is Stage.SHELL and not state.text
        if is_blank and unfinished and not self._is_error_page and time.monotonic() >= self._deadline:
            raise self._timeout("wait.still_blank")

    async def _answer_any_banner(self) -> None:
        if self._banner is None and self._request.consent != "leave" and (await read_page_state(self._tab)).banner:
            since = await mark_action(self._tab)
            await self._answer_banner()
            await settle(self._tab, self._deadline, since=since, between_screens=True)

    async def _answer_banner(self) -> None:
        self._banner = "its rule did not finish"
        with suppress(TimeoutError):
            async with asyncio.timeout_at(min(self._deadline, time.monotonic() + _BANNER_S)):
                self._banner = await answer_banner(self._tab, self._request.consent)

    async def _wait_for(self, selector: str, deadline: float) -> bool:
        chosen_s = self._request.patience_s
        patience_s = _ERROR_PAGE_S if chosen_s is None and self._is_error_page else chosen_s
        found = await wait_for_element(self._tab, selector, deadline, patience_s, self._answer_any_banner)
        if not found and (chosen_s is None or time.monotonic() >= deadline):
            self._tab.notes.cut_short(message("wait.element_missing", selector=selector))
            self._deadline = max(self._deadline, time.monotonic() + 1)
        return found

    async def _do(self, step: Step, clock: StepClock) -> None:
        match step:
            case Click():
                await check_selector(self._tab, step.selector)
                await click(self._tab, step, self._request.items, clock)
            case Scroll():
                await check_selector(self._tab, step.pane or "*")
                await scroll(self._tab, step, self._request, clock)
            case SubmitForm():
                self.has_unsent_form = not await submit_form(self._tab, step, clock)
            case WaitFor():
                since = time.monotonic()
                await self._wait_for(step.selector, clock.deadline)
                if self._request.wait == "settled" and not clock.has_run_out:
                    self._tab.notes.cut_short((await settle(self._tab, clock.deadline, since=since)).unfinished)

    async def _check_that_it_answers(self) -> None:
        if self._tab.notes.shortfalls:
            try:
                async with asyncio.timeout(GRACE_S):
                    with suppress(DocumentGoneError):
                        await self._tab.top.call("hasMatch", "html")
            except TimeoutError:
                raise self._timeout("wait.frozen") from None

    def _timeout(self, code: str) -> TaskError:
        return TaskError(Outcome.TIMEOUT, message(code, url=self._request.url, seconds=self._timeout_s))
