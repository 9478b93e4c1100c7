"""An SQLite connection that stays safe when other code in the same process opens and closes its file.

SQLite uses POSIX locks, and a process loses all of them when it closes any descriptor of the file. A script does that
by using the standard `sqlite3` module, or by copying the file. The next program to close the database would then delete
the write-ahead log that this process still uses. So the two locks that mean "this database is open" are also held as
open file description (OFD) locks, which last until their own descriptor is closed. Windows has no such problem.
"""

import os
import struct
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import apsw

BUSY_TIMEOUT_S = 120
# The first byte and the length of each lock, from SQLite's file format: the shared range, and the WAL's "DMS" byte.
_LOCKED_RANGES = {"": (0x40000002, 510), "-shm": (128, 1)}


@dataclass
class _OpenFile:
    """One process's hold on one database. Closing a descriptor drops SQLite's locks, so the last connection does it."""

    connections: int = 0
    descriptors: dict[str, int] = field(default_factory=dict)


_open_files: dict[tuple[int, int], _OpenFile] = {}
_registry_lock = threading.RLock()  # reentrant, since a connection can be collected at any moment


class Connection(apsw.Connection):
    _key: tuple[int, int] | None = None

    def __init__(self, path: Path) -> None:
        super().__init__(str(path), statementcachesize=256)
        details = path.stat()
        with _registry_lock:
            self._path, self._key = path.resolve(), (details.st_dev, details.st_ino)
            _open_files.setdefault(self._key, _OpenFile()).connections += 1
        self.set_busy_timeout(BUSY_TIMEOUT_S * 1000)
        # Otherwise a partial index makes SQLite plan a statement again for every bound value.
        self.config(apsw.SQLITE_DBCONFIG_ENABLE_QPSG, 1)
        self.execute("PRAGMA foreign_keys = ON")

    def hold_open(self) -> None:
        """Takes the lasting locks, if the database is in WAL mode."""
        if sys.platform == "win32" or self._key is None or self.pragma("journal_mode") != "wal":
            return
        self.pragma("user_version")  # the first read makes the -shm file
        with _registry_lock, suppress(OSError):  # some network file systems have no OFD locks
            descriptors = _open_files[self._key].descriptors
            for suffix in _LOCKED_RANGES.keys() - descriptors.keys():
                descriptors[suffix] = os.open(f"{self._path}{suffix}", os.O_RDONLY)
                _set_lock(descriptors[suffix], *_LOCKED_RANGES[suffix], held=True)

    def close(self, force: bool = False) -> None:
        with _registry_lock:
            key, self._key, descriptors = self._key, None, {}
            if key is not None:
                _open_files[key].connections -= 1
                descriptors = {} if _open_files[key].connections else _open_files.pop(key).descriptors
            for suffix, descriptor in descriptors.items():  # so that SQLite can fold the log into the database
                with suppress(OSError):
                    _set_lock(descriptor, *_LOCKED_RANGES[suffix], held=False)
            try:
                super().close(force)
            finally:
                for descriptor in descriptors.values():
                    os.close(descriptor)

    def __del__(self) -> None:
        if self._key is not None and not sys.is_finalizing():
            self.close(True)


def _set_lock(descriptor: int, start: int, length: int, *, held: bool) -> None:
    assert sys.platform != "win32"
    import fcntl

    kind = fcntl.F_RDLCK if held else fcntl.F_UNLCK
    if sys.platform == "darwin":  # its `struct flock` has another order, and older Pythons do not name the command
        fcntl.fcntl(descriptor, 90, struct.pack("qqihh", start, length, 0, kind, os.SEEK_SET))
    elif sys.platform == "linux":
        fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", kind, os.SEEK_SET, start, length, 0))
