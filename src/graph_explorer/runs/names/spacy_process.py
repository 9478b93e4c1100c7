"""The downloaded spaCy. It has a Python of its own, so it never clashes with the libraries of ours."""

import json
import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Any

from graph_explorer.home.components.installing import Component
from graph_explorer.messages import message
from graph_explorer.model.errors import ComponentError
from graph_explorer.runs.names import spacy_calls

SPACY = Component("spacy-3.8", message("component.spacy"), ("spacy >=3.8,<3.9", "python >=3.11,<3.14"))


class SpacyProcess:
    """It starts at the first call, keeps its models loaded, and ends when this process closes its input by ending."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, name: str, *arguments: Any) -> Any:
        with self._lock:
            try:
                if self._process is None or self._process.poll() is not None:
                    self._process = self._start()
                process = self._process
                assert process.stdin and process.stdout
                process.stdin.write(json.dumps([name, *arguments]).encode() + b"\n")
                process.stdin.flush()
                return json.loads(process.stdout.readline())
            except (OSError, ValueError) as error:
                raise ComponentError(message("entities.library_failed", folder=self._folder)) from error

    def _start(self) -> subprocess.Popen[bytes]:
        python = self._folder / ("python.exe" if sys.platform == "win32" else "bin/python")
        libraries = self._folder / "Library" / "bin"  # where conda keeps its DLLs on Windows
        return subprocess.Popen(
            [python, "-I", spacy_calls.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PATH": os.pathsep.join([str(libraries), *os.get_exec_path()])},
            start_new_session=True,  # Ctrl-C is for the main process
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


@cache
def spacy_process(folder: Path) -> SpacyProcess:
    return SpacyProcess(folder)
