"""The addresses that a run has met: the queue of each crawl, and the list of what was left unopened."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import get_args

from graph_explorer.home.database import Database
from graph_explorer.model.crawling import CrawlPosition, CrawlSite, LeadKind, SkipReason
from graph_explorer.store.facts import MENTION, encode
from graph_explorer.store.sql import IN_FIRST

NO_CRAWL = 0
_COLUMNS = "crawl, key, url, kind, text, reason, depth, source, capture, locator, task, more_pages, is_read"
# A shorter way to a waiting address replaces the longer one, and a link that acts outranks one that seems not to.
_ADD = f"""
    INSERT INTO leads (run, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (run, crawl, key) DO UPDATE SET
        is_read = excluded.is_read,
        kind = iif(excluded.is_read, excluded.kind, kind),
        reason = CASE WHEN excluded.is_read THEN NULL WHEN reason GLOB 'action*' THEN reason
                      WHEN excluded.reason GLOB 'action*' OR reason = 'depth' THEN excluded.reason ELSE reason END,
        source = iif(excluded.depth < depth OR excluded.capture IS NOT NULL AND excluded.source IS NULL,
                     excluded.source, source),
        capture = iif(excluded.depth < depth, excluded.capture, capture),
        locator = iif(excluded.depth < depth, excluded.locator, locator),
        depth = min(depth, excluded.depth)
    WHERE task IS NULL AND NOT is_read
        AND (excluded.depth < depth OR excluded.is_read OR excluded.reason GLOB 'action*' OR excluded.source IS NULL)
"""


@dataclass(frozen=True)
class LeadRow:
    crawl: int  # the crawl's first task
    key: str
    url: str
    kind: LeadKind = "page"
    text: str = ""
    reason: SkipReason | None = None
    depth: int = 0
    source: int | None = None  # the task whose page links to it; None for an entry of a sitemap
    capture: int | None = None
    locator: str = ""
    task: int | None = None  # the task that opens it
    more_pages: int = 0
    is_read: bool = False  # by the task of another address


class Leads:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, run: int, leads: Iterable[LeadRow]) -> None:
        self._db.connection.executemany(_ADD, ((run, *vars(each).values()) for each in leads))

    def start_crawl(self, run: int, task: int, site: CrawlSite) -> None:
        self._db.execute("INSERT OR REPLACE INTO crawls VALUES (?, ?, ?)", task, run, encode(asdict(site)))

    def crawls(self, run: int) -> list[int]:
        return [row[0] for row in self._db.rows("SELECT task FROM crawls WHERE run = ? ORDER BY task", run)]

    def crawled_tasks(self, run: int) -> set[int]:
        """The tasks that a crawl queued, as opposed to those that the run started from."""
        return {row[0] for row in self._db.rows("SELECT task FROM leads WHERE run = ? AND task != crawl", run)}

    def of_task(self, task: int) -> LeadRow | None:
        return next(iter(self._select("task = ?", task)), None)

    def position(self, task: int) -> CrawlPosition | None:
        sql = """SELECT site, more_pages FROM leads JOIN crawls ON crawls.task = crawl
                 WHERE leads.task = ?1 AND crawl != ?1"""
        for stored, more_pages in self._db.rows(sql, task):
            site = json.loads(stored)
            return CrawlPosition(site=CrawlSite(**site | {"hosts": tuple(site["hosts"])}), more_pages=more_pages)
        return None

    def open_leads(self, run: int, crawl: int) -> list[LeadRow]:
        """Those that wait, are queued or were read, in the order in which they were met."""
        return self._select("run = ? AND crawl = ? AND reason IS NULL ORDER BY id", run, crawl)

    def queue(self, run: int, lead: LeadRow, node: int) -> None:
        """Adds a task like the crawl's first, on the lead's node."""
        copied = "run, step, enricher, params"
        sql = f"INSERT INTO tasks ({copied}, node) SELECT {copied}, ? FROM tasks WHERE id = ?"
        task = self._db.insert(sql, node, lead.crawl)
        sql = "UPDATE leads SET task = ?, more_pages = ? WHERE run = ? AND crawl = ? AND key = ?"
        self._db.execute(sql, task, lead.more_pages, run, lead.crawl, lead.key)

    def set_kind(self, task: int, kind: LeadKind) -> None:
        self._db.execute("UPDATE leads SET kind = ? WHERE task = ?", kind, task)

    def skip(self, run: int, leads: Iterable[tuple[LeadRow, SkipReason]]) -> None:
        sql = "UPDATE leads SET reason = ? WHERE run = ? AND crawl = ? AND key = ?"
        self._db.connection.executemany(sql, ((reason, run, lead.crawl, lead.key) for lead, reason in leads))

    def skipped(
        self, run: int, limit: int = -1, offset: int = 0, *, reason: SkipReason | None = None, crawl: int | None = None
    ) -> list[LeadRow]:
        """Links that act come first, and links to other sites last."""
        where = "run = ?1 AND reason = coalesce(?2, reason) AND crawl = coalesce(?3, crawl)"
        order = """instr(?4, '"' || reason || '"'), id LIMIT ?5 OFFSET ?6"""
        return self._select(
            f"{where} ORDER BY {order}", run, reason, crawl, encode(get_args(SkipReason)), limit, offset
        )

    def count_skipped(self, run: int, crawl: int | None = None) -> dict[SkipReason, int]:
        sql = "SELECT reason, count(*) FROM leads WHERE run = ? AND crawl = coalesce(?, crawl) GROUP BY reason"
        counts = {row[0]: row[1] for row in self._db.rows(sql, run, crawl)}
        return {reason: counts[reason] for reason in get_args(SkipReason) if reason in counts}

    def found_on(self, nodes: list[int]) -> dict[int, int | None]:
        """For each node that only enrichers have named, the capture that last did so from another node's page."""
        sql = f"""SELECT facts.node, max(iif(observations.node IS facts.node, NULL, capture))
                  FROM facts JOIN observations ON observations.id = observation
                  WHERE facts.node {IN_FIRST} AND field = '{MENTION}' AND standing = 1
                  GROUP BY facts.node HAVING min(origin = 'enricher')"""
        return {row[0]: row[1] for row in self._db.rows(sql, encode(nodes))}

    def _select(self, where: str, *values: object) -> list[LeadRow]:
        return [LeadRow(*row) for row in self._db.rows(f"SELECT {_COLUMNS} FROM leads WHERE {where}", *values)]
