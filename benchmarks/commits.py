"""How many tasks a second a cluster's coordinator can check and commit, and so how many workers it can feed.

First with results that are ready beforehand, so that only checking, writing evidence and committing are timed. Then
with a real scheduler and worker, where the coordinator's CPU time shows what Dask's messages add.
"""

import asyncio
import os
import pickle
import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from benchmarks.pages import at_a_time, read_with_gx, served
from graph_explorer import Project
from graph_explorer.model.captures import Exchange, Part, RawVisit
from graph_explorer.model.clock import now
from graph_explorer.runs.cluster.coordinator import Coordinator
from graph_explorer.runs.executor import perform
from graph_explorer.runs.runner import Runner
from graph_explorer.store.evidence import Evidence
from tests.runs.test_cluster import cluster_in
from tests.support.site import page

SHAPES = {"a page alone": (400, 0), "a page with 20 new files of 30 kB": (100, 20)}  # tasks, and files of each


def made_up_visit(url: str, files: int) -> RawVisit:
    draw = random.Random(url)
    prose = "".join(f"<p>{' '.join(f'w{draw.randrange(20_000)}' for _ in range(80))}.</p>" for _ in range(10))
    html = page(f"<article>{prose}</article>", url).encode()
    bodies = {url: html} | {f"{url}/{number}.png": draw.randbytes(30_000) for number in range(files)}
    same = {"method": "GET", "status": 200, "headers": {}, "time": now(), "resource_type": "other"}
    shown = {"response": html, "dom": html + b"\n"}
    return RawVisit(
        url=url,
        final_url=url,
        status=200,
        captured_at=now(),
        parts=tuple(Part(kind=kind, url=url, data=data, media_type="text/html") for kind, data in shown.items()),
        exchanges=tuple(Exchange(url=address, body=body, **same) for address, body in bodies.items()),
    )


class Rehearsed(Coordinator):
    """Has no cluster. What a worker would send is worked out once for each address, and kept in `results`."""

    def __init__(self, evidence: Evidence, files: int, results: dict[str, bytes]) -> None:
        super().__init__("tcp://127.0.0.1:1", None, evidence)
        self._files, self._results = files, results

    async def open(self) -> None:
        self._capacity = 32

    async def perform(self, enricher, job):
        if job.subject.url not in self._results:
            with tempfile.TemporaryDirectory() as scratch:
                visited = replace(job, by_hand=made_up_visit(job.subject.url, self._files))
                report = await perform(enricher, visited, None, Evidence(Path(scratch), durable=False), {})
                files = {file.stem: file.read_bytes() for file in Path(scratch).glob("*/*")}
            self._results[job.subject.url] = pickle.dumps((report, files))
        return await super().perform(enricher, job)

    async def _on_a_worker(self, job):
        await asyncio.sleep(0)
        return pickle.loads(self._results[job.subject.url])


def commit_rate(folder: Path, tasks: int, files: int) -> tuple[float, float]:
    """Tasks a second, and CPU milliseconds for each. The first pass only works the results out."""
    urls, results = [f"https://site{number}.example/page" for number in range(tasks)], {}
    with patch.object(Runner, "_executor", lambda runner, *_: Rehearsed(runner._store.evidence, files, results)):
        for name in ("rehearsal", "timed"):
            with Project(folder / name) as project:
                started, cpu = time.perf_counter(), time.process_time()
                run = project.run("fetch_webpage_browser", urls)
                seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
            assert run.outcomes == {"ok": tasks}, run.tasks[0].message
    return tasks / seconds, 1000 * cpu / tasks


def cpu_with_dask(folder: Path) -> float:
    """Milliseconds for each task, as the difference between a long run and a short one."""
    seconds = {}
    with cluster_in(folder, [folder / "worker"]) as (address, _):
        for count in (50, 450):
            with served(["article"], count) as pages:
                reading = read_with_gx(pages, *at_a_time(8), "-p", "plain_first=true", "--cluster", address)
            assert reading.share == 1
            seconds[count] = reading.cost.cpu["Python"]
    return 1000 * (seconds[450] - seconds[50]) / 400


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GX_HOME"] = f"{scratch}/home"
        for name, (tasks, files) in SHAPES.items():
            rate, cpu = commit_rate(Path(scratch, str(files)), tasks, files)
            print(f"  {name:36}{rate:4.0f} tasks/s; CPU {cpu:.1f} ms each", flush=True)
        cpu = cpu_with_dask(Path(scratch))
    print(f"  {'a page alone, through Dask':36}CPU {cpu:.1f} ms each, so at most {1000 / cpu:.0f} tasks/s")


if __name__ == "__main__":
    main()
