"""Everything an enricher can do beyond computing. It never sees the database, a path or a profile file."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Protocol

from graph_explorer.model.captures import Capture, CaptureKind, Visit
from graph_explorer.model.claims import Mention, PossibleMatch
from graph_explorer.model.crawling import CrawlPosition, CrawlSite, Lead
from graph_explorer.model.names_models import NamesModels
from graph_explorer.model.requests import HttpRequest, PageRequest, WindowRequest
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types


@dataclass(frozen=True, kw_only=True)
class Configuration:
    """The settings that enrichers read."""

    services: dict[str, str] = field(default_factory=dict)  # the base address of each service, such as "rdap"
    engines_yaml: str = ""  # the text of the app folder's engines.yaml
    entity_model: str = ""  # a model's name or folder; empty for the default
    api_keys: frozenset[str] = frozenset()  # the names of the key settings that have a value
    settings: dict[str, str] = field(default_factory=dict)  # every declared setting that is no secret, by name


@dataclass(frozen=True, kw_only=True)
class DnsAnswer:
    name_exists: bool
    records: tuple[str, ...]  # each as in a zone file, without name, class or type
    capture: Capture  # the server's reply


@dataclass(frozen=True, kw_only=True)
class SavedLogin:
    profile: str
    cookie_count: int
    last_url: str | None
    message: str  # "session linkedin saved, 15 cookies"


@dataclass(frozen=True, kw_only=True)
class CoolDown:
    until: str
    reason: str


class Context(Protocol):
    """Network methods are paced, checked against the address policy, and raise `TaskError` when they fail."""

    @property
    def types(self) -> Types: ...

    @property
    def configuration(self) -> Configuration: ...

    @property
    def crawl_position(self) -> CrawlPosition | None:
        """None unless a crawl queued this task."""

    async def fetch(self, request: HttpRequest | str) -> Visit:
        """Plain HTTP. The visit's warnings, and the reason if it was cut short, become the task's."""

    async def render(self, request: PageRequest | str) -> Visit:
        """As `fetch`, in the browser, with the profile and deadline of the task's `BrowserParams`."""

    async def resolve(self, name: str, record_type: str) -> DnsAnswer: ...

    async def login(self, url: str) -> SavedLogin:
        """Opens a window, and returns when the person has closed it."""

    async def offer_window(self, request: WindowRequest) -> bool:
        """Shows a challenge to the person, and says whether the page is worth asking for again.

        It is false when there is no screen or nobody answers in time. After an answer, the site's cool-down has
        ended, and the run's `full_browser` pages open in that window for as long as the person leaves it open.
        """

    def alone(self, key: str) -> AbstractAsyncContextManager[None]:
        """Only one task of the run at a time is inside `async with ctx.alone(key)`."""

    def leave_pending(self, key: str, why: str) -> None:
        """The run's tasks that would enter `ctx.alone(key)` from now on stay `pending`, with this message."""

    async def wait_turn(self, key: str, delay_s: float) -> None:
        """Waits until at least `delay_s` has passed since any process last took a turn on `key`."""

    def cool_down(self, url: str, scope: str = "") -> CoolDown | None:
        """Whether the site of `url` is being left alone. A login window on that site ends it."""

    def start_cool_down(self, url: str, seconds: float, reason: str, scope: str = "") -> CoolDown:
        """`scope` tells apart services that share one site."""

    async def screen(
        self, node: Subject, lists: Sequence[str] = (), threshold: float | None = None
    ) -> list[PossibleMatch]:
        """The node's hits in the named watchlists, or in all. The task's message names the lists and their dates."""

    def names_models(self) -> NamesModels:
        """The models for `parsers.find_names`, which are downloaded at first need."""

    async def find_mentions(self, node: Subject) -> list[Mention]:
        """Where a document mentions the project's entities, or where the project's documents mention an entity."""

    def read(self, stored: Capture | str) -> bytes:
        """The bytes of a capture, or of a body that a `network` capture names by its hash."""

    def keep(self, kind: CaptureKind, url: str, data: bytes, media_type: str) -> Capture:
        """Stores bytes so that a claim can cite them."""

    def looked_for(self, *topics: str) -> None:
        """Names topics that were examined, so that finding nothing there withdraws the earlier claims.

        One that ends in `*` stands for every topic that starts with the rest of it.
        """

    def start_crawl(self, site: CrawlSite) -> None:
        """Makes this task the first of a crawl. Its params must have `depth`, `max_pages` and `max_files`."""

    def report_leads(self, leads: Sequence[Lead]) -> None:
        """The run lists those with a `reason` as skipped. A crawl queues the others as tasks."""

    def stand_in_for(self, enricher: str) -> None:
        """The task's claims are committed in that enricher's name, and so replace what it said before."""

    def warn(self, warning: str) -> None: ...

    def cut_short(self, reason: str) -> None:
        """Marks the task incomplete: its claims add to the earlier ones and withdraw none."""

    def say(self, message: str) -> None:
        """Sets the task's message."""

    def nothing_there(self, message: str) -> None:
        """The source itself says that there is nothing: the outcome is `empty`."""
