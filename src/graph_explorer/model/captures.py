"""Evidence: stored bytes, and the visit to an address that produced them."""

from dataclasses import dataclass, field
from typing import Literal

CaptureKind = Literal["response", "dom", "text", "screenshot", "file", "network"]


@dataclass(frozen=True, kw_only=True)
class Capture:
    """Stored bytes, named by their hash. `profile` is None when no browser profile took part."""

    kind: CaptureKind
    url: str
    sha256: str
    size: int
    media_type: str
    captured_at: str
    profile: str | None = None
    logged_in: bool = False


@dataclass(frozen=True, kw_only=True)
class VisitSummary:
    """What is known of one visit, apart from its bytes."""

    url: str  # as requested
    final_url: str
    status: int | None
    captured_at: str
    media_type: str = ""  # of the main response, lower case and without parameters
    headers: dict[str, str] = field(default_factory=dict)  # lower-case names; never a cookie or a credential
    redirects: tuple[str, ...] = ()  # the addresses passed through before `final_url`
    filename: str | None = None  # of a download
    rendered: bool = False  # by a browser, not plain HTTP
    profile: str | None = None
    logged_in: bool = False
    consent: str | None = None  # what was done about a cookie banner
    effort: tuple[str, ...] = ()  # `PageRequest.effort`, to tell whether this visit can stand in for another
    cut_short: str | None = None  # why a deadline or a cap ended the reading early
    warnings: tuple[str, ...] = ()
    # What became of each request that may have held content and did not arrive, with its kind: data, script or frame.
    failed_requests: dict[str, str] = field(default_factory=dict)
    unread: str | None = None  # why all or part of the content gave no text, so that a search cannot cover it
    # The language and the confidence of each page whose text came from OCR, by number. "0" is text that is on no page.
    ocr: dict[str, tuple[str, float | None]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Visit(VisitSummary):
    """A visit whose bytes are in the evidence folder."""

    captures: tuple[Capture, ...] = ()

    def capture(self, *kinds: CaptureKind) -> Capture | None:
        """The first capture of the first of `kinds` that this visit has."""
        return next((each for kind in kinds for each in self.captures if each.kind == kind), None)


@dataclass(frozen=True, kw_only=True)
class Part:
    """Bytes that will become a capture."""

    kind: CaptureKind
    url: str
    data: bytes
    media_type: str


@dataclass(frozen=True, kw_only=True)
class Exchange:
    """One response of a visit, redirects included. It becomes an entry of the `network` capture."""

    url: str
    method: str
    status: int
    headers: dict[str, str]
    time: str
    resource_type: str  # "document", "script", "xhr", "fetch", "image"...
    body: bytes | None  # after content decoding; None when it is not kept


@dataclass(frozen=True, kw_only=True)
class RawVisit(VisitSummary):
    """A visit whose bytes are still in memory. The main `response` or `file` comes before other responses."""

    parts: tuple[Part, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    declined: str | None = None  # a sentence about a confirm() or prompt() that the browser cancelled

    def part(self, *kinds: CaptureKind) -> Part | None:
        return next((each for kind in kinds for each in self.parts if each.kind == kind), None)
