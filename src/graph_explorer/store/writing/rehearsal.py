"""A copy of a project's database on which to try a long write, while others go on writing to the real one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import cast

import apsw

from graph_explorer.home.connection import Connection
from graph_explorer.home.database import Database
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError


class _Copy(Database):
    """It serves one thread, and needs no lock."""

    def __init__(self, original: Database, connection: apsw.Connection) -> None:
        self.path, self._connection = original.path, connection

    @property
    def connection(self) -> Connection:
        return cast("Connection", self._connection)


@contextmanager
def private_copy(db: Database) -> Iterator[Database]:
    """The copy is inside a transaction that never ends. Its file has no name, so not even a kill leaves it behind."""
    try:
        with closing(apsw.Connection("", statementcachesize=256)) as connection:
            connection.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)
            with connection.backup("main", db.connection, "main") as backup:
                backup.step()
            connection.execute("PRAGMA foreign_keys = ON; BEGIN")
            yield _Copy(db, connection)
    except (apsw.FullError, apsw.IOError, apsw.CantOpenError) as error:
        raise GxError(message("import.no_room_to_try", cause=error)) from error
