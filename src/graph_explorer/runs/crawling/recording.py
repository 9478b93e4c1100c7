"""Storing the addresses that a task met, in the transaction that commits the task."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache

from graph_explorer.extract.actions.addresses import without_tokens
from graph_explorer.extract.crawling.addresses import page_address, page_key
from graph_explorer.model.crawling import Lead
from graph_explorer.runs.task_data import TaskResult
from graph_explorer.store.leads import NO_CRAWL, LeadRow
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store

_LONGEST_TEXT = 200


def record_leads(store: Store, task: TaskRow, result: TaskResult) -> None:
    if result.crawl_site is not None:
        url = str(store.graph.nodes([task.node])[task.node].metadata["url"])
        store.leads.start_crawl(task.run, task.id, result.crawl_site)
        store.leads.add(task.run, [LeadRow(task.id, page_key(url), url, task=task.id)])
    own = store.leads.of_task(task.id)
    if own is None:
        record_skipped(store, task.run, result.leads, task.id)
        return
    if opened := next((each for each in result.leads if each.is_read), None):
        store.leads.set_kind(task.id, opened.kind)  # only the answer shows whether an address is a file
    store.leads.add(task.run, _rows(store, result.leads, own.crawl, task.id, own.depth + 1))


def record_skipped(store: Store, run: int, leads: Iterable[Lead], source: int | None = None) -> None:
    """For the links that a run leaves unopened outside a crawl."""
    store.leads.add(run, _rows(store, (each for each in leads if each.reason), NO_CRAWL, source, 0))


def _rows(store: Store, leads: Iterable[Lead], crawl: int, source: int | None, depth: int) -> list[LeadRow]:
    rows, capture_id = [], cache(store.captures.record)
    for lead in leads:
        with suppress(ValueError):  # a malformed address
            row = replace(_row(lead, crawl, source if lead.is_linked else None), depth=depth)
            if lead.citation:
                row = replace(row, capture=capture_id(lead.citation.capture), locator=lead.citation.locator)
            rows.append(row)
    return rows


def _row(lead: Lead, crawl: int, source: int | None) -> LeadRow:
    url = without_tokens(page_address(lead.url)) if lead.reason else page_address(lead.url)
    text = lead.text[:_LONGEST_TEXT]
    return LeadRow(crawl, page_key(url), url, lead.kind, text, lead.reason, source=source, is_read=lead.is_read)
