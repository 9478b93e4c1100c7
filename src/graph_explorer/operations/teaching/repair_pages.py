"""The stored pages of a type, each with its newest capture and its earlier ones."""

from collections.abc import Iterator

from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Visit
from graph_explorer.model.errors import GxError
from graph_explorer.operations.workspace import Workspace
from graph_explorer.recipes.repair.history import EarlierPage
from graph_explorer.recipes.repair.pages import IndexedPage
from graph_explorer.store.queries.graph import NodeRow
from graph_explorer.store.queries.read_values import values_by_capture


class StoredPages:
    def __init__(self, workspace: Workspace, type_name: str) -> None:
        self._store = workspace.store
        self._nodes = list(self._store.graph.select([type_name], None, -1, 0))
        self.latest: dict[int, tuple[NodeRow, Visit]] = {}
        self.captured_twice = 0
        self.warnings: list[str] = []

    def newest_pages(self) -> Iterator[tuple[NodeRow, IndexedPage]]:
        return ((node, self._page(visit)) for node, visit in self.latest.values())

    def histories(self) -> Iterator[tuple[NodeRow, IndexedPage, list[EarlierPage]]]:
        """Each page with its newest capture and some earlier ones. It also fills `latest`."""
        for node in self._nodes:
            group = self._store.graph.group(node.id)
            firsts = (reading[0] for reading in self._store.sources.readings(group))
            pages = [each for each in firsts if each.capture("dom", "file") and (each.status or 200) < 400]
            visits = list({(each.captured_at, each.url): each for each in pages}.values())
            if not visits:
                continue
            stored = values_by_capture(self._store.db, group) if visits[1:] else {}
            try:
                latest = self._page(visits[0])
                earlier = [EarlierPage(self._page(each), stored.get(_sha(each), {})) for each in _spread(visits)]
            except GxError as error:
                self.warnings.append(joined(message("repair.unreadable", node=f"n{node.id}"), str(error)))
                continue
            self.latest[node.id] = node, visits[0]
            self.captured_twice += bool(earlier)
            yield node, latest, earlier

    def _page(self, visit: Visit) -> IndexedPage:
        page = IndexedPage(visit, lambda capture: self._store.evidence.read(capture.sha256))
        page.root  # noqa: B018 - a damaged file fails here
        return page


def _sha(visit: Visit) -> str:
    dom = visit.capture("dom")
    return dom.sha256 if dom else ""


def _spread(visits: list[Visit]) -> list[Visit]:
    """Earlier visits at doubling distances, and the first one, so that a year of nightly captures is quick too."""
    newest_of_each = {
        tuple(each.sha256 for each in visit.captures if each.kind in ("dom", "file")): visit
        for visit in reversed(visits[1:])
    }
    distinct = sorted(newest_of_each.values(), key=visits.index)
    last = len(distinct) - 1
    return [visit for number, visit in enumerate(distinct) if number & (number - 1) == 0 or number == last]
