"""The part of ingesting that runs in many threads: keeping a file's bytes, and reading those that are new."""

import os
import threading
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.file_claims import link_claims, property_claims
from graph_explorer.ingest.listing import open_file, shown_path
from graph_explorer.ingest.pool import ReaderPool
from graph_explorer.messages import message
from graph_explorer.model.captures import Capture, Part, Visit
from graph_explorer.model.claims import Claim
from graph_explorer.model.clock import now, stamp
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.pages import join_pages, ocr_facts
from graph_explorer.runs.ingesting.jobs import FileJob
from graph_explorer.runs.storing import keep_part
from graph_explorer.store.documents import Documents
from graph_explorer.store.store import Store

_MOST_NAMED = 50  # members that could not be unpacked
_MOST_CAUSES = 5


@dataclass(frozen=True)
class KeptMember:
    name: str
    job: FileJob


@dataclass(kw_only=True)
class NewReading:
    visit: Visit
    claims: list[Claim]
    label: str | None
    problem_kind: str | None
    members: list[KeptMember] = field(default_factory=list)


@dataclass(frozen=True)
class AlreadyRead:
    pass


@dataclass(frozen=True)
class BeingRead:
    """Another job has the same bytes, and is not written yet."""


@dataclass(frozen=True)
class NotKept:
    outcome: Outcome
    cause: str
    is_document: bool = False  # an ordinary file, whose content a search would have covered


JobResult = NewReading | AlreadyRead | BeingRead | NotKept


class JobReader:
    def __init__(
        self, store: Store, pool: ReaderPool, roots: Sequence[str], excluded: Collection[str], reread_until: int
    ) -> None:
        """What was read up to the observation `reread_until` is read again."""
        self._reread_until = reread_until
        self._store, self._pool, self._roots, self._excluded = store, pool, roots, excluded
        self._documents = Documents(store.db)
        self._began_after = self._documents.last_observation()
        self._lock = threading.Lock()
        self._moment, self._urls_of_moment = "", set[str]()
        self.being_read: set[str] = set()

    def process(self, job: FileJob) -> JobResult:
        try:
            self._keep(job)
        except TaskError as error:
            return NotKept(error.outcome, str(error))
        except OSError as error:
            return NotKept(Outcome.FAILED, message("ingest.not_opened", reason=error.strerror or error), True)
        with self._lock:
            if job.sha256 in self.being_read:
                return BeingRead()
            if self._documents.is_read(job.sha256, self._reread_until, self._began_after):
                return AlreadyRead()
            self.being_read.add(job.sha256)
        return self._read(job)

    def _keep(self, job: FileJob) -> None:
        evidence = self._store.evidence
        if job.on_disk is None:
            if not job.sha256:
                raise OSError(job.task.row.params.get("problem"))
            evidence.path(job.sha256).stat()
            return
        with open_file(job.on_disk, self._roots, self._excluded) as file:
            with suppress(ValueError, OverflowError, OSError):  # a file system can hold any number as a time
                job.modified = stamp(datetime.fromtimestamp(os.fstat(file.fileno()).st_mtime, UTC))
            job.sha256, job.on_disk = evidence.put_stream(file), None
        job.task.warnings += evidence.alteration_warnings([job.sha256])

    def _read(self, job: FileJob) -> NewReading:
        evidence, at = self._store.evidence, self._own_moment(job.url)
        path = evidence.path(job.sha256)
        content = self._pool.read(path, job.name, job.nesting)
        members = self._keep_members(job, content)
        size, media_type = path.stat().st_size, content.media_type
        file = Capture(kind="file", url=job.url, sha256=job.sha256, size=size, media_type=media_type, captured_at=at)
        visit = Visit(
            url=job.url,
            final_url=job.url,
            status=None,
            captured_at=at,
            media_type=media_type,
            filename=job.name,
            warnings=(content.warning,) if content.warning else (),
            unread=content.problem.message if content.problem else None,
            ocr=ocr_facts(content.pages),
            captures=(file,),
        )
        if (text := join_pages(content.pages)).strip():
            part = Part(kind="text", url=job.url, data=text.encode(errors="replace"), media_type="text/plain")
            visit = replace(visit, captures=(file, keep_part(evidence, part, at)))
        # The messages of a mailbox have no file names of their own.
        label = content.metadata.title if job.inner_path and content.metadata.parties else None
        claims = [*property_claims(content, file), *link_claims(content.metadata, file, job.origin_key)]
        return NewReading(
            visit=visit,
            claims=claims,
            label=label,
            problem_kind=content.problem.kind if content.problem else None,
            members=members,
        )

    def _own_moment(self, url: str) -> str:
        """A moment and an address name one visit, yet two files can have one address."""
        with self._lock:
            while (moment := now()) == self._moment and url in self._urls_of_moment:
                time.sleep(0.001)
            if moment != self._moment:
                self._moment, self._urls_of_moment = moment, set()
            self._urls_of_moment.add(url)
            return moment

    def _keep_members(self, job: FileJob, content: FileContent) -> list[KeptMember]:
        """A member that could not be unpacked has no bytes to keep, so it becomes a problem of its container."""
        kept, failed = [], [each for each in content.members if each.problem]
        for problem in list(dict.fromkeys(each.problem for each in failed if each.problem))[:_MOST_CAUSES]:
            content.add_problem(problem.kind, problem.message)
        if content.problem and failed:
            names = [shown_path(each.name) for each in failed[:_MOST_NAMED]] + ["…"] * (len(failed) > _MOST_NAMED)
            content.add_problem(content.problem.kind, message("ingest.not_unpacked", count=len(failed), names=names))
        for member in content.members:
            if member.path is not None:
                with member.path.open("rb") as file:
                    sha256 = self._store.evidence.put_stream(file)
                member.path.unlink()
                name = shown_path(member.name) or "?"
                kept.append(KeptMember(name, job.member(name, sha256, member.modified, member.nesting)))
        return kept
