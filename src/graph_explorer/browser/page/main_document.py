"""Follows the main frame from the requested address to what it ends on: a page, a file or an error."""

import asyncio
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import Download, Error

from graph_explorer.browser.page.capturing.bodies import announced_size, built_file, bytes_of, download, too_large
from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.limits import MAX_KEPT_BYTES, MAX_RESOURCE_BYTES, MAX_RESOURCE_STREAM_BYTES
from graph_explorer.browser.page.load_errors import UNDECODABLE, load_failure
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.page_state import read_page_state
from graph_explorer.browser.page.waiting.traffic import Role
from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.crawling import RedirectCheck, check_redirect
from graph_explorer.model.errors import TaskError
from graph_explorer.model.headers import password_prompt
from graph_explorer.model.outcomes import Outcome
from graph_explorer.net.http_client import MAX_PAGE_BYTES, MAX_REDIRECTS
from graph_explorer.net.http_visit import Hop
from graph_explorer.net.proxy import ERROR_HEADER

_Command = tuple[str, dict[str, object]]
_CONTINUE: _Command = ("Fetch.continueRequest", {})
_ABORT: _Command = ("Fetch.failRequest", {"errorReason": "Aborted"})
_NO_CONTENT = (204, 205)
_STATUS_WITHOUT_A_PAGE = ("net::ERR_HTTP_RESPONSE_CODE_FAILURE", "net::ERR_INVALID_AUTH_CREDENTIALS")


class MainDocument:
    """Each document is paused at its headers, so a file is read the same way whatever the browser would do with it."""

    def __init__(self, tab: Tab, failure_for: Callable[[str], TaskError | None], oversized: set[str]) -> None:
        self._tab, self._failure_for, self._oversized = tab, failure_for, oversized
        self.hops: list[Hop] = []
        self.takes_files = True  # False once there is a page to lose
        self.is_downloading = False
        self.has_answered = asyncio.Event()
        # Set when there is no page to read: to None when the last hop is the whole answer, or to the error.
        self.ended: asyncio.Future[TaskError | None] = asyncio.get_running_loop().create_future()
        self._request_ids: list[str] = []  # of each hop
        self._navigation = ""
        self._urls: dict[str, str] = {}
        self._received: Counter[str] = Counter()
        self._media: set[str] = set()
        self._statuses: dict[str, Any] = {}
        self._redirect_check: RedirectCheck | None = None

    async def watch(self, redirect_check: RedirectCheck | None = None) -> None:
        """With a check, each document is also paused before it is asked for, whatever moved the page there."""
        session, self._redirect_check = self._tab.session, redirect_check
        stages = ("Request", "Response") if redirect_check else ("Response",)
        patterns = [{"resourceType": "Document", "requestStage": each} for each in stages]
        self._tab.on("download", self._saving)
        session.on("Fetch.requestPaused", self._paused)
        session.on("Network.requestWillBeSent", self._began)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.responseReceivedExtraInfo", self._heard)
        session.on("Network.dataReceived", self._arrived)
        session.on("Network.loadingFailed", self._failed)
        # Durable bodies are the bytes as served, not decoded text, and outlive a navigation.
        buffers = {"maxTotalBufferSize": MAX_KEPT_BYTES, "maxResourceBufferSize": MAX_PAGE_BYTES}
        await asyncio.gather(
            session.send("Network.enable", {"enableDurableMessages": True, **buffers}),
            session.send("Fetch.enable", {"patterns": patterns}),
        )

    def end(self, error: TaskError | None = None) -> None:
        if not self.ended.done():
            self.ended.set_result(error)

    def error_for(self, url: str, code: str) -> TaskError:
        if code == "net::ERR_TOO_MANY_REDIRECTS":
            return self._redirect_loop()
        if code == "net::ERR_UNSAFE_REDIRECT":
            return TaskError(Outcome.REFUSED, message("page.unsafe_redirect", url=url))
        return self._failure_for(url) or TaskError(Outcome.FAILED, load_failure(url, code))

    async def read_body(self) -> None:
        """Fills in the body of the last hop, or as much of it as has arrived."""
        hop, send, request = self.hops[-1], self._tab.session.send, {"requestId": self._request_ids[-1]}
        if hop.body:
            return
        try:
            if self._tab.traffic.waiting_for(Role.DOCUMENT):
                with suppress(Error):  # it has just ended
                    hop.body += b64decode((await send("Network.streamResourceContent", request))["bufferedData"])
                    return
            reply = await send("Network.getResponseBody", request)
            hop.body += bytes_of(reply["body"], reply["base64Encoded"])
        except Error:
            self._tab.notes.warn(message("page.response_lost"))

    def _add(self, hop: Hop, request_id: str) -> None:
        self.hops.append(hop)
        self._request_ids.append(request_id)
        self.has_answered.set()
        self._tab.refresh_header, self._tab.ignores_loading_signs = hop.headers.get("refresh"), False
        if ERROR_HEADER in hop.headers and (failure := self._failure_for(hop.url)):
            self.end(failure)
        elif len(self.hops) > MAX_REDIRECTS + 1 and self.takes_files:
            self.end(self._redirect_loop())

    def _redirect_loop(self) -> TaskError:
        return TaskError(Outcome.FAILED, message("page.redirect_loop", url=self.hops[0].url, limit=MAX_REDIRECTS))

    async def _paused(self, event: Any) -> None:
        with suppress(Error):  # the tab was closed, or went elsewhere
            command, details = await self._decide(event) if "responseStatusCode" in event else self._permit(event)
            await self._tab.session.send(command, {"requestId": event["requestId"], **details})

    def _permit(self, event: Any) -> _Command:
        is_move = self.hops and event["frameId"] == self._tab.top.frame_id and "responseErrorReason" not in event
        try:
            if is_move and event["request"]["url"] != self.hops[0].url:
                check_redirect(self._redirect_check, event["request"]["url"])
        except TaskError as error:
            self.end(error)
            return _ABORT
        return _CONTINUE

    async def _decide(self, event: Any) -> _Command:
        headers = {each["name"].lower(): each["value"] for each in event.get("responseHeaders", [])}
        request = event["request"]
        hop = Hop(request["url"], request["method"], event["responseStatusCode"], headers, now())
        if event["frameId"] != self._tab.top.frame_id:
            return self._decide_for_frame(hop)
        is_redirect = 300 <= hop.status < 400 and "location" in headers
        if hop.status in _NO_CONTENT and self._has_page():
            return _ABORT
        if is_redirect or (hop.says_html and hop.status not in _NO_CONTENT):
            self._add(hop, event.get("networkId", ""))
            if not is_redirect:
                self._refuse_past(MAX_PAGE_BYTES, announced_size(hop), hop.url)
            return _CONTINUE
        if (not self.takes_files or self._tab.has_much_text) and hop.declared_type:
            self._tab.notes.warn(message("page.download_not_kept", url=hop.url))
            return _ABORT
        self._add(hop, event.get("networkId", ""))
        await self._download(hop, event["requestId"])
        if hop.is_page and hop.body and not self.ended.done():  # it came with no type
            kept = [each for each in event["responseHeaders"] if each["name"].lower() != "content-encoding"]
            body = b64encode(hop.body).decode()
            return "Fetch.fulfillRequest", {"responseCode": hop.status, "responseHeaders": kept, "body": body}
        self.end()
        return _ABORT

    def _decide_for_frame(self, hop: Hop) -> _Command:
        """The proxy's own error page must not pass for a part of the site."""
        if ERROR_HEADER in hop.headers and (failure := self._failure_for(hop.url)):
            self._tab.notes.warn(message("page.frame_not_loaded", cause=failure))
            # Empty, not aborted: an aborted frame never fires `load`, which the page may be waiting for.
            blank = [{"name": "content-type", "value": "text/html"}, {"name": ERROR_HEADER, "value": "frame"}]
            return "Fetch.fulfillRequest", {"responseCode": 200, "responseHeaders": blank, "body": ""}
        return _CONTINUE

    def _has_page(self) -> bool:
        return any(hop.status < 300 for hop in self.hops)

    async def _download(self, hop: Hop, paused_id: str) -> None:
        self.is_downloading = True
        try:
            if not await download(self._tab.session, paused_id, hop):
                code = "page.broke_off_or_undecodable" if "content-encoding" in hop.headers else "page.broke_off"
                self.end(self.error_for(hop.url, message(code)))
        except TaskError as error:
            self.end(error)
        self.is_downloading = False

    async def _saving(self, started: Download) -> None:
        """A download that is never paused: a script built it, or a link asked for it to be saved."""
        if not started.url.startswith(("blob:", "data:")):
            self._tab.notes.warn(message("page.download_not_kept", url=started.url))
        elif self.takes_files and not self.is_downloading and await self._take_built_file(started):
            return
        else:
            self._tab.notes.warn(message("page.built_file_not_kept", name=started.suggested_filename))
        with suppress(Error):
            await started.cancel()

    async def _take_built_file(self, started: Download) -> bool:
        """False when the page has too much to say to be given up for it."""
        self.is_downloading = True
        with suppress(DocumentGoneError):
            await read_page_state(self._tab)
        if is_taken := not self._tab.has_much_text:
            try:
                self._add(await built_file(started), "")
                self.end()
            except TaskError as error:
                self.end(error)
        self.is_downloading = False
        return is_taken

    def _refuse_past(self, limit: int, size: int, url: str) -> None:
        if size > limit:
            self.end(too_large(url, limit))

    def _began(self, event: Any) -> None:
        self._urls[event["requestId"]] = event["request"]["url"]
        if event.get("type") == "Document" and event.get("frameId") == self._tab.top.frame_id:
            self._navigation = event["requestId"]
        elif event.get("type") == "Media":
            self._media.add(event["requestId"])

    def _answered(self, event: Any) -> None:
        """What a service worker answers is never paused."""
        if event["requestId"] == self._navigation and self._navigation not in self._request_ids[-1:]:
            response = event["response"]
            if response.get("fromServiceWorker") or not self.hops:
                self._add(_hop_of(response["url"], response["status"], response["headers"]), self._navigation)

    def _heard(self, event: Any) -> None:
        if event["requestId"] == self._navigation:
            self._statuses[self._navigation] = event
            hop = _hop_of(self._urls[self._navigation], event["statusCode"], event["headers"])
            if hop.status == 401 and password_prompt(hop.headers):  # a window would wait for someone to answer it
                self._add(hop, self._navigation)
                self.end()

    def _arrived(self, event: Any) -> None:
        request_id = event["requestId"]
        self._received[request_id] += event["dataLength"]
        size, url = self._received[request_id], self._urls.get(request_id, "A response")
        if size > MAX_RESOURCE_BYTES:
            self._oversized.add(url)
        if request_id not in self._media:
            self._refuse_past(
                MAX_PAGE_BYTES if request_id == self._navigation else MAX_RESOURCE_STREAM_BYTES, size, url
            )

    def _failed(self, event: Any) -> None:
        request_id, code = event["requestId"], event["errorText"]
        if request_id != self._navigation or code == "net::ERR_ABORTED":
            return
        url, has_hop = self._urls[request_id], request_id in self._request_ids[-1:]
        has_hop = has_hop and self.hops[-1].url == url
        if code in _STATUS_WITHOUT_A_PAGE and (has_hop or request_id in self._statuses):
            if not has_hop:
                heard = self._statuses[request_id]
                self._add(_hop_of(url, heard["statusCode"], heard["headers"]), request_id)
            self.end()
        elif self._received[request_id] and code not in UNDECODABLE:
            self._tab.notes.cut_short(message("page.cut_off", cause=code))
        else:
            self.end(self.error_for(url, code))


def _hop_of(url: str, status: int, headers: dict[str, str]) -> Hop:
    return Hop(url, "GET", status, {name.lower(): value for name, value in headers.items()}, now())
