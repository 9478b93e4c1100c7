"""A tab, with the means to watch it and to run scripts in its frames."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from playwright.async_api import CDPSession, Error, Page

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.isolated_world import IsolatedWorld, script
from graph_explorer.browser.page.limits import GRACE_S, MAX_FRAME_DEPTH, MAX_FRAMES
from graph_explorer.browser.page.notes import VisitNotes
from graph_explorer.browser.page.waiting.polls import Polls
from graph_explorer.browser.page.waiting.traffic import Traffic
from graph_explorer.model.captures import Part


class Tab:
    def __init__(self, page: Page, session: CDPSession, frame_id: str) -> None:
        self.page, self.session = page, session
        self.top = IsolatedWorld(session, frame_id, self._session_of)
        self.traffic = Traffic(page)
        self.polls = Polls(session, self.traffic)
        self.notes = VisitNotes()
        self.asked_for: list[Part] = []  # the bodies so far that `PageRequest.responses` matches
        self.channel = secrets.token_hex(8)  # the name under which js/probe/ answers
        self.has_much_text = False  # as of the last look
        self.ignores_loading_signs = False  # it is known to look unfinished when it is not
        self.has_awaited_element = False  # the person said what to wait for, and it came
        self.refresh_header: str | None = None
        self.silent_frames: set[str] = set()  # those that did not answer in time are not asked again
        self._other_sessions: list[CDPSession] = []
        self._listeners: list[tuple[str, Callable[..., Any]]] = []

    @classmethod
    async def attach(cls, page: Page) -> "Tab":
        session = await page.context.new_cdp_session(page)
        # A tab's id is also that of its main frame. Unlike the frame tree, it needs no answer from the page.
        return cls(page, session, (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"])

    @property
    def probe(self) -> str:
        source = "\n".join(script(f"probe/{part}") for part in ("core", "timers", "requests", "work"))
        return f"((channel) => {{{source}}})({json.dumps(self.channel)})"

    def on(self, event: str, listener: Callable[..., Any]) -> None:
        """Listens to the page until `detach`, since the tab may serve another visit."""
        self.page.on(event, listener)  # type: ignore[call-overload]
        self._listeners.append((event, listener))

    async def shown_frames(self) -> list[IsolatedWorld]:
        """The main frame, then the others that can be seen, outermost first."""
        found = [(self.top, 0)]
        for world, depth in found:
            if depth < MAX_FRAME_DEPTH and len(self.page.frames) > len(found):
                async with self.skipping_if_gone(world):
                    for number, shown in await world.call("listFrames"):
                        if shown and len(found) < MAX_FRAMES:
                            found.append((await world.child(number), depth + 1))
        return [world for world, _ in found if world.frame_id not in self.silent_frames]

    async def frame_with(self, selector: str) -> IsolatedWorld | None:
        for world in await self.shown_frames():
            async with self.skipping_if_gone(world):
                if await world.call("hasMatch", selector):
                    return world
        return None

    @asynccontextmanager
    async def skipping_if_gone(self, world: IsolatedWorld, seconds: float = 2 * GRACE_S) -> AsyncIterator[None]:
        """Leaves the block early if the frame goes away, or if it is an inner one and does not answer."""
        limit = asyncio.timeout(None if world is self.top else seconds)
        try:
            async with limit:
                yield
        except DocumentGoneError:
            pass
        except TimeoutError:
            self.silent_frames.add(world.frame_id)

    async def detach(self) -> None:
        self.traffic.stop()
        while self._listeners:
            self.page.remove_listener(*self._listeners.pop())
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE_S):
                leaving = (each.detach() for each in (self.session, *self._other_sessions))
                await asyncio.gather(*leaving, return_exceptions=True)

    async def _session_of(self, frame_id: str) -> CDPSession | None:
        for frame in self.page.frames[1:]:
            with suppress(Error):  # only a frame in a process of its own has a session
                session = await self.page.context.new_cdp_session(frame)
                self._other_sessions.append(session)
                if (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"] == frame_id:
                    return session
        return None
