"""Opening and migrating an SQLite file. Both operations.db and a project's graph.db are kept this way."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

import apsw
from filelock import FileLock, Timeout

from graph_explorer.home.connection import BUSY_TIMEOUT_S, Connection
from graph_explorer.messages import message
from graph_explorer.model.errors import GxError, InputError

Row = tuple[Any, ...]
_UNUSABLE = (apsw.FullError, apsw.IOError, apsw.ReadOnlyError, apsw.BusyError, apsw.CorruptError, apsw.CantOpenError)


class Database:
    """One connection for each thread. `migrations[n]` is the SQL that takes the file from version n to n + 1."""

    def __init__(self, path: Path, migrations: Sequence[str]) -> None:
        self.path = path
        self._local = threading.local()
        # SQLite's own write lock is a POSIX lock too, and can be lost in the middle of a transaction. This one cannot.
        self._write_lock = FileLock(path.with_name(f".{path.name}.lock"), BUSY_TIMEOUT_S, poll_interval=0.005)
        try:
            self._migrate(migrations)
        except (apsw.NotADBError, *_UNUSABLE) as error:
            raise GxError(message("database.not_opened", path=path, cause=error)) from error

    @property
    def connection(self) -> Connection:
        if not hasattr(self._local, "connection"):
            self._local.connection = Connection(self.path)
            self._local.connection.hold_open()
        opened: Connection = self._local.connection
        return opened

    def execute(self, sql: str, *values: Any) -> Iterator[Row]:
        return self.connection.execute(sql, values)

    def rows(self, sql: str, *values: Any) -> list[Row]:
        return list(self.execute(sql, *values))

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def insert(self, sql: str, *values: Any) -> int:
        self.execute(sql, *values)
        return self.connection.last_insert_rowid()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another transaction, it joins that one."""
        connection = self.connection
        if connection.in_transaction:
            yield
            return
        try:
            with self._writing():
                try:
                    connection.execute("BEGIN IMMEDIATE")
                    yield
                    connection.execute("COMMIT")
                finally:
                    if not connection.get_autocommit():
                        connection.execute("ROLLBACK")
        except _UNUSABLE as error:
            raise GxError(message("database.not_written", path=self.path, cause=error)) from error

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """The queries inside the block all see the same commit. They must not write."""
        with self.connection:
            yield

    def rewrite(self) -> bool:
        """Rewrites the file without its free pages. Returns False if a reader kept the log from being emptied."""
        try:
            self.rows("VACUUM")
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
        except _UNUSABLE as error:
            raise GxError(message("database.not_written", path=self.path, cause=error)) from error

    def close(self) -> None:
        """Closes this thread's connection; the others close with their threads."""
        if connection := vars(self._local).pop("connection", None):
            connection.close()

    def _writing(self) -> AbstractContextManager[object]:
        try:
            return self._write_lock.acquire()
        except Timeout:
            raise apsw.BusyError("database is locked") from None
        except OSError as error:
            raise apsw.CantOpenError(error.strerror) from error

    def _migrate(self, migrations: Sequence[str]) -> None:
        if self._version(len(migrations)) == len(migrations):
            return
        with self._writing():
            self.rows("PRAGMA journal_mode = WAL")
            self.connection.hold_open()
            found = self._version(len(migrations))
            for version in range(found, len(migrations)):
                if found > 0:  # a new file has nothing to lose
                    self._back_up(self.path.with_name(f"{self.path.name}.v{version}.bak"))
                with self.transaction():
                    self.rows(f"{migrations[version]}; PRAGMA user_version = {version + 1}")

    def _version(self, newest: int) -> int:
        version: int = self.value("PRAGMA user_version")
        if version > newest:
            self.close()
            raise InputError(message("database.too_new", path=self.path, version=version, newest=newest))
        return version

    def _back_up(self, copy: Path) -> None:
        with closing(apsw.Connection(str(copy))) as target, target.backup("main", self.connection, "main") as backup:
            backup.step()
