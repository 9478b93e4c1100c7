import time

from graph_explorer.model.outcomes import Outcome
from tests.support.page_kinds import (
    ARTICLE,
    FINISHED_AT_ONCE,
    FURTHER_KINDS,
    JAVASCRIPT,
    KINDS,
    LOOKS,
    PLATFORM_KINDS,
    TURNING,
    final_text,
    serve_kinds,
)
from tests.support.site import Reply, page
from tests.support.visits import texts


def shortfalls(visits):
    """What is wrong with each visit that lacks its final text or claims to be incomplete."""
    wrong = {}
    for name, visit in visits.items():
        if isinstance(visit, Exception):
            wrong[name] = visit
        elif visit.cut_short or final_text(name[1]).encode() not in visit.part("dom").data:
            wrong[name] = visit.cut_short or "reported complete without its text"
    return wrong


def test_further_kinds_are_complete_even_when_they_look_finished_from_the_start(chromium, site):
    kinds = FURTHER_KINDS | {kind: KINDS[kind] for kind in ("3s-timer", "4s-api", "polled-job", "websocket")}
    urls = {("article", kind): url for kind, url in serve_kinds(site, kinds, "article").items()}
    unworded = (
        "let n = 0; (async function f() { await fetch('/api?delay=0.3'); ++n < 5 ? setTimeout(f, 20) : done() })()"
    )
    quiet = {
        "unworded-job": unworded,
        "sliced": "const c = new MessageChannel(), t = performance.now(); c.port2.postMessage(0);"
        "c.port1.onmessage = () => performance.now() - t > 1200 ? done() : c.port2.postMessage(0)",
        "posted-task": "scheduler.postTask(done, {delay: 2000})",
        "animation": "out.animate([{opacity: 0}, {opacity: 1}], 2000).finished.then(done)",
    }
    urls |= {("gap", kind): url for kind, url in serve_kinds(site, quiet, "article with a gap").items()}
    like_polls = {
        "retried": "(function ask() { fetch('/api?delay=3.5').then(done).catch(ask) })()",
        "refreshed": "(async function ask() { await fetch('/api?delay=3'); done(); setTimeout(ask, 60000) })()",
    }
    urls |= {("article", kind): url for kind, url in serve_kinds(site, like_polls, "article").items()}
    assert shortfalls(chromium.visit_all(urls, at_once=18)) == {}


def test_work_that_sets_no_timer_and_opens_no_request_is_waited_for(chromium, site):
    urls = {("article", kind): url for kind, url in serve_kinds(site, PLATFORM_KINDS, "article").items()}
    assert shortfalls(chromium.visit_all(urls)) == {}


def test_work_that_is_still_pending_at_the_end_is_named(chromium, site):
    site.serve("/stuck.js", Reply("oninstall = e => e.waitUntil(new Promise(() => {}))", headers=JAVASCRIPT))
    site.serve("/api/never", lambda _: time.sleep(60))
    kinds = {
        "installing": "navigator.serviceWorker.register('/stuck.js', {scope: location.pathname})",
        "unanswered": "fetch('/api/never').catch(() => {}).then(done)",
        "awaited": "const p = fetch('/api/never?2'); setTimeout(async () => done(await p), 1500)",
        "forgotten": "fetch('/api/never?3').catch(() => {})",
        "forgotten-xhr": "const x = new XMLHttpRequest(); x.open('POST', '/api/never?4'); x.send()",
        "minified": "const get=u=>fetch(u).then(r=>r.text()),other=()=>get('x');get('/api/never?5').then(done)",
    }
    urls = serve_kinds(site, kinds, "article")
    urls["installing"] = (urls["installing"], {"timeout_s": 10})
    urls["told"] = (urls["unanswered"], {"wait_for": "h1"})
    visits = chromium.visit_all(urls, timeout_s=60)
    assert "(Service Worker" in visits["installing"].cut_short
    assert "/api/never had answered" in visits["unanswered"].cut_short
    assert "/api/never?2 had answered" in visits["awaited"].cut_short
    assert "/api/never?5 had answered" in visits["minified"].cut_short
    assert {(visits[name].cut_short, visits[name].warnings) for name in ("forgotten", "forgotten-xhr")} == {(None, ())}
    assert visits["told"].cut_short is None and "/api/never" in visits["told"].warnings[0]


def test_a_beacon_is_known_by_its_unread_answers(chromium, site):
    site.serve("/a", {})
    beacons = {
        "interval": "setInterval(() => fetch(`/a?n=${n++}`).catch(() => {}), 500)",
        "chain": "(function beat() { fetch(`/a?n=${n++}`); setTimeout(beat, 500) })()",
    }
    for url in serve_kinds(site, {key: f"let n = 0; {each}" for key, each in beacons.items()}, "article").values():
        site.requests.clear()
        assert chromium.visit(url).cut_short is None
        assert 0 < sum(each.path == "/a" for each in site.requests) < 8  # eight are sent in the wait for an interval


def test_an_unfinished_look_is_waited_out_when_no_activity_can_be_seen(chromium, site):
    unseen = {"unseen": "AbortSignal.any([AbortSignal.timeout(3000)]).onabort = done"}
    looks = [look for look in LOOKS if not look.startswith("article")]
    urls = {(look, "unseen"): serve_kinds(site, unseen, look)["unseen"] for look in looks}
    assert shortfalls(chromium.visit_all(urls)) == {}


def test_finished_pages_are_not_waited_for(chromium, site):
    urls = serve_kinds(site, {kind: KINDS[kind] for kind in FINISHED_AT_ONCE})
    lookalikes = {
        "reloads itself": page(ARTICLE, head="<meta http-equiv=refresh content=3>"),
        "talks of loading": page(f"<h2>Loading</h2>{ARTICLE}<a href=/>Read more…</a><script>1</script>"),
        "hidden spinner": page(f"{TURNING}{ARTICLE}<div hidden><div class='x1 spinner'>Loading…</div></div><script>"),
        "logs out later": page(f"{ARTICLE}<script>setTimeout(() => location = '/bye', 600000)</script>"),
        "a headline about loading": page("<h1>Loading dock</h1><p>Nine to five.</p><script>1</script>"),
        "a skill bar": page("<p>Python</p><div role=progressbar style='width: 60%'>&nbsp;</div><script>1</script>"),
        "headings and a modal's place": page("<h1>Ada</h1><div id=modal-root></div><script>1</script>"),
        "a picture": page("<canvas width=600 height=400></canvas><script>1</script>"),
        "blank without scripts": page(""),
        "rotating words": page(
            f"{ARTICLE}<p id=w>one</p><script>setInterval(() => w.textContent = "
            "Math.random().toString(36).replace(/\\d/g, 'x').slice(2, 9), 150)</script>"
        ),
    }
    site.serve("/api/news", lambda _: time.sleep(60))
    short = "<h1>News</h1><p>None today.</p><div id=side></div><script>%s</script>"
    lookalikes |= {
        "polls by recursion": page(short % "function ask() { fetch('/api/news').then(ask) } ask()"),
        "polls in a loop": page(short % "(async () => { for (;;) await fetch('/api/news') })()"),
        "polls on an interval": page(short % "setInterval(() => fetch(`/api/news?t=${Date.now()}`), 900)"),
    }
    urls |= {name: site.serve(f"/like/{index}", html) for index, (name, html) in enumerate(lookalikes.items())}
    started = time.monotonic()
    visits = chromium.visit_all(urls, at_once=12, timeout_s=120)
    assert time.monotonic() - started < 60
    assert {name: visit.cut_short for name, visit in visits.items() if visit.cut_short or visit.warnings} == {}


def test_a_page_unfinished_at_the_deadline_says_so(chromium, site):
    site.serve("/api/slow", lambda _: time.sleep(60))
    site.serve("/api/broken", Reply({}, 500))
    slow = "<script>fetch('/api/slow').then(console.log)</script>"
    urls = {look: site.serve(f"/{index}", page(LOOKS[look] + slow)) for index, look in enumerate(LOOKS)}
    broken = site.serve("/broken", page("<p>Our products</p><script>fetch('/api/broken')</script>"))
    assert "answered 500" in chromium.visit(broken).cut_short
    visits = chromium.visit_all(urls, timeout_s=4)
    assert visits.pop("blank").outcome is Outcome.TIMEOUT
    for look, visit in visits.items():
        said = visit.cut_short if not isinstance(visit, Exception) else str(visit)
        assert "timeout_s" in said, look


def test_the_other_waits_and_an_awaited_element(chromium, site):
    urls = serve_kinds(site, {"3s-timer": KINDS["3s-timer"], "script-redirect": KINDS["script-redirect"]})
    patched = site.serve("/patched", page("<p></p><script>document.querySelector('p').append(setTimeout)</script>"))
    never = site.serve("/never", page(ARTICLE))
    visits = chromium.visit_all(
        {
            "load": (never, {"wait": "load"}),
            "networkidle": (never, {"wait": "networkidle"}),
            "element": (urls["3s-timer"], {"wait": "domcontentloaded", "wait_for": ".final"}),
            "after redirect": (urls["script-redirect"], {"wait": "load", "wait_for": "//p[@class='final']"}),
            "for ever spinning": (
                site.serve("/spin", page(LOOKS["spinner"] + "<script>1</script>")),
                {"wait_for": "h1"},
            ),
            "unpatched": (patched, {"wait_for": "p"}),
            "missing": (site.serve("/404", Reply(page(ARTICLE), 404)), {"wait_for": ".final"}),
            "given up": (never, {"wait": "load", "wait_for": ".final", "patience_s": 0.2}),
            "invalid": (never, {"wait_for": "p["}),
            "no proof": (never, {"proof": ".avatar"}),
            "proof": (never, {"proof": "p"}),
        }
    )
    assert [visits[name].cut_short for name in ("load", "networkidle", "given up", "proof")] == [None] * 4
    assert visits["for ever spinning"].cut_short is None
    assert texts(visits["element"], ".final") == [final_text("3s-timer")]
    assert visits["after redirect"].final_url.endswith("?arrived")
    assert visits["after redirect"].redirects == (urls["script-redirect"],)
    assert "function setTimeout()" in texts(visits["unpatched"], "p")[0]
    assert "'.final' did not appear" in visits["missing"].cut_short
    assert "'p['" in str(visits["invalid"])
    assert visits["no proof"].outcome is Outcome.LOGIN_REQUIRED
