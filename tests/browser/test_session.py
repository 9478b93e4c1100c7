import asyncio
import json
import stat
import subprocess
import sys

import pytest
from PIL import Image

from graph_explorer import open_session
from graph_explorer.demo.site import practice_site
from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.errors import GxError, InputError, TaskError
from graph_explorer.operations.logins.profiles import check_profiles, close_profile
from graph_explorer.operations.workspace import Workspace
from tests.support.browsers import all_gone, browser_processes
from tests.support.members import Members, profile_file, saved_cookies
from tests.support.site import page, redirect
from tests.support.systems import needs_posix
from tests.support.waiting import wait_until

NEVER_CLOSED = """
import sys
from graph_explorer import open_session
session = open_session("web")
session.goto(sys.argv[1] + "/cookies/set?flavour=oat")
session.evaluate("localStorage.theme = 'dark'")
"""


@needs_posix("it checks file modes")
def test_cookies_and_storage_survive_a_restart_and_it_works_in_an_event_loop(httpbin):
    ended = subprocess.run([sys.executable, "-c", NEVER_CLOSED, httpbin], capture_output=True, text=True, check=True)
    assert ended.stderr == ""
    assert stat.S_IMODE(profile_file("web").stat().st_mode) == 0o600

    async def as_in_a_notebook():
        with open_session("web") as session:
            assert json.loads(session.goto(f"{httpbin}/cookies").text("pre")) == {"cookies": {"flavour": "oat"}}
            assert session.evaluate("localStorage.theme") == "dark"
            assert [cookie["name"] for cookie in session.cookies()] == ["flavour"]
            assert session.goto(f"{httpbin}/redirect/2").url == f"{httpbin}/get"
            return browser_processes()

    before = set(browser_processes())
    started = set(asyncio.run(as_in_a_notebook())) - before
    assert started
    wait_until(lambda: all_gone(started))


def test_driving_a_page(site, make_site, tmp_path):
    forbidden = make_site()
    site.serve("/chat", page("<script>document.write(location.hash)</script><div style='height: 3000px'></div>"))
    with open_session("default") as session:
        blank = session.goto("about:blank")
        assert (blank.url, blank.status, session.evaluate("1 + 1")) == ("about:blank", None, 2)
        assert session.goto(site.url("/missing")).status == 404
        assert session.goto(site.url("/chat#@alice")).status == 200
        session.goto(site.url("/chat#@bob"), wait="settled")
        assert "#@bob" in session.html()
        assert session.screenshot(tmp_path / "new" / "page.png") == [tmp_path / "new" / "page.png"]
        assert Image.open(tmp_path / "new" / "page.png").height >= 3000
        with pytest.raises(TaskError) as refusal:
            session.goto(site.serve("/away", redirect(forbidden.url())))
        assert (refusal.value.outcome, forbidden.requests) == ("refused", [])
        for mistake in (lambda: session.goto("ftp://127.0.0.1/"), lambda: session.set_cookies([{"name": "a"}])):
            with pytest.raises(InputError):
                mistake()
        with pytest.raises(GxError) as failure:
            blank.fill("h1[", "a-typed-secret")
        assert "a-typed-secret" not in str(failure.value)
        session.set_cookies([{"name": "given", "value": "1", "url": site.url()}])
        assert Profiles(Home()).has_login("default", site.url())

        with Workspace() as workspace:
            assert not close_profile(workspace, "default").in_use
        with pytest.raises(GxError, match="is closed"):
            session.html()
    assert saved_cookies("default") == {"given": "1"}


def test_a_scripted_login_to_the_demo_keeps_its_user_agent_and_can_be_checked(site, tmp_path):
    agent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0"
    members = Members(site)
    with practice_site(0) as demo, Workspace() as workspace:
        with open_session("demo", user_agent=agent) as session:
            form = session.goto(f"{demo}/members")
            form.fill("[name=user]", "demo")
            form.fill("[name=password]", "demo")
            form.click("button")
            assert (form.url, form.status, form.title()) == (f"{demo}/members", 200, "Members' area")
        checked = check_profiles(workspace, "demo")
        assert (checked.profiles[0].status, checked.warnings) == ("valid", [])
        assert f"{demo}/members was read" in checked.profiles[0].why
        assert check_profiles(workspace, "demo", members.url()).profiles[0].status == "expired"
    headers = site.hits("/private/home")[0].headers
    assert (headers["user-agent"], headers["sec-ch-ua-platform"]) == (agent, '"Windows"')
    assert '"Chromium";v="150"' in headers["sec-ch-ua"]
