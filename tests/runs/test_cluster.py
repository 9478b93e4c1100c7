"""A standard scheduler and two worker processes, each with its own app folder."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from itertools import pairwise

import psutil
import pytest

from graph_explorer import GxError, InputError, Project, Value
from graph_explorer.model.captures import Part
from graph_explorer.model.claims import Citation
from graph_explorer.runs.cluster.coordinator import Coordinator
from graph_explorer.runs.storing import keep_part
from graph_explorer.runs.task_data import TaskResult
from graph_explorer.store.evidence import Evidence
from tests.support.browsers import kill_all
from tests.support.command import Gx
from tests.support.network import write_certificate
from tests.support.site import page, redirect
from tests.support.waiting import wait_until

TYPES = """
- name: Entry
  selectors:
    heading: h1
    firms: {css: li, many: true, node: Organization, relation: names, key: name, fields: {name: b}}
"""


@contextmanager
def cluster_in(folder, homes, *options, env=None):
    env = {"DASK_DISTRIBUTED__ADMIN__TICK__LIMIT": "1h"} | (env or {})
    dask = [sys.executable, "-m", "dask", "scheduler", "--host", "127.0.0.1", "--port", "0", "--no-dashboard"]
    dask += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", folder / "scheduler.json", *options]
    processes = [subprocess.Popen(dask, env=os.environ | env, stderr=subprocess.DEVNULL, start_new_session=True)]
    try:
        written = folder / "scheduler.json"
        address = wait_until(lambda: written.exists() and re.search(r"t..://127.0.0.1:\d+", written.read_text()))[0]
        for home in homes:
            processes.append(Gx().start("worker", address, "--concurrency", 2, env=env | {"GX_HOME": str(home)}))
        for worker in processes[1:]:
            assert "Working for" in (line := worker.stderr.readline()), line + worker.stderr.read()
        yield address, processes[1:]
    finally:
        for process in reversed(processes):
            with suppress(psutil.NoSuchProcess):
                parent = psutil.Process(process.pid)
                kill_all([*parent.children(recursive=True), parent])
            process.communicate()


def serve_entries(site, count):
    def entry(request):
        number = int(request.path.rpartition("/")[2])
        filled = f"<h1>Entry {number}</h1><ul><li><b>Firm {number % 3}</b> holds this berth</li></ul>"
        return page(f"<main></main><script>document.querySelector('main').innerHTML = '{filled}'</script>")

    site.serve("/entry/*", entry)
    return [site.url(f"/entry/{number}") for number in range(count)]


def content_of(project):
    """Ids depend on which task finished first, so nodes are told by their labels."""
    nodes = map(project.show, (node.id for node in project.nodes().nodes))
    return {
        node.label: (node.type, node.metadata, sorted((link.relation, link.node.label) for link in node.links))
        for node in nodes
    }


def test_a_cluster_keeps_the_pace_the_policy_and_the_logins_and_survives_a_death(project, site, make_site, tmp_path):
    cookie = {"name": "sid", "value": "stays-on-the-worker", "domain": "127.0.0.1", "path": "/", "expires": -1}
    cookie |= {"httpOnly": True, "secure": False, "sameSite": "Lax"}
    (tmp_path / "second" / "browser_profiles").mkdir(parents=True)
    (tmp_path / "second/browser_profiles/member.json").write_text(json.dumps({"cookies": [cookie], "origins": []}))
    (project.path / "types.yaml").write_text(TYPES)
    with cluster_in(tmp_path, [tmp_path / "first", tmp_path / "second"]) as (address, workers):
        site.serve("/plain/*", page("<p>An ordinary page about the harbour and its berths.</p>"))
        paced = project.run("fetch_webpage", [site.url(f"/plain/{n}") for n in range(6)], delay_s=0.3, cluster=address)
        assert paced.outcomes == {"ok": 6}
        assert min(later.time - earlier.time for earlier, later in pairwise(site.requests)) > 0.15

        forbidden = make_site()
        lure = site.serve("/lure", redirect(forbidden.url()))
        assert project.run("fetch_webpage", [lure], cluster=address).outcomes == {"refused": 1}
        assert forbidden.requests == []

        members = site.serve("/members", page("<p>What only the members of the harbour club can read.</p>"))
        as_member = project.run("fetch_webpage_browser", [members], {"browser_profile": "member"}, cluster=address)
        assert (as_member.outcomes, site.hits("/members")[0].cookies) == ({"ok": 1}, {"sid": cookie["value"]})
        [task] = project.run("fetch_webpage_browser", [members], {"browser_profile": "other"}, cluster=address).tasks
        assert (task.outcome, "No worker holds the profile 'other'" in task.message) == ("failed", True)
        assert not (tmp_path / "home" / "browser_profiles" / "member.json").exists()
        for run in project.runs().runs:
            project.undo(run.id)

        urls = serve_entries(site, 12)
        serve, arrived, killed = site.routes["/entry/*"], [], threading.Event()

        def kill_when_both_workers_are_busy(request):
            arrived.append(request)
            if len(arrived) == 4:
                workers[0].kill()
                killed.set()
            killed.wait(100)
            return serve(request)

        site.serve("/entry/*", kill_when_both_workers_are_busy)
        params = {"timeout_s": 120}
        run = project.run("extract_dom_data", urls, params, type="Entry", per_host=4, cluster=address)
        assert run.outcomes == {"ok": 12}, [task.message for task in run.tasks]
        assert len(arrived) == 14  # the dead worker's two were done again
        assert project.run("extract_dom_data", urls[:1], cluster=address).outcomes == {"ok": 1}
        assert len(arrived) == 14  # the stored page travelled with the task

    with Project(tmp_path / "local") as local:
        (local.path / "types.yaml").write_text(TYPES)
        local.run("extract_dom_data", urls, params, type="Entry", per_host=4)
        assert content_of(project) == content_of(local)
    assert (project.nodes().total, project.verify().ok) == (15, True)


@pytest.mark.own_processes  # Dask reads its settings as it is imported
def test_a_cluster_works_over_tls(gx, site, tmp_path):
    pem = str(write_certificate(tmp_path / "cluster.pem", "localhost"))
    names = ("CA_FILE", "SCHEDULER__CERT", "WORKER__CERT", "CLIENT__CERT")
    env = {f"DASK_DISTRIBUTED__COMM__TLS__{name}": pem for name in names}
    url = site.serve("/", page("<p>An ordinary page about the harbour and its berths.</p>"))
    with cluster_in(tmp_path, [tmp_path / "worker"], "--protocol", "tls", env=env) as (address, _):
        assert address.startswith("tls://")
        assert gx.json("run", "fetch_webpage", url, "--cluster", address, env=env)["outcomes"] == {"ok": 1}
        assert "TLS needs certificates" in gx("run", "fetch_webpage", url, "--cluster", address, expect=2).stderr


@pytest.mark.parametrize("address", ["tcp://scheduler.invalid:8786", "scheduler.invalid:8786", "ws://127.0.0.1:1", "x"])
def test_an_address_off_loopback_needs_tls(project, site, address):
    with pytest.raises(InputError, match=r"TLS is required|not a scheduler's address"):
        project.run("fetch_webpage", [site.url()], cluster=address)
    assert project.runs().total == 0


@pytest.mark.parametrize(("sent", "message"), [(b"forged", "does not match its hash"), (None, "did not send")])
def test_evidence_from_a_worker_is_checked(tmp_path, sent, message):
    part = Part(kind="response", url="urn:test", data=b"real", media_type="text/plain")
    capture = keep_part(Evidence(tmp_path / "worker"), part, "2020-01-01T00:00:00.000Z")
    coordinator = Coordinator("tcp://127.0.0.1:1", None, Evidence(tmp_path / "evidence"))
    with pytest.raises(GxError, match=message):
        coordinator._store_evidence(
            TaskResult(claims=[Value("a", 1, Citation(capture))]), {capture.sha256: sent} if sent else {}
        )
    assert not (tmp_path / "evidence").exists()
