"""A page that only waits holds up no other, unless the user has set a number."""

import asyncio
import threading

import pytest

from graph_explorer.runs import autoscaling
from graph_explorer.runs.autoscaling import Autoscaler
from tests.support.page_kinds import ARTICLE
from tests.support.site import page


def most_open_at_once(project, site, count, **pace):
    """Each page waits for an answer, which comes when all the pages have been asked for, or after three seconds."""
    all_asked, waiting, peaks = threading.Event(), set(), []

    def answer(request):
        waiting.add(request.query["n"])
        peaks.append(len(waiting))
        if len(waiting) == count:
            all_asked.set()
        all_asked.wait(3 if pace else 9)
        waiting.discard(request.query["n"])
        return {}

    site.serve("/api", answer)
    script = "<script>fetch('/api?n=%d').then(() => document.body.append('The end'))</script>"
    urls = [site.serve(f"/{number}", page(ARTICLE + script % number)) for number in range(count)]
    run = project.run("fetch_webpage_browser", urls, delay_s=0, **pace)
    assert [(task.outcome, task.complete) for task in run.tasks] == [("ok", True)] * count
    return max(peaks)


def test_pages_that_only_wait_let_others_of_their_host_start(project, site):
    assert most_open_at_once(project, site, 4) == 4


@pytest.mark.parametrize("pace", [{"per_host": 2}, {"concurrency": 2}])
def test_a_number_that_the_user_gave_counts_waiting_pages_too(project, site, pace):
    assert most_open_at_once(project, site, 3, **pace) == 2


def test_the_capacity_follows_the_load_and_stops_at_the_memory_budget(monkeypatch):
    async def settled_at(idle, task_mb, waiting=0):
        active = 8
        monkeypatch.setattr(autoscaling._CpuMeter, "idle_share", lambda _: idle)
        monkeypatch.setattr(autoscaling, "_memory_used", lambda: active * task_mb << 20)
        monkeypatch.setattr(autoscaling, "_MEMORY_SAMPLE_S", 0)
        monkeypatch.setattr(autoscaling, "_MEMORY_LEFT_FREE", -(1 << 40))
        monkeypatch.setattr(asyncio, "to_thread", lambda work: asyncio.sleep(0, work()))
        scaler = Autoscaler(8)
        for _ in range(100):
            active = scaler.capacity(active, min(waiting, active))
            await asyncio.sleep(0)
        scaler.close()
        return active

    assert asyncio.run(settled_at(idle=0.6, task_mb=10)) == autoscaling.MOST
    assert asyncio.run(settled_at(idle=0.6, task_mb=100)) == 14
    assert asyncio.run(settled_at(idle=0, task_mb=10)) == autoscaling.FEWEST
    assert asyncio.run(settled_at(idle=0, task_mb=10, waiting=20)) == autoscaling.FEWEST + 20
