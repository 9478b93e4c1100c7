"""What an enricher can ask of the network."""

import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import quote, urlsplit

from graph_explorer.messages import message
from graph_explorer.model.crawling import RedirectCheck
from graph_explorer.model.effort import step_key

if TYPE_CHECKING:
    from graph_explorer.model.settings import Setting

API_KEY_PATTERN = r"[!-~]+"
MISSING_STATUSES = (404, 410)

Wait = Literal["settled", "load", "domcontentloaded", "networkidle"]
Consent = Literal["reject", "accept", "leave"]


@dataclass(frozen=True, kw_only=True)
class Click:
    """Selectors in steps are CSS, or XPath when they start with / ./ or (."""

    selector: str
    repeat: bool = False  # until it is gone or adds nothing
    optional: bool = False  # no warning when nothing matches
    submit: bool = False  # may submit a form


@dataclass(frozen=True, kw_only=True)
class KnownRecords:
    """Records already held. Scrolling ends once one of them is on the page."""

    item: str  # the selector of a record
    key: str | None  # the selector of its key, inside the record; None for the record itself
    attr: str | None  # the key's attribute; None for its text
    values: frozenset[str]  # the raw keys, with white space collapsed


@dataclass(frozen=True, kw_only=True)
class DataRecords:
    """A list that is read from the page's JSON responses, for `max_items` and `until_known` to go by."""

    response: str  # an address pattern, which `PageRequest.responses` must also have
    path: str  # JMESPath of the records
    key: str | None  # JMESPath of a record's key; None for the whole record
    known: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Scroll:
    direction: Literal["up", "down"] = "down"
    pane: str | None = None  # None: the page, or the pane that scrolls in its place
    max_items: int | None = None
    until_known: bool = False


@dataclass(frozen=True, kw_only=True)
class WaitFor:
    selector: str


@dataclass(frozen=True, kw_only=True)
class SubmitForm:
    """Fills in a form and submits it. When that fails, the later steps are skipped and the visit has no `effort`."""

    controls: tuple[tuple[str, str], ...]  # the selector of each box or list, with its value
    button: str | None = None  # None presses Enter in the last text box


Step = Click | Scroll | WaitFor | SubmitForm
# These names are stored with visits, so they never change.
_ACTIONS = {Click: "click", Scroll: "scroll", WaitFor: "wait_for", SubmitForm: "submit_form"}


@dataclass(frozen=True, kw_only=True)
class Screenshot:
    full_page: bool = True
    selector: str | None = None


@dataclass(frozen=True)
class PageRequest:
    """One visit by the browser, in a fresh document."""

    url: str
    wait: Wait = "settled"
    wait_for: str | None = None
    patience_s: float | None = None  # once the page has loaded, stop waiting for an element after this long, quietly
    consent: Consent = "reject"
    steps: tuple[Step, ...] = ()
    items: tuple[str, ...] = ()  # selectors of the records to be read, which `max_items` counts
    known: tuple[KnownRecords, ...] = ()
    data: tuple[DataRecords, ...] = ()
    responses: tuple[str, ...] = ()  # address patterns; each matching body becomes a `response` capture
    screenshot: Screenshot | Literal["if_logged_in"] | None = "if_logged_in"
    resources: bool = True  # keep what a replay needs
    judge: bool = True  # False: hand back error pages, challenges and walls, with no retry
    full_browser: bool = False  # the browser of a login window, which sites can tell from the quicker headless shell
    cookies: dict[str, str] = field(default_factory=dict, hash=False)  # for this visit; the profile keeps its own
    may_be_missing: bool = False  # hand back a "not found" page, which the caller can read as an answer
    redirect_check: RedirectCheck | None = field(default=None, compare=False)  # a reason stops the redirect

    @property
    def effort(self) -> tuple[str, ...]:
        """What is done beyond loading the page. A stored visit serves a request whose effort it covers."""
        waits = () if self.wait_for is None else (WaitFor(selector=self.wait_for),)
        return (*(step_key(_ACTIONS[type(each)], vars(each)) for each in (*waits, *self.steps)), *self.responses)


@dataclass(frozen=True, kw_only=True)
class WindowRequest:
    """A page whose challenge only a person can answer."""

    url: str
    notice: str  # tells the person why a window has opened
    is_passed: Callable[[bytes, str, int], bool]  # is given the DOM, the address and the status of what is shown


@dataclass(frozen=True, kw_only=True)
class ApiKey:
    """Says how a service takes its key, without holding the key. The fetcher adds it, and masks it in the answer."""

    header: str = "Authorization"
    prefix: str = ""  # such as "Bearer "
    query: str | None = None  # the key goes in this query parameter instead of a header
    basic: bool = False  # the key is the user name of HTTP Basic authentication, with an empty password
    required: bool = True  # False: the service also answers without a key
    description: str = ""  # such as where to get one
    setting: str = ""  # a `Service` fills in the rest: the secret's name, and the only host that may receive it
    service_url: str = ""
    default_url: str = ""  # the service's address when the person has set none

    def declared_for(self, service_id: str, service_name: str) -> "Setting":
        from graph_explorer.model.settings import Setting

        description = self.description or message("setting.key_of", service=service_name)
        return Setting(f"{service_id}_api_key", description, required=self.required, kind="secret")

    def added_to(self, request: "HttpRequest", key: str) -> "HttpRequest":
        """The request follows no redirect, since the new address could belong to someone else."""
        from w3lib.url import add_or_replace_parameter

        if self.query:
            return replace(request, url=add_or_replace_parameter(request.url, self.query, key), follow_redirects=False)
        value = f"Basic {_basic(key)}" if self.basic else self.prefix + key
        return replace(request, headers=request.headers | {self.header: value}, follow_redirects=False)

    def spellings(self, key: str) -> list[str]:
        """The forms in which an answer can quote the key, longest first."""
        in_json = json.dumps(key)[1:-1]
        forms = {key, quote(key), quote(key, safe=""), in_json, in_json.replace("/", "\\/"), _basic(key).rstrip("=")}
        return sorted(forms, key=len, reverse=True)


def _basic(key: str) -> str:
    return b64encode((key if ":" in key else f"{key}:").encode()).decode()


def origin_of(url: str) -> tuple[str, str]:
    parts = urlsplit(url.lower())
    return parts.scheme, parts.netloc.removesuffix(":443" if parts.scheme == "https" else ":80")


@dataclass(frozen=True)
class HttpRequest:
    """One plain HTTP request, with no cookies of any profile."""

    url: str
    method: Literal["GET", "POST"] = "GET"
    form: dict[str, str] | None = None
    headers: dict[str, str] = field(default_factory=dict)
    follow_redirects: bool = True
    timeout_s: float = 30
    # "page": error statuses, challenges, login walls and empty shells end the task.
    # "service": only a 429 or a server error that outlasts the retries does. "none": nothing does, and no retry.
    judge: Literal["page", "service", "none"] = "page"
    api_key: ApiKey | None = None
    turn: tuple[str, float] | None = None  # the key and delay of `Context.wait_turn`, awaited before every try
    json: Any = None  # the body of a POST, in place of `form`
    redirect_check: RedirectCheck | None = field(default=None, compare=False)  # a reason stops the redirect


# A visit calls this with the number of connections that its page holds open while it only waits, and with None when
# the page is at work again.
NoteWaiting = Callable[[int | None], None]


def ignore_waiting(connections: int | None) -> None:
    """The `NoteWaiting` of a page that keeps its place however long it waits."""
