"""Each fault ends with nothing finished lost, nothing doubled, sound evidence and no browser left behind."""

import asyncio
import itertools
import json
import os
import random
import subprocess
import sys
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from mcp import Client, StdioServerParameters

from graph_explorer import Project
from tests.support.browsers import all_gone, browser_processes, kill_all
from tests.support.command import GX
from tests.support.explorer import Server
from tests.support.site import Reply, page, redirect
from tests.support.waiting import wait_until

MEMORY_CAP = 3 * 2**30  # for the whole process tree, with shared pages counted in each process


def serve_entries(site, count, padding=lambda: ""):
    def entry(request):
        contact = f"clerk{request.path.rpartition('/')[2]}@harbour.example"
        return page(f'<p>An entry of the register. Write to <a href="mailto:{contact}">its clerk</a>.</p>{padding()}')

    site.serve("/entry/*", entry)
    return [site.url(f"/entry/{number}") for number in range(count)]


def finished_tasks(project):
    return {task.id: task.captures for task in project.show_run("r1").tasks if task.outcome == "ok"}


def test_kills_at_random_moments_lose_and_double_nothing(gx, project, site):
    chance, urls, finished = random.Random(9), serve_entries(site, 24), {}
    command = ["run", "fetch_webpage_browser", *urls]
    for _ in range(3):
        asked = len(site.requests) + chance.randint(1, 4)
        process = gx.start(*command)
        wait_until(lambda: len(site.requests) >= asked)  # noqa: B023
        children = psutil.Process(process.pid).children(recursive=True)
        time.sleep(chance.uniform(0, 0.5))
        process.kill()
        process.communicate()
        wait_until(lambda: all_gone(children))  # noqa: B023
        assert project.runs().runs[0].status == "interrupted"
        assert finished.items() <= (finished := finished_tasks(project)).items()
        command = ["resume"]
    assert gx.json("resume")["outcomes"] == {"ok": 24}
    assert finished.items() <= finished_tasks(project).items()
    nodes = [project.show(node.id) for node in project.nodes().nodes]
    assert [[capture.kind for capture in node.captures].count("dom") for node in nodes] == [1] * 24
    assert project.verify().ok


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_is_named_and_the_run_resumes_once_there_is_room(gx, site, small_disk):
    urls = serve_entries(site, 30, lambda: f"<!-- {random.randbytes(50_000).hex()} -->")
    there = ["--project", small_disk / "case"]
    done = gx("run", "extract_links", *urls, *there, expect=1)
    assert "No space left" in done.stdout + done.stderr or "disk is full" in done.stderr

    subprocess.run(["mount", "-o", "remount,size=64m", small_disk], check=True)
    with Project(small_disk / "case") as project:
        before = finished_tasks(project)
        assert 0 < len(before) < 30
        assert project.resume().outcomes == {"ok": 30}
        assert before.items() <= finished_tasks(project).items()
        assert (project.nodes(type="Email").total, project.verify().ok) == (30, True)


def test_the_command_line_the_explorer_and_mcp_write_at_once(gx, site, tmp_path):
    """None of them has opened the project before, and all three take the same pages."""
    urls, everyone_is_there = serve_entries(site, 40), threading.Barrier(3, timeout=120)
    serve = site.routes["/entry/*"]

    def start_together(request):
        if request.path == "/entry/0":
            everyone_is_there.wait()
        return serve(request)

    async def through_mcp():
        environment = os.environ | {"GX_ALLOW_HOSTS": f"{site.host}:{site.port}"}
        async with Client(StdioServerParameters(command=GX, args=["mcp"], env=environment)) as client:
            reply = await client.call_tool("run_enricher", {"enricher": "fetch_webpage", "targets": urls})
            while (run := json.loads(reply.content[0].text))["status"] == "running":
                reply = await client.call_tool("get_run", {"id": run["id"], "wait_s": 5})

    site.serve("/entry/*", start_together)
    explorer = Server(tmp_path)
    try:
        with ThreadPoolExecutor() as threads:
            writers = [
                threads.submit(gx, "run", "fetch_webpage", *urls),
                threads.submit(explorer.run, "fetch_webpage", *urls),
                threads.submit(asyncio.run, through_mcp()),
            ]
            for writer in writers:
                writer.result()
    finally:
        explorer.stop()
    with Project() as project:
        assert [run.outcomes for run in project.runs().runs] == [{"ok": 40}] * 3
        assert (project.nodes().total, project.verify().ok) == (40, True)


@pytest.mark.parametrize("enricher", ["fetch_webpage", "fetch_webpage_browser"])
def test_hostile_pages_cost_only_their_own_tasks_and_little_memory(gx, project, site, enricher):
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(b"<!--") + packer.flush(zlib.Z_FULL_FLUSH)
    megabyte = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    ten_gigabytes = Reply(start + megabyte * 10_000, headers={"Content-Encoding": "gzip"})
    hostile = [
        site.serve("/bomb", ten_gigabytes),
        site.serve("/endless", lambda _: Reply(itertools.chain([b"<!--"], itertools.repeat(b" " * 2**16, 160_000)))),
        site.serve("/loop", redirect("/loop")),
    ]
    process = gx.start("run", enricher, *hostile, *serve_entries(site, 2), "--json", "-p", "timeout_s=100")
    root, seen, peak = psutil.Process(process.pid), set(), 0
    with ThreadPoolExecutor() as threads:
        output = threads.submit(process.communicate)
        while not output.done():
            with suppress(psutil.Error):
                seen.update(tree := [root, *root.children(recursive=True)])
                peak = max(peak, sum(each.memory_info().rss for each in tree))
            time.sleep(0.2)
    outcomes = [task["outcome"] for task in json.loads(output.result()[0])["tasks"]]
    assert outcomes == ["refused", "refused", "failed", "ok", "ok"]
    assert 0 < peak < MEMORY_CAP
    wait_until(lambda: all_gone(seen))
    assert project.verify().ok


@pytest.mark.own_processes
def test_a_killed_browser_and_pages_that_never_yield_cost_only_their_own_tasks(project, site):
    already_running, killed = set(psutil.Process().children(recursive=True)), []

    def kill_the_browser_once(request):
        if not killed:
            killed.extend(set(browser_processes()) - already_running)
            kill_all(killed)
        return page("<p>An ordinary page about the harbour and its berths.</p>")

    first, last = serve_entries(site, 2)
    project.run("fetch_webpage_browser", [first, site.serve("/fatal", kill_the_browser_once), last], concurrency=1)
    assert killed and {"t1", "t3"} <= finished_tasks(project).keys()
    if len(finished_tasks(project)) < 3:
        assert project.resume().outcomes == {"ok": 3}

    scripts = ("for (;;);", "for (;;) alert(1)")
    stuck = [site.serve(f"/{n}", page(f"<p>Text</p><script>{each}</script>")) for n, each in enumerate(scripts)]
    assert project.run("fetch_webpage_browser", stuck, {"timeout_s": 2}).outcomes == {"timeout": 2}
    assert project.run("fetch_webpage_browser", [first]).outcomes == {"ok": 1}
    assert (project.nodes().total, project.verify().ok) == (5, True)
    project.close()
    wait_until(lambda: all_gone(set(psutil.Process().children(recursive=True)) - already_running))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("name", "content", "command", "message"),
    [
        ("project/types.yaml", None, "types list", "limit"),
        ("book.yaml", None, "playbook run FILE x", "limit"),
        ("huge.csv", None, "import FILE", "limit"),
        ("cookies.txt", None, "profile import work FILE", "100 MB"),
        ("deep.json", lambda: "[" * 200_000, "import FILE", "deep.json"),
        (
            "queue.txt",
            lambda: "".join(f"word {n}\n" for n in range(200_001)),
            "run extract_text_entities --from FILE",
            "200,000",
        ),
    ],
    ids=["types", "playbook", "table", "cookies", "nesting", "queue"],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(gx, project, tmp_path, name, content, command, message):
    import resource

    with (tmp_path / name).open("w") as file:
        file.write(content()) if content else file.truncate(50 * 2**30)  # sparse, so it takes no disk
    arguments = [tmp_path / name if each == "FILE" else each for each in command.split()]
    done = gx(*arguments, expect=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29)))
    assert message in done.stderr
    assert project.runs().total == 0
