"""Turning the batches of a run's crawls into tasks, and summing each crawl up at its end."""

from collections import Counter

from graph_explorer.messages import message
from graph_explorer.model.claims import Citation, Claim, Found, Link, Ref
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.types import Types
from graph_explorer.runs.crawling.frontier import Frontier
from graph_explorer.runs.crawling.summary import skipped_summary
from graph_explorer.store.leads import LeadRow
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.observation import Observer


class CrawlPlanner:
    def __init__(self, store: Store, types: Types, run: int) -> None:
        self._store, self._types, self._run = store, types, run
        self._frontiers: dict[int, Frontier] = {}
        self._ended: set[int] = set()

    def plan(self) -> bool:
        """Queues the next pages of every crawl. It is called when no task is waiting, and says whether one now is."""
        store, queued = self._store, False
        for crawl in store.leads.crawls(self._run):
            if crawl in self._ended:
                continue
            if crawl not in self._frontiers:
                self._frontiers[crawl] = Frontier(store, self._types, store.runs.task(crawl))
            frontier = self._frontiers[crawl]
            with store.db.transaction():
                batch = frontier.next_batch()
                for lead in batch:
                    store.leads.queue(self._run, lead, self._add_node(frontier.first, lead))
                if not batch:
                    self._sum_up(store.runs.task(crawl))
                    self._ended.add(crawl)
                    del self._frontiers[crawl]
            queued = queued or bool(batch)
        return queued

    def _add_node(self, first: TaskRow, lead: LeadRow) -> int:
        """The page's node cites the link or the sitemap that led to it."""
        store, page = self._store, Ref("Url", lead.url)
        capture = store.captures.by_id([lead.capture or 0]).get(lead.capture or 0)
        citation = Citation(capture, lead.locator) if capture else None
        claims: list[Claim] = [Found(page, citation)]
        if source := lead.source and store.leads.of_task(lead.source):
            claims.append(Link(Ref("Url", source.url), "links_to", page, citation, {"text": lead.text}, key="link"))
        with store.observe(Observer(run=self._run, origin="enricher", enricher=first.enricher)) as observation:
            writer = ClaimWriter(observation, self._types, scope="")
            writer.write(claims)
        return next(iter(writer.found))

    def _sum_up(self, first: TaskRow) -> None:
        """The first task stands for the crawl: it lists the pages as found, and says what was left out."""
        store = self._store
        leads = store.leads.open_leads(self._run, first.id)
        tasks = (store.runs.task(each.task) for each in leads if each.task)
        read = {each.id: each.node for each in tasks if each.outcome is Outcome.OK}
        kinds = Counter(each.kind for each in leads if each.is_read or each.task in read)
        counts = store.leads.count_skipped(self._run, first.id)
        warnings = [each for each in first.warnings if not getattr(each, "code", "").startswith("skipped.")]
        own = message("crawl.captured", pages=kinds["page"], files=kinds["file"])
        store.runs.end_task(
            first.id,
            first.outcome,
            own if first.outcome is Outcome.OK else first.message,
            complete=first.complete and not counts.keys() & {"max_pages", "max_files"},
            warnings=[*warnings, *skipped_summary(store, self._run, first.id)],
            found=list(dict.fromkeys([*first.found, *read.values()])),
            captures=first.captures,
        )
