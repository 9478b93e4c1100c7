"""An event loop that can start a browser, on every system."""

import asyncio
import sys
from typing import Any


def new_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        loop = asyncio.ProactorEventLoop()  # notebooks choose another kind, which cannot start processes
        loop.set_exception_handler(_report_unless_reset)
        return loop
    return asyncio.SelectorEventLoop()


def _report_unless_reset(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Windows' loop prints a traceback whenever it closes a connection that the other end has reset."""
    if not isinstance(context.get("exception"), ConnectionResetError):
        loop.default_exception_handler(context)
