"""One project's storage."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graph_explorer.home.database import Database
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.store.alerts import Alerts
from graph_explorer.store.candidates import Candidates
from graph_explorer.store.captures import Captures
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.leads import Leads
from graph_explorer.store.queries.graph import Graph
from graph_explorer.store.queries.sources import Sources
from graph_explorer.store.runs import RunStore
from graph_explorer.store.schema import MIGRATIONS
from graph_explorer.store.search.indexing import index_backlog
from graph_explorer.store.watches import Watches
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.observation import Observation, Observer
from graph_explorer.store.writing.supersession import Touched, reinstate, withdraw


class Store:
    def __init__(self, folder: Path, db: Database | None = None) -> None:
        """`db` stands in for the project's own database."""
        self.db = db or Database(folder / "graph.db", MIGRATIONS)
        self.evidence = Evidence(folder / "evidence")
        index_backlog(self.db, self.evidence)
        self.captures = Captures(self.db, self.evidence)
        self.graph = Graph(self.db)
        self.sources = Sources(self.db, self.captures)
        self.candidates = Candidates(self.db, self.captures, self.graph)
        self.leads = Leads(self.db)
        self.runs = RunStore(self.db, folder / ".locks")
        self.watches = Watches(self.db, folder / ".locks")
        self.alerts = Alerts(self.db)

    @property
    def revision(self) -> int:
        return int(self.db.value("SELECT number FROM revision"))

    @contextmanager
    def observe(self, observer: Observer) -> Iterator[Observation]:
        """The facts are committed together when the block ends, or not at all."""
        with self.db.transaction():
            observation = Observation(self.db, self.captures, observer)
            yield observation
            observation.finish()

    def undo(self, run: int) -> None:
        with self._changing(run) as touched:
            if self.runs.run(run).status == "undone":
                raise InputError(message("store.already_undone", run=f"r{run}"))
            withdraw(self.db, run, touched)
            self.runs.mark_undone(run)

    def redo(self, run: int) -> None:
        """Nothing is fetched or read again: the run's facts were kept when it was undone."""
        with self._changing(run) as touched:
            if self.runs.run(run).status != "undone":
                raise InputError(message("store.not_undone", run=f"r{run}"))
            if later := self.candidates.later_decision(run):
                raise InputError(message("store.decided_since", run=f"r{run}", later=f"r{later}"))
            self.runs.mark_redone(run)
            reinstate(self.db, run, touched)

    @contextmanager
    def _changing(self, run: int) -> Iterator[Touched]:
        self.runs.run(run)
        lock = self.runs.lock(run)
        try:
            with self.db.transaction():
                yield (touched := Touched())
                refresh(self.db, touched)
        finally:
            lock.release()
