"""Closing tabs and pop-ups."""

import asyncio

from playwright.async_api import BrowserContext, Page

from graph_explorer.browser.finishing import quietly
from graph_explorer.browser.page.limits import GRACE_S

_ASK_AGAIN_S = 1.0  # Chromium gives a page half of this to unload


async def close_tab(page: Page) -> bool:
    """Returns whether the tab closed. It asks repeatedly, since a tab that is changing documents can miss it."""
    closing = asyncio.create_task(quietly(page.close(), 4 * GRACE_S))
    try:
        while not (await asyncio.wait([closing], timeout=_ASK_AGAIN_S))[0]:
            await quietly(_ask_again(page), GRACE_S)
    finally:
        closing.cancel()
    return page.is_closed()


def close_pop_ups_of(context: BrowserContext) -> None:
    """A pop-up is announced only when its server has answered, which may be after the visit that opened it."""

    async def close_unless_ours(page: Page) -> None:
        if page.url.startswith(("http", "chrome-error:")):  # ours start blank
            await close_tab(page)

    context.on("page", close_unless_ours)


async def _ask_again(page: Page) -> None:
    session = await page.context.new_cdp_session(page)
    target = (await session.send("Target.getTargetInfo"))["targetInfo"]
    await session.send("Target.closeTarget", {"targetId": target["targetId"]})
