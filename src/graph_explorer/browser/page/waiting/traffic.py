"""What a page is still waiting for from the network."""

import asyncio
import re
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import urlsplit

from playwright.async_api import Page, Request, Response, WebSocket

from graph_explorer.browser.page.waiting.failures import Failures
from graph_explorer.messages import message

DATA_TYPES = frozenset({"xhr", "fetch", "eventsource"})
SLOW_ANSWER_S = 0.8

_LISTENING = re.compile(
    r"(?i)(^|[^a-z])((long.?)?poll(ing)?|comet(d)?|subscribe|listen|socket\.io|sockjs|signalr|message.?bus|realtime)"
    r"([^a-z]|$)"
)
_REPORTING = re.compile(r"(?i)(^|[^a-z])(beacon|collect|heartbeat|ping|telemetry|keep.?alive)([^a-z]|$)")
_CACHE_BUSTER = re.compile(r"\d*\.\d{6,}|\d{10,}")
_NEXT_QUESTION_S = 3.0
_MOST_FAILURES = 50
_JOB_IS_RUNNING = re.compile(
    rb'(?i)"(status|state)"\s*:\s*"(pending|processing|queued|in.?progress|working)"|"(done|ready|finished)"\s*:\s*false'
)


def is_report(url: str) -> bool:
    return bool(_REPORTING.search(urlsplit(url).path))


class Role(Enum):
    DOCUMENT = auto()  # the main frame's
    CONTENT = auto()  # data, scripts, styles and frames
    PICTURE = auto()  # images and fonts
    LISTENING = auto()  # stays open by design
    REPEATED = auto()  # asked twice already, to no effect
    UNAWAITED = auto()  # slow, and no script waits for it
    ROUTINE = auto()  # reports and media


_FILE_ROLES = dict.fromkeys(("image", "font"), Role.PICTURE) | dict.fromkeys(
    ("media", "texttrack", "other"), Role.ROUTINE
)


@dataclass
class OpenRequest:
    url: str
    role: Role
    started: float


class Traffic:
    def __init__(self, page: Page) -> None:
        self._page = page
        self.open: dict[Request, OpenRequest] = {}
        self.last_answer = 0.0  # when something that can change the page last arrived
        self.last_repeat = 0.0  # when a request that was asked before last ended
        self._has_asked_by_script = False
        self.unread = 0  # bodies on their way to `note_data`
        self.failures = Failures(page)
        self._sockets: list[WebSocket] = []
        self._some_ended = asyncio.Event()
        self._asked: Counter[str] = Counter()
        self._reports: set[str] = set()
        self._running_jobs: dict[str, float] = {}
        page.on("request", self._began)
        page.on("response", self._answered)
        page.on("requestfinished", self._ended)
        page.on("requestfailed", self._ended)
        page.on("websocket", self._connected)

    def stop(self) -> None:
        self._page.remove_listener("request", self._began)
        self._page.remove_listener("response", self._answered)
        self._page.remove_listener("requestfinished", self._ended)
        self._page.remove_listener("requestfailed", self._ended)
        self._page.remove_listener("websocket", self._connected)

    def forget_repeats(self) -> None:
        """After a click, a scroll or new content, the same request as before can bring something new."""
        self._asked.clear()
        self._reports.clear()
        for each in self.waiting_for(Role.REPEATED):
            each.role = Role.CONTENT

    def note_report(self, url: str) -> None:
        """Stops counting an address whose answers the page does not read."""
        self._reports.add(_CACHE_BUSTER.sub("", url))
        for each in self.open.values():
            if each.url == url:
                each.role = Role.ROUTINE

    def note_unawaited(self, urls: set[str]) -> None:
        """Each is still given a moment, so that an ordinary answer or failure is recorded."""
        for each in (*self.waiting_for(Role.CONTENT), *self.waiting_for(Role.UNAWAITED)):
            is_slow = time.monotonic() - each.started > SLOW_ANSWER_S
            is_dropped = is_slow and each.url in urls and not self.failures.is_wanted(each.url)
            each.role = Role.UNAWAITED if is_dropped else Role.CONTENT

    def note_awaited(self, urls: set[str]) -> None:
        """A file counts as content for as long as a script listens for it."""
        for request, each in self.open.items():
            if request.resource_type in _FILE_ROLES and not is_report(each.url):
                each.role = Role.CONTENT if each.url in urls else _FILE_ROLES[request.resource_type]

    def waiting_for(self, role: Role, since: float = 0) -> list[OpenRequest]:
        return [each for each in self.open.values() if each.role is role and each.started >= since]

    def not_arrived(self) -> dict[str, str]:
        """Returns the failed and unanswered requests, for `VisitSummary.failed_requests`."""
        unanswered = {
            message("request.unanswered", url=each.url): kind
            for request, each in self.open.items()
            if each.role is Role.CONTENT and (kind := self.failures.may_be_content(request))
        }
        failed = {each.text: each.kind for each in self.failures.since()}
        return dict(list((failed | unanswered).items())[:_MOST_FAILURES])

    def may_lack(self, since: float, *, from_any_site: bool) -> bool:
        """Whether an unanswered request may hold some of the page's content."""
        waiting = (key for key, each in self.open.items() if each.role is Role.CONTENT and each.started >= since)
        failures = self.failures
        return any(failures.may_be_content(each) and (from_any_site or failures.is_own(each.url)) for each in waiting)

    async def until_answered(self, since: float, longest_s: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(longest_s):
                while self.waiting_for(Role.CONTENT, since):
                    self._some_ended.clear()
                    await self._some_ended.wait()

    @property
    def is_listening(self) -> bool:
        """Whether a socket, an event stream, a long poll or a worker could bring something at any time."""
        has_socket = any(not socket.is_closed() for socket in self._sockets)
        return has_socket or bool(self._page.workers) or bool(self.waiting_for(Role.LISTENING))

    @property
    def shows_scripts(self) -> bool:
        """Whether the traffic shows a script at work, even one that has removed its own element."""
        return self._has_asked_by_script or self.is_listening

    @property
    def job_is_running(self) -> bool:
        """Whether the server's last word on something that the page keeps asking about was "not yet"."""
        asked_again = {urlsplit(each.url).path for each in self.open.values()}
        return any(path in asked_again or time.monotonic() < until for path, until in self._running_jobs.items())

    def note_data(self, response: Response, body: bytes) -> None:
        self.failures.check_body(response, body)
        self._note_job(response, is_running=len(body) < 500 and bool(_JOB_IS_RUNNING.search(body)))

    def _note_job(self, response: Response, *, is_running: bool) -> None:
        if response.request.method != "GET":
            return
        path = urlsplit(response.url).path
        if is_running or response.status == 202:
            self._running_jobs[path] = time.monotonic() + _NEXT_QUESTION_S
        elif self._running_jobs.pop(path, None) is not None:
            self.last_answer = time.monotonic()

    def _began(self, request: Request) -> None:
        role = self._role_of(request)
        self._has_asked_by_script |= request.resource_type in (*DATA_TYPES, "script")
        self.open[request] = OpenRequest(request.url, role, time.monotonic())

    def _role_of(self, request: Request) -> Role:
        kind, path = request.resource_type, urlsplit(request.url).path
        if kind == "document":
            return Role.DOCUMENT if request.frame is self._page.main_frame else Role.CONTENT
        if kind in ("script", "stylesheet"):
            return Role.CONTENT
        if kind in _FILE_ROLES:
            return _FILE_ROLES[kind]
        if kind not in DATA_TYPES or is_report(request.url) or _CACHE_BUSTER.sub("", request.url) in self._reports:
            return Role.ROUTINE
        if kind == "eventsource" or _LISTENING.search(path):
            return Role.LISTENING
        key = _CACHE_BUSTER.sub("", f"{request.method} {request.url} {request.post_data_buffer!r}")
        self._asked[key] += 1
        return Role.REPEATED if self._asked[key] > 2 else Role.CONTENT

    def _answered(self, response: Response) -> None:
        request = response.request
        if not (waiting := self.open.get(request)):
            return
        self.failures.answered(response)
        if waiting.role is Role.DOCUMENT and not 300 <= response.status < 400 and response.status != 204:
            self.open = {request: waiting}  # no end is reported for the requests of the document before
            self._running_jobs.clear()
            self.failures.forget_all()
        elif response.headers.get("content-type", "").startswith("text/event-stream"):
            waiting.role = Role.LISTENING
        elif response.status == 202 and request.resource_type in DATA_TYPES and waiting.role is not Role.ROUTINE:
            self._note_job(response, is_running=True)  # its body may never be read

    def _ended(self, request: Request) -> None:
        waiting = self.open.pop(request, None)
        self._some_ended.set()
        if waiting:
            self.failures.ended(request)
        if waiting and waiting.role in (Role.CONTENT, Role.LISTENING):
            self.last_answer = time.monotonic()
        elif waiting and waiting.role is Role.REPEATED:
            self.last_repeat = time.monotonic()

    def _connected(self, socket: WebSocket) -> None:
        self._sockets = [*(each for each in self._sockets if not each.is_closed()), socket]
