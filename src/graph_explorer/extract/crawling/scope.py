"""Which addresses a crawl may open: those of its site that robots.txt and the user's patterns allow."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import unquote, urlsplit

from protego import Protego

from graph_explorer.extract.actions.links import redirect_refusal
from graph_explorer.extract.crawling.addresses import is_file_address, site_host
from graph_explorer.extract.walls.login_addresses import is_login_address
from graph_explorer.model.crawling import CrawlSite, SkipReason

ROBOT_NAME = "graph_explorer"
_ACCOUNT_FORM = re.compile(
    r"(?i)[?&](?:mode|action|do)=(?:login|register|sendpassword)\b|Special:(?:UserLogin|CreateAccount)"
    r"|/(?:sign[-_]?up|(?:accounts?|users?|auth)/register)(?:\.\w+|/)?(?:\?|$)"
)


@lru_cache(maxsize=8)
def _parsed(robots_txt: str) -> Protego:
    return Protego.parse(robots_txt)


class CrawlScope:
    def __init__(self, site: CrawlSite, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self.site, self._include, self._exclude = site, include, exclude
        self._robots = _parsed(site.robots_txt)

    @property
    def delay_s(self) -> float:
        """The pause between two pages that robots.txt asks for."""
        return float(self._robots.crawl_delay(ROBOT_NAME) or 0)

    def refusal(self, url: str) -> SkipReason | None:
        """What forbids an address however it is reached, also by a redirect."""
        try:
            if site_host(url) not in self.site.hosts:
                return "other_site"
        except ValueError:
            return "other_site"
        if _matches(url, self._exclude):
            return "excluded"
        return None if self._robots.can_fetch(url, ROBOT_NAME) else "robots"

    def redirect_refusal(self, url: str) -> SkipReason | None:
        """A redirect to a login form is followed wherever it leads, so that a lost login is reported as one."""
        return redirect_refusal(url) or (None if is_login_address(url) else self.refusal(url))

    def reason_to_skip(self, url: str, *, is_file: bool = False) -> SkipReason | None:
        """Files are often kept apart from the pages that link to them, so `include` applies only to pages."""
        if refusal := self.refusal(url):
            return refusal
        if is_file or is_file_address(url):
            return None
        if self._include and not _matches(url, self._include):
            return "not_included"
        return "login" if is_login_address(url) or _ACCOUNT_FORM.search(url) else None


def sitemaps_named_in(robots_txt: str) -> list[str]:
    return list(_parsed(robots_txt).sitemaps)


def _matches(url: str, patterns: Sequence[str]) -> bool:
    """A pattern with no `*` may stand anywhere in the address. One with a `*` must reach its end, or its query."""
    path = urlsplit(url).path
    spellings = {unquote(each).casefold() for each in (url, url.partition("?")[0], path)}
    globs = (unquote(each).casefold().replace("[", "[[]").replace("?", "[?]") for each in patterns)
    return any(fnmatchcase(each, f"*{glob}" if "*" in glob else f"*{glob}*") for glob in globs for each in spellings)
