"""Finding the boxes that rotate although nothing in their markup says so: they differ again at once."""

from collections import defaultdict
from contextlib import suppress

from graph_explorer.extract.changes.blocks import PageContent
from graph_explorer.extract.changes.noise import content_of
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.context import Context
from graph_explorer.model.errors import GxError
from graph_explorer.model.params import BrowserParams
from graph_explorer.model.requests import PageRequest
from graph_explorer.operations.watching.page_changes import Pages, Revisit
from graph_explorer.operations.workspace import Workspace

_MOST_SECOND_VISITS = 3
_MOST_LINES = 12


def rotating_places(workspace: Workspace, revisits: list[Revisit], pages: Pages, muted: list[str]) -> list[str]:
    """Visits a page again if the words of a small part of it were all replaced. That visit is not stored."""
    found: list[str] = []
    visits_left = _MOST_SECOND_VISITS
    for each in revisits:
        old, new = (one and one.capture("dom") for one in (next(reversed(each.earlier), None), each.visit))
        if not (old and new and each.visit) or each.visit.effort or each.has_records or old.sha256 == new.sha256:
            continue
        shown = pages.content(new)
        suspects = _replaced(pages.content(old), shown, new) - {*found, *pages.rotating}
        if suspects and visits_left:
            visits_left -= 1
            with suppress(GxError):
                again = PageContent(_visit_again(workspace, each.visit), new.url, muted)
                found += sorted(suspects & _replaced(shown, again, new))
    return found


def _replaced(old: PageContent, new: PageContent, capture: Capture) -> set[str]:
    """The places of which no line is left, on a page that is mostly the same. Other digits are not other words."""
    before, after = (_lines_by_place(each, capture) for each in (old, new))
    places = {place for place in before.keys() & after if before[place].isdisjoint(after[place])}
    places = {place for place in places if len(after[place]) <= _MOST_LINES}
    return places if sum(len(after[place]) for place in places) * 2 <= len(new.lines) else set()


def _lines_by_place(page: PageContent, capture: Capture) -> dict[str, set[str]]:
    lines: defaultdict[str, set[str]] = defaultdict(set)
    for block in page.blocks(set()):
        lines[block.place].add("".join(filter(str.isalpha, content_of(block.parts, capture.captured_at).text)))
    return lines


def _visit_again(workspace: Workspace, visit: Visit) -> bytes:
    async def work(ctx: Context) -> bytes:
        request = PageRequest(visit.url, screenshot=None, resources=False)
        dom = (await (ctx.render(request) if visit.rendered else ctx.fetch(visit.url))).capture("dom")
        return ctx.read(dom) if dom else b""

    return workspace.runner.try_out(work, workspace.types, BrowserParams(browser_profile=visit.profile or "default"))
