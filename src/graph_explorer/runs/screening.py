"""Screening one node against the watchlists of the app folder."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache, cached_property

from graph_explorer.home.folder import Home
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Citation, PossibleMatch
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.resolution.matching.entity import Entity
from graph_explorer.resolution.matching.fingerprint import fingerprint
from graph_explorer.resolution.matching.matcher import THRESHOLD
from graph_explorer.runs.commit import LIST_TOPIC
from graph_explorer.runs.task_data import TaskResult
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.facts import encode
from graph_explorer.store.watchlists.folder import ListFolder
from graph_explorer.store.watchlists.records import EDITION_TOPIC, SCREENED_TOPIC, Edition, ListEntry, SourceFile

MAX_COPIED_BYTES = 100 * 2**20  # of a larger file, a project gets only the entries that matched


class Screener:
    """Opening it fails unless every wanted list can be read, so a broken list never gives "no match"."""

    def __init__(self, home: Home, evidence: Evidence, names: Sequence[str] = ()) -> None:
        self._folder, self._evidence = ListFolder(home), evidence
        wanted = list(dict.fromkeys(map(self._folder.known, names))) or self._folder.names()
        if not wanted:
            raise InputError(message("lists.none_loaded"))
        with ExitStack() as stack:
            self._lists = [stack.enter_context(closing(self._folder.open(name))) for name in wanted]
            self.close = stack.pop_all().close
        self.editions = [each.edition for each in self._lists]
        self._edition_topics = [EDITION_TOPIC + each.digest for each in self.editions]
        self._copy = cache(self._copy_file)
        self._summary = cache(lambda code: message(code, lists=[each.described for each in self.editions]))

    def screen(self, entity: Entity, result: TaskResult, threshold: float | None = None) -> list[PossibleMatch]:
        """Returns the hits, and records in `result` which editions of which lists were searched."""
        if not any(each.isalnum() for name in entity.names for each in name):
            result.outcome, result.message = Outcome.REFUSED, message("lists.no_name")
            return []
        hits = [
            self._hit(watchlist.edition, entry)
            for watchlist in self._lists
            for entry, _ in watchlist.matches(entity, THRESHOLD if threshold is None else threshold)
        ]
        result.outcome = Outcome.OK if hits else Outcome.EMPTY
        result.message = self._summary("lists.searched" if hits else "lists.no_match")
        result.looked_for += [LIST_TOPIC + each.name for each in self.editions]
        result.looked_for += [*self._edition_topics, SCREENED_TOPIC + fingerprint(entity)]
        result.captures += self.captures
        return hits

    @cached_property
    def warnings(self) -> list[str]:
        return [warning for each in self.editions for warning in each.warnings]

    @cached_property
    def captures(self) -> list[Capture]:
        files = ((edition.name, file) for edition in self.editions for file in edition.files)
        return [self._copy(name, file) for name, file in files if file.size <= MAX_COPIED_BYTES]

    def _hit(self, edition: Edition, entry: ListEntry) -> PossibleMatch:
        file = next(each for each in edition.files if each.sha256 == entry.file)
        if file.size <= MAX_COPIED_BYTES:
            capture = self._copy(edition.name, file)
        else:
            data = encode({"extract_of": vars(file), "at": entry.locator, "id": entry.id, **entry.fields}).encode()
            sha256 = self._evidence.put(data, "application/json")
            extract = replace(file, sha256=sha256, size=len(data), media_type="application/json")
            capture = Capture(kind="file", **vars(extract))
        fields = entry.fields | {"list_date": edition.date}
        citation = Citation(capture, entry.locator)
        return PossibleMatch(edition.name, entry.id, fields, citation, type=entry.family, listed=True)

    def _copy_file(self, name: str, file: SourceFile) -> Capture:
        if not self._evidence.path(file.sha256).exists():
            kept = self._folder.files(name)
            if kept.problem_with(file.sha256):
                raise GxError(message("lists.file_lost", name=name))
            self._evidence.put_file(kept.path(file.sha256), file.sha256)
        return Capture(kind="file", **vars(file))
