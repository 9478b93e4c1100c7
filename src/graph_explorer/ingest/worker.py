"""A reader process. It takes pickled files on its input, and answers each on its output until the input ends."""

import faulthandler
import os
import pickle
import sys
import time

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.reading import read_source
from graph_explorer.ingest.source import SourceFile

_PROGRESS_SECONDS = 0.1


class Worker:
    def __init__(self) -> None:
        self._requests, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1):  # what a library prints must not get among the replies
            os.dup2(nowhere, descriptor)
        self._reported_at = self._patience = 0.0

    def serve(self) -> None:
        while self._requests.peek(1):
            source: SourceFile = pickle.load(self._requests)
            source.report_progress = self._report_progress
            self._patience = 2 * source.options.limits.seconds + 10
            self._reply(None)
            self._reply(read_source(source))
            faulthandler.cancel_dump_traceback_later()

    def _report_progress(self) -> None:
        if time.monotonic() - self._reported_at > _PROGRESS_SECONDS:
            self._reply(None)

    def _reply(self, content: FileContent | None) -> None:
        """None says that the work goes on."""
        # The pool ends a reader that hangs. This ends one whose pool was killed first.
        faulthandler.dump_traceback_later(self._patience, exit=True, file=sys.stdout)
        self._reported_at = time.monotonic()
        pickle.dump(content, self._replies)
        self._replies.flush()


if __name__ == "__main__":
    Worker().serve()
    os._exit(0)  # unloading the libraries would only keep the pool waiting
