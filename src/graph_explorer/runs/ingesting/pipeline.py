"""Takes files through keeping, reading and writing, with every reader busy and few files in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from graph_explorer.runs.ingesting.jobs import FileJob, FileTask
from graph_explorer.runs.ingesting.reading import BeingRead, JobReader, JobResult, NewReading, NotKept
from graph_explorer.runs.ingesting.writing import DocumentWriter
from graph_explorer.store.store import Store

_JOBS_PER_READER = 48
_THREADS_PER_READER = 3  # some wait for the disk while one waits for the reader
_COMMIT_EVERY_S = 0.2


class Pipeline:
    """The files that finish within a moment are written in one transaction, which waits for the disk only once."""

    def __init__(self, store: Store, reader: JobReader, writer: DocumentWriter, readers: int) -> None:
        self._store, self._reader, self._writer = store, reader, writer
        self._room = readers * _JOBS_PER_READER
        self._threads = ThreadPoolExecutor(readers * _THREADS_PER_READER, thread_name_prefix="gx-ingest")
        self._active: dict[Future[JobResult], FileJob] = {}
        self._next: list[FileJob] = []  # a stack, so that a task is finished before another is begun
        self._parked: defaultdict[str, list[FileJob]] = defaultdict(list)

    def drain(
        self, jobs: Iterator[FileJob], end_task: Callable[[FileTask], None], stopping: Callable[[], bool]
    ) -> bool:
        """Returns False if it was stopped. What is written stays, and an unfinished task is left as it was."""
        while not stopping():
            while len(self._active) < self._room and (job := self._next.pop() if self._next else next(jobs, None)):
                self._active[self._threads.submit(self._reader.process, job)] = job
            if not self._active:
                return True
            done = wait(self._active, _COMMIT_EVERY_S).done
            if finished := [(self._active.pop(each), each.result()) for each in list(self._active) if each in done]:
                self._write(finished, end_task)
        return False

    def close(self) -> None:
        """Close the pool of readers first, or this waits for the files that they have."""
        self._threads.shutdown(cancel_futures=True)

    def _write(self, finished: list[tuple[FileJob, JobResult]], end_task: Callable[[FileTask], None]) -> None:
        with self._store.db.transaction():
            for job, result in finished:
                if isinstance(result, BeingRead):
                    self._parked[job.sha256].append(job)
                    continue
                if isinstance(result, NotKept):
                    self._writer.write_failure(job, result)
                else:
                    members = self._writer.write_document(job, result if isinstance(result, NewReading) else None)
                    job.task.open_jobs += len(members)
                    self._next += reversed(members)
                job.task.open_jobs -= 1
                if not job.task.open_jobs:
                    end_task(job.task)
            self._writer.finish()
        self._reader.being_read -= {job.sha256 for job, result in finished if isinstance(result, NewReading)}
        for sha256 in [each for each in self._parked if each not in self._reader.being_read]:
            self._next += reversed(self._parked.pop(sha256))
