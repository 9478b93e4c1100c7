"""Pacing, retries and verdicts, over plain HTTP. The browser's pages take the same path."""

import asyncio
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from graph_explorer.home.folder import Home
from graph_explorer.model.errors import TaskError
from graph_explorer.model.requests import HttpRequest
from graph_explorer.net.policy import AddressPolicy
from graph_explorer.runs.fetching import retries
from graph_explorer.runs.fetching.fetcher import Fetcher, Pace
from graph_explorer.runs.fetching.retries import retry_after
from tests.support.network import StubResolver
from tests.support.site import Reply, page, redirect

LOOPBACK = AddressPolicy(("127.0.0.1",))


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(retries, "BACKOFF_S", (0.01, 0.02))


def at_once(calls, pace=None, policy=LOOPBACK):
    async def run():
        fetcher = Fetcher(Home(), pytest.fail, policy, pace or Pace(), print)
        try:
            return await asyncio.gather(*calls(fetcher), return_exceptions=True)
        finally:
            await fetcher.aclose()

    return asyncio.run(run())


def fetch_all(urls, pace=None, **options):
    return at_once(lambda fetcher: [fetcher.fetch(HttpRequest(url, **options)) for url in urls], pace)


def outcomes(results):
    return [each.outcome if isinstance(each, TaskError) else each.status for each in results]


def in_turn(*replies):
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def gaps(requests):
    return [later.time - earlier.time for earlier, later in pairwise(requests)]


def test_each_verdict_names_the_next_command(site):
    login = page("<form><input name=u><input type=password></form>")
    expected = {
        "/404": (Reply(page("Gone"), 404), "failed", "gx resume"),
        "/500": (Reply(page("Oops"), 500), "failed", "tried 3 times"),
        "/429": (Reply("", 429), "blocked", "--delay"),
        "/403": (Reply(page("No"), 403), "blocked", "gx run fetch_webpage_browser"),
        "/204": (Reply(b"", 204, {"Content-Type": "text/plain"}), "failed", "no content"),
        "/blank": ("", "failed", "gx run fetch_webpage_browser"),
        "/shell": (
            page("<div id=root></div><script src=a.js></script>"),
            "needs_browser",
            "gx run fetch_webpage_browser",
        ),
        "/challenge": (Reply(page("<div id=px-captcha></div>"), 503), "blocked", "gx profile login default"),
        "/members": (redirect("/login?next=/members"), "login_required", "gx profile login default"),
    }
    site.serve("/login", login)
    errors = fetch_all([site.serve(path, route) for path, (route, *_) in expected.items()])
    for error, (path, (_, outcome, words)) in zip(errors, expected.items(), strict=True):
        assert (error.outcome, words in str(error)) == (outcome, True), error
        assert len(site.hits(path)) == (3 if path in ("/500", "/429") else 1)
        assert (error.visit is None) == (outcome == "login_required")


def test_a_wall_offers_its_actions_with_their_parameters(site):
    expected = {
        "/members": (Reply("", 401), ["log_in"]),
        "/challenge": (page("<div id=px-captcha></div>"), ["use_browser", "answer_challenge"]),
        "/shell": (page("<div id=root></div><script src=a.js></script>"), ["use_browser"]),
        "/403": (Reply(page("No"), 403), ["use_browser"]),
        "/429": (Reply("", 429), ["resume"]),
    }
    errors = fetch_all([site.serve(path, route) for path, (route, _) in expected.items()])
    in_person = ("log_in", "answer_challenge")
    for error, (path, (_, actions)) in zip(errors, expected.items(), strict=True):
        offers = [part for part in str(error).parts if part.action]
        assert [part.action for part in offers] == actions
        assert all(part.params["url"] == site.url(path) for part in offers if part.action != "resume")
        assert all(part.params["profile"] == "default" for part in offers if part.action in in_person)


def test_an_address_in_a_suggested_command_stays_one_word(site):
    [error] = fetch_all([site.serve("/a", Reply("", 401)) + "?b=1&c=$(x)"])
    assert f"default '{site.url('/a')}?b=1&c=$(x)'`" in str(error)


def test_services_and_unjudged_requests_get_their_errors_back(site):
    urls = [site.serve(f"/{status}", Reply({}, status)) for status in (404, 429, 503)]
    assert outcomes(fetch_all(urls, judge="none")) == [404, 429, 503]
    assert len(site.requests) == 3
    assert outcomes(fetch_all(urls, judge="service")) == [404, "blocked", "failed"]


def test_only_http_and_https_are_fetched():
    assert outcomes(fetch_all(["file:///etc/hostname", "ftp://127.0.0.1/", "data:text/html,x"])) == ["refused"] * 3


def test_a_passing_fault_is_tried_again(site):
    assert outcomes(fetch_all([site.serve("/", in_turn(None, Reply("", 502), "At last"))])) == [200]


@pytest.mark.parametrize("as_date", [False, True])
def test_the_whole_host_waits_for_retry_after(site, make_site, as_date):
    def too_many(request):
        site.serve("/a", "A")
        return Reply("", 429, {"Retry-After": formatdate(time.time() + 2, usegmt=True) if as_date else 1})

    other = make_site()
    urls = [site.serve("/a", too_many), site.serve("/b", "B"), other.serve("/", "C")]
    assert outcomes(fetch_all(urls, Pace(per_host=1))) == [200] * 3
    assert gaps(site.requests)[0] >= 1
    assert other.requests[0].time < site.requests[1].time


def test_a_long_retry_after_leaves_the_hosts_pages_for_later(site, make_site):
    urls = [site.serve("/a", Reply("", 429, {"Retry-After": 3600})), site.serve("/b", "B"), make_site().serve("/", "C")]
    results = fetch_all(urls, Pace(per_host=1))
    assert (outcomes(results), len(site.requests)) == (["blocked", "pending", 200], 1)
    assert all("`gx resume` after" in str(each) for each in results[:2])


def test_retry_after_in_its_spellings():
    clock = {"date": "Sun, 06 Nov 1994 08:49:37 GMT"}
    said = ["7", " 1.5", "Sun, 06 Nov 1994 08:50:07 GMT", "Sun Nov  6 08:49:40 1994", "Sat, 05 Nov 1994 08:50:07 GMT"]
    said += ["9" * 400, "-1", "soon", ""]
    assert [retry_after(clock | {"retry-after": each}) for each in said] == [7, 1.5, 30, 3, 0, 31_536_000, *[None] * 3]


def test_a_host_gets_its_pause_unless_the_person_says_otherwise(site, make_site, monkeypatch):
    monkeypatch.setenv("GX_DELAY_S", "0.3")
    other = make_site()
    fetch_all([site.serve(f"/{n}", "Text") for n in range(3)] + [other.serve("/", "Text")])
    assert min(gaps(site.requests)) >= 0.3
    assert other.requests[0].time < site.requests[2].time

    monkeypatch.setenv("GX_DELAY_S", "600")
    assert outcomes(fetch_all([site.url("/0"), site.url("/1")], Pace(delay_s=0))) == [200, 200]


def test_pages_of_a_host_at_one_time(site):
    together, inside, most = threading.Barrier(3, timeout=60), [], []

    def counted(request):
        inside.append(request)
        together.wait()
        time.sleep(0.05)
        most.append(len(inside))
        together.wait()
        inside.pop()
        return "Text"

    site.serve("/*", counted)
    assert outcomes(fetch_all([site.url(f"/{n}") for n in range(9)], Pace(per_host=3))) == [200] * 9
    assert max(most) == 3


def test_a_turn_holds_between_fetchers():
    started = time.monotonic()
    for _ in range(3):
        assert at_once(lambda fetcher: [fetcher.wait_turn("engine", 0.2)]) == [None]
    assert time.monotonic() - started >= 0.4


def test_dns_tells_no_records_from_no_name_from_no_answer():
    zone = {"club.example": {"MX": ["20 b.club.example.", "10 a.club.example."]}, "broken.example": None}
    questions = [("club.example", "MX"), ("club.example", "TXT"), ("nowhere.example", "A"), ("broken.example", "A")]

    def ask(fetcher):
        return [fetcher.resolve(*each) for each in questions]

    with StubResolver(zone) as resolver:
        direct = AddressPolicy(dns_server=resolver.address)
        assert outcomes(at_once(ask, policy=direct.through("socks5://127.0.0.1:9"))) == ["refused"] * 4
        assert resolver.asked == []
        found, none, missing, broken = at_once(ask, policy=direct)
    assert found.records == ("10 a.club.example.", "20 b.club.example.")
    assert b"MX 10 a.club.example." in found.part.data
    assert [(each.name_exists, each.records) for each in (none, missing)] == [(True, ()), (False, ())]
    assert broken.outcome == "failed"


def test_fetching_loads_no_browser():
    modules = "graph_explorer.runs.fetching.fetcher, graph_explorer.net.http_client"
    subprocess.run(
        [sys.executable, "-I", "-c", f"import sys, {modules}; sys.exit('playwright' in sys.modules)"], check=True
    )
