import json
from pathlib import Path

from tests.support.extracting import declare, extract, linked
from tests.support.site import Reply, page, redirect

LIST = """
- name: Ledger
  match: "*/list*"
  selectors:
    heading: h1
    rows: {css: li, many: true, key: id, fields: {id: {attr: id}, text: b}}
  next_page: "a[rel=next]"
"""
LOGIN = page('<form method="post"><input name="user"><input type="password"><button>Log in</button></form>', "Log in")
QUICK = {"wait": "load"}


def numbered_pages(site, path, following, trouble=None):
    """Two rows a page, under a pinned one. `following` gives the next page's number, or None."""

    def serve(request):
        number = int(request.query.get("p", 1))
        if trouble and number in trouble:
            return trouble[number]
        rows = "".join(f'<li id="{row}"><b>Row {row}</b></li>' for row in ("pinned", f"{number}a", f"{number}b"))
        link = f'<a rel="next" href="?p={following(number)}">Next</a>' if following(number) else ""
        return page(f"<h1>Page {number}</h1><ul>{rows}</ul>{link}")

    return site.serve(path, serve)


def row_ids(task):
    return " ".join(row["id"] for row in task.target.metadata["rows"])


def test_a_profile_from_first_reading_to_a_changed_layout(project, site):
    def profile(*jobs):
        rows = "".join(f'<li><a href="/c/{firm}">{firm}</a><i>{role}</i></li>' for firm, role in jobs)
        script = f"<script>setTimeout(() => main.innerHTML = `<h1>Ada</h1><h2>Analyst</h2>{rows}`, 50)</script>"
        return site.serve("/in/ada", page(f'<main id="main"></main>{script}', "Ada | Profiles"))

    types = """
- name: Profile
  match: "*/in/*"
  selectors:
    full_name: h1
    title: h2
    photo: img
    jobs: {css: li, many: true, node: Organization, relation: worked_at, key: page,
           fields: {name: a, role: i, page: {css: a, attr: href, as: url}}}
"""
    declare(project, types)
    url = profile(("Acme", "Clerk"), ("Acme", "Chief"), ("Beta", "Clerk"))
    task = extract(project, url)
    node = task.target
    assert (task.outcome, node.type, node.label) == ("ok", "Profile", "Ada | Profiles")
    assert (node.metadata["full_name"], node.metadata["title"], node.metadata["status"]) == ("Ada", "Analyst", 200)
    assert task.warnings == ["Field photo matched nothing: `img`."]
    assert [each.label for each in task.nodes] == ["Acme", "Beta"]
    jobs = sorted((each.node.label, each.fields["role"]) for each in linked(project, node, "worked_at"))
    assert jobs == [("Acme", "Chief"), ("Acme", "Clerk"), ("Beta", "Clerk")]
    (source,) = [each for each in project.show(node.id).sources if each.field == "full_name"]
    assert source.locator == "h1"
    assert "<h1>Ada</h1>" in Path(source.capture.path).read_text()

    declare(project, types.replace("    full_name: h1\n", "    heading: h1\n"))
    again = extract(project, node.id)
    assert len(site.hits("/in/ada")) == 1
    assert "old. `-p refresh=true`" in again.message
    assert (again.target.metadata["heading"], "full_name" in again.target.metadata) == ("Ada", False)

    profile(("Acme", "Chief"))
    assert len(extract(project, node.id, refresh=True).target.metadata["jobs"]) == 1
    assert [each.label for each in project.nodes("Organization").nodes] == ["Acme"]

    site.serve("/in/ada", page("<section>Ada is still here, in markup that is altogether new.</section>"))
    changed = extract(project, node.id, refresh=True)
    assert (changed.outcome, changed.target.metadata["heading"]) == ("layout_changed", "Ada")
    assert f"gx types try Profile {node.id}" in changed.message
    assert "altogether new" in Path(next(each.path for each in changed.captures if each.kind == "dom")).read_text()


def test_paging_ends_at_the_end_at_a_loop_at_a_failure_and_at_the_cap(project, site):
    declare(project, LIST + "  max_pages: 3\n")
    urls = [
        numbered_pages(site, "/list-plain", {1: 2, 2: 3}.get),
        numbered_pages(site, "/list-loop", {1: 2, 2: 1}.get),
        numbered_pages(site, "/list-broken", lambda number: number + 1, {3: Reply(page("<h1>Gone</h1>"), 404)}),
        numbered_pages(site, "/list-endless", lambda number: number + 1),
    ]
    plain, loop, broken, endless = tasks = project.run("extract_dom_data", urls, QUICK).tasks
    assert [(task.outcome, task.complete) for task in tasks] == [("ok", True)] * 2 + [("ok", False)] * 2
    assert row_ids(plain) == row_ids(endless) == "pinned 1a 1b 2a 2b 3a 3b"
    assert row_ids(loop) == row_ids(broken) == "pinned 1a 1b 2a 2b"
    assert (plain.target.metadata["heading"], plain.warnings) == ("Page 1", [])
    assert "404" in broken.warnings[0]
    assert "cap of 3 pages" in endless.warnings[0]
    assert project.nodes().total == 4


def test_a_login_wall_on_a_later_page_keeps_the_rest_and_resumes(project, site):
    declare(project, LIST)
    wall = {2: redirect(site.serve("/login", LOGIN))}
    task = extract(project, numbered_pages(site, "/list", {1: 2}.get, wall), **QUICK)
    assert (task.outcome, task.complete, row_ids(task)) == ("login_required", False, "pinned 1a 1b")
    wall.clear()
    (resumed,) = project.resume().tasks
    assert (resumed.outcome, resumed.complete, row_ids(resumed)) == ("ok", True, "pinned 1a 1b 2a 2b")


def test_captures_are_reused_only_when_they_can_serve(project, site):
    declare(project, LIST)
    late = "<script>document.write('<h1>By script</h1>')</script><p>" + "Some words of a static page. " * 20
    url = site.serve("/list", page(late))
    assert project.run("fetch_webpage", [url]).tasks[0].outcome == "ok"
    fetches = []
    for params in ({}, {}, {"browser_profile": "other"}, {"wait_for": "h1"}, {"wait_for": "h1"}):
        assert extract(project, url, **QUICK, **params).target.metadata["heading"] == "By script"
        fetches.append(len(site.hits("/list")))
    assert fetches == [2, 2, 3, 4, 4]


def test_followed_pages_join_their_parent_and_files_become_documents(project, site):
    declare(
        project,
        """
- {name: About, selectors: {founded: {css: time, as: date}}}
- name: Club
  selectors:
    about: {css: a.about, attr: href, follow: About}
    rules: {css: a.file, attr: href, follow: file, many: true}
    branches: {css: li, many: true, fields: {name: a, page: {css: a, follow: About}}}
""",
    )
    site.serve("/about", page("<p>Founded in <time>May 1999</time></p>"))
    site.serve("/north", page("<p>Founded in <time>2004</time></p>"))
    download = {"Content-Type": "text/plain", "Content-Disposition": 'attachment; filename="rules.txt"'}
    site.serve("/rules", Reply(b"No dogs on the pontoon.", headers=download))
    body = """<a class="about" href="/about">About</a> <a class="file" href="/rules">Rules</a>
        <a class="file" href="/dead">Old rules</a><li><a href="/north">North</a></li>"""
    task = extract(project, site.serve("/club", page(body)), "Club", **QUICK)
    assert (task.outcome, task.complete, task.target.metadata["founded"]) == ("ok", True, "1999-05")
    assert task.target.metadata["branches"] == [{"name": "North", "page": site.url("/north"), "founded": "2004"}]
    assert [each.node.type for each in linked(project, task.target, "rules")] == ["Document", "Url"]
    assert ["/dead" in warning for warning in task.warnings] == [True]
    (source,) = [each for each in project.show(task.target.id).sources if each.field == "founded"]
    assert source.capture.url == site.url("/about")

    site.serve("/rules", Reply("Gone", 404))
    again = extract(project, task.target.id, refresh=True, **QUICK)
    assert [each.node.type for each in linked(project, again.target, "rules")] == ["Document", "Url"]


def test_shadow_roots_frames_structured_data_and_json(project, site):
    declare(
        project,
        """
- {name: Contact, match: "*/contact", selectors: {mail: {css: .mail, many: true, node: Email}}}
- {name: Feed, match: "*/feed*", selectors: {posts: {response: "*/api/*", json: items, many: true, fields: {id: id}}}}
- {name: Data, match: "*/api/*", selectors: {ids: {json: "items[].id", many: true}}}
""",
    )
    site.serve("/frame", page('<p class="mail">frame@example.org</p>'))
    shadow = "host.attachShadow({mode: 'closed'}).innerHTML = `<p class=mail>shadow@example.org</p>`"
    blocks = [{"@type": "Person", "name": "Ada", "worksFor": "Acme"}, "{broken", {"@type": "Place", "name": "Leeds"}]
    scripts = (each if isinstance(each, str) else json.dumps(each) for each in blocks)
    head = "".join(f'<script type="application/ld+json">{each}</script>' for each in scripts)
    site.serve("/api/none", {"items": []})
    urls = [
        site.serve("/contact", page(f'<div id="host"></div><iframe src="/frame"></iframe><script>{shadow}</script>')),
        site.serve("/person", page("<h1>Ada</h1><p>An analyst of engines.</p>", head=head)),
        site.serve("/feed", page("<h1>The feed</h1><p>Nothing new today.</p><script>fetch('/api/none')</script>")),
        site.serve("/api/some", {"items": [{"id": 1}, {"id": 2}]}),
    ]
    contact, person, feed, data = project.run("extract_dom_data", urls).tasks
    assert [node.label for node in contact.nodes] == ["shadow@example.org", "frame@example.org"]
    assert [(node.type, node.label) for node in person.nodes] == [
        ("Person", "Ada"),
        ("Organization", "Acme"),
        ("Location", "Leeds"),
    ]
    assert ["block 2 of 3" in warning for warning in person.warnings] == [True]
    assert feed.outcome == "empty"
    assert data.target.metadata["ids"] == [1, 2]


def test_max_items_keeps_exactly_that_many_and_says_so(project, site):
    declare(project, LIST + "  steps: [{scroll: down, max_items: 3}]\n")
    rows = "".join(f'<li id="r{number}"><b>Row</b></li>' for number in range(5))
    task = extract(project, site.serve("/list", page(f"<h1>Rows</h1>{rows}")), **QUICK)
    assert (task.outcome, task.complete, row_ids(task)) == ("ok", False, "r0 r1 r2")


def test_plain_first_uses_the_browser_only_where_it_is_needed(project, site):
    declare(project, LIST)
    words = "<p>" + "Some words of a static page. " * 20
    script = "<script>document.body.innerHTML += '<h1>By script</h1>'</script>"
    urls = [
        site.serve("/list-static", page(f"<h1>Static</h1>{words}")),
        site.serve("/list-shell", page(f'<div id="root"></div>{script}')),
        site.serve("/list-late", page(words + script)),
    ]
    tasks = project.run("extract_dom_data", urls, {"plain_first": True, **QUICK}).tasks
    assert [task.target.metadata["heading"] for task in tasks] == ["Static", "By script", "By script"]
    assert [task.captures[-1].profile for task in tasks] == [None, "default", "default"]


def test_records_that_were_not_read_again_are_never_removed(project, site):
    declare(project, LIST)
    trouble, plain = {}, {"refresh": True, "plain_first": True}
    url = numbered_pages(site, "/list", {1: 2}.get, trouble)
    extract(project, url, **plain)
    first = '<h1>Page 1</h1><li id="pinned"><b>Row pinned</b><li id="1a"><b>Row 1a</b><li id="1b"><b>Row 1b</b></li>'
    renamed_pager = {1: page(f'{first}<a class="onward" href="?p=2">Next</a>')}
    for fault in (
        renamed_pager,
        renamed_pager,
        {2: redirect(url)},
        {2: page("<h1>Something went wrong</h1><p>Please try again later.</p>")},
        {1: page("<h1>Page 1</h1><p>The rows are in other markup now.</p>")},
    ):
        trouble.clear()
        trouble.update(fault)
        task = extract(project, url, **plain)
        assert (task.complete, row_ids(task)) == (False, "pinned 1a 1b 2a 2b"), fault
        assert [each for each in project.diff().changes if each.change == "removed"] == []
    trouble[1] = page(first)
    assert row_ids(extract(project, url, **plain)) == "pinned 1a 1b"


def test_a_detail_page_that_fails_keeps_its_fields(project, site, gx):
    selectors = "{rows: {css: li, many: true, key: name, fields: {name: a, page: {css: a, follow: About}}}}"
    declare(
        project, f"[{{name: About, selectors: {{bio: p}}}}, {{name: Club, match: '*/club', selectors: {selectors}}}]"
    )
    site.serve("/ada", page("<p>An analyst</p>"))
    url = site.serve("/club", page('<li><a href="/ada">Ada</a></li>'))
    extract(project, url, plain_first=True)
    site.serve("/ada", Reply("Gone", 404))
    task = extract(project, url, plain_first=True, refresh=True)
    assert (task.complete, task.target.metadata["rows"][0]["bio"]) == (False, "An analyst")
    assert project.diff().changes == []
    said = " ".join(gx("diff").stdout.split())
    assert "n1, which was read only in part in r2" in said and "/ada answered 404" in said
    assert "r2 extract_dom_data (read in part): no change" in " ".join(gx("history", "n1").stdout.split())


def test_an_error_in_place_of_a_batch_leaves_the_list_incomplete(project, site):
    declare(project, "- {name: Feed, match: '*/feed', selectors: {ids: {response: '*/api/*', json: ids, many: true}}}")
    site.serve("/api/1", {"ids": [1, 2]})
    site.serve("/api/2", {"errors": [{"message": "Rate limit exceeded"}]})
    task = extract(project, site.serve("/feed", page("<h1>Feed</h1><script>fetch('/api/1'); fetch('/api/2')</script>")))
    assert (task.complete, task.target.metadata["ids"]) == (False, [1, 2])
    assert "/api/2 answered with an error" in task.warnings[0]


def test_a_site_named_in_text_is_no_relative_address(project, site):
    declare(project, "- {name: Firm, match: '*/firm', selectors: {sites: {css: 'a, b', many: true, as: url}}}")
    url = site.serve("/firm", page('<a href="view.do">Record</a> <b>acme.es/en</b> <b>None</b>'))
    task = extract(project, url, plain_first=True)
    assert task.target.metadata["sites"] == [site.url("/view.do"), "https://acme.es/en"]
    assert task.warnings == ["Field sites: 'None' is not an address."]
