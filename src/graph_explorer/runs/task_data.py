"""What goes into a task and what comes out. Both are plain data, so a task can run anywhere."""

from dataclasses import dataclass, field
from typing import Any

from graph_explorer.model.captures import Capture, RawVisit
from graph_explorer.model.claims import Claim
from graph_explorer.model.context import Configuration
from graph_explorer.model.crawling import CrawlPosition, CrawlSite, Lead
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types


@dataclass(frozen=True, kw_only=True)
class TaskInput:
    enricher: str
    params: dict[str, Any]
    subject: Subject
    types: Types
    configuration: Configuration
    by_hand: RawVisit | None = None  # a page that a person captured, which stands in for the browser
    crawl_position: CrawlPosition | None = None
    is_found_link: bool = False  # no person gave the address, so it may not redirect to one that acts


@dataclass(kw_only=True)
class TaskResult:
    """The enricher's context fills this in while the task runs."""

    outcome: Outcome = Outcome.OK
    complete: bool = True
    message: str = ""
    warnings: list[str] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    captures: list[Capture] = field(default_factory=list)
    looked_for: list[str] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)
    crawl_site: CrawlSite | None = None
    stands_in_for: str | None = None

    @classmethod
    def failed(cls, outcome: Outcome, text: str) -> "TaskResult":
        return cls(outcome=outcome, complete=False, message=text)
