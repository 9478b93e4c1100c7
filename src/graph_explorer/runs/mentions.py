"""Reading the project's texts for its known entities. A run indexes the entities once, and reads each text once."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from graph_explorer.messages import message
from graph_explorer.model.claims import Citation, Mention
from graph_explorer.model.ids import parse_id
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.snippets import snippet
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types
from graph_explorer.resolution.mentions.finder import MentionFinder, is_sought
from graph_explorer.resolution.mentions.tokens import Doubt, Occurrence
from graph_explorer.runs.task_data import TaskResult
from graph_explorer.store.search.documents import document_state, searched_nodes, searched_totals
from graph_explorer.store.search.passages import TextPassage, passages_of
from graph_explorer.store.sql import batched
from graph_explorer.store.store import Store
from graph_explorer.store.writing.mentions import MENTIONS

MOST_NAMESAKES = 10  # a name that more nodes share would fill the review queue and tell nothing
Place = tuple[Citation, TextPassage, Occurrence]


@dataclass
class _Findings:
    mentions: list[Mention] = field(default_factory=list)
    warnings: dict[str, None] = field(default_factory=dict)


class MentionSearch:
    def __init__(self, store: Store, types: Types, run: int) -> None:
        self._store, self._types, self._run = store, types, run
        self._turn = asyncio.Lock()
        self._by_entity: dict[int, _Findings] | None = None

    async def find(self, subject: Subject, result: TaskResult) -> list[Mention]:
        """Returns the mentions in a document, or those of an entity, and records in `result` what was searched."""
        node = parse_id("n", subject.id)
        async with self._turn:
            if is_sought(self._types[subject.type]):
                found = (await self._of_entities()).get(node, _Findings())
                totals = searched_totals(self._store.db, None)
                result.message = message("mentions.searched", count=len(found.mentions), documents=totals.documents)
                if unread := totals.unread + totals.partly_read:
                    result.warnings.append(message("mentions.some_unread", count=unread))
            else:
                pages, problem = document_state(self._store.db, node)
                if problem and not pages:
                    result.outcome, result.complete = Outcome.FAILED, False
                    result.message = message("mentions.unread", reason=problem)
                    return []
                found = await asyncio.to_thread(self._in_document, node)
                entities = self._finder.entity_count
                result.message = message("mentions.read", count=len(found.mentions), pages=pages, entities=entities)
                result.warnings += [message("mentions.partly_read", reason=problem)] if problem else []
        result.warnings += found.warnings
        result.looked_for.append(MENTIONS)
        return found.mentions

    @cached_property
    def _finder(self) -> MentionFinder:
        finder = MentionFinder()
        for node in self._store.graph.select([each.name for each in self._types if is_sought(each)]):
            finder.add(node.id, self._types[node.type], node.label, node.metadata)
        return finder

    async def _of_entities(self) -> dict[int, _Findings]:
        """One pass over all the texts serves every entity of the run."""
        if self._by_entity is None:
            tasks = self._store.runs.tasks(self._run)
            found = {node.id: _Findings() for node in self._store.graph.nodes(task.node for task in tasks).values()}

            def read(documents: list[int]) -> None:
                for document in documents:
                    self._read(document, found)

            for documents in batched(searched_nodes(self._store.db), 20):  # so that the run can be stopped
                await asyncio.to_thread(read, documents)
            self._by_entity = found
        return self._by_entity

    def _in_document(self, document: int) -> _Findings:
        found = _Findings()
        self._read(document, found)
        return found

    def _read(self, document: int, into: _Findings | dict[int, _Findings]) -> None:
        """Keeps the first mention of an entity on each page. A sure one there makes the doubtful ones needless."""
        places = sorted(self._places(document), key=lambda place: place[2].doubt is not None)
        named = {place[2].entities[0] for place in places if not place[2].doubt}
        seen: set[tuple[int, int | None, str]] = set()
        for citation, passage, occurrence in places:
            (start, end), doubt = occurrence.span, occurrence.doubt
            written, entities = " ".join(passage.text[start:end].split()), occurrence.entities
            if doubt and doubt is not Doubt.SHARED:  # "Kowalczyk" is the Kowalczyk whom the document names in full
                entities = tuple(sorted(named.intersection(entities))) or entities
            for entity in entities[:MOST_NAMESAKES]:
                key = entity, passage.page, written.casefold() if doubt else ""
                found = into.get(entity) if isinstance(into, dict) else into
                if found is None or key in seen or (entity, passage.page, "") in seen:
                    continue
                seen.add(key)
                if len(entities) > MOST_NAMESAKES:
                    found.warnings[message("mentions.too_shared", text=written, count=len(entities))] = None
                    break
                reason = doubt and message(f"mentions.{doubt.name.lower()}", text=written, count=len(entities))
                mention = Mention(
                    document=f"n{document}",
                    entity=f"n{entity}",
                    text=written,
                    page=passage.page,
                    snippet=snippet(passage.text, [occurrence.span]).text,
                    citation=citation,
                    doubt=reason,
                    score=doubt.value if doubt else 1,
                )
                found.mentions.append(mention)

    def _places(self, document: int) -> Iterator[Place]:
        """Reads the latest reading: each main text, and then the rest of what a web page shows."""
        store = self._store
        readings = store.sources.readings(store.graph.group(document))
        with_text = (each for each in readings if any(visit.capture("text", "dom") for visit in each))
        for visit in next(with_text, ()):
            for capture in filter(None, (visit.capture("text"), visit.capture("dom"))):
                for passage in passages_of(store.db, store.captures.record(capture)):
                    for occurrence in self._finder.find(passage.text):
                        start, end = (passage.start + edge for edge in occurrence.span)
                        locator = f"chars {start}-{end}" if capture.kind == "text" else ""
                        yield Citation(capture, locator), passage, occurrence
