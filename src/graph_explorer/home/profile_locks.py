"""The lock that gives a profile to one process at a time, while the others wait in order.

The tables say who holds and who waits. Each of them also keeps an OS lock on a file of its own, which shows that it
is alive: the system frees that when the process dies, and not when a laptop sleeps.
"""

import asyncio
import os
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.clock import now
from graph_explorer.model.errors import GxError, TaskError
from graph_explorer.model.outcomes import Outcome

WAIT_S = 30.0
POLL_S = 0.05
_QUIET_WAIT_S = 2.0
# A purpose is stored in English, which other releases show as it is. These can be worded again.
_PURPOSES = (
    *("profile.for_a_run", "profile.for_a_login", "profile.for_a_capture"),
    *("cookies.importing", "cookies.changing_settings", "cookies.deleting_profile"),
)


@dataclass(frozen=True)
class Holder:
    token: str
    pid: int
    purpose: str
    since: str

    def __str__(self) -> str:
        purpose = next((each for each in map(message, _PURPOSES) if each == self.purpose), self.purpose)
        return message("profile.holder", purpose=purpose, pid=self.pid, since=self.since)


class ProfileBusyError(TaskError):
    def __init__(self, name: str, holder: Holder | None) -> None:
        super().__init__(
            Outcome.FAILED,
            message("profile.busy", profile=name, holder=holder or message("profile.another_process"), seconds=WAIT_S),
        )
        self.holder = holder


class ProfileLock:
    def __init__(self, profiles: Profiles, name: str) -> None:
        profiles.check_name(name)
        self.name = name
        self._key = name.lower()  # on macOS and Windows, names that differ in case are one file
        self._database = profiles.database
        self._folder = profiles.home.path / "locks"
        self._token = uuid.uuid4().hex
        self._sign_of_life = FileLock(self._file_of(self._token), thread_local=False)

    async def acquire(self, purpose: str, notify: Callable[[str], None], *, patient: bool = False) -> None:
        """Waits for its turn. Unless `patient`, it gives up when one holder has kept the profile for WAIT_S."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._sign_of_life.acquire()
        try:
            self._database.execute("INSERT INTO browser_waiters (profile, token) VALUES (?, ?)", self._key, self._token)
            ahead, since, told = self.holder(), time.monotonic(), False
            while not self._take(purpose):
                if (holder := self.holder()) != ahead:
                    ahead, since = holder, time.monotonic()
                waited = time.monotonic() - since
                if holder and not told and waited > _QUIET_WAIT_S:
                    notify(message("profile.waiting", profile=self.name, holder=holder))
                    told = True
                if waited > WAIT_S and not patient:
                    raise ProfileBusyError(self.name, holder)
                await asyncio.sleep(POLL_S)
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        try:
            with suppress(GxError):  # on a full disk the rows stay, and count for nothing without the sign of life
                self._forget(self._token)
        finally:
            self._sign_of_life.release(force=True)
            self._remove_file(self._token)

    def holder(self) -> Holder | None:
        sql = "SELECT token, pid, purpose, since FROM browser_locks WHERE profile = ?"
        return next((Holder(*row) for row in self._database.rows(sql, self._key) if self._is_alive(row[0])), None)

    def is_wanted(self) -> bool:
        return any(token != self._token for token in self._queue())

    def close_requested(self) -> bool:
        return bool(self._database.value("SELECT close_requested FROM browser_locks WHERE token = ?", self._token))

    def request_close(self) -> Holder | None:
        """Asks whoever holds the profile to save and let go, and says who that is."""
        if holder := self.holder():
            self._database.execute("UPDATE browser_locks SET close_requested = 1 WHERE token = ?", holder.token)
        return holder

    def _take(self, purpose: str) -> bool:
        if not self._is_my_turn():
            return False
        with self._database.transaction():
            if not self._is_my_turn():
                return False
            self._database.execute(
                "DELETE FROM browser_waiters WHERE profile = ?1"
                " AND ticket <= (SELECT ticket FROM browser_waiters WHERE token = ?2)",
                self._key,
                self._token,
            )
            row = (self._key, self._token, os.getpid(), purpose, now())
            self._database.execute("REPLACE INTO browser_locks VALUES (?, ?, ?, ?, ?, 0)", *row)
        return True

    def _is_my_turn(self) -> bool:
        return self.holder() is None and self._queue()[:1] == [self._token]

    def _queue(self) -> list[str]:
        rows = self._database.rows("SELECT token FROM browser_waiters WHERE profile = ? ORDER BY ticket", self._key)
        return [token for (token,) in rows if self._is_alive(token)]

    def _is_alive(self, token: str) -> bool:
        if token == self._token:
            return True
        if not self._file_of(token).exists():
            return False
        try:
            with FileLock(self._file_of(token), timeout=0):
                pass
        except Timeout:
            return True
        self._remove_file(token)
        return False

    def _forget(self, token: str) -> None:
        with self._database.transaction():
            self._database.execute("DELETE FROM browser_locks WHERE token = ?", token)
            self._database.execute("DELETE FROM browser_waiters WHERE token = ?", token)

    def _file_of(self, token: str) -> Path:
        return self._folder / f"profile-{token}.lock"

    def _remove_file(self, token: str) -> None:
        with suppress(OSError):  # Windows refuses while another process is looking at it
            self._file_of(token).unlink()
