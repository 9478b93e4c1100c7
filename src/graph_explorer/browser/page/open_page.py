"""Working with a tab that someone else opened, and that stays open."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from playwright.async_api import Page, Response

from graph_explorer.browser.page.capturing.dom import read_dom
from graph_explorer.browser.page.capturing.recording import Recording
from graph_explorer.browser.page.capturing.screenshot import shoot_screen, take_screenshot
from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.limits import STEP_TIMEOUTS
from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.settle import settle
from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Part, RawVisit
from graph_explorer.model.clock import now
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import Screenshot, Wait

_READ_S = 30.0


async def goto(page: Page, url: str, wait: Wait, timeout_s: float) -> Response | None:
    """Playwright's `goto`, with `settled` as a further wait. A page that never settles raises `timeout`."""
    if wait != "settled":
        return await page.goto(url, wait_until=wait, timeout=timeout_s * 1000)
    deadline = time.monotonic() + timeout_s
    async with _attached(page, timeout_s + _READ_S) as tab:
        await tab.session.send("Page.enable")
        await tab.session.send("Page.addScriptToEvaluateOnNewDocument", {"source": tab.probe})
        response = await page.goto(url, wait_until="commit", timeout=timeout_s * 1000)
        if unfinished := (await settle(tab, deadline)).unfinished:
            raise TaskError(Outcome.TIMEOUT, joined(f"{url}:", unfinished))
        return response


async def serialise_dom(page: Page) -> str:
    async with _attached(page, _READ_S) as tab:
        return (await read_dom(tab)).html


async def full_screenshot(page: Page, wanted: Screenshot, timeout_s: float = 30) -> list[bytes]:
    """PNG files, top to bottom. The page is left scrolled as it was."""
    async with _attached(page, STEP_TIMEOUTS * timeout_s + _READ_S) as tab:
        return await take_screenshot(tab, wanted, StepClock(timeout_s))


async def capture_open_page(page: Page, *, logged_in: bool, recording: Recording | None = None) -> RawVisit:
    """What a person is looking at. Nothing is scrolled, changed or fetched, so the screenshot is of the screen.

    The responses are known only to a `recording` that began before the page was loaded.
    """
    async with _attached(page, _READ_S) as tab:
        dom = await read_dom(tab, by_hand=True)
        screen = await shoot_screen(tab)
        status = await tab.top.call("responseStatus")
        seen = RawVisit(url=dom.url, final_url=dom.url, status=status, captured_at=now(), media_type="text/html")
        if recording:
            seen = await recording.add_to(seen, logged_in=logged_in)
            tab.notes.cut_short(seen.cut_short)
        shown = (
            Part(kind="dom", url=dom.url, data=dom.html.encode(), media_type="text/html"),
            Part(kind="screenshot", url=dom.url, data=screen, media_type="image/png"),
        )
        return replace(
            seen,
            rendered=True,
            logged_in=logged_in,
            cut_short=tab.notes.why_cut_short,
            warnings=tuple(tab.notes.warnings),
            parts=(*seen.parts[:1], *shown, *seen.parts[1:]),
        )


@asynccontextmanager
async def _attached(page: Page, seconds: float) -> AsyncIterator[Tab]:
    tab = await Tab.attach(page)
    try:
        async with asyncio.timeout(seconds):
            yield tab
    except TimeoutError:
        raise TaskError(Outcome.TIMEOUT, message("window.frozen", url=page.url)) from None
    except DocumentGoneError:
        raise TaskError(Outcome.FAILED, message("window.moved")) from None
    finally:
        await tab.detach()
