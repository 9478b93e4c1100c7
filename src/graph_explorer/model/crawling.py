"""The addresses that a task meets: those that a crawl may go on to, and those that are left unopened."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from graph_explorer.messages import message
from graph_explorer.model.claims import Citation
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome

# Each has an entry in the catalogue, under `skipped`. The order is the one in which they are listed.
SkipReason = Literal[
    "action_address",
    "action_token",
    "action_attribute",
    "action_words",
    "max_pages",
    "max_files",
    "depth",
    "robots",
    "calendar",
    "combination",
    "endless_path",
    "repeated",
    "session",
    "variant",
    "excluded",
    "not_included",
    "login",
    "other_site",
]
LeadKind = Literal["page", "file", "alias"]  # an alias is where a redirect ended, and costs nothing of a budget
RedirectCheck = Callable[[str], SkipReason | None]


def check_redirect(check: RedirectCheck | None, url: str) -> None:
    if check and (reason := check(url)):
        shown = url.partition("?")[0]  # the query can hold a token
        raise TaskError(Outcome.REFUSED, message("skipped.redirect", url=shown, why=message(f"skipped.{reason}")))


@dataclass(frozen=True)
class Lead:
    """An address that a task met. With a `reason`, it is not to be opened."""

    url: str
    reason: SkipReason | None = None
    text: str = ""
    kind: LeadKind = "page"
    citation: Citation | None = None
    is_linked: bool = True  # False for an entry of a sitemap
    is_read: bool = False  # the task has opened it, so the crawl does not open it again


@dataclass(frozen=True, kw_only=True)
class CrawlSite:
    """What the first task of a crawl learnt of the site, for the tasks that follow."""

    hosts: tuple[str, ...]
    robots_txt: str = ""


@dataclass(frozen=True, kw_only=True)
class CrawlPosition:
    """Where a task stands in a crawl. The first task has none."""

    site: CrawlSite
    more_pages: int  # how many pages it may read beyond its own, for a type's `next_page` and `follow`
