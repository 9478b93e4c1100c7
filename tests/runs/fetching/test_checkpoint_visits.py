"""A checkpoint in a run and in the login window, with the real browser."""

from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.operations.logins.profiles import profile_status
from graph_explorer.operations.workspace import Workspace
from tests.support.members import Members, title_when_drawn, write_profile
from tests.support.screen import screen, virtual_screen  # noqa: F401
from tests.support.site import Reply, page, redirect
from tests.support.waiting import wait_until

AS_MEMBER = {"browser_profile": "club", "screenshot": False, "wait": "load"}
PIN = '<h1>Ein Schritt noch</h1><form action="/checkpoint/challenge/verify"><input name="pin"></form>'


def status_of(project):
    with Workspace(project.path) as workspace:
        return profile_status(workspace, "club").profiles[0].status


def test_a_checkpoint_stops_this_run_and_the_next(project, site):
    Profiles(Home())
    write_profile("club", [Members(site).cookie()])
    site.serve("/checkpoint/challenge/1", page(PIN))
    urls = [site.serve(f"/in/{name}", redirect("/checkpoint/challenge/1")) for name in ("ada", "bo")]
    run = project.run("fetch_webpage_browser", urls, AS_MEMBER, delay_s=0)
    assert [task.outcome for task in run.tasks] == ["blocked", "pending"]
    assert (run.tasks[0].target.type, status_of(project)) == ("Url", "expired")

    (later,) = project.run("fetch_webpage_browser", urls[1:], AS_MEMBER, delay_s=0).tasks
    assert (later.outcome, "gx profile login club" in later.message, site.hits("/in/bo")) == ("blocked", True, [])

    for name in ("ada", "bo"):
        site.serve(f"/in/{name}", page(f"<h1>{name}</h1><p>Notes on the harbour.</p>"))
    assert [task.outcome for task in project.resume(run.id).tasks] == ["ok", "ok"]
    assert status_of(project) == "valid"


def test_a_login_window_closed_at_a_checkpoint_proves_nothing(gx, project, screen, site):  # noqa: F811
    url = site.serve("/step", Reply(page(PIN + title_when_drawn("Code")), headers={"Set-Cookie": "sid=1; Max-Age=999"}))
    login = gx.start("profile", "login", "club", url)
    screen.focus("Code")
    profiles = Profiles(Home())
    wait_until(lambda: profiles.path("club").exists() and profiles.read("club").logins)
    wait_until(lambda: not any(each.confirmed for each in profiles.read("club").logins.values()))  # it saw the page
    screen.close_window("Code")
    assert "the login is not finished" in login.communicate(timeout=60)[0]
    assert status_of(project) == "unknown"
