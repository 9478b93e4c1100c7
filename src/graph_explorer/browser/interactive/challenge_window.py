"""Shows a challenge to the person and waits for their answer. The page is only watched, never clicked."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from playwright.async_api import Error, Page, Response

from graph_explorer.browser.finishing import within
from graph_explorer.browser.profiles.open_profile import OpenProfile
from graph_explorer.model.requests import WindowRequest

_POLL_S = 0.3
_READ_TIMEOUT_S = 5


async def wait_for_person(
    opened: OpenProfile, request: WindowRequest, wait_s: float, close_requested: Callable[[], bool]
) -> bool:
    """Returns true when the challenge is passed or the person closes the window, and false when nobody does."""
    tab, status = opened.window_tab, 200
    assert tab is not None

    def note_status(response: Response) -> None:
        nonlocal status
        if response.request.is_navigation_request() and response.frame == tab.main_frame:
            status = response.status

    deadline = time.monotonic() + wait_s
    tab.on("response", note_status)
    try:
        with suppress(Error):  # the person sees the browser's error page, and can load it again
            await opened.prepare(tab, request.url)
            await tab.goto(request.url, wait_until="commit", timeout=wait_s * 1000)
            await tab.bring_to_front()
        while opened.has_window:
            if await _is_passed(tab, request, lambda: status):
                await opened.storage.read_tab(tab)
                return True
            if time.monotonic() > deadline or close_requested():
                return False
            await asyncio.sleep(_POLL_S)
        return True
    finally:
        tab.remove_listener("response", note_status)


async def _is_passed(tab: Page, request: WindowRequest, status: Callable[[], int]) -> bool:
    try:
        await tab.wait_for_load_state("domcontentloaded", timeout=_READ_TIMEOUT_S * 1000)
        html = await within(tab.content(), _READ_TIMEOUT_S)
    except (Error, TimeoutError):  # the tab is between two pages, or was closed
        return False
    dom = html.encode(errors="replace")
    return tab.url.startswith("http") and await asyncio.to_thread(request.is_passed, dom, tab.url, status())
