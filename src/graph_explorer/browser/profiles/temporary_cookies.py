"""Cookies that hold for one visit, such as the region of one search."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urljoin

from playwright.async_api import BrowserContext

from graph_explorer.browser.finishing import quietly

_LONG_AGO = 1


@asynccontextmanager
async def temporary_cookies(context: BrowserContext, url: str, values: dict[str, str]) -> AsyncIterator[None]:
    """Afterwards the profile has its own cookies of those names again."""
    if not values:
        yield
        return
    own: list[Any] = [each for each in await context.cookies(url) if each["name"] in values]
    lent: list[Any] = [{"name": name, "value": value, "url": urljoin(url, "/")} for name, value in values.items()]
    try:
        await context.add_cookies([*_expired(own), *lent])
        yield
    finally:
        await quietly(context.add_cookies([*_expired(lent), *own]))


def _expired(cookies: list[Any]) -> list[Any]:
    return [each | {"expires": _LONG_AGO} for each in cookies]
