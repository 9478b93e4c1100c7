"""The waits that need no judgement: for a load event, or for an element."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.page_state import read_page_state
from graph_explorer.browser.page.waiting.traffic import Role
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


async def wait_for_event(tab: Tab, event: Literal["load", "domcontentloaded", "networkidle"], deadline: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(deadline - time.monotonic()):
            await tab.page.wait_for_load_state(event, timeout=0)
            return True
    return False


async def wait_for_element(
    tab: Tab,
    selector: str,
    deadline: float,
    patience_s: float | None = None,
    meanwhile: Callable[[], Awaitable[None]] | None = None,
) -> bool:
    """Whether it came to be in a frame, shown or not. `patience_s` counts from the last document's arrival."""
    arrived_at, visited = time.monotonic(), 0
    with suppress(TimeoutError):
        async with asyncio.timeout(deadline - arrived_at):
            await check_selector(tab, selector)
            while not await tab.frame_with(selector):
                visited += 1
                if tab.traffic.waiting_for(Role.DOCUMENT):
                    arrived_at = time.monotonic()
                elif patience_s is not None and (time.monotonic() - arrived_at > patience_s or await _is_inert(tab)):
                    return await tab.frame_with(selector) is not None
                if visited % 10 == 0:
                    with suppress(DocumentGoneError):
                        await tab.top.open_closed_roots()
                        await (meanwhile() if meanwhile else asyncio.sleep(0))
                await asyncio.sleep(0.08)
            return True
    return False


async def _is_inert(tab: Tab) -> bool:
    with suppress(DocumentGoneError):
        state = await read_page_state(tab)
        return state.ready == "complete" and not state.scripted and not tab.traffic.open
    return False


async def check_selector(tab: Tab, selector: str) -> None:
    while True:
        with suppress(DocumentGoneError):
            if await tab.top.call("isValidSelector", selector):
                return
            raise TaskError(Outcome.FAILED, message("page.bad_selector", selector=selector))
        await asyncio.sleep(0.03)
