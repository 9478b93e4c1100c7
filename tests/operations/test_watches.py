import json
import plistlib
import shlex
import threading
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import pytest

from graph_explorer import InputError
from graph_explorer.operations.watching.scheduler import WatchScheduler
from tests.support.site import Reply, page
from tests.support.tender_portal import TYPE, Portal
from tests.support.waiting import wait_until

LOGIN = page('<form method="post"><input name="user"><input type="password" name="password"></form>', "Log in")
BROKEN = Reply(page("<h1>No</h1>"), 400)


def told(project, name=None):
    """Runs the watches, and gives each alert's kind or, of a changed one, each change."""
    return [
        line
        for alert in project.watch_run(name).alerts
        for line in [(each.change, each.field) for each in alert.changes] or [(alert.kind, *alert.causes)]
    ]


def latest(project):
    return project.alerts().alerts[0].changes


def wind_back(project, name):
    watches = project._workspace.store.watches
    watches.update(watches.named(name).id, checked_at="2020-01-01T00:00:00.000Z")


def test_a_page_with_no_type_reports_its_content_and_not_its_noise(project, site, gx):
    portal = Portal(site)
    first = project.run("fetch_webpage", [portal.plain, f"{portal.plain}?page=2"])
    gx("watch", "add", "tenders", first.id, "--every", "6h")
    assert gx.json("watch", "run")["changed"] is False

    portal.rows[0][1] += 500
    project.run("fetch_webpage", [portal.plain])  # a reading by hand does not swallow the change
    [alert] = gx.json("watch", "run", "tenders", expect=4)["alerts"]
    [change] = alert["changes"]
    assert change["change"] == "edited" and "10,000 EUR" in change["before"] and "10,500 EUR" in change["after"]
    assert b"10,000" in Path(change["before_capture"]["path"]).read_bytes()
    assert b"10,500" in Path(change["after_capture"]["path"]).read_bytes()
    assert gx.json("alerts")["alerts"] == [alert]

    portal.rows[2][2] = "2031-04-30 12:00"  # this row also moves to page two
    portal.rows[:] = [["Tram depot", 70_000, "2031-05-01 12:00"], *portal.rows[:5]]
    assert sorted(told(project)) == [("added", "text"), ("edited", "text"), ("removed", "text")]

    portal.notice = "Bids are accepted by hand."
    assert told(project) == [("edited", "text")]

    portal.failures[2] = BROKEN
    del portal.rows[0]
    gx("watch", "run", expect=1)
    assert project.alerts().alerts[0].kind == "cannot_see"  # not the row that came up from page two
    portal.failures.clear()
    assert told(project) == [("recovered", "failed"), ("removed", "text")] and "Tram" in latest(project)[0].before


def test_records_later_pages_and_attachments(project, site, gx):
    portal = Portal(site)
    (project.path / "types.yaml").write_text(TYPE)
    project.watch_add("tenders", project.run("extract_dom_data", [portal.typed], {"plain_first": True}).id, "1d")
    assert told(project) == []

    portal.rows[2][1] = 31_000
    portal.rows.insert(0, ["Tram depot", 70_000, "2031-05-01 12:00"])
    assert sorted(told(project)) == [("added", "tenders"), ("edited", "tenders")]
    assert [(each.before["budget"], each.after["budget"]) for each in latest(project) if each.before] == [
        (30000, 31000)
    ]

    assert "tenders: Street lighting; budget: 30000 → 31000" in gx("alerts").stdout

    portal.failures["file"] = BROKEN
    assert told(project) == [("cannot_see", "partial")]
    portal.failures, portal.file = {}, b"Second terms"
    assert told(project) == [("recovered", "partial"), ("edited", "file")]
    assert (latest(project)[0].before, latest(project)[0].after) == ("First terms", "Second terms")
    assert Path(latest(project)[0].before_capture.path).read_bytes() == b"First terms"

    portal.failures[2] = BROKEN
    del portal.rows[1]
    assert told(project) == [("cannot_see", "partial")]
    portal.failures.clear()
    assert told(project) == [("recovered", "partial"), ("removed", "tenders")]
    assert latest(project)[0].before["title"] == "Harbour dredging" and project.verify().ok


def test_a_file_that_a_menu_offers_is_told_once_and_a_table_by_its_rows(project, site):
    files, rows = ["fees"], ["name,fee", "Fence,10", "Sign,20"]
    menu = lambda: "".join(f'<li><a href="/{each}.pdf">Our {each}</a>' for each in files)  # noqa: E731
    site.serve("/on/*", lambda asked: page(f"<nav><ul>{menu()}</ul></nav><h1>City</h1><p>All about {asked.path}.</p>"))
    site.serve("/fees.csv", lambda _: Reply("\n".join(rows), 200, {"Content-Type": "text/csv"}))
    urls = [site.url(each) for each in ("/on/roads", "/on/parks", "/fees.csv")]
    project.watch_add("city", project.run("fetch_webpage", urls).id)
    files.append("minutes")
    rows[1] = "Fence,15"
    assert sorted(told(project)) == [("added", "text"), ("edited", "text")]


def test_limits_to_words_and_fields_and_muted_parts(project, site):
    portal = Portal(site, per_page=9)
    (project.path / "types.yaml").write_text(TYPE.replace(", follow: file", ""))
    plain = project.run("fetch_webpage", [portal.plain]).id
    typed = project.run("extract_dom_data", [portal.typed], {"plain_first": True}).id
    project.watch_add("words", plain, words=["brídge"])
    project.watch_add("muted", plain, mute=["#notice"])
    project.watch_add("fields", typed, fields=["deadline"])
    portal.notice, portal.rows[0][2], portal.rows[3][1] = "Closed for lunch.", "2031-09-09 12:00", 5
    found = {each.watch: [str(change.after) for change in each.changes] for each in project.watch_run().alerts}
    assert {name: len(each) for name, each in found.items()} == {"words": 1, "muted": 2, "fields": 1}
    assert "Bridge" in found["words"][0] and "2031-09-09" in found["fields"][0]
    assert "dedline" in project.watch_set("fields", fields=["dedline"]).warnings[0]
    for bad in ({"every": "soon"}, {"every": "0h"}, {"mute": ["p["]}, {"name": "WORDS"}, {"run": "r99"}):
        with pytest.raises(InputError):
            project.watch_add(**{"name": "x", "run": plain, **bad})


def test_a_box_that_differs_again_at_once_is_no_change(project, site):
    turns, fee = count(), ["Entry is free."]
    sayings = ("Look before you leap.", "Haste makes waste.", "All is well.")
    body = "<h1>Museum</h1><p>Open daily.</p><p class=fee>{}</p><p>Welcome.</p><div class=box>{}</div>"
    url = site.serve("/", lambda _: page(body.format(fee[0], sayings[next(turns) % 3])))
    project.watch_add("museum", project.run("fetch_webpage", [url]).id)
    assert told(project) == told(project) == []
    fee[0] = "Tickets cost 5 EUR."
    assert told(project) == [("edited", "text")]


def test_a_row_is_edited_while_its_date_drifts_and_a_new_row_cites_the_page_before(project, site):
    portal = Portal(site, first_request=40)  # a date within a day of the capture is taken for a clock
    (project.path / "types.yaml").write_text(TYPE)
    project.watch_add("w", project.run("extract_dom_data", [portal.typed], {"plain_first": True}, delay_s=0).id)
    for _ in range(3):
        portal.rows[0][1] += 1
        assert told(project) == [("edited", "tenders")]
    portal.rows[2] = ["Tram depot", 5, "2032-01-01 09:00"]
    assert sorted(told(project)) == [("added", "tenders"), ("removed", "tenders")]
    assert {(each.before_capture.kind, each.after_capture.kind) for each in latest(project)} == {("dom", "dom")}


def test_a_watch_that_cannot_see_says_so_once_and_again_when_it_recovers(project, site, gx):
    portal = Portal(site)
    project.watch_add("w", project.run("fetch_webpage", [portal.plain]).id, "1h")
    portal.failures[1] = Reply(LOGIN, 401)
    for _ in range(2):
        assert "a login is needed" in gx("watch", "run", expect=3).stdout
    assert "`gx watch run w` tries it now" in project.alerts().alerts[0].message
    assert "a login is needed" in project.watch().watches[0].warnings[0]
    assert project.watch().watches[0].causes == ["login_required"]
    portal.failures[1] = page("<h1>Back soon</h1><p>We are improving the portal.</p>")
    assert told(project) == [("cannot_see", "layout_changed")]
    assert gx.json("watch", "run", expect=1)["alerts"] == []
    portal.failures.clear()
    assert told(project) == [("recovered", "layout_changed")]

    assert project.watch_run(due=True).runs == []
    wind_back(project, "w")
    assert project.watch().watches[0].state == "overdue"
    assert [len(project.watch_run(due=True).runs) for _ in range(2)] == [1, 0]
    kinds = [(each.kind, *each.causes) for each in project.alerts().alerts]
    assert kinds[:2] == [("recovered", "overdue"), ("cannot_see", "overdue")] and len(kinds) == 5


def test_quiet_runs_do_not_pile_up_unless_something_cites_them(project, site, tmp_path):
    portal = Portal(site)
    (project.path / "types.yaml").write_text(TYPE)
    project.watch_add("w", project.run("extract_dom_data", [portal.typed], {"plain_first": True}).id)

    def size_after(runs):
        assert [told(project) for _ in range(runs)] == [[]] * runs
        rows = [
            project._workspace.store.db.value(f"SELECT count(*) FROM {each}") for each in ("facts", "nodes", "runs")
        ]
        return [len(list(project.path.glob("evidence/*/*"))), *rows]

    size = size_after(1)
    assert size_after(2) == size
    cited = {each.capture.path for each in project.show("n1").sources if each.capture}
    project.export(tmp_path / "graph.json")
    assert size_after(2)[-1] == size[-1] + 1 and project.verify().ok
    assert all(Path(each).exists() for each in cited)
    project.watch_add("second", project.watch_run().runs[0].run)  # a quiet run, which must now be kept
    assert told(project) == told(project) == []


def test_a_search_reports_only_results_that_it_has_not_seen(project, site, tmp_path):
    names = ["a", "b"]
    results = lambda _: {"results": [{"url": f"https://{n}.example/", "title": f"Harbour {n}"} for n in names]}  # noqa: E731
    site.serve("/search", results)
    (tmp_path / "home" / "engines.yaml").write_text(f"searxng: {{url: '{site.url('')}'}}")
    project.watch_add("s", project.run("web_search", ["harbour"], {"engine": "searxng"}).id)
    names[:] = ["c", "b"]
    assert told(project) == [("added", "search_result")] and latest(project)[0].after["url"] == "https://c.example/"
    names[:] = ["b", "a", "c"]
    assert told(project) == []


def test_a_screening_downloads_its_list_again_and_reports_hits(project, site):
    rows = ["id,name,type", "1,Ivo Brandt,Person"]
    url = site.serve("/list.csv", lambda _: Reply("\n".join(rows), 200, {"Content-Type": "text/csv"}))
    project.lists_add(url)
    project.add(["Ivo Brandt", "Mara Quill"], type="Person")
    project.watch_add("suppliers", project.screen().id)
    assert told(project) == told(project) == []
    rows[1] = "2,Mara Quill,Person"
    assert told(project) == [("removed", "hits"), ("added", "hits")] and told(project) == []
    project.purge("n2")
    assert "Quill" not in project.alerts().model_dump_json()


def test_a_playbook_is_planned_again(project, site):
    links = ["one"]
    url = site.serve("/", lambda _: page("".join(f'<p><a href="/p/{each}">Read {each}</a></p>' for each in links)))
    site.serve("/p/*", lambda request: page(f"<p>All about {request.path}</p>"))
    steps = "steps:\n- run: extract_links\n- run: fetch_webpage\n"
    (project.path / "playbooks" / "read.yaml").write_text(steps)
    project.watch_add("p", project.playbook("read", [url]).id)
    assert told(project) == []
    links.append("two")
    assert told(project) == [("added", "text")] and len(site.hits("/p/one")) == 3 and len(site.hits("/p/two")) == 1


def test_the_scheduler_runs_a_due_watch_and_nobody_else_does_meanwhile(project, site, gx):
    release = threading.Event()
    release.set()
    url = site.serve("/", lambda _: release.wait(60) and page("<p>Nothing new.</p>"))
    project.watch_add("w", project.run("fetch_webpage", [url]).id, "1h")
    release.clear()
    wind_back(project, "w")
    scheduler = WatchScheduler(lambda: [project._workspace])
    try:
        wait_until(lambda: len(site.requests) == 2)
        assert gx.json("watch", "run", expect=1)["runs"][0]["status"] == "busy"
        release.set()
        wait_until(lambda: project.watch().watches[0].checks == 1)
    finally:
        release.set()
        scheduler.close()
    assert len(site.requests) == 2


def test_a_notification_goes_through_the_proxy_without_content_and_is_retried(site, gx, monkeypatch, tmp_path):
    portal, status = Portal(site), [500]
    site.serve("/s3cret", lambda _: Reply("", status[0]))
    monkeypatch.setenv("GX_PROXY", site.url(""))  # the site answers a proxy's requests too
    run = gx.json("run", "fetch_webpage", portal.plain)["id"]
    replies = [gx.json("watch", "add", "tenders", run, "--notify", "json://hook.example/s3cret")]
    portal.rows[0][1] = 77
    replies += [gx.json("watch", "run", expect=4), gx.json("watch")]
    assert gx.json("alerts")["alerts"][0]["undelivered"] and "json" in replies[1]["warnings"][0]
    status[0] = 200
    for _ in range(2):
        gx("watch", "run", "--due")
    sent = [json.loads(each.body)["message"] for each in site.hits("/s3cret")]
    assert sent == ["tenders: 0 added, 1 edited, 0 removed. (a1)"] * 2
    assert not gx.json("alerts")["alerts"][0]["undelivered"]
    portal.rows[0][1] = 78
    gx("watch", "set", "tenders", "--content")
    assert not gx.json("watch", "run", expect=4)["alerts"][0]["undelivered"]
    assert "- edited text: Harbour dredging | 77 EUR" in json.loads(site.hits("/s3cret")[-1].body)["message"]
    stored = b"".join(each.read_bytes() for each in (tmp_path / "project").rglob("*") if each.is_file())
    assert b"s3cret" not in stored and "s3cret" not in json.dumps(replies)


def test_each_scheduler_is_given_the_same_command(project, gx):
    def text(scheduler):
        return project.watch_schedule(scheduler).files[0].text

    command = plistlib.loads(text("launchd").encode())["ProgramArguments"]
    assert command[3:8] == ["watch", "run", "--due", "--project", str(project.path)]
    assert shlex.split(text("cron"))[5:] == command and "SuccessExitStatus=4" in text("systemd")
    assert ElementTree.fromstring(text("windows")).find(".//{*}Command").text == command[0]
    assert gx.json(*command[3:])["runs"] == []


def test_a_crawl_reports_new_gone_and_edited_pages(project, site):
    pages = {"old": "The ferry is sold.", "kept": "Dredging starts in May."}
    lead = "<h1>Harbour</h1><p>The port authority publishes its notices here for everyone.</p>"
    url = site.serve("/", lambda _: page(lead + "".join(f'<a href="/n/{each}"><img></a>' for each in pages)))
    site.serve("/n/*", lambda request: page(f"{lead}<p>{pages[request.path[3:]]}</p>"))
    project.watch_add("site", project.run("crawl_site", [url], {"plain_first": True, "sitemaps": False}).id)
    pages = {"kept": "Dredging starts in June.", "new": "A crane was hired."}
    changes = {(each.before, each.after) for each in project.watch_run().alerts[0].changes}
    edit = "Dredging starts in May.", "Dredging starts in June."
    assert {edit, (None, "A crane was hired."), ("The ferry is sold.", None)} <= changes


def test_what_moves_between_unrelated_pages_is_a_change(project, site):
    states, lists = ["open", "closed"], {"open": ["Harbour dredging", "School roofs"], "awarded": ["Tram depot"]}
    site.serve("/tender/*", lambda asked: page(f"<h1>A tender</h1><p>It is {states[int(asked.path[-1])]}.</p>"))
    site.serve("/list/*", lambda asked: page("<ul>" + "".join(f"<li>{each}" for each in lists[asked.path[6:]])))
    urls = [site.url(each) for each in ("/tender/0", "/tender/1", "/list/open", "/list/awarded")]
    project.watch_add("w", project.run("fetch_webpage", urls).id)
    states.reverse()
    lists["awarded"].append(lists["open"].pop())
    assert sorted(each for each, _ in told(project)) == ["added", "edited", "edited", "removed"]
