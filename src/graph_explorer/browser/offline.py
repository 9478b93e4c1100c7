"""Drawing and printing documents that we already hold, with no script and no request to the network."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from playwright.async_api import Error, Page, Route

from graph_explorer.browser.finishing import quietly, within
from graph_explorer.browser.launching.launch_flags import NO_ROUTE
from graph_explorer.browser.launching.launcher import Launcher
from graph_explorer.home.folder import Home
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError

WIDTH, HEIGHT = 1280, 800
_DRAW_TIMEOUT_S = 60
_PRINT_TIMEOUT_S = 900

Lookup = Callable[[str], tuple[str, bytes] | None]  # from an address to its content type and body


@dataclass(frozen=True)
class StoredPage:
    url: str
    html: bytes
    resource: Lookup


class OfflineBrowser:
    """A browser that starts at first need. It belongs to one event loop."""

    def __init__(self, home: Home, notify: Callable[[str], None]) -> None:
        self._launcher = Launcher(home, notify)

    async def draw(self, stored: StoredPage, max_height: int) -> bytes:
        """Returns a PNG of the page from its top."""

        async def drawn(page: Page) -> bytes:
            await page.goto(stored.url, timeout=0)
            clip = {"x": 0, "y": 0, "width": WIDTH, "height": max_height}
            return await page.screenshot(full_page=True, clip=clip, timeout=0)  # type: ignore[arg-type]

        return await self._with_page(stored, drawn, _DRAW_TIMEOUT_S)

    async def print_pdf(self, html: bytes) -> bytes:
        """The document's own @page rules give the size and the margins."""
        stored = StoredPage("http://report.invalid/", html, lambda _: None)

        async def printed(page: Page) -> bytes:
            await page.set_content(html.decode(), timeout=0)
            return await page.pdf(prefer_css_page_size=True, print_background=True, outline=True, tagged=True)

        return await self._with_page(stored, printed, _PRINT_TIMEOUT_S)

    async def aclose(self) -> None:
        await self._launcher.aclose()

    async def _with_page(self, stored: StoredPage, work: Callable[[Page], Awaitable[bytes]], seconds: float) -> bytes:
        try:
            async with self._page(stored) as page:
                return await within(work(page), seconds)
        except TimeoutError:
            raise GxError(message("browser.too_slow", seconds=seconds)) from None
        except Error as error:
            raise GxError(message("browser.failed", cause=error.message.partition("\n")[0])) from None

    @asynccontextmanager
    async def _page(self, stored: StoredPage) -> AsyncIterator[Page]:
        running = await self._launcher.borrow(headless=True, identity=None)
        try:
            context = await running.browser.new_context(
                viewport={"width": WIDTH, "height": HEIGHT},
                java_script_enabled=False,
                offline=True,
                proxy={"server": NO_ROUTE},
            )
            try:
                await context.route("**/*", lambda route: _answer(route, stored))
                yield await context.new_page()
            finally:
                running.pages += 1
                running.faulty |= not await quietly(context.close())
        finally:
            await self._launcher.give_back(running)


async def _answer(route: Route, stored: StoredPage) -> None:
    request, found = route.request, None
    if not request.is_navigation_request():
        with suppress(GxError):  # a damaged file leaves a gap in the picture
            found = stored.resource(request.url)
    elif request.frame.parent_frame is None:
        found = "text/html; charset=utf-8", stored.html
    with suppress(Error):  # the page was closed meanwhile
        if found is None:
            await route.fulfill(status=404, body="")
        else:
            await route.fulfill(content_type=found[0], body=found[1], headers={"access-control-allow-origin": "*"})
