"""The engines that answer in JSON, and what a search discloses."""

import json
from urllib.parse import parse_qsl

import pytest

from graph_explorer.enrichers._searching.engines import engines_of
from graph_explorer.extract.engines.api_replies import read_api_reply
from graph_explorer.extract.engines.pages import SearchResult
from graph_explorer.extract.engines.relevance import results_are_unrelated
from graph_explorer.home.folder import Home
from graph_explorer.model.context import Configuration
from graph_explorer.model.errors import InputError
from tests.support import engines
from tests.support.engines import address
from tests.support.shared_data import SHARED_DATA, needs_shared_data
from tests.support.site import Reply, redirect

KEY = "BSA-test_key-0123456789"


@pytest.fixture(autouse=True)
def loopback_engines(isolated, site, monkeypatch):
    monkeypatch.setenv("GX_BRAVE_API_KEY", f" {KEY}\n")
    monkeypatch.setattr("graph_explorer.enrichers._searching.api_client._BACKOFF_S", (0, 0))
    engines.point_engines_at(site, extra=f'searxng: {{url: "{site.url()}", delay_s: 0}}')


def search(project, query, engine, enricher="web_search", **params):
    return project.run(enricher, [query], {"engine": engine, **params}, type="text").tasks[0]


def brave(request, total=45):
    first = int(request.query.get("offset", 0)) * 20
    hits = [
        {"url": address(request.query["q"], n), "title": "A &amp; B", "description": f"<strong>About</strong> {n}"}
        for n in range(first + 1, min(first + 20, total) + 1)
    ]
    web = {"web": {"results": hits}} if hits else {}
    return {"type": "search", "query": {"more_results_available": first + 20 < total}, **web}


def refusal(status, code, detail="", **meta):
    return Reply({"type": "ErrorResponse", "error": {"code": code, "detail": detail, "meta": meta}}, status)


def test_brave_pages_outlasts_its_rate_limit_and_says_when_there_is_nothing(project, site):
    too_fast = refusal(429, "RATE_LIMITED", quota_limit=2000, quota_current=15)
    site.serve("/brave_api", lambda request: too_fast if len(site.requests) == 2 else brave(request))
    task = search(project, "a b", "brave_api", "web_search_browser", limit=99, language="pt-BR")
    assert (task.outcome, task.complete, len(task.nodes), task.warnings) == ("ok", True, 45, [])
    assert [each.query.get("offset") for each in site.requests] == [None, "1", "1", "2"]
    asked = {
        (each.headers["x-subscription-token"], each.query["search_lang"], each.query["country"])
        for each in site.requests
    }
    assert asked == {(KEY, "pt-br", "BR")}
    [link] = project.show(task.nodes[20].id).links
    assert (link.fields["rank"], link.fields["title"], link.fields["snippet"]) == (21, "A & B", "About 21")
    site.serve("/brave_api", lambda request: brave(request, 0))
    assert search(project, "c d", "brave_api").outcome == "empty"


def test_braves_failures_are_named_and_the_key_stays_out_of_everything(project, site, make_site, tmp_path):
    elsewhere = make_site()
    cases = [
        (refusal(422, "SUBSCRIPTION_TOKEN_INVALID", f"{KEY} is invalid."), "failed", "refused the key"),
        (redirect(elsewhere.url(f"/?key={KEY}")), "failed", "redirect"),
        (Reply(f"<p>{KEY}", 502, {"X-Seen": KEY}), "failed", "HTTP 502"),
        ({"message": "Hello"}, "layout_changed", "not the JSON of a search"),
        (refusal(429, "RATE_LIMITED", quota_limit=2000, quota_current=2000), "blocked", "quota"),
    ]
    for number, (reply, outcome, words) in enumerate(cases, 1):
        site.serve("/brave_api", reply)
        task = search(project, "a b", "brave_api", "web_search_browser")
        assert (task.outcome, len(site.requests)) == (outcome, number)
        assert words in task.message and KEY not in task.model_dump_json()
    assert elsewhere.requests == []
    assert [each for each in tmp_path.rglob("*") if each.is_file() and KEY.encode() in each.read_bytes()] == []


def test_an_api_that_is_not_set_up_says_what_it_needs(gx, site):
    run = ("run", "web_search", "a b", "-p")
    assert "GX_BRAVE_API_KEY" in gx(*run, "engine=brave_api", env={"GX_BRAVE_API_KEY": ""}, expect=2).stderr
    done = gx(*run, "engine=brave_api", "--json", env={"GX_BRAVE_API_KEY": "secret\nparts"}, expect=1)
    assert "character that no key has" in done.stdout and "secret" not in done.stdout + done.stderr
    assert site.requests == []


def test_searxng_ranks_by_score_and_never_takes_silent_engines_for_no_results(project, site):
    hits = [{"url": address("harbour", n), "title": "x < y", "content": None, "score": n} for n in (1, 3, 2)]
    site.serve("/search", lambda request: {"results": [] if "pageno" in request.query else hits})
    task = search(project, "harbour !!g", "searxng", limit=20, language="es", region="MX")
    assert [node.metadata["url"] for node in task.nodes] == [address("harbour", n) for n in (3, 2, 1)]
    assert (task.complete, task.nodes[0].metadata["title"]) == (True, "x < y")
    assert site.requests[0].query == {"q": "harbour '!!g'", "format": "json", "language": "es-MX"}
    silent = {"unresponsive_engines": [["duckduckgo", "CAPTCHA"]]}
    for reply, outcome, words in [
        ({"results": hits, **silent}, "ok", "duckduckgo: CAPTCHA"),
        ({"results": [], **silent}, "blocked", "duckduckgo: CAPTCHA"),
        ({"results": [], "unresponsive_engines": []}, "empty", "no results"),
        (Reply("Forbidden", 403), "failed", "search.formats"),
        ("<p>A page</p>", "layout_changed", "not the JSON"),
    ]:
        site.serve("/search", reply)
        task = search(project, "harbour", "searxng", "web_search_browser")
        assert task.outcome == outcome and words in f"{task.message} {task.warnings}"
    assert {request.path for request in site.requests} == {"/search"}
    engines.point_engines_at(site)
    with pytest.raises(InputError, match="address of your own instance"):
        search(project, "harbour", "searxng")


def test_an_engine_of_ones_own_falls_through_only_if_its_entry_asks(project, site):
    site.serve("/google", engines.google)
    for asks, outcome in (("", "failed"), (", fallback: true", "ok")):
        entry = f'searxng: {{url: "{site.url("/intranet")}?q={{query}}", link: a.hit, delay_s: 0{asks}}}'
        engines.point_engines_at(site, extra=entry)
        assert search(project, "a b", "searxng", "web_search_browser").outcome == outcome
        assert len(site.hits("/google")) == bool(asks)


def test_duckduckgo_gets_the_form_that_a_browser_posts(project, site):
    file = Home().engines_file
    file.write_text(file.read_text().replace("ddg:\n", f'ddg:\n  html_url: "{site.url("/html/")}"\n'))
    site.serve("/html/", lambda request: engines.ddg(request, 15))
    assert len(search(project, "año & más", "ddg", limit=15, language="ja").nodes) == 15
    first, second = site.requests
    assert (first.method, first.query, first.cookies) == ("POST", {}, {"kl": "jp-jp"})
    assert dict(parse_qsl(first.body.decode(), keep_blank_values=True)) == {"q": "año & más", "b": "", "kl": "jp-jp"}
    assert dict(parse_qsl(second.body.decode(), keep_blank_values=True)).keys() == {"q", "s", "vqd", "kl"}
    assert (first.headers["sec-fetch-mode"], first.headers["referer"]) == ("navigate", site.url())
    assert "cannot be told the region VE" in search(project, "a b", "ddg", region="VE").warnings[0]


def test_braves_region_holds_for_one_search_and_unrelated_results_are_a_warning(project, site):
    site.serve("/brave", lambda request: Reply(engines.brave(request), headers={"Set-Cookie": "theme=dark; Path=/"}))
    assert search(project, "a b", "brave", "web_search_browser", language="es", region="MX").warnings == []
    search(project, "a b", "brave", "web_search_browser")
    regional = {"country": "mx", "ui_lang": "es-mx", "useLocation": "0"}
    assert [request.cookies for request in site.hits("/brave")] == [regional, {"theme": "dark"}]
    site.serve("/bing", '<ol id="b_results"><li class="b_algo"><h2><a href="https://a.example/">Cheap flights</a>')
    task = search(project, "Acme Holdings", "bing", "web_search_browser")
    assert task.outcome == "ok" and "unrelated" in task.warnings[0]


@pytest.mark.parametrize(
    ("query", "shown", "unrelated"),
    [
        ("Muñoz Holdings", "MUNOZ holding company", False),
        ("the history of Acme", "The best of the rest", True),
        ("best harbour dredging contracts", "BEST definition and meaning", True),
        ("BBC", "bbc news", False),
        ("AI", "Said the captain", True),
        ("site:a.example", "Anything", False),
        ("Acme site:b.example", "Acme", True),
        ("Acme -flights filetype:pdf", "Cheap flights.pdf", True),
        ("intitle:Acme", "Acme", False),
        ("Acme OR Zenith OR Orbit", "Zenith", False),
        ("哔哩哔哩动画", "哔哩哔哩 bilibili", False),
        ("北京天气", "如何评价", True),
        ("Газпром отчёты", "Отчет Газпрома", False),
        ("+34 600 123 456", "Tel. 600 123 456", False),
    ],
)
def test_unrelated_results(query, shown, unrelated):
    assert (
        results_are_unrelated(query, [SearchResult(url="https://a.example/", title=shown, snippet="", locator="")])
        is unrelated
    )


@needs_shared_data
def test_recorded_replies():
    known = engines_of(Configuration(engines_yaml='searxng: {url: "http://127.0.0.1:9"}'))

    def read(engine, name, status=200):
        return read_api_reply(known[engine], (SHARED_DATA / "services" / name).read_bytes(), "", status)

    first = read("brave_api", "brave/web-search.json").results[0]
    assert first.url == "https://en.wikipedia.org/wiki/Blu_Tack" and "is a reusable putty" in first.snippet
    assert read("brave_api", "brave/error-429.json", 429).may_pass
    page = read("searxng", "searxng/search.json")
    assert len(page.results) == 3 and "startpage" in page.notice
    for file in SHARED_DATA.glob("serp/*/*.expected.json"):
        saved = json.loads(file.read_bytes())
        results = [
            SearchResult(url=each["url"], title=each["title"], snippet="", locator="") for each in saved["results"]
        ]
        assert not (results and results_are_unrelated(saved["query"], results)), file
