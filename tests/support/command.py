"""The real `gx` command. It runs in the test's process unless the process matters, since imports cost seconds."""

import io
import json
import logging
import os
import subprocess
import sys
import threading
from contextlib import chdir

import pytest

from tests.support.fork_server import GX, READ_AT_START


class Gx:
    def __init__(self, own_process=False):
        self._own_process = own_process

    def __call__(self, *args, expect=0, env=None, own_process=False, **options):
        """Runs to the end and checks the exit code; `expect=None` accepts any."""
        args, env = [*map(str, args)], env or {}
        if own_process or self._own_process or _needs_a_process(env, options):
            done = subprocess.run(
                [GX, *args], env=os.environ | env, capture_output=True, text=True, timeout=200, **options
            )
        else:
            done = _run_here(args, env, **options)
        assert expect is None or done.returncode == expect, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def start(self, *args, env=None, **options):
        """Starts it in its own process group, as a terminal would."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        return subprocess.Popen([GX, *map(str, args)], env=os.environ | (env or {}), start_new_session=True, **pipes)


def _needs_a_process(env, options):
    return (
        options.keys() - {"input", "cwd"}
        or any(name.startswith(READ_AT_START) for name in env)
        or threading.current_thread() is not threading.main_thread()  # the standard streams belong to all threads
    )


def _run_here(args, env, input="", cwd="."):
    from graph_explorer.cli.main import _run

    stdin, stdout, stderr = (
        io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", "backslashreplace", write_through=True)
        for text in (input, "", "")
    )
    with pytest.MonkeyPatch.context() as patch, chdir(cwd):
        for name, value in env.items():
            patch.setenv(name, value)
        for name, value in {"argv": [GX, *args], "stdin": stdin, "stdout": stdout, "stderr": stderr}.items():
            patch.setattr(sys, name, value)
        # Otherwise pytest would take the tracebacks that a user sees.
        patch.setattr(logging.root, "handlers", [])
        patch.setattr(threading, "excepthook", threading.__excepthook__)
        patch.setattr(sys, "unraisablehook", sys.__unraisablehook__)
        try:
            code = _run(args)
        except SystemExit as stop:
            code = stop.code or 0
    printed = (stream.buffer.getvalue().decode().replace("\r\n", "\n") for stream in (stdout, stderr))
    return subprocess.CompletedProcess([GX, *args], code, *printed)
