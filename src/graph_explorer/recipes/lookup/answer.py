"""What the page that a search led to says: its results, or that there are none."""

from dataclasses import dataclass, replace

from graph_explorer.model.lookup import Lookup
from graph_explorer.recipes.lookup.entries import SiteEntry
from graph_explorer.recipes.reading.page import CapturedPage
from graph_explorer.recipes.reading.paging import NextPage, next_page
from graph_explorer.recipes.reading.reader import read_fields


@dataclass(frozen=True)
class SiteAnswer:
    entries: list[SiteEntry]
    says_none: bool  # with entries too, those are only the site's suggestions
    more: NextPage

    @property
    def has_more(self) -> bool:
        return bool(self.more.url or self.more.unreachable)

    def followed_by(self, later: "SiteAnswer") -> "SiteAnswer":
        """A page that repeats the results, or says that there are no more, is the last. An unreadable one is not."""
        known = {each.id for each in self.entries}
        if new := [each for each in later.entries if each.id not in known]:
            return SiteAnswer([*self.entries, *new], self.says_none, later.more)
        return replace(self, more=NextPage(unreachable=not (later.entries or later.says_none)))


def read_site_answer(page: CapturedPage, lookup: Lookup) -> SiteAnswer:
    signs = read_fields(page, (lookup.none,), [])[lookup.none.name].items if lookup.none else []
    says_none = page.visit.status in lookup.none_statuses or any(each.value is not False for each in signs)
    rows = read_fields(page, (lookup.results,), [])[lookup.results.name].items if lookup.results else []
    entries = [
        SiteEntry({name: value for name, value in row.data.items() if name != "url"}, row.citation, row.data.get("url"))
        for row in rows
        if row.data["name"]
    ]
    # A table often shows its notice in a row, which is then the only one without a link.
    distinct = {entry.id: entry for entry in reversed(entries) if entry.url or not says_none}
    more = next_page(page, lookup.next_page) if lookup.next_page and (distinct or says_none) else NextPage()
    return SiteAnswer(list(reversed(distinct.values())), says_none, more)
