import json
from functools import partial
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

import pytest

from graph_explorer.demo.pages.search import engines_yaml
from graph_explorer.demo.site import practice_site
from graph_explorer.home.cool_downs import end_cool_downs
from graph_explorer.home.folder import Home
from graph_explorer.model.errors import InputError
from tests.support import engines
from tests.support.engines import address
from tests.support.shared_data import OFFLINE_HEADERS, SHARED_DATA, needs_shared_data, read_sample
from tests.support.site import Reply, page, redirect


@pytest.fixture(autouse=True)
def loopback_engines(isolated, site):
    engines.point_engines_at(site)


def search(project, *queries, enricher="web_search_browser", **params):
    return project.run(enricher, list(queries), params, type="text").tasks


def urls(task):
    return [node.metadata["url"] for node in task.nodes]


def addresses(query, count):
    return [address(query, number) for number in range(1, count + 1)]


def test_each_engine_turns_pages_and_unwraps_links(project, site):
    query = 'captcha & "unusual traffic" ñ'
    for name in engines.NAMES:
        site.serve(f"/{name}", partial(getattr(engines, name), total=30))
        [task] = search(project, query, engine=name, limit=50 if name == "bing" else 25, fallback=False, language="es")
        assert (task.outcome, task.complete) == ("ok", True), task
        assert urls(task) == addresses(query, 30 if name == "bing" else 25)
    assert [request.query["hl"] for request in site.hits("/google")] == ["es"] * 3
    shown = project.show(task.nodes[11].id)
    assert sorted((link.fields["engine"], link.fields["rank"], link.fields["snippet"]) for link in shown.links) == [
        (name, 12, "About 12") for name in sorted(engines.NAMES)
    ]
    assert all("Title 12" in Path(source.capture.path).read_text() for source in shown.sources)


def test_falling_through_and_not(project, site):
    pages = {"nothing": engines.GOOGLE_EMPTY, "down": Reply("Oops", 500)}
    site.serve("/google", lambda request: pages.get(request.query["q"], page("<ol><li>Redesigned</li></ol>")))
    site.serve("/ddg", Reply(engines.DDG_CHALLENGE, 202))
    site.serve("/bing", engines.bing)
    nothing, down = search(project, "nothing", "down")
    assert (nothing.outcome, nothing.nodes) == ("empty", [])
    assert urls(down) == addresses("down", 3)
    for words in ("bing answered", "google did not answer (failed)", "HTTP 500", "ddg did not answer (blocked)"):
        assert words in down.message
    assert [request.query["q"] for request in site.hits("/bing")] == ["down"]
    [changed] = search(project, "changed", fallback=False)
    assert changed.outcome == "layout_changed"
    assert "gx engines check google" in changed.message
    assert any("Redesigned" in Path(each.path).read_text() for each in changed.captures)


def test_searches_outlast_an_unanswered_challenge_that_a_login_ends(project, site, gx):
    site.serve("/google", lambda each: engines.google(each) if len(site.hits("/google")) <= 2 else redirect("/sorry/x"))
    site.serve("/sorry/x", Reply(engines.GOOGLE_CHALLENGE, 429))
    site.serve("/ddg", engines.ddg)
    queries = [f"query {number}" for number in range(6)]
    assert [urls(task) for task in search(project, *queries)] == [addresses(query, 3) for query in queries]
    [elsewhere] = gx.json("run", "web_search_browser", "one more", "-p", "fallback=false", expect=3)["tasks"]
    assert f"gx profile login default '{site.url('/google')}" in elsewhere["message"]
    assert (len(site.hits("/google")), len(site.hits("/ddg"))) == (3, 4)
    site.serve("/google", engines.google)
    end_cool_downs(Home(), site.url("/google"))
    assert project.resume().tasks[0].message.startswith("google answered")


CONSENT_FORM = (
    '<form action="{}" method="post"><input type="hidden" name="set_eom" value="{}"><button>{}</button></form>'
)


def test_consent_is_refused_once_and_queries_are_paced(project, site):
    engines.point_engines_at(site, delay_s=0.5)
    wall = page(
        CONSENT_FORM.format("/save", "false", "Tout accepter") + CONSENT_FORM.format("/save", "true", "Refuser")
    )
    site.serve("/google", lambda request: engines.google(request) if "SOCS" in request.cookies else wall)
    back = lambda: f"/google?q={quote(site.hits('/google')[-1].query['q'])}"  # noqa: E731
    site.serve("/save", lambda request: Reply("", 303, {"Location": back(), "Set-Cookie": "SOCS=no; Max-Age=9999"}))
    tasks = search(project, "a b", "c d", "e f", fallback=False)
    assert [len(task.nodes) for task in tasks] == [3, 3, 3], [(task.message, task.warnings) for task in tasks]
    assert [request.body for request in site.hits("/save")] == [b"set_eom=true"]
    assert all(later.time - earlier.time >= 0.5 for earlier, later in pairwise(site.hits("/google")[1:]))


def test_a_consent_wall_with_no_way_to_refuse_needs_a_person(project, site):
    site.serve("/google", page(CONSENT_FORM.format("/save", "false", "Accept all")))
    [task] = search(project, "a b", fallback=False)
    assert (task.outcome, site.hits("/save")) == ("blocked", [])
    assert "consent wall" in task.message


def test_opaque_links_are_resolved_until_the_engine_objects(project, site):
    site.serve("/google", partial(engines.google, total=5, href=lambda url: f"/goto?url={url.encode().hex()}"))
    site.serve("/goto", lambda request: redirect(bytes.fromhex(request.query["url"]).decode()))
    [task] = search(project, "a b", limit=3)
    assert (urls(task), task.complete, len(site.hits("/goto"))) == (addresses("a b", 3), True, 3)
    site.serve("/goto", redirect("https://consent.google.com/ml?continue=x"))
    [task] = search(project, "b c", limit=1)
    assert (task.complete, urls(task)[0].startswith(site.url("/goto"))) == (False, True)
    site.serve("/goto", redirect("/sorry/index"))
    [task] = search(project, "c d")
    assert (task.outcome, task.complete, len(site.hits("/goto"))) == ("ok", False, 5)
    assert [link.fields["unresolved"] for link in project.show(task.target.id).links] == [True] * 5


def test_results_that_a_script_draws_and_a_button_extends(project, site):
    script = """let n = 0; function add() { setTimeout(() => { for (const end = n + 10; n < end; ) list.innerHTML +=
        `<li data-layout="organic"><a data-testid="result-title-a"
        href="https://site${++n}.example/x">T</a></li>` }, 200) }"""
    body = f'<ol id="list"></ol><button id="more-results" onclick="add()">More</button><script>{script}; add()</script>'
    site.serve("/ddg", page(body))
    [task] = search(project, "x", engine="ddg", limit=25, fallback=False)
    assert (urls(task), task.complete, len(site.hits("/ddg"))) == (addresses("x", 25), True, 1)


def test_the_html_edition_pages_with_its_token_and_keeps_what_it_read(project, site):
    site.serve("/ddg", partial(engines.ddg, total=25))
    [task] = search(project, "a b", enricher="web_search", limit=99)
    assert (urls(task), task.complete) == (addresses("a b", 25), True)
    assert [request.method for request in site.hits("/ddg")] == ["POST"] * 3
    site.serve("/ddg", lambda request: engines.DDG_CHALLENGE if "s" in request.query else engines.ddg(request, 25))
    [partly] = search(project, "c d", enricher="web_search", limit=20)
    assert (partly.outcome, partly.complete, len(partly.nodes)) == ("ok", False, 10)
    [blocked] = search(project, "e f", enricher="web_search")
    assert (blocked.outcome, len(site.hits("/ddg"))) == ("blocked", 5)
    assert "web_search_browser" in blocked.message


def test_a_template_searches_by_fields_and_names_who_lacks_one(project, site):
    site.serve("/ddg", engines.ddg)
    ana, luis = project.add(['Ana "Anita" Ruiz', "Luis Gil"], type="Person").nodes
    project.set(ana.id, {"employer": "Acme {S.L.}"})
    template = {"query": '"{label}" "{employer}" site:linkedin.com/in'}
    found, lacking = project.run("web_search", [ana.id, luis.id], template).tasks
    assert [each.query["q"] for each in site.hits("/ddg")] == ['"Ana Anita Ruiz" "Acme {S.L.}" site:linkedin.com/in']
    assert (found.outcome, lacking.outcome) == ("ok", "failed")
    assert "Luis Gil" in lacking.message and "no employer" in lacking.message
    for _ in range(2):
        project.run("web_search", [ana.id])
    assert len(project.show(ana.id).links) == 6  # another query adds; the same one again does not


@pytest.mark.parametrize(
    ("params", "words"),
    [({"engine": "gogle"}, "Did you mean 'google'"), ({"query": "{label"}, "brace"), ({"region": "Spain"}, "region")],
)
def test_bad_params_start_no_run(project, params, words):
    with pytest.raises(InputError, match=words):
        search(project, "a b", **params)
    assert project.nodes().total == 0


def test_the_demos_engine_is_an_engine_of_ones_own(project, site):
    with practice_site(0) as origin:
        engines.point_engines_at(site, extra=engines_yaml(origin))
        found, nothing = search(project, "ines tern", "zebra crossing", engine="demo")
    assert (urls(found), nothing.outcome, site.requests) == ([f"{origin}/people/ines-varga"], "empty", [])


@needs_shared_data
@pytest.mark.parametrize("sample", ["google/2026-05_stuff_consent_overlay", "bing/2026-04_en_javascript"])
def test_a_saved_page_through_the_browser(project, site, sample):
    expected = json.loads((SHARED_DATA / f"serp/{sample}.expected.json").read_bytes())
    html = read_sample(next(SHARED_DATA.glob(f"serp/{sample}.html*")))
    site.serve(f"/{expected['engine']}", Reply(html, headers=OFFLINE_HEADERS))
    [task] = search(project, "a b", engine=expected["engine"])
    assert (urls(task), task.complete) == ([each["url"] for each in expected["results"]], True), task.warnings


def test_a_repeated_search_replaces_only_the_ranks_that_it_read(project, site):
    site.serve("/ddg", partial(engines.ddg, total=15))
    for limit in (15, 2, 10):
        search(project, "harbour", enricher="web_search", limit=limit)
        assert project.nodes(type="Url").total == 15
    assert project.diff().changes == []
    site.serve("/ddg", partial(engines.ddg, total=4))
    search(project, "harbour", enricher="web_search", limit=12)
    assert project.nodes(type="Url").total == 4


def test_a_captured_page_keeps_its_own_title(project, site):
    url = site.serve("/report", page("<p>The harbour's accounts for the year, in full.</p>", "The whole title"))
    site.serve("/ddg", page(f'<div id="links"><a class="result__a" href="{url}">The whole ...</a></div>'))
    [node] = project.run("fetch_webpage", [url]).tasks
    [task] = search(project, "harbour", enricher="web_search")
    assert task.nodes[0].metadata["title"] == "The whole title"
    assert [change.kind for change in project.diff(node.target.id).changes] == ["link"]


def test_a_second_page_that_is_not_read_withdraws_nothing(project, site):
    site.serve("/ddg", partial(engines.ddg, total=15))
    search(project, "harbour", enricher="web_search", limit=20)
    links = "".join(f'<a class="result__a" href="{url}">Title</a>' for url in addresses("harbour", 10))
    pager = '<div class="nav-link"><form method="post"><input name="s" value="10"></form></div>'
    site.serve("/ddg", page(f'<div id="links">{links}{pager}</div>'))
    [repeated] = search(project, "harbour", enricher="web_search", limit=20)
    assert not repeated.complete and "repeated the first" in repeated.warnings[0]
    site.serve("/ddg", lambda request: page("<p>New</p>" if "s" in request.query else f'<div id="links">{links}</div>'))
    [unknown] = search(project, "harbour", enricher="web_search", limit=20)
    assert "offered no page 2" in unknown.warnings[0]
    assert project.nodes(type="Url").total == 15
