"""Writing what became of each file: its document, where it occurs, what was read, and its task's outcome."""

from dataclasses import replace

from graph_explorer.messages import joined, message
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation, Reading
from graph_explorer.model.clock import now
from graph_explorer.model.identity import Identity, shorten_label
from graph_explorer.model.outcomes import SUCCEEDED, Outcome
from graph_explorer.model.types import Types
from graph_explorer.runs.commit import limited_warnings
from graph_explorer.runs.ingesting.downloads import join_copies
from graph_explorer.runs.ingesting.jobs import FileJob, FileTask, path_key
from graph_explorer.runs.ingesting.reading import NewReading, NotKept
from graph_explorer.store.documents import CONTAINS, INGEST, READING_PROFILE, Documents, document_identity
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.deferred import DeferredWrites
from graph_explorer.store.writing.observation import FactSource, Observer, digest

# Each path makes the next one slower to add. Past this many, a path is kept only in its task or its container's link.
MOST_PATHS = 1_000


class DocumentWriter:
    """Call its methods inside a transaction, and `finish` at the end of each."""

    def __init__(self, store: Store, types: Types) -> None:
        self._store, self._types, self._documents = store, types, Documents(store.db)
        self._writes = DeferredWrites(store)
        self._written: list[tuple[TaskRow, Capture]] = []

    def finish(self) -> None:
        self._writes.refresh()
        for task, file in self._written:
            join_copies(self._store, task.run, task.id, file)
        self._written.clear()

    def write_document(self, job: FileJob, reading: NewReading | None) -> list[FileJob]:
        """Without a `reading`, the bytes were read before. Returns the jobs of the files inside this one."""
        identity, task = document_identity(job.sha256, job.name), job.task
        if task.is_download and not job.inner_path:
            self._documents.placeholder(identity.key, job.name)
        elif not job.inner_path:
            self._documents.give_to_task(task.row.id, identity)
            self._clear_failure_to_open(job)
        node = self._documents.with_hash(job.sha256)
        assert node is not None  # the task's own file has just been given one, and a container names its members
        if reading:
            self._write_reading(job, node, identity, reading)
        visit = reading.visit if reading else self._store.sources.readings([node], 1)[0][0]
        file = visit.captures[0]
        if file.url != job.url:
            file = replace(file, url=job.url, captured_at=now())
        self._write_occurrence(job, node, identity, file)
        self._written.append((task.row, file))
        if reading:
            members = [each.job for each in reading.members]
        else:
            members = [job.member(each.name, each.sha256, each.modified) for each in self._documents.members(node)]
        self._tally(job, node, visit, reading, has_members=bool(members))
        if not members or job.sha256 in task.unpacked:
            return []
        task.unpacked.add(job.sha256)
        return members

    def write_failure(self, job: FileJob, failure: NotKept) -> None:
        task = job.task
        if job.inner_path:
            task.complete = False
            task.warnings.append(message("ingest.inside", path=job.inner_path, cause=failure.cause))
            return
        task.outcome, task.message = failure.outcome, failure.cause
        if failure.is_document:  # it has a node, so that a search counts it among what could not be read
            identity = Identity("Url", path_key(job.path), "Document", shorten_label(job.name), {"filename": job.name})
            self._documents.give_to_task(task.row.id, identity)
            node = self._documents.placeholder(identity.key, job.name)
            visit = Visit(url=job.url, final_url=job.url, status=None, captured_at=now(), unread=failure.cause)
            with self._writes.observe(self._observer(task, node, READING_PROFILE, complete=True)) as observation:
                observation.mention(identity)
                observation.add_item(node, "paths", job.path)
                observation.set(node, "unread", "not_opened")
                observation.add_visit(node, visit, "")

    def end_task(self, task: FileTask) -> None:
        inside = message("ingest.members", count=task.members) if task.members else None
        self._store.runs.end_task(
            task.row.id,
            task.outcome,
            joined(task.message, inside),
            complete=task.complete and task.outcome in SUCCEEDED,
            warnings=limited_warnings(task.warnings),
            found=list(task.found),
            captures=task.captures,
        )

    def _write_reading(self, job: FileJob, node: int, identity: Identity, reading: NewReading) -> None:
        file = reading.visit.captures[0]
        observer = self._observer(job.task, node, READING_PROFILE, complete=not reading.visit.unread)
        with self._writes.observe(observer) as observation:
            observation.mention(identity, FactSource(Citation(file, "file name")))
            writer = ClaimWriter(observation, self._types, scope=digest(f"Url {identity.key}"))
            writer.write([Reading(reading.visit, None, "Document", reading.label), *reading.claims])
            for member in reading.members:
                source = FactSource(Citation(file, member.name))
                inner = observation.mention(document_identity(member.job.sha256, member.job.name), source)
                fields = {"name": member.name} | ({"modified": member.job.modified} if member.job.modified else {})
                observation.link((node, inner), CONTAINS, fields, source, key=member.name)
        job.task.found |= writer.found
        job.task.warnings += writer.warnings

    def _write_occurrence(self, job: FileJob, node: int, identity: Identity, file: Capture) -> None:
        with self._writes.observe(self._observer(job.task, node, None, complete=True)) as observation:
            if len(self._documents.fields(node).get("paths", ())) < MOST_PATHS:
                source = FactSource(Citation(file, "path"), topic=digest(job.path))
                observation.mention(identity, source)
                observation.add_item(node, "paths", job.path, source)
                if job.modified:  # copies differ in this, and that is no conflict
                    observation.set(node, "file_modified", job.modified, source, volatile=("*",))

    def _clear_failure_to_open(self, job: FileJob) -> None:
        if node := self._documents.shown_with(path_key(job.path)):
            with self._writes.observe(self._observer(job.task, node, READING_PROFILE, complete=True)):
                pass  # a complete observation that states nothing replaces the earlier one

    def _tally(self, job: FileJob, node: int, visit: Visit, reading: NewReading | None, *, has_members: bool) -> None:
        task, cause = job.task, visit.unread
        kind = cause and (reading.problem_kind if reading else self._documents.fields(node).get("unread"))
        remarks = [each for each in (cause, *visit.warnings) if each]
        if job.inner_path:
            task.members += 1
            task.found[node] = None
            remarks = [message("ingest.inside", path=job.inner_path, cause=each) for each in remarks]
        else:
            task.captures = [self._store.captures.record(each) for each in visit.captures]
            task.message = "" if reading else message("ingest.known")
        if kind == "encrypted" and not task.is_download:
            remarks[0] = joined(remarks[0], message("ingest.give_password", run=f"r{task.row.run}"))
        if cause and not (job.inner_path or has_members or visit.capture("text")):
            task.outcome, task.message = Outcome.TIMEOUT if kind == "timed_out" else Outcome.FAILED, remarks.pop(0)
        task.complete &= not cause
        task.warnings += remarks

    def _observer(self, task: FileTask, node: int, profile: str | None, *, complete: bool = False) -> Observer:
        return Observer(
            run=task.row.run,
            origin="enricher",
            task=task.row.id,
            node=node,
            enricher=INGEST,
            profile=profile,
            complete=complete,
        )
