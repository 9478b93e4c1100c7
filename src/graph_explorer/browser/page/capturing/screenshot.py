"""Screenshots of the whole page, of the screen, or of one element."""

import asyncio
from base64 import b64decode
from contextlib import suppress

from graph_explorer.browser.page.capturing.tiles import Tiles
from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.limits import GRACE_S, MAX_SCREENSHOT_HEIGHT, MAX_SCREENSHOT_WIDTH
from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.settle import mark_action, settle
from graph_explorer.browser.page.waiting.waits import check_selector
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.requests import Screenshot

_FEED_EXTENSIONS = 5  # how often a page may load more at its end before it counts as endless


async def take_screenshot(tab: Tab, wanted: Screenshot, clock: StepClock) -> list[bytes]:
    """PNG files, top to bottom."""
    if not wanted.full_page and wanted.selector is None:
        return [await shoot_screen(tab)]
    if wanted.selector:
        await check_selector(tab, wanted.selector)
    viewport, width = tab.page.viewport_size, min(await tab.top.call("pageWidth"), MAX_SCREENSHOT_WIDTH)
    widened = viewport is not None and width > viewport["width"]
    if viewport and widened:
        await tab.page.set_viewport_size({"width": width, "height": viewport["height"]})
    if not await tab.top.call("beginShots", wanted.selector):
        raise TaskError(Outcome.LAYOUT_CHANGED, message("screenshot.no_match", selector=wanted.selector))
    tiles = Tiles()
    try:
        async with asyncio.timeout_at(clock.end + GRACE_S):
            tab.notes.cut_short(await _stitch(tab, tiles, clock, whole_screen=wanted.selector is None))
    except TimeoutError:
        tab.notes.cut_short(message("screenshot.out_of_time"))
    else:
        with suppress(DocumentGoneError):
            await tab.top.call("endShots")
        if viewport and widened:
            await tab.page.set_viewport_size(viewport)
    return await asyncio.to_thread(tiles.finish)


async def shoot_screen(tab: Tab) -> bytes:
    reply = await tab.session.send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})
    return b64decode(reply["data"])


async def _stitch(tab: Tab, tiles: Tiles, clock: StepClock, *, whole_screen: bool) -> str | None:
    """Returns why it stopped before the end."""
    call = tab.top.in_this_document()
    plan = await call("shotGeometry")
    done, extensions, is_first = plan["from"], 0, True
    while True:
        since = await mark_action(tab)
        await call("scrollToShot", done)
        if plan["to"] > plan["height"]:
            await settle(tab, clock.deadline, since=since, between_screens=True)
        was_at_end = done + plan["height"] >= plan["to"]
        shot = await call("prepareShot", is_first)
        extensions += was_at_end and shot["pieces"] > plan["pieces"]
        plan, reached = shot, min(shot["to"], shot["position"] + shot["height"])
        is_last = reached >= shot["to"] - 1 or reached <= done
        # Around a pane, the rest of the screen is drawn with its first and last parts.
        top = 0 if whole_screen and is_first else shot["top"] + max(0, done - shot["position"])
        bottom = shot["screen_height"] if whole_screen and is_last else shot["top"] + reached - shot["position"]
        sides = (shot["left"], shot["right"])
        left, right = (0, shot["width"]) if whole_screen else sides
        only = sides if whole_screen and not is_first else None
        box = (left, top, right, bottom)
        await asyncio.to_thread(tiles.add, await shoot_screen(tab), shot["width"], box, only, shot["bottom"])
        done, is_first = reached, False
        if is_last:
            return None
        if done - shot["from"] >= MAX_SCREENSHOT_HEIGHT:
            return message("screenshot.height_limit", limit=MAX_SCREENSHOT_HEIGHT)
        if extensions > _FEED_EXTENSIONS:
            return message("screenshot.endless_page")
        if clock.has_run_out:
            raise TimeoutError
        clock.advance()
