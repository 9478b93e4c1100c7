"""The login window, on a virtual screen with real keystrokes."""

import json
import os
import signal
from urllib.parse import parse_qsl

import psutil
import pytest

from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.errors import TaskError
from graph_explorer.operations.logins.profiles import close_profile, login_profile, login_window, profile_status
from graph_explorer.operations.running.enriching import start_run
from graph_explorer.operations.running.runs import get_run, wait_for_run
from graph_explorer.operations.workspace import Workspace
from tests.support import django_admin as admin
from tests.support.browsers import all_gone
from tests.support.members import (
    FORM,
    PASSWORD,
    Members,
    profile_file,
    saved,
    saved_cookies,
    title_when_drawn,
    write_profile,
)
from tests.support.site import Reply, page
from tests.support.systems import needs_linux
from tests.support.waiting import wait_until

DJANGO_BLUE = (0x41, 0x76, 0x90)
USERS_TYPE = """
- name: UserList
  selectors:
    users: {css: "#result_list .field-username", many: true}
  next_page: ".paginator .this-page + a:not(.showall), .paginator li:has([aria-current]) + li a"
"""


def sign_in(screen):
    screen.focus("Sign in")
    screen.type(PASSWORD + "\n", delay_ms=10)
    screen.focus("Members home")


def test_log_in_to_django_by_hand_then_read_it_headless(gx, screen, django_admin, tmp_path):
    login = gx.start("profile", "login", "work", django_admin.url(), "--timeout", "20")
    screen.focus("Log in")
    screen.wait_for_colour(DJANGO_BLUE)
    screen.type(f"{admin.USER}\t{admin.PASSWORD}\n")
    screen.close_window("Site administration")
    said, notices = login.communicate(timeout=60)
    assert (login.returncode, said.strip()) == (0, "session work saved, 2 cookies")
    assert str(profile_file("work")) in notices
    assert "as good as a password" in notices

    (tmp_path / "project").mkdir(exist_ok=True)
    (tmp_path / "project" / "types.yaml").write_text(USERS_TYPE)
    arguments = ("run", "extract_dom_data", django_admin.users_url, "--type", "UserList", "-p", "browser_profile=work")
    run = gx(*arguments, "--json", env={"DISPLAY": ""})
    assert json.loads(run.stdout)["tasks"][0]["target"]["metadata"]["users"] == [admin.USER, *admin.MEMBERS]
    status = gx("profile", "status", "--json")
    assert json.loads(status.stdout)["profiles"][0]["status"] == "valid"

    written = [said, notices, run.stdout, run.stderr, status.stdout]
    files = [each for each in tmp_path.rglob("*") if each.is_file() and each != profile_file("work")]
    everything = "".join(written).encode() + b"".join(each.read_bytes() for each in files)
    assert screen.asked_outside == []
    assert admin.MEMBERS[0].encode() in everything
    assert saved_cookies("work")["sessionid"].encode() not in everything
    assert admin.PASSWORD.encode() not in everything + profile_file("work").read_bytes()


def test_a_logout_in_mid_run_waits_for_a_new_login_by_the_same_browser(project, screen, site):
    members = Members(site, strict=True, rotate=True)
    with Workspace() as workspace:
        for attempt in ("first", "again"):
            window = workspace.background.submit(login_window(workspace, "club", members.login_url))
            sign_in(screen)
            screen.close_window("Members home")
            assert window.result(60).message == "session club saved, 1 cookie"
            assert profile_status(workspace, "club").profiles[0].status == "valid"
            if attempt == "first":
                members.pages_left = 2
                urls = [members.url(number) for number in range(10)]
                params = {"browser_profile": "club", "wait": "load", "screenshot": False, "stealth": True}
                run = project.run("fetch_webpage_browser", urls, params)
                assert [task.outcome for task in run.tasks] == ["ok"] * 2 + ["login_required"] + ["pending"] * 7
                assert "title" not in run.tasks[2].target.metadata
                assert profile_status(workspace, "club").profiles[0].status == "expired"
    assert [task.target.metadata["title"] for task in project.resume().tasks] == [f"Members {n}" for n in range(10)]
    assert "sec-ch-ua-full-version-list" in site.hits("/private/9")[0].headers
    assert project.find("Sign in").total == 0


def test_single_sign_on_in_a_pop_up_loses_no_keystroke(project, screen, site, make_site, monkeypatch):
    provider, widget = make_site("127.0.0.2"), make_site("127.0.0.3")
    monkeypatch.setenv("GX_ALLOW_HOSTS", "127.0.0.0/8")
    # The first keystroke makes the browser restore another origin's storage, in a spare tab.
    write_profile("sso", origins=[{"origin": widget.url(""), "localStorage": [{"name": "a", "value": "1"}]}])
    ping = f"<script>onkeydown = () => fetch('{widget.url()}', {{mode: 'no-cors'}})</script>"
    done = page("<script>localStorage.provider = 1; opener.postMessage('token', '*'); close()</script>")
    provider.serve("/login", lambda ask: Reply(done, headers={"Set-Cookie": "p=1"}) if ask.body else FORM + ping)
    app = f"""<button autofocus onclick="open('{provider.url("/login")}', 'sso', 'popup')">Continue</button>
    <script>onmessage = (event) => {{ sessionStorage.token = event.data; document.title = "Welcome" }};
    onpagehide = () => localStorage.late = 1</script>"""
    url = site.serve("/", page(app + title_when_drawn("The app")))
    [account] = project.add(["club:alice"], type="Account").nodes
    with Workspace() as workspace:
        started = start_run(workspace, "browser_login", [account.id], {"url": url, "browser_profile": "sso"})
        screen.focus("The app")
        screen.press("Return")
        screen.focus("Sign in")
        screen.type(PASSWORD + "\n", delay_ms=60)
        screen.focus("Welcome")
        wait_until(lambda: any("sessionStorage" in each for each in saved("sso")["origins"]))
        screen.close_window("Welcome")
        [task] = get_run(workspace, wait_for_run(workspace, started.id, 60).id).tasks
    assert dict(parse_qsl(provider.hits("/login")[-1].body.decode())) == {"password": PASSWORD}
    assert widget.requests
    assert (task.message, task.captures) == ("session sso saved, 1 cookie", [])
    assert task.target.metadata["profile"] == "sso"
    local = {each["origin"]: [item["name"] for item in each["localStorage"]] for each in saved("sso")["origins"]}
    assert local == {widget.url(""): ["a"], provider.url(""): ["provider"], site.url(""): ["late"]}
    assert Profiles(Home()).has_login("sso", provider.url())


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_login_survives_its_process(gx, screen, site, ending):
    members = Members(site)
    login = gx.start("profile", "login", "club", members.login_url)
    sign_in(screen)
    family = psutil.Process(login.pid).children(recursive=True)
    if ending == "SIGKILL":
        wait_until(lambda: saved_cookies("club"))
    os.killpg(login.pid, signal.Signals[ending])  # as a terminal does
    _, notices = login.communicate(timeout=60)
    assert [saved_cookies("club")["sid"]] == list(members.sessions)
    assert Profiles(Home()).has_login("club", site.url())
    if ending == "SIGINT":
        assert login.returncode == 130
        assert "session club saved, 1 cookie" in notices
        assert "Traceback" not in notices
    wait_until(lambda: all_gone(family))
    with Workspace() as workspace:
        assert not profile_status(workspace, "club").profiles[0].in_use


def test_profile_close_ends_a_window_in_another_process(gx, screen, site):
    url = site.serve("/login", Reply(FORM, headers={"Set-Cookie": "csrf=1"}))
    with Workspace() as workspace:
        window = workspace.background.submit(login_window(workspace, "club", url))
        screen.focus("Sign in")
        assert "a login window" in profile_status(workspace, "club").profiles[0].holder
        closed = gx.json("profile", "close", "club")
        assert (closed["in_use"], closed["cookie_count"], closed["status"]) == (False, 1, "unknown")
        assert "still asked for a password" in window.result(60).message
        wait_until(lambda: not screen.windows("Sign in"))
        assert "was not open" in close_profile(workspace, "club").message


@needs_linux("other systems always have a display")
def test_with_no_display_it_points_to_import(site, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    with Workspace() as workspace, pytest.raises(TaskError, match=r"no display.*gx profile import club FILE"):
        login_profile(workspace, "club", site.url())
    assert not profile_file("club").exists()
