import base64
import io
import json
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from graph_explorer.mcp.replies import size, within
from graph_explorer.model.errors import InputError
from graph_explorer.recipes.starter_types import StarterVersion
from tests.support.members import Members, write_profile
from tests.support.site import page
from tests.support.waiting import wait_until

TEXT = "<p>" + "The harbour authority awarded three berths this spring. " * 8 + "</p>"
JSON = st.recursive(
    st.text() | st.integers() | st.text(min_size=1).map(lambda text: text * 500),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=20,
)


@given(JSON, st.integers(60, 3000))
def test_any_value_is_cut_to_fit_and_one_that_fits_is_untouched(value, room):
    assert size(within(value, room)) <= room
    assert (within(value, room) == value) == (size(value) <= room)


def test_long_pages_lists_and_fields_come_whole_through_cursors(tools, site, project):
    paragraphs = "".join(f'<p>Line {n} says "\\q\\" 港 {"of the minutes " * 9}</p>' for n in range(300))
    links = "".join(f'<a href="/{"x" * 200}{n}">Link</a>' for n in range(150))
    project.run("extract_links", [site.serve("/", page(f"<article>{paragraphs}</article><nav>{links}</nav>"))])
    wide = {f"field{n}": "v" * 900 for n in range(30)} | {"posts": [f"post {n} " * 40 for n in range(100)]}
    project.set("n1", wide)

    (stored,) = [each for each in project.show("n1").captures if each.kind == "text"]
    pages = tools.pages("read_capture", id="n1")
    assert (
        len(pages) > 3
        and "".join(each["untrusted_text"] for each in pages).encode() == (project.path / stored.path).read_bytes()
    )
    assert [n["id"] for each in tools.pages("find_nodes") for n in each["nodes"]] == [f"n{n}" for n in range(1, 152)]
    assert len({link["node"]["id"] for each in tools.pages("neighbours", id="n1") for link in each["links"]}) == 150
    pages = tools.pages("get_node", id="n1")
    assert {name for each in pages for name in each["metadata"]} == set(project.show("n1").metadata)
    assert "posts" in pages[-1]["next"]
    assert [post for each in tools.pages("get_node", id="n1", field="posts") for post in each["items"]] == wide["posts"]
    assert tools("get_run", id="r1")["tasks"][0]["node_count"] == 150
    assert len(tools("add_nodes", values=[f"{n} {'word ' * 900}" for n in range(100)])["nodes"]) == 100
    assert "extract_links" in [one["id"] for each in tools.pages("list_enrichers") for one in each["enrichers"]]
    assert tools("list_enrichers", id="web_search")["enrichers"][0]["params"]["limit"]["default"] == 10


def test_a_cursor_past_the_end_is_not_an_empty_result(tools, site, project):
    project.run("extract_links", [site.serve("/", page(f'{TEXT}<a href="/next">Next</a>'))])
    for name in ("get_node", "neighbours", "read_capture"):
        assert "past the end" in tools.error(name, id="n1", cursor="99999")
    assert "past the end" in tools.error("find_nodes", cursor=2)


def test_a_wide_run_is_paged_by_get_run_and_its_nodes_keep_their_ids(tools, site, project):
    site.serve("/*", page(TEXT, title="A title of some length " * 5))
    urls = [site.url(f"/{'path' * 40}/{n}") for n in range(100)]
    project.add(urls)
    run = tools("run_enricher", enricher="extract_domain", targets=urls)
    shown = len(run["tasks"])
    assert "next_cursor" not in run and f'get_run(id="{run["id"]}", cursor="{shown}")' in run["next"]
    assert tools("get_run", id=run["id"], cursor=shown)["tasks"][0]["target"]["id"] == f"n{shown + 1}"
    project.run("fetch_webpage", urls[:1])
    assert [node["id"] for node in tools("add_nodes", values=urls)["nodes"]] == [f"n{n}" for n in range(1, 101)]


def test_a_models_slips_in_arguments_mean_what_it_meant(tools, project):
    project.add(["a@one.example", "b@two.example"])
    for targets in ('["n1", "n2"]', "n1, n2", ["[n1]", "[n2]"], "[n1, n2]"):
        run = tools("run_enricher", enricher="extract_domain", targets=targets, params='{"x": null}', type="", all=None)
        assert [task["target"]["id"] for task in run["tasks"]] == ["n1", "n2"]
    assert "valid list" in tools.error("add_nodes", values="['a.example'")
    assert tools("add_nodes", values="Tern, Freight 2024")["nodes"][0]["label"] == "Tern, Freight 2024"
    assert tools("find_nodes", text=2024, type=None)["total"] == 1
    assert tools("find_nodes", text="*")["total"] == tools("find_nodes", text=None)["total"] == 5
    assert tools("get_node", id="[n1]", field="", cursor="")["label"] == "a@one.example"
    assert tools("save_type", name="Post", selectors='{"a": "h1"}', match="https://a.example/*")["match"]
    assert tools("save_type", name="Post", selectors={}, match=None)["match"]
    assert not tools("save_type", name="Post", selectors={}, match="")["match"]


def test_a_page_that_was_read_in_part_says_so(tools, site, project):
    project.add([site.serve("/", page(TEXT))])
    params = {"wait_for": "#never", "timeout_s": 2}
    run = tools("run_enricher", enricher="fetch_webpage_browser", targets=["n1"], params=params)
    assert (run["outcomes"], run["incomplete"]) == ({"ok": 1}, 1)
    assert [task["complete"] for task in tools("get_run", id=run["id"], unfinished=True)["tasks"]] == [False]
    assert "#never" in tools("read_capture", id="n1")["cut_short"]


def test_a_page_is_read_and_seen_without_its_scripts_or_its_cookie(tools, site, project):
    cookie = Members(site).cookie()
    write_profile("club", [cookie])
    secret = cookie["value"]
    body = f"""<h1 class="name" style="color: red">Ada</h1>{TEXT}<p id="debug">Your session is {secret}</p>
        <input type="hidden" value="csrf"><script>var token = "in-a-script"</script>
        <div style="height: 3000px; background: blue"></div>"""
    project.add([site.serve("/me", page(body, title=f"Session {secret}"))])
    run = tools("run_enricher", enricher="fetch_webpage_browser", targets=["n1"], params={"browser_profile": "club"})
    assert run["outcomes"] == {"ok": 1}

    markup = tools("read_capture", id="n1", kind="dom")["untrusted_text"]
    assert '<h1 class="name">Ada</h1>' in markup and "in-a-script" not in markup and "csrf" not in markup
    stored = [each for each in project.show("n1").captures if each.kind != "screenshot"]
    replies = [
        run,
        tools("get_node", id="n1"),
        tools("find_nodes", text="berths"),
        tools("try_selectors", id="n1", selectors={"debug": "#debug"}),
        tools("browser_session_status"),
        *(tools("read_capture", id=each.sha256) for each in stored),
    ]
    assert replies[3]["fields"][0]["value"] == "Your session is REDACTED" and secret not in json.dumps(replies)
    assert replies[4]["profiles"][0]["cookie_count"] == 1

    parts = tools.pages("view_screenshot", id="n1")
    last = tools.raw("view_screenshot", id="n1", cursor=parts[-2]["next_cursor"]).content[1]
    red, _, blue = Image.open(io.BytesIO(base64.b64decode(last.data))).getpixel((500, 5))
    assert len(parts) == parts[0]["parts"] > 1 and blue > 200 > red


def test_a_model_reaches_no_private_host_and_no_file(tools, site, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    url = site.serve("/", page(TEXT))
    tools("add_nodes", values=[url])
    assert tools("run_enricher", enricher="fetch_webpage", targets=[url])["outcomes"] == {"refused": 1}
    assert site.requests == []
    assert "not an http" in tools.error("run_enricher", enricher="fetch_webpage", targets=[private.as_uri()])
    assert "from_file" in tools.error("run_enricher", enricher="fetch_webpage", from_file=str(private))
    assert "neither a node" in tools.error("read_capture", id=str(private))
    assert "cannot be a profile's name" in tools.error("browser_login", profile="../private", url=url)
    assert "not a cursor" in tools.error("find_nodes", cursor="-1")


def test_a_long_run_gives_progress_and_a_handle(tools, workspace, site, project):
    release = threading.Event()
    project.add([site.serve("/slow", lambda _: release.wait(60) and page(TEXT))])
    tools.impatient(workspace)
    run = tools("run_enricher", enricher="fetch_webpage", targets=["n1"])
    assert run["status"] == "running" and f'get_run(id="{run["id"]}"' in run["next"]
    assert f"{run['id']}: 0 of 1 tasks done" in tools.progress
    assert tools("get_run", id=run["id"], wait_s=3600)["status"] == "running"  # and before any client's timeout
    assert tools("cancel_run", id=run["id"])["status"] == "interrupted"
    release.set()
    tools("resume_run", id=run["id"])
    wait_until(lambda: tools("get_run", id=run["id"], wait_s=60)["outcomes"] == {"ok": 1})
    assert tools("undo_run", id=run["id"])["status"] == tools("get_run")["runs"][0]["status"] == "undone"


def test_a_login_outlives_its_call_and_is_closed_by_a_tool(tools, workspace, site, project, screen):
    members = Members(site)
    project.add([members.login_url])
    tools.impatient(workspace)
    for _ in range(2):  # the second call joins the first
        assert tools("browser_login", profile="club", url=members.login_url)["login"] == "waiting"
    assert any("log in" in message for message in tools.progress)
    assert len(wait_until(lambda: screen.windows("Sign in"))) == 1
    assert tools("browser_session_status", profile="club")["profiles"][0]["in_use"]
    assert tools("browser_close", profile="club")["message"].startswith("session club saved, 0 cookies")
    (status,) = tools("browser_session_status", profile="club", wait_s=60)["profiles"]
    assert (status["login"], status["in_use"]) == ("saved", False) and "no working login" in status["next"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_login_is_refused_before_a_display_is_looked_for(tools, site, project, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "GX_ALLOW_HOSTS" in tools.error("browser_login", profile="club", url=site.url())
    project.add([site.url()])
    assert "gx profile import" in tools.error("browser_login", profile="club", url=site.url())


def test_an_outdated_starter_is_named_and_updated(tools, workspace, project):
    workspace.types_file.write_text(StarterVersion("x", 1).text, encoding="utf-8")
    assert tools("list_types")["types"][0]["newer_starter"] == "x"
    assert tools("update_starter_types", name="x")["types"] == ["XTimeline"]
    assert "newer_starter" not in tools("list_types")["types"][0]


def test_a_saved_type_is_undone_without_touching_later_ones(tools, workspace, project):
    original = workspace.types_file.read_text()
    first, second = (tools("save_type", name=name, selectors={"title_of": "h1"})["run"] for name in ("One", "Two"))
    third = tools("save_type", name="Two", selectors={"more": "h2"})["run"]
    with pytest.raises(InputError, match="changed since"):
        project.undo(second)
    project.undo(first)
    assert [each["name"] for each in tools("list_types")["types"] if each.get("has_selectors")] == ["Two"]
    project.undo(third)
    assert tools("list_types", name="Two")["types"][0]["selectors"] == {"title_of": "h1"}
    project.undo(second)
    assert workspace.types_file.read_text().strip() == original.strip()
