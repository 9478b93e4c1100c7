"""Writing a long run in many short transactions, so that other writers get in between them."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from graph_explorer.home.database import Database

TURN_S = 0.5
_GAP_S = 0.01  # a waiting writer tries the lock twice as often


class Turns:
    """Work that ends within the first turn is one transaction. `before_first_commit` makes a part fit to be seen."""

    def __init__(self, db: Database) -> None:
        self._db, self._open, self._began = db, ExitStack(), 0.0
        self.before_first_commit: Callable[[], None] | None = None  # without it, nothing is committed before the end
        self.at_each_turn: Callable[[], None] = lambda: None
        self.has_committed = False

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._open:
            self._begin()
            yield

    @contextmanager
    def aside(self, *, is_long: bool = False) -> Iterator[None]:
        """The block does not write, and runs without the lock if the turn is over. It must come between batches."""
        is_over = (is_long and self.has_committed) or time.monotonic() - self._began >= TURN_S
        if not is_over or self.before_first_commit is None:
            yield
            return
        if not self.has_committed:
            self.before_first_commit()
        self._open.close()
        self.has_committed, ended = True, time.monotonic()
        yield
        time.sleep(max(0, ended + _GAP_S - time.monotonic()))
        self._begin()
        self.at_each_turn()

    def _begin(self) -> None:
        self._open.enter_context(self._db.transaction())
        self._began = time.monotonic()
