"""Pauses between requests, which all processes of an app folder observe."""

import time

from graph_explorer.home.database import Database


def seconds_until_turn(database: Database, key: str, delay_s: float) -> float:
    last = database.value("SELECT taken_at FROM turns WHERE key = ?", key)
    passed = delay_s if last is None else time.time() - last
    return delay_s - passed if 0 <= passed < delay_s else 0  # a clock that was set back blocks nothing


def take_turn(database: Database, key: str, delay_s: float) -> float:
    """Takes the turn and returns 0, or returns the seconds to wait before asking again.

    Nothing is reserved ahead, so an interrupted run leaves no queue behind for the next one to wait out.
    """
    with database.transaction():
        wait = seconds_until_turn(database, key, delay_s)
        if not wait:
            restart_pause(database, key)
    return wait


def restart_pause(database: Database, key: str) -> None:
    with database.transaction():
        database.execute("INSERT OR REPLACE INTO turns VALUES (?, ?)", key, time.time())
