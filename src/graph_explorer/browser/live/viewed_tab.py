"""One tab or pop-up of a live view: its picture and its history."""

import asyncio
from collections.abc import Callable
from typing import Any

from playwright.async_api import CDPSession, Page, ViewportSize

from graph_explorer.browser.finishing import quietly
from graph_explorer.browser.live.devices import Devices
from graph_explorer.browser.live.prompts import readable
from graph_explorer.browser.live.protocol import LivePicture, LiveTab, ViewSize
from graph_explorer.browser.profiles.stub_page import origin_of

_PICTURE_PAUSE_S = 0.04  # or an animation would keep a processor busy
_SCREENCAST = {"format": "jpeg", "quality": 85, "maxFramesInFlight": 1, "sendLastFrame": True}


class ViewedTab:
    def __init__(self, id: int, page: Page, session: CDPSession, on_picture: Callable[[LivePicture], None]) -> None:
        self.id, self.page, self.session, self._on_picture = id, page, session, on_picture
        self.devices = Devices(page, session)
        self._loading: set[str] = set()
        self._history: dict[str, Any] = {"currentIndex": 0, "entries": [{"url": "", "title": ""}]}
        self._is_shown = False
        session.on("Page.screencastFrame", self._pass_on)
        session.on("Page.frameStartedLoading", lambda event: self._loading.add(event["frameId"]))
        session.on("Page.frameStoppedLoading", lambda event: self._loading.discard(event["frameId"]))
        session.on("Page.frameDetached", lambda event: self._loading.discard(event["frameId"]))
        page.on("load", lambda _: self._loading.clear())

    @property
    def is_loading(self) -> bool:
        return bool(self._loading)

    async def show(self, size: ViewSize) -> None:
        self._is_shown = True
        await self.page.bring_to_front()
        await quietly(self.page.set_viewport_size(ViewportSize(width=size.width, height=size.height)), 3)
        await self.session.send("Page.stopScreencast")  # a new one begins with a picture, even of a still page
        await self.session.send("Page.startScreencast", _SCREENCAST)

    async def hide(self) -> None:
        self._is_shown = False
        await quietly(self.session.send("Page.stopScreencast"), 1)

    async def describe(self) -> LiveTab:
        """The history comes from the browser, so a page cannot forge it, and a frozen one cannot hold it up."""

        async def read() -> None:
            history = await self.session.send("Page.getNavigationHistory")
            self._history = history if history["entries"] else self._history

        await quietly(read(), 1)
        entry = self.entry(0) or {"title": "", "url": ""}
        return LiveTab(id=self.id, title=readable(entry["title"]), url=entry["url"])

    def entry(self, offset: int) -> dict[str, Any] | None:
        """Returns an entry of the history, unless it is a blank page through which storage was restored."""
        index, entries = self._history["currentIndex"] + offset, self._history["entries"]
        return entries[index] if 0 <= index < len(entries) and origin_of(entries[index]["url"]) else None

    async def step(self, offset: int) -> None:
        await self.describe()
        if entry := self.entry(offset):
            await self.session.send("Page.navigateToHistoryEntry", {"entryId": entry["id"]})

    async def _pass_on(self, frame: dict[str, Any]) -> None:
        if self._is_shown:
            self._on_picture(LivePicture(jpeg=frame["data"], width=frame["metadata"]["deviceWidth"]))
        await asyncio.sleep(_PICTURE_PAUSE_S)
        await quietly(self.session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]}))
