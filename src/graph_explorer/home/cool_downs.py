"""Sites that every process leaves alone for a while, after a challenge. A `scope` names one service of a site."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from graph_explorer.home.folder import Home
from graph_explorer.home.operations_db import open_operations_db
from graph_explorer.model.clock import now, stamp
from graph_explorer.model.context import CoolDown
from graph_explorer.model.domains import site_of


def cool_down(home: Home, url: str, scope: str = "") -> CoolDown | None:
    with closing(open_operations_db(home)) as database:
        sql = "SELECT until, reason FROM cool_downs WHERE site = ? AND scope = ? AND until > ?"
        rows = database.rows(sql, _site(url), scope, now())
    return CoolDown(until=rows[0][0], reason=rows[0][1]) if rows else None


def start_cool_down(home: Home, url: str, seconds: float, reason: str, scope: str = "") -> CoolDown:
    """Starts a cool-down, unless a longer one is already running."""
    until = stamp(datetime.now(UTC) + timedelta(seconds=seconds))
    with closing(open_operations_db(home)) as database, database.transaction():
        database.execute("DELETE FROM cool_downs WHERE until <= ?", now())
        [(until,)] = database.rows(
            "INSERT INTO cool_downs VALUES (?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET until = max(until, excluded.until), reason = excluded.reason RETURNING until",
            _site(url),
            scope,
            until,
            reason,
        )
    return CoolDown(until=until, reason=reason)


def end_cool_downs(home: Home, url: str) -> None:
    """Ends a site's cool-downs, since the person has had the chance to answer its challenge in a window."""
    with closing(open_operations_db(home)) as database, database.transaction():
        database.execute("DELETE FROM cool_downs WHERE site = ?", _site(url))


def _site(url: str) -> str:
    port = urlsplit(url).port
    return site_of(url) if port in (None, 80, 443) else f"{site_of(url)}:{port}"
