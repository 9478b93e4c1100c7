"""Writing what a reader gives as facts that cite the file, a batch at a time."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import IO

from graph_explorer.exchange.imports.items import ImportedLink, ImportedNode, ImportNotes, Item
from graph_explorer.exchange.imports.reading import ImportContext
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Citation
from graph_explorer.resolution.field_values import ALIASES, standard_value, unknown_jurisdiction
from graph_explorer.resolution.register_numbers import JURISDICTION
from graph_explorer.store.facts import LABEL, NOTE, SAME_AS, TAG, TypeRank
from graph_explorer.store.store import Store
from graph_explorer.store.writing.batch import Batch
from graph_explorer.store.writing.importing import (
    ImportState,
    drop_repeated_facts,
    gather_rival_values,
    item_key,
    last_observation,
    names_sharing_a_number,
    scratch,
)
from graph_explorer.store.writing.observation import FactSource, Observer, digest, link_key
from graph_explorer.store.writing.turns import Turns

_BATCH, _LARGEST_BATCH = 5_000, 200_000
_REMEMBERED = 10_000


def write_items(
    store: Store, run: int, capture: Capture, items: Iterable[Item], reading: ImportContext, turns: Turns
) -> None:
    """Call it inside `turns.writing`."""
    with scratch(store.db) as notes, tempfile.TemporaryFile() as waiting:
        writer = _Writer(store, Observer(run=run, origin="import"), capture, notes, reading.remarks, turns)
        early = 0
        for imported in writer.write(items):  # a link may come before its nodes
            pickle.dump(imported, waiting)
            early += 1
        outside = 0
        for imported in writer.write(_read_back(waiting, early)):
            outside += 1
            if not reading.is_ours:
                missing = next(end for end in (imported.source, imported.target) if writer.node_of(end) is None)
                reading.remarks.leave_out(imported.line, message("import.unknown_link_end", id=missing))
    if reading.is_ours and outside:
        reading.remarks.warn(message("import.outside_links", count=outside))
    if writer.may_have_rivals and (fields := gather_rival_values(store.db, run)):
        reading.remarks.warn(message("import.rows_differ", fields=fields))
    if renamed := names_sharing_a_number(store.db, run):
        reading.remarks.warn(
            message("import.one_number_two_names", names="; ".join(" and ".join(each) for each in renamed))
        )


def _read_back(waiting: IO[bytes], number: int) -> Iterator[Item]:
    waiting.seek(0)
    return (pickle.load(waiting) for _ in range(number))


class _Writer:
    def __init__(
        self, store: Store, observer: Observer, capture: Capture, notes: ImportState, remarks: ImportNotes, turns: Turns
    ) -> None:
        self._remarks, self._turns = remarks, turns
        self._resumed_after = last_observation(store.db, observer.run)
        self._store, self._observer, self._file, self._notes = store, observer, Citation(capture), notes
        self._mentioned: dict[tuple[str, str], ImportedNode] = {}
        self._of_link = self._source("")
        self._revisits = 0
        self.may_have_rivals = False

    def write(self, items: Iterable[Item]) -> Iterator[ImportedLink]:
        """Yields the links of which an end is not known."""
        remaining, size = iter(items), _BATCH
        while True:
            with self._turns.aside():
                batch = list(islice(remaining, size))
            if not batch:
                return
            self._revisits = 0
            observation = Batch(self._store.db, self._store.captures, self._observer)
            for item in batch:
                if isinstance(item, ImportedNode):
                    self._write_entity(observation, item)
                elif not self._write_link(observation, item):
                    yield item
            observation.finish()
            if self._resumed_after:
                drop_repeated_facts(self._store.db, self._observer.run, self._resumed_after)
            self.may_have_rivals |= not observation.is_plain
            # After each batch the store reads all the facts of its nodes again, which a node on most rows makes slow.
            if self._revisits > size / 4:
                size = min(size * 2, _LARGEST_BATCH)

    def node_of(self, end: ImportedNode | str) -> int | None:
        return self._notes.node(end) if isinstance(end, str) else end.node

    def _source(self, locator: str) -> FactSource:
        return FactSource(self._file, "", locator)

    def _write_entity(self, observation: Batch, entity: ImportedNode) -> None:
        identity = entity.identity
        for at, (name, value, locator) in enumerate(entity.fields):
            if name in (ALIASES, JURISDICTION):
                entity.fields[at] = name, standard_value(identity.family, name, value), locator
            if name == JURISDICTION and (warning := unknown_jurisdiction(identity.family, value)):
                self._remarks.warn(warning)
        # What many rows repeat is said once; each row is still the source of its own links and other fields.
        first = self._mentioned.get((identity.type, identity.key))
        if first and first.identity is identity and not entity.fields:
            entity.node = first.node
            return
        source = self._source(entity.locator)
        if first is None or (first.identity.label != identity.label and identity.key.startswith("registry:")):
            if len(self._mentioned) == _REMEMBERED:
                self._mentioned.clear()
            entity.node = observation.mention(identity, source, chosen=entity.chosen)
            self._mentioned[identity.type, identity.key] = entity
        else:
            written = [each[:2] for each in first.fields]
            entity.node, entity.fields = first.node, [each for each in entity.fields if each[:2] not in written]
            self._revisits += bool(entity.fields)
        node = entity.node
        if entity.handle is not None:
            self._notes.name(entity.handle, node)
        if entity.label is not None and identity.family == "Url":  # a title, which the next capture replaces
            observation.retype(node, identity.type, TypeRank.CAPTURED, entity.label, source)
        elif entity.label is not None:
            observation.set(node, LABEL, entity.label, source)
        if entity.fields:
            self._write_fields(observation, entity, source)

    def _write_fields(self, observation: Batch, entity: ImportedNode, source: FactSource) -> None:
        node = entity.node
        for name, value, locator in entity.fields:
            cited = source if locator is entity.locator else self._source(locator)
            if name in (TAG, NOTE):
                for each in value:
                    observation.add_item(node, name, each, cited, key=each if name == TAG else digest(each))
            elif isinstance(value, list) and not entity.whole_lists:
                seen: Counter[str] = Counter()
                for each in value:
                    key = item_key(each)
                    observation.add_item(node, name, each, cited, key=f"{key}#{seen[key]}" if seen[key] else key)
                    seen[key] += 1
            elif value is not None:
                observation.set(node, name, value, cited)

    def _write_link(self, observation: Batch, imported: ImportedLink) -> bool:
        start, end = self.node_of(imported.source), self.node_of(imported.target)
        if start is None or end is None:
            return False
        # Only a person merges nodes.
        relation = f"claimed_{SAME_AS}" if imported.relation == SAME_AS else imported.relation
        if imported.locator is not self._of_link.place:  # the links of a row share theirs
            self._of_link = self._source(imported.locator)
        source = self._of_link
        if imported.key is not None:
            observation.link((start, end), relation, imported.fields, source, imported.key)
            return True
        parallel = [] if observation.has_new_end((start, end)) else self._notes.parallel_links((start, end), relation)
        link = next((link for link, _, fields, used in parallel if fields == imported.fields and not used), None)
        if link is None:
            base = link_key(imported.fields)
            taken = {*(each[1] for each in parallel), *observation.new_link_keys((start, end), relation)}
            key = next(each for n in count(1) if (each := base if n == 1 else f"{base}#{n}") not in taken)
            link = observation.link((start, end), relation, imported.fields, source, key)
        else:
            observation.set_link(link, imported.fields, source)
        self._notes.use(link)
        return True
