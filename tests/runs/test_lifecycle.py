"""Runs in their own process: interrupted, killed, cancelled and resumed."""

import gc
import json
import os
import signal
import threading
import time

import psutil
import pytest

from graph_explorer import GxError, InputError, TaskError, Value
from graph_explorer.runs import execution
from tests.support.browsers import all_gone
from tests.support.site import page
from tests.support.systems import needs_posix
from tests.support.waiting import wait_until


@pytest.fixture
def stalling(site):
    """Six pages, of which the fourth and later do not answer until the gate opens."""
    gate = threading.Event()

    def serve(request):
        if int(request.path[-1]) >= 3:
            gate.wait(100)
        return page(f"<h1>Entry {request.path}</h1><p>A line of the register, long enough to be a page.</p>")

    site.serve("/p/*", serve)
    yield [site.url(f"/p/{number}") for number in range(6)], gate
    gate.set()


def start_and_stall(gx, project, enricher, urls):
    process = gx.start("run", enricher, *urls, "--json", "--concurrency", 1)
    wait_until(lambda: [run for run in project.runs().runs if run.outcomes.get("ok") == 3])
    return process


@needs_posix("it sends signals")
def test_ctrl_c_keeps_what_is_finished_and_resume_does_the_rest(gx, project, site, stalling):
    urls, gate = stalling
    process = start_and_stall(gx, project, "fetch_webpage_browser", urls)
    wait_until(lambda: site.hits("/p/3"))
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    output, errors = process.communicate(timeout=90)
    run = json.loads(output)
    assert (process.returncode, run["status"], "Traceback" in errors) == (130, "interrupted", False), errors
    assert [task["outcome"] for task in run["tasks"]] == ["ok"] * 3 + ["cancelled", "pending", "pending"]
    assert str(project.path) in errors
    wait_until(lambda: all_gone(children))

    gate.set()
    resumed = project.resume()
    assert (resumed.id, resumed.status, resumed.outcomes) == ("r1", "finished", {"ok": 6})
    assert [task.target.metadata["url"] for task in resumed.tasks] == urls
    assert len(site.hits("/p/0")) == 1


@pytest.mark.parametrize("how", ["kill", "cancel"])
def test_a_run_belongs_to_its_process_while_that_lives(gx, project, stalling, how):
    urls, gate = stalling
    process = start_and_stall(gx, project, "fetch_webpage", urls)
    for action in (project.resume, project.undo):
        with pytest.raises(InputError, match="still running"):
            action("r1")
    with pytest.raises(InputError, match="still running"):
        project.purge("n1")
    process.kill() if how == "kill" else project.cancel("r1")
    process.communicate(timeout=60)
    assert project.runs().runs[0].status == "interrupted"
    gate.set()
    assert project.resume().outcomes == {"ok": 6}
    assert (project.nodes().total, project.verify().ok) == (6, True)


def test_one_failure_never_stops_the_rest(observe):
    def script(node, ctx, cite):
        if node.label == "bug":
            raise KeyError("oops")
        if node.label == "wall":
            raise TaskError("login_required", "Log in.")
        return [Value("seen", True, cite)] if node.label == "fine" else []

    tasks = observe(["bug", "wall", "fine", "nothing"], script).tasks
    assert [task.outcome for task in tasks] == ["failed", "login_required", "ok", "empty"]
    assert "KeyError" in tasks[0].message


def test_commits_that_fail_one_after_another_are_one_error(observe, project, monkeypatch, caplog):
    """The later ones fail after the first has stopped their tasks. An error that nobody takes prints a traceback."""

    def fail(*_):
        time.sleep(0.1)
        raise GxError("The disk is full.")

    monkeypatch.setattr(execution, "commit_task", fail)
    with pytest.raises(GxError, match="disk is full"):
        observe(["one", "two", "three"], lambda node, ctx, cite: [])
    assert project.runs().runs[0].status == "interrupted"
    project.close()
    gc.collect()
    assert "disk is full" not in caplog.text


def test_a_reading_cut_short_before_any_claim_is_not_empty(observe):
    assert observe(["x"], lambda node, ctx, cite: ctx.cut_short("The deadline.") or []).outcomes == {"timeout": 1}
