"""Writing many rows at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from graph_explorer.home.database import Database

_AT_ONCE = 100


@contextmanager
def roomy_cache(db: Database) -> Iterator[None]:
    """With SQLite's usual 2 MB, a turn writes the same pages of the indexes to the log many times."""
    usual = db.value("PRAGMA cache_size")
    db.rows("PRAGMA cache_size = -24000")
    try:
        yield
    finally:
        db.rows(f"PRAGMA cache_size = {usual}")


def insert_rows(db: Database, into: str, rows: Sequence[Sequence[Any]]) -> None:
    """`into` is a table with its columns. A statement costs as much as a row, so one takes many.

    Call it inside a transaction: with OR FAIL, SQLite keeps no journal by which to undo a single statement.
    """
    if not rows:
        return
    marks, whole = f"({', '.join('?' * len(rows[0]))})", len(rows) - len(rows) % _AT_ONCE
    chunks = (tuple(chain.from_iterable(rows[at : at + _AT_ONCE])) for at in range(0, whole, _AT_ONCE))
    if whole:
        db.connection.executemany(f"INSERT OR FAIL INTO {into} VALUES {', '.join([marks] * _AT_ONCE)}", chunks)
    db.connection.executemany(f"INSERT INTO {into} VALUES {marks}", rows[whole:])
