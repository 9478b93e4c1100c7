"""Writing many rows at a time."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from graph_explorer.home.database import Database

_AT_ONCE = 100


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
