import gzip
import time

import pytest

from graph_explorer.model.outcomes import Outcome
from tests.support.page_kinds import ARTICLE, JAVASCRIPT
from tests.support.site import Reply, page, redirect
from tests.support.visits import texts

PDF = b"%PDF-1.4\n" + bytes(range(256)) * 6000


@pytest.mark.parametrize("browser", ["chromium", "full_chromium"])
def test_what_is_not_a_page_is_a_file(browser, site, request):
    def served(path, body, media_type, **headers):
        return site.serve(path, Reply(body, headers={"Content-Type": media_type} | headers))

    pdf = served("/a.pdf", PDF, "application/pdf")
    attachment = {"Content-Disposition": "attachment; filename*=UTF-8''..%2Fa%C3%B1o.html"}
    built = "{href: URL.createObjectURL(new Blob(['a,b'])), download: 'año.csv'}"
    builds = f"Starting<script>Object.assign(document.createElement('a'), {built}).click()</script>"
    expected = {
        site.serve("/builds", page(builds)): (b"a,b", "text/csv", "año.csv"),
        pdf: (PDF, "application/pdf", "a.pdf"),
        site.serve("/moved", redirect(pdf)): (PDF, "application/pdf", "a.pdf"),
        site.serve("/soon", page(f"Starting<meta http-equiv=refresh content='0;{pdf}'>")): (
            PDF,
            "application/pdf",
            "a.pdf",
        ),
        served("/get", b"<p>\xff", "text/html", **attachment): (b"<p>\xff", "text/html", "año.html"),
        served("/a.csv", gzip.compress(b"a,\xe9"), "text/csv", **{"Content-Encoding": "gzip"}): (
            b"a,\xe9",
            "text/csv",
            "a.csv",
        ),
        served("/mislabelled", PDF[:2000], "text/html"): (PDF[:2000], "application/pdf", "mislabelled"),
    }
    for url, visit in request.getfixturevalue(browser).visit_all({url: url for url in expected}).items():
        (part,) = visit.parts
        assert (part.kind, part.data, part.media_type, visit.filename) == ("file", *expected[url]), url


@pytest.mark.parametrize("browser", ["chromium", "full_chromium"])
def test_error_statuses_come_back_with_their_headers_even_without_a_body(browser, site, request):
    headers = {"Retry-After": "7", "WWW-Authenticate": 'Basic realm="members"'}
    urls = {status: site.serve(f"/{status}", Reply("", status, headers)) for status in (204, 401, 404, 429, 500)}
    urls[403] = site.serve("/403", Reply(page("<h1>Forbidden</h1>"), 403, headers))
    for status, visit in request.getfixturevalue(browser).visit_all(urls).items():
        assert (visit.status, visit.headers["retry-after"]) == (status, "7")


def test_a_page_without_a_type_is_still_rendered(chromium, site):
    html = page("<p id=p></p><script>p.textContent = 'Rendered'</script>")
    assert texts(chromium.visit(site.serve("/", Reply(html, headers={"Content-Type": []}))), "p") == ["Rendered"]


def test_a_visit_keeps_what_a_replay_needs_and_no_login(chromium, site):
    secret = {"Set-Cookie": "id=s3cret", "Authorization": "s3cret"}
    site.serve("/style.css", Reply(b"/* \xe9 */", headers={"Content-Type": "text/css"} | secret))
    site.serve("/song", Reply(b"ID3", headers={"Content-Type": "audio/mpeg"}))
    site.serve("/api/inbox", {"private": True})
    site.serve("/api/posts", lambda request: {"page": request.query["page"]})
    script = "(async () => { for (const u of ['/song', '/api/inbox', '/api/posts?page=1', '/api/posts?page=2'])"
    script += " await (await fetch(u)).text() })()"
    final = site.serve("/final", page(f"<link rel=stylesheet href=/style.css>Hello<script>{script}</script>"))
    start = site.serve("/start", Reply(status=302, headers={"Location": final} | secret))
    options = {"public": {}, "member": {"logged_in": True}, "lean": {"resources": False}}
    visits = chromium.visit_all({name: (start, own) for name, own in options.items()}, responses=("*/api/posts?*",))

    def kept(name):
        return {each.url.removeprefix(site.url()) for each in visits[name].exchanges if each.body is not None}

    asked_for = {"final", "api/posts?page=1", "api/posts?page=2"}
    assert kept("public") == asked_for | {"style.css", "api/inbox"}
    assert kept("member") == asked_for | {"style.css"}
    assert kept("lean") == asked_for
    visit = visits["public"]
    assert [part.data for part in visit.parts[2:]] == [b'{"page": "1"}', b'{"page": "2"}']
    assert (visit.final_url, visit.redirects, visit.exchanges[0].status) == (final, (start,), 302)
    assert b"/* \xe9 */" in [each.body for each in visit.exchanges]
    assert "s3cret" not in repr(visit)
    assert visits["member"].part("screenshot") and not visit.part("screenshot")


def test_failures_of_the_network_name_their_cause(chromium, site, make_site):
    forbidden = make_site("127.0.0.3")
    site.serve("/cut.zip", lambda r: r.handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nPK") and None)
    errors = chromium.visit_all(
        {
            "redirect": site.serve("/a", redirect(forbidden.url())),
            "https": site.serve("/b", redirect(forbidden.url().replace("http", "https"))),
            "script": site.serve(
                "/c", page(f"Wait<script>setTimeout(() => location = '{forbidden.url()}', 200)</script>")
            ),
            "to a file": site.serve("/d", redirect("file:///no/such/file")),
            "broken download": site.url("/cut.zip"),
        }
    )
    assert [error.outcome for error in errors.values()] == [Outcome.REFUSED] * 4 + [Outcome.FAILED]
    assert forbidden.requests == []


def test_an_article_is_kept_when_it_starts_a_download_or_has_a_forbidden_frame(chromium, site, make_site):
    forbidden = make_site("127.0.0.3")
    site.serve("/a.pdf", Reply(PDF, headers={"Content-Type": "application/pdf"}))
    body = (
        f"{ARTICLE}<iframe src={forbidden.url()}></iframe><script>setTimeout(() => location = '/a.pdf', 2500)</script>"
    )
    visit = chromium.visit(site.serve("/", page(body)))
    assert len(texts(visit, "p")) == 1
    assert "A frame was not loaded" in visit.warnings[0] and "a.pdf" in visit.warnings[1]


@pytest.mark.parametrize(("caching", "versions"), [("max-age=600", 1), ("no-store", 3)])
def test_a_visit_keeps_the_script_that_it_ran_and_reads_a_cached_one_once(chromium, site, caching, versions):
    headers = JAVASCRIPT | {"Cache-Control": caching}
    script = site.serve("/a.js", lambda _: Reply(f"document.body.append('{time.time_ns()}')", headers=headers))
    url = site.serve("/", page(f"{ARTICLE}<script src='{script}'></script>"))
    visits = [chromium.visit(url) for _ in range(3)]
    bodies = [each.body for visit in visits for each in visit.exchanges if each.url == script]
    assert all(body.split(b"'")[1] in visit.part("dom").data for body, visit in zip(bodies, visits, strict=True))
    assert len(set(bodies)) == len(set(map(id, bodies))) == versions
