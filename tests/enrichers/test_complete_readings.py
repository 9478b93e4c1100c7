"""A reading removes a value only if everything that the page asked for arrived."""

import pytest

from tests.support.extracting import declare, extract
from tests.support.site import Reply, page

PROSE = "<h1>Harbour register</h1><p>" + "The register lists every vessel that is berthed in the harbour. " * 40
CREW = """
- name: Vessel
  extends: Webpage
  selectors:
    heading: h1
    crew: {css: li, many: true, optional: true, key: name, fields: {name: b}}
"""
OWNER = """
- name: Vessel
  extends: Webpage
  selectors:
    owner: {css: .owner, optional: true}
    status: {css: .status, optional: true}
"""
FILL = "names => list.innerHTML += names.map(name => `<li><b>${name}</b></li>`).join('')"


def asking(*urls, extra=""):
    asks = "".join(f"fetch('{url}').then(r => r.json()).then({FILL}).catch(() => {{}});" for url in urls)
    return page(f"{PROSE}<ul id=list></ul><script>{asks}</script>{extra}")


def crew(project, task):
    return sorted(each["name"] for each in project.show(task.target.id).metadata.get("crew", []))


def read_twice(project, site, second):
    """Reads each page of `second` with the crew Ada and Bo, and then as it is given."""
    declare(project, CREW)
    urls = [site.serve(f"/v/{name}", page("<h1>V</h1><li><b>Ada</b><li><b>Bo</b>")) for name in second]
    project.run("extract_dom_data", urls, {"plain_first": True}, type="Vessel", delay_s=0)
    for name, html in second.items():
        site.serve(f"/v/{name}", html)
    run = project.run("extract_dom_data", urls, {"refresh": True}, delay_s=0)
    return dict(zip(second, run.tasks, strict=True))


def test_a_failed_request_for_content_removes_nothing_and_is_named(project, site, make_site):
    other, closed = make_site("127.0.0.2"), make_site()
    closed.close()
    site.serve("/api/*", lambda request: Reply({}, int(request.path[-3:])))
    site.serve("/ada", ["Ada"])
    site.serve("/reset", lambda _: None)
    site.serve("/cut", Reply(b'["A', headers={"Content-Length": 99, "Connection": "close"}))
    other.serve("/crew", Reply({}, 503, {"Access-Control-Allow-Origin": "*"}))
    failing = {
        **{f"s{status}": (f"/api/{status}", asking(f"/api/{status}")) for status in (404, 429, 500)},
        "half": ("/api/500", asking("/api/500", "/ada")),
        "reset": ("/reset", asking("/reset")),
        "cut": ("/cut", asking("/cut")),
        "elsewhere": (other.url("/crew"), asking(other.url("/crew"), "/ada")),
        "refused": (closed.url("/crew"), asking(closed.url("/crew"))),
        "chunk": ("/3ad9.js", asking(extra=f"<script src='{other.url('/3ad9.js')}'></script>")),
        "frame": ("/api/502", asking(extra="<iframe src=/api/502></iframe>")),
    }
    for name, task in read_twice(project, site, {name: html for name, (_, html) in failing.items()}).items():
        assert (task.complete, crew(project, task)) == (False, ["Ada", "Bo"]), name
        assert failing[name][0] in " ".join(task.warnings), name


def test_a_failed_advertisement_and_a_retry_that_succeeds_change_nothing(project, site, make_site):
    other = make_site("127.0.0.2")
    site.serve("/ada", ["Ada"])
    site.serve("/flaky", lambda request: ["Ada"] if request.query["attempt"] == "2" else Reply({}, 500))
    for each in (site, other):
        each.serve("/*", Reply({}, 500))
    ads = f"<script src='{other.url('/ads/tag.js')}'></script><iframe src=/ad></iframe><img src=/logo.png>"
    reports = "<script>navigator.sendBeacon('/b'); fetch('/log', {method: 'POST'}); fetch('/analytics')</script>"
    retry = f"<script>fetch('/flaky?attempt=1').then(() => fetch('/flaky?attempt=2')).then(r => r.json()).then({FILL})"
    pages = {"emptied": asking(extra=ads + reports), "retried": asking(extra=f"{retry}</script>")}
    tasks = read_twice(project, site, pages)
    assert [(task.complete, task.warnings, crew(project, task)) for task in tasks.values()] == [
        (True, [], []),
        (True, [], ["Ada"]),
    ]


def register(site, body):
    return site.serve("/vessel", page(f"{PROSE}{body}"))


def fields(project, *names):
    return [project.show("n1").metadata.get(name) for name in names]


def test_a_page_that_no_longer_holds_its_optional_values_withdraws_them(project, site):
    declare(project, OWNER)
    url = register(site, "<p class=owner>Ada<p class=status>Active")
    project.run("fetch_webpage", [url])
    extract(project, url, "Vessel")
    assert fields(project, "owner", "status", "http_status") == ["Ada", "Active", 200]
    register(site, "<p>No owner on file")
    task = extract(project, url, refresh=True)
    assert (task.outcome, task.complete) == ("ok", True) and "gx types try" in task.warnings[0]
    assert fields(project, "owner", "status", "http_status") == [None, None, 200]


def test_a_new_capture_brings_the_fields_up_to_date_or_marks_them_stale(project, site):
    declare(project, OWNER)
    url = register(site, "<p class=owner>Ada<p class=status>Active")
    extract(project, url, "Vessel", plain_first=True)
    register(site, "<p class=owner>Bo")
    run = project.run("fetch_webpage", [url])
    assert fields(project, "owner", "status") == ["Bo", None]
    assert ("owner", "Ada", "Bo") in [(each.field, each.before, each.after) for each in project.diff().changes]
    project.undo(run.id)
    assert fields(project, "owner", "status") == ["Ada", "Active"]

    register(site, "<p class=owner></p><script>document.querySelector('.owner').textContent = 'Cy'</script>")
    (task,) = project.run("fetch_webpage", [url]).tasks
    assert "owner, status" in task.warnings[0]
    assert fields(project, "owner", "stale_fields") == ["Ada", ["owner", "status"]]
    project.run("fetch_webpage_browser", [url])
    assert fields(project, "owner", "stale_fields") == ["Cy", None]


@pytest.mark.parametrize("status", [404, 410])
def test_a_page_that_is_gone_says_so_on_its_node_until_it_is_back(project, site, status):
    url = register(site, "")
    project.run("fetch_webpage", [url])
    site.serve("/vessel", Reply(page("Gone"), status))
    assert project.run("fetch_webpage", [url]).tasks[0].outcome == "failed"
    assert fields(project, "status", "title") == [status, "A page"]
    assert [(each.field, each.before, each.after) for each in project.diff().changes] == [("status", 200, status)]
    assert extract(project, url, plain_first=True).outcome == "failed"  # the old capture is not passed off as current
    register(site, "")
    project.run("fetch_webpage", [url])
    assert fields(project, "status") == [200]


def test_diff_sees_page_two_and_a_replaced_attachment(project, site):
    declare(
        project,
        """
- name: Docket
  extends: Webpage
  next_page: a.next
  selectors:
    cases: {css: li, many: true}
    filing: {css: a.file, attr: href, follow: file}
""",
    )
    url = site.serve("/1", page(f"{PROSE}<li>One</li><a class=file href=/f.txt>File</a><a class=next href=/2>Next</a>"))
    for hearing, content in (("Monday", "Fee: 10"), ("Friday", "Fee: 20")):
        site.serve("/2", page(f"{PROSE}<p>The hearing is on {hearing}.<li>Two</li>"))
        site.serve("/f.txt", Reply(content, headers={"Content-Type": "text/plain"}))
        extract(project, url, "Docket", refresh=True, plain_first=True)
    for result in (project.diff(), project.diff("n1")):
        text, file, fee = result.changes
        assert (fee.before, fee.after) == ("Fee: 10", "Fee: 20")
        assert (text.key, "Friday" in text.after) == (site.url("/2"), True)
        assert (file.field, file.key, file.after_capture.kind) == ("file", site.url("/f.txt"), "file")
    capped = project.diff(limit=1)
    assert (len(capped.changes), capped.total, capped.totals) == (1, 3, {"edited": 3})


def test_a_refused_request_beside_a_list_that_looks_whole_is_named_in_a_warning(project, site):
    declare(project, CREW)
    site.serve("/ada", ["Ada"])
    task = extract(project, site.serve("/v", asking("/ada", "/me")), "Vessel")
    assert task.complete and "/me answered 404" in task.warnings[0]
