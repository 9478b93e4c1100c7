"""A script that runs in every frame of a person's tabs, unseen by the page, and reports back."""

import asyncio
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from playwright.async_api import CDPSession, Frame, Page

from graph_explorer.browser.finishing import quietly
from graph_explorer.browser.scripts import script


@dataclass(frozen=True)
class ScriptFrame:
    """The document from which the script reported."""

    page: Page
    session: CDPSession
    context_id: int

    async def call(self, function: str, argument: str) -> Any:
        """Calls a function that the script has put on its own `globalThis`."""
        call = {
            "functionDeclaration": f"argument => {function}(argument)",
            "executionContextId": self.context_id,
            "arguments": [{"value": argument}],
            "returnByValue": True,
            "userGesture": True,
        }
        return (await self.session.send("Runtime.callFunctionOn", call))["result"].get("value")


class FrameScript:
    def __init__(
        self, name: str, on_report: Callable[[ScriptFrame, str], None], start: Callable[[Awaitable[object]], None]
    ) -> None:
        """The script calls `report(text)`. `start` runs work in the background, and ignores Playwright's errors."""
        self._source, self._on_report, self._start = script(name), on_report, start
        self._world = uuid.uuid4().hex

    async def install(self, page: Page) -> CDPSession:
        sessions: WeakKeyDictionary[Frame, CDPSession] = WeakKeyDictionary()
        one_at_a_time = asyncio.Lock()

        async def install_in(frame: Frame) -> None:
            """A frame of another site has a process of its own, and may have the keyboard. Any other raises Error."""
            if frame.parent_frame is not None:
                async with one_at_a_time:
                    if frame not in sessions or not await quietly(sessions[frame].send("Page.enable"), 2):
                        sessions[frame] = await page.context.new_cdp_session(frame)
                        self._start(self._listen(sessions[frame], page))

        page.on("framenavigated", lambda frame: self._start(install_in(frame)))
        for frame in page.frames:
            self._start(install_in(frame))
        session = await page.context.new_cdp_session(page)
        await self._listen(session, page)
        return session

    async def _listen(self, session: CDPSession, page: Page) -> None:
        def on_call(event: dict[str, Any]) -> None:
            if event["name"] == binding:
                self._on_report(ScriptFrame(page, session, event["executionContextId"]), event["payload"])

        binding = f"report{self._world}"
        source = f"{{ const report = (text) => globalThis.{binding}(text);\n{self._source} }}"
        session.on("Runtime.bindingCalled", on_call)
        async with asyncio.timeout(30):
            await session.send("Page.enable")
            await session.send("Runtime.enable")
            await session.send("Runtime.addBinding", {"name": binding, "executionContextName": self._world})
            await session.send(
                "Page.addScriptToEvaluateOnNewDocument",
                {"source": source, "worldName": self._world, "runImmediately": True},
            )
