"""What the browser says, where it can go, and what becomes of it."""

import json
import os
import shutil
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from graph_explorer.browser.launching import launch_flags, launcher
from graph_explorer.browser.launching.executables import find_browser
from graph_explorer.browser.launching.install import is_root
from graph_explorer.browser.profiles import shared_profile
from graph_explorer.home.folder import Home
from graph_explorer.home.profile_limits import ProfileLimits
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.errors import TaskError
from graph_explorer.net.policy import AddressPolicy
from tests.support.browsers import Pool, all_gone, browser_processes, kill_all
from tests.support.members import Members, saved_cookies, write_profile
from tests.support.network import CountingSite, StubProxy
from tests.support.site import Reply, page
from tests.support.systems import needs_linux, needs_posix
from tests.support.waiting import wait_until

SCRIPT = {"Content-Type": "text/javascript"}
REPORT = """(name) => fetch("/report", {method: "POST", body: JSON.stringify({name, agent: navigator.userAgent,
  brands: navigator.userAgentData.brands, platform: navigator.platform, webdriver: navigator.webdriver})})"""
STUN = """<script>const peer = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:%d"}]});
peer.onicegatheringstatechange = () => peer.iceGatheringState == "complete" && (document.body.id = "done");
peer.createDataChannel("x"); peer.setLocalDescription()</script>Calling"""


@pytest.fixture
def own_pool():
    started = Pool(Home())
    yield started
    started.background.close()


def held_page(site):
    """A page that is not finished until the test serves /go-on."""
    poll = "setInterval(() => fetch('/go-on').then((reply) => reply.ok && (document.body.id = 'done')), 100)"
    return site.serve("/held", page(f"Waiting<script>{poll}</script>"))


@pytest.mark.parametrize("stealth", [False, True])
def test_pages_frames_and_workers_tell_one_story(pool, site, make_site, stealth):
    other = make_site("127.0.0.2")
    frame = other.serve("/", page(f"<script>({REPORT})('frame')</script>"))
    site.serve("/worker.js", Reply(f"({REPORT})('worker')", headers=SCRIPT))
    site.serve("/service.js", Reply(f"({REPORT})('service')", headers=SCRIPT))
    start = f"({REPORT})('page'); new Worker('/worker.js'); navigator.serviceWorker.register('/service.js')"
    site.serve("/", page(f'<script>{start}</script><iframe src="{frame}"></iframe><iframe src="/held"></iframe>'))
    visit = pool.background.submit(pool.visiting("default", site.url(), stealth=stealth, wait_for="#done"))
    held_page(site)
    wait_until(lambda: len(site.hits("/report") + other.hits("/report")) == 4)
    visit.cancel()
    told = {
        each["name"]: each for each in (json.loads(hit.body) for hit in site.hits("/report") + other.hits("/report"))
    }
    agent = told["page"]["agent"]
    assert {each.headers["user-agent"] for each in site.requests + other.requests} == {agent}
    assert {(each["agent"], each["platform"]) for each in told.values()} == {(agent, told["service"]["platform"])}
    assert told["page"]["brands"] == told["worker"]["brands"] == told["frame"]["brands"]
    [version] = [each["version"] for each in told["page"]["brands"] if each["brand"] == "Chromium"]
    assert f"Chrome/{version}.0.0.0" in agent
    assert f'"Chromium";v="{version}"' in other.hits("/")[0].headers["sec-ch-ua"]
    assert "Headless" not in json.dumps([told, [each.headers for each in site.requests + other.requests]])
    assert bool(told["page"]["webdriver"]) is not stealth


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("confined", [True, False])
def test_webrtc_cannot_go_round_the_proxy(site, monkeypatch, full, confined):
    """Unconfined, it does: so the test can fail."""
    monkeypatch.setenv("GX_BROWSER", str(find_browser(Home(), full=full).path))
    if not confined:
        monkeypatch.setattr(launch_flags, "_CONFINEMENT", [f for f in launch_flags._CONFINEMENT if "webrtc" not in f])
    with socket.socket(type=socket.SOCK_DGRAM) as stun, StubProxy({}) as outside, CountingSite() as forbidden:
        stun.bind(("127.0.0.1", 0))
        hints = f'<link rel="preconnect" href="{forbidden.url()}"><img src="{forbidden.url()}">'
        url = site.serve("/", page(STUN % stun.getsockname()[1] + hints + "<form><input type=password></form>"))
        pool, policy = Pool(Home()), AddressPolicy(proxy=outside.url("http")).granting(url)
        try:
            if confined:
                assert pool.visit("default", url, policy=policy, wait_for="#done").cut_short is None
                stun.setblocking(False)
                with pytest.raises(BlockingIOError):
                    stun.recv(100)
            else:
                visit = pool.background.submit(pool.visiting("default", url, policy=policy, wait_for="#done"))
                stun.settimeout(60)
                assert stun.recv(100)[4:8] == b"\x21\x12\xa4\x42"  # STUN's magic cookie
                visit.cancel()
        finally:
            pool.background.close()
        assert (outside.asked, forbidden.connections) == ([], 0)


def test_a_profiles_own_proxy_wins_and_gets_the_names(pool, site):
    site.serve("/", page("Hello"))
    with StubProxy({"site.example": site}) as own, StubProxy({}) as general:
        Profiles(pool.home).set_limits("routed", ProfileLimits(proxy=own.url("socks5")))
        assert "Hello" in pool.dom("routed", "http://site.example/", policy=AddressPolicy(proxy=general.url("http")))
        assert (set(own.asked), general.asked) == ({("site.example", 80)}, [])


def test_a_grant_ends_with_its_run(pool, site):
    url, nothing_granted = site.serve("/", page("Hello")), AddressPolicy()
    pool.visit("default", url, policy=nothing_granted.granting(url))
    with pytest.raises(TaskError) as refusal:
        pool.visit("default", url, policy=nothing_granted)
    assert refusal.value.outcome == "refused"


def test_a_killed_renderer_browser_or_driver_costs_only_the_open_task(own_pool, site):
    members, seen = Members(site, rotate=True), set()
    write_profile("club", [members.cookie()])
    others = set(psutil.Process().children(recursive=True))
    for victim in ("renderer", "utility", "browser", "driver"):
        site.requests.clear()
        open_task = own_pool.background.submit(own_pool.visiting("club", held_page(site), wait_for="#done"))
        wait_until(lambda: site.hits("/go-on"))
        seen |= set(psutil.Process().children(recursive=True)) - others
        kill_all(set(psutil.Process().children() if victim == "driver" else browser_processes(kind=victim)) - others)
        with pytest.raises(TaskError, match="gx resume"):
            open_task.result(50)
        assert f"Members: {victim}" in own_pool.dom("club", members.url(victim))
    own_pool.background.call(own_pool.background.browsers().aclose())
    wait_until(lambda: all_gone(seen))


def test_contexts_and_browsers_are_replaced_before_they_grow(own_pool, site, monkeypatch):
    monkeypatch.setattr(shared_profile, "PAGES_PER_CONTEXT", 2)
    monkeypatch.setattr(launcher, "PAGES_PER_BROWSER", 4)
    url = site.serve("/", lambda ask: Reply("Hi", headers={"Set-Cookie": f"n={int(ask.cookies.get('n', 0)) + 1}"}))
    others = set(browser_processes())
    own_pool.visit("default", url)
    first = set(browser_processes()) - others
    for _ in range(4):
        own_pool.visit("default", url)
    own_pool.release()
    assert saved_cookies("default") == {"n": "5"}
    wait_until(lambda: all_gone(first))


@needs_posix("a shell script stands for the browser")
def test_a_browser_that_will_not_start_is_named(tmp_path, monkeypatch, site):
    broken = tmp_path / "chromium"
    broken.write_text("#!/bin/sh\necho 'libnss3.so: cannot open' >&2; exit 127\n")
    broken.chmod(0o755)
    monkeypatch.setenv("GX_BROWSER", str(broken))
    pool = Pool(Home())
    with pytest.raises(TaskError, match=rf"{broken} did not start: libnss3.*GX_BROWSER"):
        pool.visit("default", site.url())
    pool.background.close()


def is_sandboxed(renderer):
    with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
        filtered = "Seccomp:\t2" in Path(f"/proc/{renderer.pid}/status").read_text()
        return filtered and renderer.uids().real != 0 and "--no-sandbox" not in " ".join(renderer.cmdline())


@needs_linux("it reads /proc")
def test_the_sandbox_is_on_for_an_ordinary_user(tmp_path, monkeypatch, site):
    """Run as root, the test poses as another user, and starts the real browser as that user."""
    with tempfile.TemporaryDirectory() as scratch:
        if is_root():
            Path(scratch).chmod(0o777)
            wrapper = tmp_path / "chromium-headless"
            real = f'{find_browser(Home()).path} "$@" --user-data-dir={scratch}/data'
            become = f"{shutil.which('setpriv')} --reuid=65534 --regid=65534 --clear-groups"
            wrapper.write_text(f"#!/bin/sh\ncd {scratch}; HOME={scratch} TMPDIR={scratch} exec {become} {real}\n")
            wrapper.chmod(0o755)
            monkeypatch.setenv("GX_BROWSER", str(wrapper))
            monkeypatch.setattr(os, "geteuid", lambda: 65534)
        others, pool = set(browser_processes()), Pool(Home())
        try:
            visit = pool.background.submit(pool.visiting("default", held_page(site), wait_for="#done"))
            wait_until(lambda: site.hits("/go-on") or visit.done())
            assert not visit.done(), visit.result()
            # A renderer enters its sandbox just after it starts, and a spare one can start or end at any time.
            wait_until(lambda: {*map(is_sandboxed, set(browser_processes(kind="renderer")) - others)} == {True}, 20)
        finally:
            pool.background.close()
