"""The interface of a middleware, and the data that passes down and up the chain."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from graph_explorer.home.profiles import ProfileLimits
from graph_explorer.messages import Message, joined
from graph_explorer.model.captures import RawVisit
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.requests import HttpRequest, NoteWaiting, PageRequest, ignore_waiting
from graph_explorer.runs.fetching.resources import FetchResources

if TYPE_CHECKING:
    from graph_explorer.browser.pool import HeldProfile


@dataclass(frozen=True)
class FetchAttempt:
    """A plain or browser request on its way down the chain. A plain one has the defaults, and so no profile."""

    request: HttpRequest | PageRequest
    params: BrowserParams = field(default_factory=BrowserParams)
    profile: str = ""
    limits: ProfileLimits = field(default_factory=ProfileLimits)
    logged_in: bool = False
    login_selector: str | None = None  # the profile's `logged_in_if`, where it applies to this address
    retries: int = 0  # how many tries came before this one
    lease: "HeldProfile | None" = None
    note_waiting: NoteWaiting = ignore_waiting

    @property
    def url(self) -> str:
        return self.request.url

    @property
    def is_judged(self) -> bool:
        """An enricher that judges the answers itself gets error pages and walls back, with no retry."""
        return self.request.judge not in ("none", False)


@dataclass(frozen=True)
class FetchFailure:
    """Why a visit is not the page that was asked for, and what the user can do about it."""

    outcome: Outcome
    cause: Message
    next_step: str
    is_bot_defence: bool = False  # a challenge or a 429
    is_final: bool = False  # no retry, whatever the status

    @property
    def text(self) -> Message:
        return joined(self.cause, self.next_step)


@dataclass(frozen=True)
class FetchResult:
    """What comes back up the chain. When nothing answered at all, a TaskError is raised instead."""

    visit: RawVisit
    failure: FetchFailure | None = None


Send = Callable[[FetchAttempt], Awaitable[FetchResult]]


class Middleware(ABC):
    """One policy. It can refuse or change the attempt, `send` it down the rest of the chain, and change the result."""

    def __init__(self, resources: FetchResources) -> None:
        self.resources = resources

    @abstractmethod
    async def process(self, attempt: FetchAttempt, send: Send) -> FetchResult: ...
