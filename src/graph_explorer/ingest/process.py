"""One reader process, as its pool sees it."""

import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from graph_explorer.ingest.content import FileContent, ReadProblem
from graph_explorer.ingest.limits import ReadLimits
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

_START_SECONDS = 60
_QUICK_SECONDS = 0.5  # measuring memory walks through all processes, which costs more than reading a small file


class ReaderProcess:
    """It is started as a module, because `multiprocessing` would run the user's own script again in each process."""

    def __init__(self) -> None:
        self._limits, self._began = ReadLimits(), 0.0
        self._deadline: float | None = None
        self._has_answered = False
        self._ended_for: ReadProblem | None = None
        self._process = psutil.Popen(
            [sys.executable, "-P", "-m", "graph_explorer.ingest.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            # Ctrl-C is for the main process, which then ends its readers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    @property
    def is_alive(self) -> bool:
        return self._ended_for is None and self._process.poll() is None

    def read(self, source: SourceFile) -> FileContent:
        self._limits, self._began = source.options.limits, time.monotonic()
        self._deadline = self._began + self._limits.seconds + (0 if self._has_answered else _START_SECONDS)
        try:
            pickle.dump(source, self._process.stdin)
            self._process.stdin.flush()
            while not isinstance(reply := pickle.load(self._process.stdout), FileContent):
                self._deadline = time.monotonic() + self._limits.seconds
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.kill(ReadProblem("crashed", message("reading.crashed")))
            return FileContent(problem=self._ended_for)
        finally:
            self._deadline = None
        self._has_answered = True
        return reply

    def enforce_limits(self) -> None:
        if (deadline := self._deadline) is None:
            return
        if time.monotonic() > deadline:
            self.kill(ReadProblem("timed_out", message("reading.timed_out", seconds=self._limits.seconds)))
        elif time.monotonic() - self._began > _QUICK_SECONDS and self._memory_bytes() > self._limits.memory_bytes:
            cause = message("reading.too_much_memory", megabytes=self._limits.memory_bytes // 1_000_000)
            self.kill(ReadProblem("too_large", cause))

    def kill(self, reason: ReadProblem | None = None) -> None:
        self._ended_for = self._ended_for or reason
        for each in self._family():
            with suppress(psutil.Error):
                each.kill()

    def close(self) -> None:
        self.kill()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()
        self._process.wait()

    def _family(self) -> list[psutil.Process]:
        """On Windows, the Python of a virtual environment is a launcher, and the reader is its child."""
        with suppress(psutil.Error):
            return [*self._process.children(recursive=True), self._process]
        return []

    def _memory_bytes(self) -> int:
        with suppress(psutil.Error):
            return sum(each.memory_info().rss for each in self._family())
        return 0
