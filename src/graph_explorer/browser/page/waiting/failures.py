"""The requests of a page that failed, and which of them the page's content may depend on."""

import re
import time
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from playwright.async_api import Page, Request, Response

from graph_explorer.browser.page.waiting.error_bodies import error_in
from graph_explorer.messages import message
from graph_explorer.model.domains import site_of
from graph_explorer.model.recipe import address_matches
from graph_explorer.net.proxy import ERROR_HEADER

_KINDS = {"xhr": "data", "fetch": "data", "eventsource": "data", "script": "script", "document": "frame"}
_ADS_AND_REPORTS = re.compile(
    r"ads?|ad(s|vert)?(server|service|system|frame|slot|sbygoogle|nxs)s?|advert(s|ising|isements?)?|pagead|prebid"
    r"|banners?|doubleclick|googlesyndication|googletag(manager|services)|gtag|gtm|analytics|beacons?|collect|pixel"
    r"|track(er|ing)?|telemetry|heartbeat|ping|keepalive|rum|sentry"
)
_REPORTS_WHEN_POSTED = frozenset({"log", "logs", "event", "metrics", "stats"})
# What a page adds to an address when it asks the same thing again.
_RETRY_NAME = re.compile(r"(?i)_|attempts?|retry(_?count)?|retries|try|nonce|rand(om)?|cb|(no)?cache(_?bust(er)?)?")
_CLOCK_OR_RANDOM = re.compile(r"1\d{9}(\d{3})?|0\.\d{6,}")


@dataclass(frozen=True)
class FailedRequest:
    text: str  # "https://example.org/api/posts answered 500"
    kind: str  # "data", "script" or "frame"
    is_own: bool  # it went to the page's own site, or the type reads its answer
    is_outage: bool  # unlike a 401 or a 404, which a site also gives to a page that is whole
    at: float


class Failures:
    def __init__(self, page: Page) -> None:
        self._page = page
        self.wanted: tuple[str, ...] = ()  # patterns of the responses that the type reads
        self._failed: dict[object, FailedRequest] = {}
        self._arrived: dict[object, set[Request]] = {}  # the tries of each question that were answered
        self._answered: set[Request] = set()

    def since(self, moment: float = 0) -> list[FailedRequest]:
        """Those that no later try has made good, oldest first."""
        return [each for each in self._failed.values() if each.at >= moment]

    def forget_arrivals(self) -> None:
        """After a click or a scroll, a request that was answered before is needed again."""
        self._arrived.clear()

    def forget_all(self) -> None:
        self._failed.clear()
        self._arrived.clear()

    def answered(self, response: Response) -> None:
        request, status = response.request, response.status
        if ERROR_HEADER in response.headers:
            self._note(request, "request.not_fetched", is_outage=True)
        elif status >= 400:
            self._note(request, "request.error_status", status, is_outage=status >= 500 or status in (408, 429))
        elif status < 300 or status == 304:
            self._answered.add(request)

    def ended(self, request: Request) -> None:
        was_answered = request in self._answered
        self._answered.discard(request)
        if request.failure not in (None, "net::ERR_ABORTED"):
            self._note(request, "request.broke_off" if was_answered else "request.not_fetched", is_outage=True)
        elif was_answered:  # Chromium also reports an abort for a body that the page did not read
            question = _question(request)
            self._failed.pop(question, None)
            self._arrived.setdefault(question, set()).add(request)
        elif request.failure and request.resource_type != "document":
            self._note(request, "request.given_up", is_outage=False)

    def check_body(self, response: Response, body: bytes) -> None:
        """Takes back the arrival of a data request whose answer turns out to be an error."""
        if code := error_in(response, body):
            self._arrived.get(_question(response.request), set()).discard(response.request)
            self._note(response.request, code, is_outage=False)

    def may_be_content(self, request: Request) -> str | None:
        """The request's kind. None for the main document, an image, an advertisement, a report and the like."""
        if request.resource_type == "document" and request.frame is self._page.main_frame:
            return None
        if not request.url.startswith("http"):
            return None
        kind = _KINDS.get(request.resource_type)
        if kind is None or self.is_wanted(request.url):
            return kind
        words, frame = _words(request.url), request.frame
        is_report = request.method == "POST" and not _REPORTS_WHEN_POSTED.isdisjoint(words)
        while frame.parent_frame:
            words, frame = words | _words(frame.url), frame.parent_frame
        # A page at /ads is about advertisements, and /api/ads is its data.
        words -= _words(self._page.url)
        return None if is_report or any(map(_ADS_AND_REPORTS.fullmatch, words)) else kind

    def is_own(self, url: str) -> bool:
        page = self._page.url
        return (site_of(url), urlsplit(url).port) == (site_of(page), urlsplit(page).port) or self.is_wanted(url)

    def is_wanted(self, url: str) -> bool:
        return any(address_matches(pattern, url) for pattern in self.wanted)

    def _note(self, request: Request, code: str, status: int | None = None, *, is_outage: bool) -> None:
        kind, question = self.may_be_content(request), _question(request)
        if kind is None or self._arrived.get(question):
            return
        earlier, at = self._failed.get(question), time.monotonic()
        if earlier is None or request.failure is None:  # a status says more than the abort that follows it
            text = message(code, url=request.url, status=status)
            self._failed[question] = FailedRequest(text, kind, self.is_own(request.url), is_outage, at)


def _words(url: str) -> set[str]:
    parts = urlsplit(url.lower())
    return set(re.findall(r"[a-z0-9]+", f"{parts.hostname} {parts.path}"))


def _question(request: Request) -> object:
    """What two tries of one request have in common."""
    while request.redirected_from:
        request = request.redirected_from
    parts = urlsplit(request.url)
    query = tuple(
        (name, value)
        for name, value in parse_qsl(parts.query, keep_blank_values=True)
        if not _RETRY_NAME.fullmatch(name) and not _CLOCK_OR_RANDOM.fullmatch(value or name)
    )
    return request.method, parts.netloc, parts.path, query, request.post_data_buffer
