import pytest

from graph_explorer import InputError
from tests.support.site import Reply, page

CRAWL = """\
depth: 2
steps:
  - {run: fetch_webpage_browser, params: {plain_first: true}, same_site: true, exclude: "*/private*"}
  - extract_links
"""


def linking(*paths):
    return page("<p>A page of the register.</p>" + "".join(f'<a href="{path}">{path}</a> ' for path in paths))


@pytest.fixture
def crawl(project, site):
    (project.path / "playbooks" / "crawl.yaml").write_text(CRAWL)
    site.serve("/a", linking("/deep", "/"))
    site.serve("/b", linking("mailto:b@b.example"))
    return site.serve("/", linking("/a", "/b", "/private", "http://elsewhere.invalid/"))


def test_a_playbook_follows_what_it_finds_and_says_what_is_new(project, site, crawl, gx):
    first = project.playbook("crawl", [crawl])
    assert (first.kind, first.outcomes) == ("playbook", {"ok": 6})
    assert sorted(request.path for request in site.requests) == ["/", "/a", "/b"]
    assert "b@b.example" in [node.label for node in first.new_nodes]
    assert gx("playbook", "run", "crawl", crawl).stdout.endswith("Since last time: nothing new.\n")

    site.serve("/b", linking("mailto:new@b.example"))
    third = project.playbook("crawl", [crawl])
    assert [node.label for node in third.new_nodes] == ["new@b.example"]
    assert [each.change for each in third.changes if each.kind == "link"] == ["added", "removed"]
    for run in ("r3", "r2", "r1"):
        project.undo(run)
    assert project.nodes().total == 0


def test_a_resumed_playbook_goes_on_from_what_had_failed(project, site, crawl):
    working = site.routes["/b"]
    site.serve("/b", Reply("gone", 404))
    assert project.playbook("crawl", [crawl]).outcomes == {"ok": 4, "failed": 1}
    site.serve("/b", working)
    (project.path / "playbooks" / "crawl.yaml").unlink()
    assert project.resume().outcomes == {"ok": 6}
    assert (len(site.hits("/a")), project.nodes(type="Email").total) == (1, 1)


def test_the_budget_ends_a_playbook_and_says_so(project, crawl):
    run = project.playbook("crawl", [crawl], budget=3)
    assert len(run.tasks) == 3
    assert "left out 1 of its nodes, because of the budget of 3" in run.notices[0]


def test_a_step_that_reads_captures_fetches_afresh(project, site, crawl):
    (project.path / "playbooks" / "links.yml").write_text("steps: [extract_links]")
    project.run("fetch_webpage", [crawl])
    project.playbook("links", [crawl])
    assert len(site.hits("/")) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("steps:\n  - run: fetch_webpag", "line 2: There is no enricher.*Did you mean"),
        ("steps:\n  - run: fetch_webpage\n    ovr: start", "line 3: Unknown key 'ovr'"),
        ("steps:\n  - run: fetch_webpage\n    over: later", "line 3: `over` must be one of"),
        ("steps:\n  - run: web_search\n    params: {limit: many}", "line 2: The param limit"),
        ("depth: 99\nsteps: [fetch_webpage]", "line 1: `depth` must be"),
        ("", "line 1"),
    ],
)
def test_a_mistake_is_reported_with_its_line(project, site, text, message):
    (project.path / "playbooks" / "bad.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        project.playbook("bad", [site.url()])
    assert project.runs().total == 0


def test_four_playbooks_are_shipped(project):
    listed = project.playbooks()
    assert ([each.name for each in listed.playbooks], listed.warnings) == (["domain", "name", "owners", "ties"], [])
    assert [each.name for each in project.playbooks("Person").playbooks] == ["name"]


def test_a_step_that_can_take_none_of_its_nodes_is_named(project):
    (project.path / "playbooks" / "own.yaml").write_text("steps: [extract_domain, extract_links]")
    [notice] = project.playbook("own", ["ada@mail.example"]).notices
    assert "extract_links (step 2) did not run" in notice
    assert notice.endswith("offered Domain.")
