"""Helpers for awaiting with a deadline, and for cleaning up in spite of errors and cancellation."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


async def within(work: Awaitable[T], seconds: float) -> T:
    """Unlike Python 3.11's `asyncio.wait_for`, it never loses a cancellation that arrives as `work` ends."""
    async with asyncio.timeout(seconds):
        return await work


async def quietly(closing: Awaitable[object], seconds: float = 15) -> bool:
    """Awaits something that may be dead or hung already, and returns whether it succeeded."""
    with suppress(Exception):  # Playwright raises a bare Exception when its driver has gone
        await within(closing, seconds)
        return True
    return False


async def to_the_end(work: Awaitable[T]) -> T:
    """Puts off a cancellation until `work` is done. `asyncio.shield` would leave its error to be printed."""
    task, cancelled = asyncio.ensure_future(work), False
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            cancelled = True
    result = task.result()
    if cancelled:
        raise asyncio.CancelledError
    return result
