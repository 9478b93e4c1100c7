"""One profile, wanted by several processes."""

import json
import subprocess
import sys

import pytest

from graph_explorer.browser.profiles import shared_profile
from graph_explorer.home import profile_locks
from graph_explorer.home.profile_locks import ProfileBusyError, ProfileLock
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.errors import TaskError
from tests.support.browsers import browser_processes
from tests.support.members import saved_cookies
from tests.support.site import Reply, page
from tests.support.waiting import wait_until

ADD_A_COOKIE = """
import sys
from graph_explorer import open_session
with open_session("shared") as session:
    session.set_cookies([{"name": sys.argv[1], "value": "1", "url": "http://a.example"}])
"""


def holder_of(pool, name):
    return ProfileLock(Profiles(pool.home), name).holder()


def test_eight_processes_each_add_a_cookie():
    names = [f"c{number}" for number in range(8)]
    processes = [subprocess.Popen([sys.executable, "-c", ADD_A_COOKIE, name]) for name in names]
    assert [process.wait() for process in processes] == [0] * 8
    assert sorted(saved_cookies("shared")) == names


def test_a_one_page_command_gets_a_turn_during_a_long_run(pool, gx, site):
    busy = site.serve("/busy", lambda ask: Reply(page("Busy"), headers={"Set-Cookie": f"long={len(site.requests)}"}))
    one = site.serve("/one", Reply(page("<p>One page is all that is asked.</p>"), headers={"Set-Cookie": "one=1"}))

    async def long_run():
        while not any("one" in each.cookies for each in site.hits("/busy")):
            await pool.visiting("busy", busy)

    workers = [pool.background.submit(long_run()) for _ in range(2)]
    wait_until(lambda: site.hits("/busy"))
    done = gx("run", "fetch_webpage_browser", one, "-p", "browser_profile=busy", "--json", own_process=True)
    assert json.loads(done.stdout)["tasks"][0]["outcome"] == "ok"
    assert "long" in site.hits("/one")[0].cookies
    for worker in workers:
        worker.result(60)


def test_an_idle_holder_lets_go_and_its_browser_stays_warm(pool, site, monkeypatch):
    url = site.serve("/", Reply(page("Hello"), headers={"Set-Cookie": "a=1"}))
    pool.visit("idle", url)
    assert holder_of(pool, "idle").purpose == "a run"
    warm = browser_processes(kind="browser")
    monkeypatch.setattr(shared_profile, "IDLE_S", 0.2)
    wait_until(lambda: holder_of(pool, "idle") is None)
    assert saved_cookies("idle") == {"a": "1"}
    pool.visit("idle", url)
    assert warm
    assert browser_processes(kind="browser") == warm


def test_closing_a_profile_leaves_the_rest_of_its_run_pending(pool, site):
    url = site.serve("/", page("Hello"))
    pool.visit("closed", url)
    assert ProfileLock(Profiles(pool.home), "closed").request_close()
    wait_until(lambda: holder_of(pool, "closed") is None)
    with pytest.raises(TaskError) as stopped:
        pool.visit("closed", url)
    assert stopped.value.outcome == "pending"
    pool.release()
    assert pool.visit("closed", url).status == 200


def test_a_run_waits_once_for_a_holder_that_does_not_yield(pool, site, monkeypatch):
    window = ProfileLock(Profiles(pool.home), "held")
    pool.background.call(window.acquire("a login window", print))
    for policy in (0.2, 3600):
        monkeypatch.setattr(profile_locks, "WAIT_S", policy)
        with pytest.raises(ProfileBusyError, match="a login window"):
            pool.visit("held", site.url())
    window.release()
    assert pool.visit("held", site.serve("/", page("Hello"))).status == 200
