"""What the middlewares of one run share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.runs.fetching.throttle import Pace, Throttles

if TYPE_CHECKING:
    from graph_explorer.browser.pool import BrowserPool
    from graph_explorer.net.http_client import HttpClient


@dataclass
class FetchResources:
    """The browser and the HTTP client are loaded and started only when a request needs them."""

    home: Home
    browsers: Callable[[], "BrowserPool"]
    policy: AddressPolicy
    pace: Pace
    notify: Callable[[str], None]
    throttles: Throttles

    def __post_init__(self) -> None:
        self.profiles = Profiles(self.home)
        self.waiting_pages: dict[object, str] = {}  # the host of each open page that only waits
        self._pool: BrowserPool | None = None
        self._client: HttpClient | None = None
        self._client_starting = asyncio.Lock()

    def browser_pool(self) -> "BrowserPool":
        self._pool = self._pool or self.browsers()
        return self._pool

    async def http_client(self) -> "HttpClient":
        from graph_explorer.net.http_client import HttpClient

        async with self._client_starting:
            self._client = self._client or await HttpClient.start(self.policy)
        return self._client

    async def aclose(self) -> None:
        try:
            if self._pool is not None:
                await self._pool.release()
        finally:
            if self._client is not None:
                await self._client.aclose()
            self.profiles.database.close()
