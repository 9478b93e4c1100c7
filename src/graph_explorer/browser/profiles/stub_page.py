"""An empty page of any origin, made up here, through which that origin's storage is reached with no request to it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from playwright.async_api import Page, Route

STUB_PATH = "/__graph_explorer__"
_STUB = '<!doctype html><title>graph_explorer</title><link rel="icon" href="data:,">'  # or the icon is asked for


def origin_of(url: str) -> str | None:
    """None for anything but a real web page. `url` is as the browser spells it."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or parts.path == STUB_PATH:
        return None
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


def origin_from(scheme: str, host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}" + ("" if port == (443 if scheme == "https" else 80) else f":{port}")


@asynccontextmanager
async def stubbed(page: Page) -> AsyncIterator[None]:
    """While it lasts, `go_to_stub` works on this tab, and nothing that the tab asks for leaves the browser."""

    async def answer(route: Route) -> None:
        await route.fulfill(body=_STUB, content_type="text/html")

    session = await page.context.new_cdp_session(page)
    await session.send("Network.enable")
    await session.send("Network.setBypassServiceWorker", {"bypass": True})
    await page.route("**/*", answer)
    yield
    await page.goto("about:blank")
    await page.unroute("**/*", answer)
    await session.detach()


async def go_to_stub(page: Page, origin: str) -> None:
    await page.goto(origin + STUB_PATH, wait_until="domcontentloaded")
