"""Choosing the next few pages of one crawl. What it knows comes from the store, so a resumed crawl loses nothing."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from graph_explorer.extract.crawling.shapes import shape_of
from graph_explorer.extract.documents import element_text, parse_html
from graph_explorer.ingest.page_claims import matching_type
from graph_explorer.model.crawling import SkipReason
from graph_explorer.model.recipe import FOLLOW_FILE, all_rules
from graph_explorer.model.types import Types
from graph_explorer.runs.crawling.traps import TrapDetector, suspicion_of
from graph_explorer.store.leads import LeadRow
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store

_FIRST_PAGE = re.compile(r"\bpage[-=/]?1/?(?:&|$)")
_LATER = re.compile(r"\b(?:page|post|start)[-=/]?\d")
_BATCH = 32  # the pages that are queued at once; the next ones are chosen by what these brought
_SUSPECTS_IN_A_BATCH = 4  # of one family
_FAIR_SHARE = 0.25  # of the budget; past it, the addresses of one template wait until the others have been read


class Frontier:
    def __init__(self, store: Store, types: Types, first: TaskRow) -> None:
        self._store, self._types, self.first = store, types, first
        self._traps = TrapDetector()
        self._keys: dict[int | None, str] = {}  # of the tasks that the detector has learnt from

    def next_batch(self) -> list[LeadRow]:
        """With an empty batch the crawl is over, and every address that is left has been given its reason."""
        params, leads = self.first.params, self._store.leads.open_leads(self.first.run, self.first.id)
        taken = [each for each in leads if each.task or each.is_read]
        self._learn(taken, leads)
        spent = Counter(each.kind for each in taken)
        room = {"page": params["max_pages"] - spent["page"], "file": params["max_files"] - spent["file"]}
        batch: list[LeadRow] = []
        trapped: list[tuple[LeadRow, SkipReason]] = []
        left: list[tuple[LeadRow, SkipReason]] = []
        families: Counter[object] = Counter()
        waiting = self._in_order([each for each in leads if not each.task and not each.is_read], taken)
        read_through = {shape_of(each.key).listing for each in taken if each.more_pages and not _LATER.search(each.key)}
        first_rank = None
        for rank, lead in waiting:
            source, is_page = self._keys.get(lead.source), lead.kind == "page"
            if len(batch) >= _BATCH:
                break
            if _FIRST_PAGE.search(lead.key) and shape_of(lead.key).listing in read_through:
                trapped.append((lead, "variant"))
            elif is_page and (trap := self._traps.trap(lead.key, source)):
                trapped.append((lead, trap))
            elif is_page and lead.depth > params["depth"]:
                left.append((lead, "depth"))
            elif room[lead.kind] <= 0:
                left.append((lead, "max_pages" if is_page else "max_files"))
            elif not is_page or first_rank in (None, rank):
                more_pages = min(self._later_pages(lead), room["page"] - 1) if is_page else 0
                family, most = self._family(lead, source, more_pages)
                if families[family] >= most or (batch and is_page and more_pages < self._later_pages(lead)):
                    continue
                families[family] += 1
                room[lead.kind] -= 1 + more_pages
                first_rank = rank if is_page else first_rank
                batch.append(replace(lead, more_pages=more_pages))
                self._traps.queued(lead.key)
        self._store.leads.skip(self.first.run, trapped if batch else trapped + left)
        return batch

    def _in_order(self, waiting: list[LeadRow], taken: list[LeadRow]) -> list[tuple[tuple[int, int], LeadRow]]:
        """Nearer pages come first, and templates take turns. Doubtful addresses get what is left of the budget."""
        share = max(10, self.first.params["max_pages"] * _FAIR_SHARE)
        counts = Counter(shape_of(each.key).template for each in taken)
        ranked = []
        for lead in sorted(waiting, key=lambda each: (each.depth, each.key.count("="))):
            template = shape_of(lead.key).template
            counts[template] += 1
            is_doubtful = self._traps.doubt(lead.key, self._keys.get(lead.source)) is not None
            rank = (2 if is_doubtful else int(counts[template] > share), lead.depth)
            ranked.append((rank, counts[template], lead))
        return [(rank, lead) for rank, _, lead in sorted(ranked, key=lambda each: each[:2])]

    def _family(self, lead: LeadRow, source: str | None, more_pages: int) -> tuple[object, int]:
        """The addresses of which one batch takes only so many, because each may make the others unnecessary."""
        if more_pages:  # the first page of a thread reads the later ones
            return shape_of(lead.key).listing, 1
        if lead.kind == "page" and self._traps.may_be_session(lead.key):
            return shape_of(lead.key).opaque_places, 2
        if suspicion := suspicion_of(lead.key, source):
            return suspicion, _BATCH if suspicion.trap == "repeated" else _SUSPECTS_IN_A_BATCH
        return None, _BATCH

    def _later_pages(self, lead: LeadRow) -> int:
        """The most pages that the matching type can lead to. They are set aside, so the budget is never passed."""
        if (name := matching_type(lead.url, self._types)) is None:
            return 0
        recipe = self._types[name].recipe
        if any(rule.follow not in (None, FOLLOW_FILE) for rule in all_rules(recipe.fields)):
            return int(self.first.params["max_pages"])
        return recipe.max_pages - 1 if recipe.next_page else 0

    def _learn(self, taken: list[LeadRow], leads: list[LeadRow]) -> None:
        found = defaultdict(list)
        for lead in leads:
            found[lead.source].append(lead.key)
        for lead in sorted(taken, key=lambda each: each.task or 0):
            self._traps.queued(lead.key)
            if lead.task and lead.task not in self._keys:
                self._keys[lead.task] = lead.key
                if (text := self._text_of(lead.task)) is not None:
                    self._traps.learn(lead.key, self._keys.get(lead.source), text, found[lead.task])

    def _text_of(self, task: int) -> str | None:
        row = self._store.runs.task(task)
        captures = self._store.captures.by_id(row.captures)
        pages = [captures[each] for each in row.captures if each in captures and captures[each].kind == "dom"]
        if not pages or row.outcome != "ok":
            return None
        return element_text(parse_html(self._store.evidence.read(pages[-1].sha256)))
