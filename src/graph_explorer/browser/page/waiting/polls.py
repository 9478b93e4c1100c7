"""Tells a long poll from a slow answer. On the network they look alike, so the script that asked is read."""

from contextlib import suppress
from typing import Any, NamedTuple

from playwright.async_api import CDPSession, Error

from graph_explorer.browser.page.capturing.bodies import bytes_of
from graph_explorer.browser.page.waiting.loops import Loop, loop_around
from graph_explorer.browser.page.waiting.traffic import Role, Traffic

# Seconds without anything new on the page, after which such a loop's request is taken for a poll.
_QUIET_S = {Loop.AT_ONCE: 0.5, Loop.AFTER_A_PAUSE: 4.5}
_CALLERS_READ = 6  # a library may stand between the loop and the request


class _Caller(NamedTuple):
    script_url: str
    line: int
    column: int
    function: str


class Polls:
    def __init__(self, session: CDPSession, traffic: Traffic) -> None:
        self._session, self._traffic = session, traffic
        self._scripts: dict[str, str] = {}  # the request id of each script and document
        self._callers: dict[str, list[Any]] = {}  # by the address that they asked for
        self._worker_scripts: set[str] = set()
        self._sources: dict[str, list[str]] = {}
        self._loops: dict[_Caller, Loop | None] = {}
        session.on("Network.requestWillBeSent", self._began)

    async def recognise(self, quiet: float) -> None:
        """Stops counting polls among the requests that the page's content is waiting for."""
        if quiet < min(_QUIET_S.values()):
            return
        repeated = {each.url.partition("?")[0] for each in self._traffic.waiting_for(Role.REPEATED)}
        for request in self._traffic.waiting_for(Role.CONTENT):
            is_on_an_interval = request.url.partition("?")[0] in repeated
            loop = Loop.AFTER_A_PAUSE if is_on_an_interval else await self._loop_behind(request.url)
            # No end is reported for a shared worker's script.
            if (loop and quiet >= _QUIET_S[loop]) or request.url in self._worker_scripts:
                request.role = Role.LISTENING

    async def _loop_behind(self, url: str) -> Loop | None:
        for frame in self._callers.get(url, ()):
            caller = _Caller(frame["url"], frame["lineNumber"], frame["columnNumber"], frame["functionName"])
            if caller not in self._loops:
                lines = await self._lines_of(caller.script_url)
                offset = sum(len(line) + 1 for line in lines[: caller.line]) + caller.column
                self._loops[caller] = loop_around("\n".join(lines), offset, caller.function)
            if self._loops[caller]:
                return self._loops[caller]
        return None

    async def _lines_of(self, script_url: str) -> list[str]:
        if (request_id := self._scripts.get(script_url.partition("#")[0])) and request_id not in self._sources:
            with suppress(Error):  # the browser no longer has it
                reply = await self._session.send("Network.getResponseBody", {"requestId": request_id})
                text = bytes_of(reply["body"], reply["base64Encoded"]).decode(errors="replace")
                self._sources[request_id] = text.split("\n")
        return self._sources.get(request_id or "", [])

    def _began(self, event: Any) -> None:
        url = event["request"]["url"]
        if event.get("type") in ("Document", "Script"):
            self._scripts[url] = event["requestId"]
            if not event["loaderId"]:
                self._worker_scripts.add(url)
        elif event.get("type") in ("XHR", "Fetch"):
            frames = event["initiator"].get("stack", {}).get("callFrames", [])
            self._callers[url] = [each for each in frames if each["url"]][:_CALLERS_READ]  # the probe has no address
