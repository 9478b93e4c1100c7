"""A run of searches that an engine challenges, with and without a person at the screen."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from tests.support import engines
from tests.support.screen import screen, virtual_screen
from tests.support.site import Reply, page, redirect
from tests.support.systems import needs_linux
from tests.support.waiting import wait_until

__all__ = ["screen", "virtual_screen"]

ORANGE = (250, 120, 10)
IDENTITY = """<script>fetch("/identity", {method: "POST", keepalive: true, body: JSON.stringify([
    navigator.userAgent, navigator.userAgentData.brands, navigator.languages, navigator.webdriver,
    navigator.plugins.length, typeof chrome])})</script>"""


class WaryEngine:
    """Google, which challenges every search after the first `patience`, until a person types the word."""

    def __init__(self, site, patience):
        self.site, self.patience, self.answered = site, patience, []
        engines.point_engines_at(site)
        site.serve("/google", self.search)
        site.serve("/sorry/index", self.challenge)
        site.serve("/identity", "")
        site.serve("/ddg", engines.ddg)

    def search(self, request):
        if len(self.answered) >= self.patience and request.cookies.get("pass") != "yes":
            return redirect(f"/sorry/index?q={quote(request.query['q'])}")
        self.answered.append(request.query["q"])
        return engines.google(request).replace("<body>", f"<body>{IDENTITY}")

    def challenge(self, request):
        if request.body == b"word=human":
            back = f"/google?q={quote(request.query['q'])}"
            return Reply("", 303, {"Location": back, "Set-Cookie": "pass=yes; Path=/; Max-Age=9999"})
        form = '<form id="captcha-form" method="post"><input name="word" autofocus></form>'
        return Reply(page(form, "Unusual traffic", f"<style>html {{background: rgb{ORANGE}}}</style>"), 429)


def answer(screen):
    wait_until(lambda: screen.windows("Unusual traffic"), 180)
    screen.focus("Unusual traffic")
    screen.wait_for_colour(ORANGE)
    screen.type("human\n")


def engines_of(tasks):
    return [task.message.split()[0] for task in tasks]


@pytest.fixture(autouse=True)
def patient(isolated, monkeypatch):
    monkeypatch.setenv("GX_CHALLENGE_WAIT_S", "100")


def test_fifty_searches_finish_in_the_window_where_a_person_answered(screen, site, gx):
    engine, queries = WaryEngine(site, 20), [f"query {number}" for number in range(50)]
    running = gx.start("run", "web_search_browser", *queries, "-p", "fallback=false", "--json")
    try:
        answer(screen)
        wait_until(lambda: len(engine.answered) > 30, 180)
        wait_until(lambda: screen.windows("query"))
        output, said = running.communicate(timeout=300)
    finally:
        running.kill()
    assert running.returncode == 0, said
    assert [(each["outcome"], len(each["nodes"])) for each in json.loads(output)["tasks"]] == [("ok", 3)] * 50
    assert said.count("google asks for a person") == 1
    assert len(site.hits("/sorry/index")) == 3  # hidden, shown, and answered
    [identity] = {request.body for request in site.hits("/identity")}  # the same with and without the window
    assert b"Headless" not in identity
    assert (screen.windows("query"), screen.asked_outside) == ([], [])


def test_a_logged_in_profile_goes_on_after_the_person_answers_and_closes_the_window(screen, site, project, tmp_path):
    engine = WaryEngine(site, 1)
    cookies = tmp_path / "cookies.txt"
    cookies.write_text(f"{site.host}\tFALSE\t/\tFALSE\t9999999999\tSID\tabcdef123456\n")
    project.profile_import("default", cookies)
    assert Profiles(Home()).has_login("default", site.url())
    with ThreadPoolExecutor() as pool:
        running = pool.submit(project.run, "web_search_browser", ["a b", "c d", "e f", "g h"], type="text")
        answer(screen)
        wait_until(lambda: len(engine.answered) > 1)
        screen.press("alt+F4")
        assert engines_of(running.result().tasks) == ["google"] * 4


def test_a_run_waits_once_for_nobody_and_then_falls_through(screen, site, project, monkeypatch, capsys):
    monkeypatch.setenv("GX_CHALLENGE_WAIT_S", "1")
    WaryEngine(site, 0)
    site.serve("/ddg", Reply(engines.DDG_CHALLENGE, 202))
    site.serve("/bing", engines.bing)
    assert engines_of(project.run("web_search_browser", ["a b", "c d"], type="text").tasks) == ["bing"] * 2
    said = capsys.readouterr().err
    assert (said.count("asks for a person"), said.count("Nobody answered"), len(site.hits("/ddg"))) == (1, 1, 1)
    assert screen.windows("Unusual traffic") == []


def test_an_assistant_is_told_of_the_window_and_closing_it_skips_the_engine(screen, site, project):
    from tests.mcp.conftest import Tools

    WaryEngine(site, 0)
    tools = Tools(project._workspace)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(tools, "run_enricher", enricher="web_search_browser", targets=["a b"], type="text")
        wait_until(lambda: screen.windows("Unusual traffic"), 180)
        waiting = tools("get_run", id=project.runs().runs[0].id)
        assert waiting["status"] == "running" and "asks for a person" in str(waiting["notices"])
        screen.close_window("Unusual traffic")
        running.result()
    assert tools("get_run", id=waiting["id"], wait_s=50)["tasks"][0]["message"].startswith("ddg answered")


@pytest.mark.parametrize("display", ["", ":987"])
@needs_linux("other systems always have a display")
def test_without_a_screen_nothing_waits(site, project, monkeypatch, display):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    WaryEngine(site, 0)
    began = time.monotonic()
    [task] = project.run("web_search_browser", ["a b"], {"fallback": False}, type="text").tasks
    assert (task.outcome, len(site.hits("/google"))) == ("blocked", 1)
    assert "gx profile login" in task.message and time.monotonic() - began < 100
