"""One run of `gx ingest`, from its waiting tasks to its final status."""

import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from graph_explorer.home.folder import Home
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.ingest.pool import ReaderPool
from graph_explorer.ingest.source import ReadOptions
from graph_explorer.model.captures import Capture
from graph_explorer.model.outcomes import Outcome
from graph_explorer.model.types import Types
from graph_explorer.runs.ingesting.jobs import FileJob, FileTask, job_for
from graph_explorer.runs.ingesting.pipeline import Pipeline
from graph_explorer.runs.ingesting.reading import JobReader
from graph_explorer.runs.ingesting.writing import DocumentWriter
from graph_explorer.store.runs import TaskRow
from graph_explorer.store.store import Store

_SCRATCH = ".unpacking"
_PROJECT_ENTRIES = (
    f"evidence playbooks conversations types.yaml .locks {_SCRATCH} .graph.db.lock graph.db graph.db-wal graph.db-shm"
)


def own_paths(home: Home, project: Path) -> frozenset[str]:
    """What is never ingested: the app folder, which holds logins, and the files that make up the project."""
    entries = [*(project / name for name in _PROJECT_ENTRIES.split()), *project.glob("graph.db.*.bak")]
    return frozenset(map(str, [home.path.resolve(), *entries]))


@dataclass(kw_only=True)
class IngestExecution:
    run: int
    store: Store
    types: Types
    folder: Path
    home: Home = field(default_factory=Home)
    notify: Callable[[str], None] = lambda _: None
    passwords: Sequence[str] = field(default=(), repr=False)
    stop: threading.Event = field(default_factory=threading.Event)

    def work(self) -> None:
        ended = False
        try:
            writer = DocumentWriter(self.store, self.types)
            ended = self._read(self._waiting_jobs(), writer, writer.end_task)
        finally:
            self.store.runs.set_status(self.run, "finished" if ended else "interrupted")

    def unpack(self, task: TaskRow, file: Capture, name: str) -> FileTask:
        """Reads a downloaded file as one from a disk is read, and returns what its task should report."""
        job = FileJob(task=FileTask(task, is_download=True), path=file.url, url=file.url, name=name, sha256=file.sha256)
        ended = self._read(iter([job]), DocumentWriter(self.store, self.types), lambda _: None)
        job.task.outcome = job.task.outcome if ended else Outcome.CANCELLED
        return job.task

    def _read(self, jobs: Iterator[FileJob], writer: DocumentWriter, end_task: Callable[[FileTask], None]) -> bool:
        """Returns False if the run was stopped first."""
        spec = self.store.runs.run(self.run).spec
        ocr = OcrOptions.from_settings(self.home, spec.get("ocr_languages", ()))
        options = ReadOptions(passwords=tuple(self.passwords), ocr=ocr)
        self._remove_leftovers()
        pool = ReaderPool(self.folder / _SCRATCH / str(self.run), options, notify=self.notify)
        excluded = own_paths(self.home, self.folder)
        reader = JobReader(self.store, pool, spec.get("paths", ()), excluded, spec.get("reread_until", 0))
        with closing(Pipeline(self.store, reader, writer, pool.size)) as pipeline, pool:
            return pipeline.drain(jobs, end_task, self._stopping)

    def _stopping(self) -> bool:
        return self.stop.is_set() or self.store.runs.cancel_requested(self.run)

    def _waiting_jobs(self) -> Iterator[FileJob]:
        last = 0
        while rows := self.store.runs.waiting_tasks(self.run, after=last, limit=500):
            yield from (job_for(FileTask(row)) for row in rows)
            last = rows[-1].id

    def _remove_leftovers(self) -> None:
        """A process that was killed leaves what it had unpacked."""
        folders, running = list((self.folder / _SCRATCH).glob("*")), set(map(str, self.store.runs.running()))
        for folder in folders:
            if folder.name not in running - {str(self.run)}:
                shutil.rmtree(folder, ignore_errors=True)
