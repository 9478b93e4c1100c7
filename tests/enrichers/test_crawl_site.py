import gzip
import itertools
import secrets
from urllib.parse import urlencode

from tests.support.extracting import declare
from tests.support.site import Reply, page, redirect

PLAIN = {"plain_first": True}
XML = {"Content-Type": "application/xml"}


def links(*hrefs):
    return " ".join(f'<a href="{each}">see</a>' for each in hrefs)


def text(body, title="Harbour"):
    return page(f"<h1>{title}</h1><p>The port authority publishes its notices here for everyone.</p>{body}", title)


def sitemap(kind, *urls):
    entries = "".join(f"<{kind}><loc> {each} </loc></{kind}>" for each in urls)
    root = "urlset" if kind == "url" else "sitemapindex"
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()
    )


def paths(site):
    return [each.path for each in site.requests if each.path != "/favicon.ico"]


def reasons(run, site):
    return {each.url.removeprefix(site.url("")): each.reason for each in run.skipped}


def test_a_crawl_in_the_browser_keeps_to_its_site_and_says_what_it_left_out(project, site, make_site, gx):
    other = make_site()
    project.add([other.url("/")])  # so that only the crawl's own rules keep it away
    site.serve(
        "/robots.txt",
        Reply(
            f"User-agent: *\nDisallow: /*secret\nSitemap: {site.url('/maps.xml')}".encode(),
            headers={"Content-Type": "text/plain"},
        ),
    )
    site.serve("/maps.xml", Reply(sitemap("sitemap", site.url("/one.xml.gz")), headers=XML))
    site.serve(
        "/one.xml.gz",
        Reply(gzip.compress(sitemap("url", site.url("/orphan"))), headers={"Content-Type": "application/gzip"}),
    )
    home = links("/staff/ada", "/a/secret", "/old/1", "/gone", "/out", "/hop", "/moves", other.url("/x"), "/#top")
    site.serve("/", text(home + '<a href="/u?t=1">Cerrar sesión</a><a href="/x?csrf=0a1b2c3d4e">go</a>'))
    site.serve("/staff/ada", text(links("/cv.txt", "/deeper"), "Ada"))
    site.serve("/orphan", text(""))
    site.serve("/cv.txt", Reply(b"Ada pilots ships.", headers={"Content-Type": "text/plain"}))
    site.serve("/out", redirect(other.url("/landing")))
    site.serve("/hop", redirect("/logout"))
    site.serve("/moves", text("<script>location = '/signout'</script>"))
    declare(project, "- {name: Staff, match: '*/staff/*', selectors: {who: h1}}")

    run = project.run("crawl_site", [site.url("/")], {"depth": 1, "exclude": "/old/*"})

    assert other.requests == []
    assert sorted(paths(site)) == sorted(
        [
            "/",
            "/robots.txt",
            "/maps.xml",
            "/one.xml.gz",
            "/sitemap.xml",
            "/orphan",
            "/staff/ada",
            "/cv.txt",
            "/gone",
            "/out",
            "/hop",
            "/moves",
        ]
    )
    assert run.outcomes == {"ok": 4, "empty": 4}
    assert reasons(run, site) == {
        "/logout": "action_address",
        "/signout": "action_address",
        "/x?csrf=REDACTED": "action_token",
        "/u?t=1": "action_words",
        "/deeper": "depth",
        "/a/secret": "robots",
        "/old/1": "excluded",
        other.url("/x"): "other_site",
        other.url("/landing"): "other_site",
    }
    first = run.tasks[0]
    assert first.message == "The crawl captured 3 pages and 1 file."
    found = {each.type: each for each in first.nodes}
    assert (found["Staff"].metadata["who"], found["Document"].label) == ("Ada", "cv.txt")
    assert gx.json("skipped", run.id, "--reason", "robots")["skipped"][0]["found_on"] == site.url("/")
    project.purge(first.target.id)
    assert project.skipped(run.id).total == 0


def test_traps_are_left_and_real_lists_are_read_to_their_end(project, site):
    def calendar(request):
        month = int(request.query["month"])
        return text(f"No events in month {month}." + links(*(f"/events?month={month + by}" for by in (-1, 1, 12))))

    def shop(request):
        choices = itertools.product(("colour", "size", "brand", "sort"), "abc")
        return text(links(*(f"/shop?{urlencode(request.query | {name: value})}" for name, value in choices)))

    def notices(request):
        number = int(request.query.get("page", 1))
        return text(f"Notice {number}" + links(*[f"/notices?page={number + 1}"] * (number < 25)))

    site.serve("/", text(links("/events?month=600", "/shop", "/notices", "/visit", "/deep/", "/loop/", "/none?page=1")))
    site.serve("/events", calendar)
    site.serve("/shop", shop)
    site.serve("/notices", notices)
    site.serve("/visit", lambda _: text(links(f"/visit?v={secrets.token_hex(8)}1", f"/?sid={secrets.token_hex(16)}")))
    site.serve("/deep/*", lambda request: text(links(*(f"{len(request.path)}{each}/" for each in "xy"))))
    site.serve("/loop/*", text(links("more/")))
    site.serve("/none", lambda request: text(links(f"/none?page={int(request.query['page']) + 1}"), "Nothing"))

    run = project.run("crawl_site", [site.url("/")], PLAIN | {"depth": 100, "max_pages": 300})

    assert len(site.hits("/notices")) == 25
    assert len(site.hits("/")) == 1
    assert run.skipped_counts.keys() == {"calendar", "combination", "endless_path", "repeated", "session", "variant"}
    assert len(paths(site)) < 110


def test_an_interrupted_crawl_goes_on_within_its_budget(project, site):
    def item(request):
        if request.path == "/item/5" and len(site.hits("/item/5")) == 1:
            project.cancel("r1")
        return text(request.path)

    site.serve("/", text(links(*(f"/item/{number}" for number in range(20)), "/about")))
    site.serve("/item/*", item)
    site.serve("/about", text("Who we are"))
    stopped = project.run("crawl_site", [site.url("/")], PLAIN | {"max_pages": 12}, per_host=1, concurrency=1)
    assert stopped.status == "interrupted"
    run = project.resume(stopped.id)
    assert (run.outcomes, run.skipped_counts, run.tasks[0].complete) == ({"ok": 12}, {"max_pages": 10}, False)
    assert [each for each in set(paths(site)) if len(site.hits(each)) > 1] == ["/item/5"]
    assert site.hits("/about")


def test_robots_txt_can_forbid_the_whole_site(project, site):
    site.serve("/robots.txt", Reply(b"User-agent: *\nDisallow: /", headers={"Content-Type": "text/plain"}))
    url = site.serve("/", text(""))
    assert project.run("crawl_site", [url], PLAIN).outcomes == {"refused": 1}
    assert not site.hits("/")
    assert project.run("crawl_site", [url], PLAIN | {"robots": False}).outcomes == {"ok": 1}


def test_playbooks_picked_nodes_and_types_do_not_open_links_that_act(project, site):
    acting = '<a href="/p/7" data-method="delete">x</a><a href="/q?i=1"><img alt="Löschen"></a>'
    url = site.serve("/", text(f'<ul><li>{acting}{links("/story", "/hop")}</ul><a class="n" href="/logout">next</a>'))
    site.serve("/story", text("A story"))
    site.serve("/hop", redirect("/unsubscribe"))
    (project.path / "playbooks").mkdir(exist_ok=True)
    (project.path / "playbooks" / "walk.yaml").write_text("steps: [extract_links, fetch_webpage]")
    skipped = {"/logout", "/p/7", "/q?i=1", "/unsubscribe"}

    assert reasons(project.playbook("walk", [url]), site).keys() == skipped
    assert reasons(project.run("fetch_webpage", found_by="r1"), site).keys() == skipped
    declare(project, "- {name: L, next_page: a.n, selectors: {f: {css: li a, attr: href, many: true, follow: file}}}")
    assert reasons(project.run("extract_dom_data", [url], PLAIN, type="L"), site).keys() == skipped
    assert set(paths(site)) == {"/", "/story", "/hop"}
