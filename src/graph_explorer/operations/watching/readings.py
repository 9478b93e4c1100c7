"""Which readings of a watch are compared, which of them were complete, and where the watch cannot see."""

import re
from collections import Counter, defaultdict
from typing import Literal

from graph_explorer.messages import joined
from graph_explorer.messages.coded import parts_of
from graph_explorer.model.outcomes import SUCCEEDED, Outcome
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store
from graph_explorer.store.watches import WatchRow

Cause = Literal["login_required", "blocked", "layout_changed", "failed", "partial", "overdue"]
_CAUSES: dict[Outcome, Cause] = {
    Outcome.LOGIN_REQUIRED: "login_required",
    Outcome.BLOCKED: "blocked",
    Outcome.LAYOUT_CHANGED: "layout_changed",
}
_UNMATCHED = ("selector.no_match", "selector.no_record", "selector.no_regex_match", "extract.list_gone")
_NOT_READ = "extract.not_read"
_ON_PURPOSE = ("step.reached_known", "skipped.all_named", "skipped.some_named")
_PAGE_NUMBER = re.compile(r"(?i)[?&/](?:page|pagina|p|pg|start|offset)[=/-]?\d+/?")


class Readings:
    """The runs that a watch has compared, and its latest `run`.

    A warning that the first reading of a node gave too, such as that of a cap, is how the person set the run up.
    """

    def __init__(self, store: Store, watch: WatchRow, run: int) -> None:
        self._store, self.run = store, run
        self._tasks = {
            task.id: task for each in (*store.watches.runs(watch.id), run) for task in store.runs.tasks(each)
        }
        self._usual: dict[tuple[int, str], set[tuple[str, str]]] = {}
        for each in self._tasks.values():
            if each.outcome in SUCCEEDED:
                self._usual.setdefault((each.node, each.enricher), _warnings(each))
        self._causes = {id: cause for id, task in self._tasks.items() if (cause := self._cause(task))}
        self.tasks = [task for task in self._tasks.values() if task.run == run]
        nodes = store.graph.nodes({task.node for task in self._tasks.values()})
        self._lists = {id: without_page_number(node.key) for id, node in nodes.items()}
        sizes = Counter(self._lists[id] for id, node in nodes.items() if node.family == "Url")
        self.paged = {id for id in nodes if sizes[self._lists[id]] > 1}  # the pages of lists that have several
        self.unread = {task.node for task in self.tasks if task.outcome not in SUCCEEDED} & self.paged
        self.vanished, returned = self._comings_and_goings()
        self.observations: dict[int, bool] = {}  # each with whether it may count as complete
        self.latest: list[int] = []  # those of `run`, but for the first reading of a target
        doubtful, seen = self._doubtful_tasks(), set[tuple[int, str]]()
        for observation, own_run, id in store.watches.observations(watch.id, run):
            task = self._tasks.get(id)
            if task is None or task.outcome is Outcome.LAYOUT_CHANGED or (task.node in returned and own_run != run):
                continue
            self.observations[observation] = id not in doubtful
            if own_run != run:
                seen.add((task.node, task.enricher))
            elif (task.node, task.enricher) in seen or (seen and is_found_by_crawl(store, task)):
                self.latest.append(observation)

    @property
    def unreached(self) -> set[str]:
        """The nodes whose turn did not come, of which the run therefore says nothing."""
        return {str(task.node) for task in self.tasks if task.outcome is Outcome.PENDING}

    @property
    def problems(self) -> dict[int, tuple[Cause, str]]:
        """The cause and its explanation, by node. Pages that only wait behind another's failure are left out."""
        troubled = [task for task in self.tasks if task.id in self._causes]
        troubled = [task for task in troubled if task.outcome is not Outcome.PENDING] or troubled
        return {
            task.node: (
                self._causes[task.id],
                joined(*task.warnings[:5]) if task.outcome in SUCCEEDED else task.message,
            )
            for task in reversed(troubled)
        }

    def _cause(self, task: TaskRow) -> Cause | None:
        if task.outcome not in SUCCEEDED:
            return _CAUSES.get(task.outcome, "failed")
        warnings = _warnings(task)
        unusual = {code for code, _ in warnings - self._usual[task.node, task.enricher]}.difference(_ON_PURPOSE)
        if not unusual.isdisjoint(_UNMATCHED):
            return "layout_changed"
        return "partial" if (unusual and not task.complete) or (_NOT_READ, "") in warnings else None

    def _doubtful_tasks(self) -> set[int]:
        """A row that has left one page of a list may be on another page of it, which could not be read."""
        blind = [
            self._tasks[id] for id, cause in self._causes.items() if cause != "partial" or not self._tasks[id].complete
        ]
        unread = {(task.run, task.enricher, self._lists[task.node]) for task in blind}
        return {id for id, task in self._tasks.items() if (task.run, task.enricher, self._lists[task.node]) in unread}

    def _comings_and_goings(self) -> tuple[set[int], set[int]]:
        """The pages that a whole crawl no longer reaches, and those that it reaches again after they were gone."""
        by_run: defaultdict[int, list[TaskRow]] = defaultdict(list)
        for task in self._tasks.values():
            by_run[task.run].append(task)
        held: set[int] = set()
        gone: set[int] = set()
        for run, tasks in by_run.items():
            nodes = {task.node for task in tasks}
            lost = held - nodes if all(task.complete and task.outcome in SUCCEEDED for task in tasks) else set()
            if run == self.run:
                return lost, gone & nodes
            held = held - lost | {task.node for task in tasks if is_found_by_crawl(self._store, task)}
            gone = (gone | lost) - nodes
        return set(), set()


def without_page_number(url: str) -> str:
    return _PAGE_NUMBER.sub("", url).replace("?", "&").rstrip("/")


def is_found_by_crawl(store: Store, task: TaskRow) -> bool:
    return store.leads.position(task.id) is not None


def _warnings(task: TaskRow) -> set[tuple[str, str]]:
    """The code of each warning, with the field that it is about."""
    firsts = (part for each in task.warnings for part in parts_of(each)[:1])
    return {(part.code, str(part.params.get("field", ""))) for part in firsts}
