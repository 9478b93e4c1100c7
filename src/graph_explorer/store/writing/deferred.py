"""Many observations whose current values are worked out together, which is much quicker than after each."""

from collections.abc import Iterator
from contextlib import contextmanager

from graph_explorer.store.store import Store
from graph_explorer.store.writing.current import refresh
from graph_explorer.store.writing.observation import Observation, Observer
from graph_explorer.store.writing.supersession import Touched


class _DeferredObservation(Observation):
    def finish_into(self, later: Touched) -> None:
        later.nodes |= self._touched.nodes
        later.links |= self._touched.links
        self._touched = Touched()
        self.finish()


class DeferredWrites:
    """Use it inside a transaction, and call `refresh` before that ends. Until then, current values are the old ones."""

    def __init__(self, store: Store) -> None:
        self._store, self._touched = store, Touched()

    @contextmanager
    def observe(self, observer: Observer) -> Iterator[Observation]:
        observation = _DeferredObservation(self._store.db, self._store.captures, observer)
        yield observation
        observation.finish_into(self._touched)

    def refresh(self) -> None:
        touched, self._touched = self._touched, Touched()
        refresh(self._store.db, touched)
