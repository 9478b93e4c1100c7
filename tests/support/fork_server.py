"""Starts `gx` and `python -c` by forking a process that has done their imports, which take two seconds each time.

The result is an ordinary child process, with its own streams, environment, signals and exit code. This needs Linux,
where the test process can adopt it. Elsewhere, and for `python -I -c`, a new interpreter starts as usual.
"""

import ctypes
import gc
import inspect
import json
import os
import pkgutil
import runpy
import socket
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path

GX = str(Path(sys.executable).with_name("gx"))
READ_AT_START = ("PYTHON", "LC_", "LANG", "TZ", "DASK_")  # the variables that Python or an import reads
_PRELOADED = ("operations", "runs", "enrichers", "browser", "web", "mcp")
_SET_CHILD_SUBREAPER = 36
_EXECUTE = subprocess.Popen._execute_child


class ForkServer:
    def __init__(self):
        self._env, self._socket, self._one_at_a_time = dict(os.environ), None, threading.Lock()

    def install(self, monkeypatch):
        def execute(process, *arguments):
            given = inspect.signature(_EXECUTE).bind(process, *arguments).arguments
            if not self._can_fork(given):
                return _EXECUTE(process, *arguments)
            process.pid, process._child_created = self._fork(given), True
            ends = ("p2cread", "p2cwrite", "c2pread", "c2pwrite", "errread", "errwrite")
            return process._close_pipe_fds(*(given[end] for end in ends))

        if sys.platform == "linux":
            monkeypatch.setattr(subprocess.Popen, "_execute_child", execute)

    def close(self):
        if self._socket is not None:
            self._socket.close()
            self._process.wait()

    def _can_fork(self, given):
        if not isinstance(given["args"], list | tuple) or given["preexec_fn"] or given["pass_fds"]:
            return False
        command, changed = list(map(str, given["args"])), (given["env"] or os.environ).items() ^ self._env.items()
        is_ours = command[0] == GX or command[:2] == [sys.executable, "-c"]
        return is_ours and not any(name.startswith(READ_AT_START) for name, _ in changed)

    def _fork(self, given):
        order = {
            "command": list(map(str, given["args"])),
            "env": {name: str(value) for name, value in (given["env"] or os.environ).items()},
            "cwd": str(given["cwd"] or Path.cwd()),
            "new_session": given["start_new_session"],
        }
        ends = (given["p2cread"], given["c2pwrite"], given["errwrite"])
        streams = [inherited if end == -1 else end for inherited, end in enumerate(ends)]
        prctl = ctypes.CDLL(None).prctl
        with self._one_at_a_time:
            if self._socket is None:
                self._start()
            prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            try:
                socket.send_fds(self._socket, [json.dumps(order).encode()], streams)
                return int(self._socket.recv(32))
            finally:
                prctl(_SET_CHILD_SUBREAPER, 0, 0, 0, 0)

    def _start(self):
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, "-P", __file__, str(theirs.fileno())]
            nowhere = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
            self._process = subprocess.Popen(command, env=self._env, pass_fds=[theirs.fileno()], **nowhere)
        self._socket.recv(32)


def _preload():
    gc.disable()
    for name in _PRELOADED:
        package = import_module(f"graph_explorer.{name}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    gc.freeze()
    gc.enable()


def _wait_for_order(connection):
    """Returns only in a new process. That is forked twice, so that it is an orphan, which the test process adopts."""
    connection.send(b"ready")
    while True:
        text, streams, _, _ = socket.recv_fds(connection, 200_000, 3)
        if not text:
            os._exit(0)
        order, (reading, writing) = json.loads(text), os.pipe()
        if not (parent := os.fork()):
            if os.fork():
                os._exit(0)
            if order["new_session"]:
                os.setsid()
            os.write(writing, str(os.getpid()).encode())
            for number, stream in enumerate(streams):
                os.dup2(stream, number)
            for each in (*streams, reading, writing, connection.detach()):
                os.close(each)
            return order
        os.waitpid(parent, 0)
        connection.send(os.read(reading, 32))
        for each in (*streams, reading, writing):
            os.close(each)


def _become(command, env, cwd, new_session):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    if command[0] == GX:
        sys.argv = command
        runpy.run_path(GX, run_name="__main__")
    else:
        sys.argv = ["-c", *command[3:]]
        exec(command[2], {"__name__": "__main__"})


if __name__ == "__main__":
    _preload()
    _become(**_wait_for_order(socket.socket(fileno=int(sys.argv[1]))))
