"""How long `gx --help` and `gx nodes` (of 100 nodes) take, and how long a run takes to make its first request."""

import compileall
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from os import environ
from pathlib import Path

import graph_explorer
from tests.support.command import GX
from tests.support.site import Site, page

ROUNDS = 11


def times(command: list[str], env: dict[str, str]) -> tuple[float, float]:
    """Seconds by the clock, and of CPU."""
    before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def until_first_request(env: dict[str, str]) -> float:
    site = Site()
    try:
        started = time.time()
        command = [GX, "run", "fetch_webpage_browser", site.serve("/", page("<p>The harbour board met.</p>"))]
        subprocess.run(command, env=env, capture_output=True, check=True)
        return site.requests[0].time - started
    finally:
        site.close()


def main() -> None:
    compileall.compile_dir(Path(graph_explorer.__file__).parent, quiet=1)  # as installing does
    commands = {
        "gx --help (the target is 0.3 s)": [GX, "--help"],
        "gx nodes (the target is 0.5 s)": [GX, "nodes"],
        "Python importing Typer and Pydantic": [sys.executable, "-c", "import typer; from pydantic import BaseModel"],
    }
    with tempfile.TemporaryDirectory() as folder:
        env = environ | {"GX_HOME": f"{folder}/home", "GX_PROJECT": f"{folder}/project"}
        times([GX, "add", *(f"host{number}.example.org" for number in range(100))], env)
        rounds = [[times(command, env) for command in commands.values()] for _ in range(ROUNDS)]
        first = statistics.median(until_first_request(env) for _ in range(ROUNDS))
    print(f"Median of {ROUNDS}")
    print(f"  {'A first request (the target is 1 s)':40}{first:.2f} s")
    for name, samples in zip(commands, zip(*rounds, strict=True), strict=True):
        clock, cpu = map(statistics.median, zip(*samples, strict=True))
        print(f"  {name:40}{clock:.2f} s; CPU {cpu:.2f} s")


if __name__ == "__main__":
    main()
