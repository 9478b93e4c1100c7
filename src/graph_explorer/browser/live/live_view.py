"""Shows a session's tabs to a viewer, and carries out what the person does."""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count

from playwright.async_api import Page

from graph_explorer.browser.finishing import quietly, within
from graph_explorer.browser.live.prompts import Prompts
from graph_explorer.browser.live.protocol import (
    AddressInput,
    DeviceInput,
    LiveInput,
    LivePrompt,
    LiveState,
    MouseInput,
    PageText,
    PromptAnswer,
    TabInput,
)
from graph_explorer.browser.live.viewed_tab import ViewedTab
from graph_explorer.browser.live.viewer import Viewer
from graph_explorer.browser.page.closing import close_tab
from graph_explorer.browser.page.frame_script import FrameScript, ScriptFrame
from graph_explorer.browser.profiles.open_profile import OpenProfile
from graph_explorer.browser.profiles.stub_page import origin_of
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import absolute_url, normalise_url

_MERGED = ("move", "wheel")  # when the page falls behind, two of these in a row become one
_STATE_EVERY_S = 0.3
_INPUT_TIMEOUT_S = 10  # a page takes no input while it is frozen or shows a dialog


class LiveView:
    on_capture: Callable[[Page], None] | None = None

    def __init__(self, opened: OpenProfile, viewer: Viewer) -> None:
        self._opened, self._viewer = opened, viewer
        self._tabs: dict[Page, ViewedTab] = {}  # in the order in which they were last shown
        self._adopted: set[Page] = set()
        self._ids = count(1)
        self._tasks: set[asyncio.Future[object]] = set()
        self._inputs: deque[tuple[ViewedTab, DeviceInput]] = deque()
        self._has_input, self._changed, self._switching = asyncio.Event(), asyncio.Event(), asyncio.Lock()
        self._script = FrameScript("live_controls", self._on_report, self._start)
        self._is_closed = self._has_navigated = False
        self.prompts = Prompts(self._changed.set)

    async def open(self, first: Page) -> None:
        self._opened.context.on("dialog", self.prompts.ask_dialog)
        self._opened.context.on("page", lambda page: self._start(self._consider(page)))
        await self._adopt(first)
        self._viewer.on_input = self._receive
        self._start(self._apply_inputs())
        self._start(self._send_states())
        self._start(self._show())  # the size may have changed meanwhile

    async def close(self) -> None:
        """A dialog that stayed open would keep its tab's storage from being read."""
        self._viewer.on_input, self._is_closed = None, True
        self._inputs.clear()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._opened.context.remove_listener("dialog", self.prompts.ask_dialog)
        await self.prompts.dismiss()
        await asyncio.gather(*(tab.hide() for tab in self._tabs.values()))

    @property
    def is_in_use(self) -> bool:
        """Whether the person may be why the first page has not opened: it asks for a password, or they left it."""
        return self._has_navigated or self.prompts.oldest is not None

    @property
    def _shown(self) -> ViewedTab | None:
        return next(reversed(self._tabs.values()), None)

    async def _consider(self, page: Page) -> None:
        """The spare tabs through which storage is restored have no opener, and never show a site."""
        page.on("framenavigated", lambda _: self._start(self._adopt(page)) if origin_of(page.url) else None)
        if origin_of(page.url) or await page.opener():
            await self._adopt(page)

    async def _adopt(self, page: Page) -> None:
        if page in self._adopted:
            return
        self._adopted.add(page)
        page.on("close", lambda _: self._start(self._forget(page)))
        page.on("crash", lambda _: self._viewer.notify(message("window.crashed")))
        page.on("download", lambda _: self._viewer.notify(message("window.download_not_kept")))
        page.on("filechooser", self.prompts.ask_files)
        self._start(self._script.install(page))
        session = await page.context.new_cdp_session(page)
        tab = ViewedTab(next(self._ids), page, session, self._viewer.send)
        await self.prompts.watch_authentication(page, session)
        await quietly(session.send("Page.enable"), 2)
        await self._show(tab)

    async def _forget(self, page: Page) -> None:
        self._tabs.pop(page, None)
        self._adopted.discard(page)
        await self.prompts.dismiss(page)
        await self._show()

    async def _show(self, tab: ViewedTab | None = None) -> None:
        """With no `tab`, it is the one that was last shown."""
        async with self._switching:
            before, tab = self._shown, tab or self._shown
            if tab is None or tab.page.is_closed():
                return
            self._tabs[tab.page] = self._tabs.pop(tab.page, tab)
            if before is not None and before is not tab:
                await before.hide()
            self._changed.set()
            await quietly(tab.show(self._viewer.size))

    def _on_report(self, frame: ScriptFrame, text: str) -> None:
        report, tab = json.loads(text), self._tabs.get(frame.page)
        if tab is None or self._is_closed:
            return
        if report["kind"] == "focus":
            tab.devices.focused = frame
        elif report["kind"] == "prompt":
            self.prompts.ask_choice(frame, LivePrompt(**report))
        elif tab is self._shown:
            self._viewer.send(PageText(**report))

    def _receive(self, given: LiveInput) -> None:
        """Keys and clicks keep their order. Commands do not queue behind them, so a frozen page can be left."""
        if (tab := self._shown) is None:
            return
        if not isinstance(given, DeviceInput):
            self._start(self._command(tab, given))
            return
        last = self._inputs[-1][1] if self._inputs else None
        if isinstance(last, MouseInput) and isinstance(given, MouseInput) and last.kind == given.kind in _MERGED:
            self._inputs.pop()
            given.delta_x += last.delta_x
            given.delta_y += last.delta_y
        self._inputs.append((tab, given))
        self._has_input.set()

    async def _apply_inputs(self) -> None:
        while await self._has_input.wait():
            self._has_input.clear()
            while self._inputs:
                tab, given = self._inputs.popleft()
                if tab is self._shown:
                    await quietly(tab.devices.apply(given), _INPUT_TIMEOUT_S)

    async def _command(self, tab: ViewedTab, given: LiveInput) -> None:
        if isinstance(given, PromptAnswer):
            await self.prompts.answer(given)
        elif isinstance(given, TabInput):
            for chosen in [each for each in self._tabs.values() if each.id == given.tab]:
                await (self._show(chosen) if given.kind == "show_tab" else close_tab(chosen.page))
        elif given.kind == "resize":
            await self._show()
        elif given.kind == "capture":
            if self.on_capture is not None:
                self.on_capture(tab.page)
        else:
            self._has_navigated = True
            await self.prompts.dismiss(tab.page)
            if isinstance(given, AddressInput):
                await self._go(tab, given.url)
            elif given.kind == "reload":
                await tab.session.send("Page.reload")
            else:
                await tab.step(-1 if given.kind == "back" else 1)

    async def _go(self, tab: ViewedTab, typed: str) -> None:
        try:
            normalise_url(typed)
        except InputError:  # its message quotes the text, which may be a password that went to the wrong box
            self._viewer.notify(message("window.not_an_address"))
            return
        url, proxy = absolute_url(typed), self._opened.proxy
        if url != (await tab.describe()).url:  # an address that a page went to is not one that the person gave
            proxy.policy = proxy.policy.granting(url)
        await self._opened.prepare(tab.page, url)
        await tab.session.send("Page.navigate", {"url": url, "transitionType": "typed"})

    async def _send_states(self) -> None:
        last = None
        while True:
            self._changed.clear()
            tabs = await asyncio.gather(*(each.describe() for each in self._tabs.values()))
            if tab := self._shown:
                state = LiveState(
                    tabs=sorted(tabs, key=lambda each: each.id),
                    shown=tab.id,
                    can_go_back=tab.entry(-1) is not None,
                    can_go_forward=tab.entry(1) is not None,
                    loading=tab.is_loading,
                    prompt=self.prompts.oldest,
                )
                if state != last:
                    self._viewer.send(last := state)
            with suppress(TimeoutError):
                await within(self._changed.wait(), _STATE_EVERY_S)

    def _start(self, work: Awaitable[object]) -> None:
        """An error is dropped unread: it means that a tab has gone, and it can quote what was typed."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        if self._is_closed:
            task.cancel()
