import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_explorer.model.errors import InputError
from graph_explorer.operations.teaching.type_trials import try_selectors, try_type
from graph_explorer.operations.teaching.types import add_starter_type, save_type
from graph_explorer.operations.workspace import Workspace
from graph_explorer.recipes.language.editing import declared_types, with_type
from graph_explorer.recipes.starter_types import starter_types
from tests.support.extracting import declare
from tests.support.site import page

WRITTEN = """\
# My types
- name: Team   # the staff page
  selectors:
    # who leads
    lead:   "h1"     # checked in May
    people:
      css: 'li#a'    # one each
      # the rest
      many: true
    gone: ".old"

# Keep this one
- {name: Other, selectors: {a: "b"}}  # short
"""
TEAM = page('<h1>Ada</h1><ul><li>Bo</li><li>Cy</li></ul><a rel="next" href="?p=2">More people on the next page</a>')


@pytest.fixture
def workspace(project):
    with Workspace(project.path) as opened:
        yield opened


def test_saving_changes_only_what_was_asked(project, workspace):
    declare(project, WRITTEN)
    changes = {"lead": "#boss", "people": {"css": "li", "many": True}, "gone": None, "new": ["h2", "h3"]}
    assert save_type(workspace, "Team", changes, match="https://example.org/*").selectors["lead"] == "#boss"
    save_type(workspace, "Other", {"c": "d"})
    save_type(workspace, "Third", {"rows": {"css": "tr", "many": True, "fields": {"cell": "td"}}})
    assert (
        workspace.types_file.read_text()
        == """\
# My types
- name: Team   # the staff page
  selectors:
    # who leads
    lead: "#boss"  # checked in May
    # one each
    # the rest
    people: {css: "li", many: true}
    new: ["h2", "h3"]
  match: "https://example.org/*"

# Keep this one
- name: Other  # short
  selectors:
    a: "b"
    c: "d"

- name: Third
  extends: Webpage
  selectors:
    rows:
      css: "tr"
      many: true
      fields: {cell: "td"}
"""
    )


@pytest.mark.parametrize(
    ("name", "selectors"),
    [("Team", {"lead": "div >"}), ("Team", {"url": "a"}), ("Two\n- name: X", {"a": "b"}), ("Person", {"a": "b"})],
)
def test_a_mistake_saves_nothing(project, workspace, name, selectors):
    declare(project, WRITTEN)
    with pytest.raises(InputError, match="Nothing was saved"):
        save_type(workspace, name, selectors)
    assert workspace.types_file.read_text() == WRITTEN


@given(
    st.sampled_from(
        [WRITTEN, WRITTEN.replace("\n", "\r\n"), "", "[]", "  - name: Team\n    selectors:\n", "- name: Team"]
    ),
    st.dictionaries(
        st.text(min_size=1).filter(lambda key: key.strip() and key != "<<"), st.text(min_size=1), max_size=3
    ),
)
def test_any_text_is_saved_as_text(written, selectors):
    saved = with_type(written, "Team", {}, selectors)
    assert selectors.items() <= (declared_types(saved)["Team"].data().get("selectors") or {}).items()
    assert set(declared_types(saved)) == {"Team", *declared_types(written)}


def test_every_starter_can_be_added_once_and_states_its_age(workspace):
    for name, text in starter_types().items():
        assert all(each.selectors for each in add_starter_type(workspace, name).types)
        assert "Markup of" in text and "has not been run on" in text
    assert workspace.types_file.read_text().startswith("# The types of this project")
    with pytest.raises(InputError, match="already has XTimeline"):
        add_starter_type(workspace, "x")


def test_trying_writes_nothing(project, workspace, site, gx, tmp_path):
    declare(project, "- {name: Team, selectors: {lead: h1, all: {css: li, many: true}, x: h2}, next_page: 'a[rel]'}")
    url = site.serve("/team", TEAM)
    (tmp_path / "team.html").write_text(TEAM)
    on_file = gx.json("types", "try", "Team", tmp_path / "team.html", "--url", url)
    assert [each["value"] for each in on_file["fields"]] == ["Ada", ["Bo", "Cy"], None]
    assert (on_file["next_page"], on_file["warnings"]) == (f"{url}?p=2", ["Field x matched nothing: `h2`."])
    assert try_type(workspace, "Team", url).model_dump()["fields"] == on_file["fields"]
    assert (project.nodes().total, project.runs().runs, list((project.path / "evidence").rglob("*"))) == (0, [], [])

    node = project.run("fetch_webpage", [url]).tasks[0].target
    site.requests.clear()
    assert "Cy" in gx("types", "try", "Team", node.id).stdout
    assert try_selectors(workspace, node.id, {"last": "li:last-child"}).fields[0].value == "Cy"
    assert site.requests == []
    with pytest.raises(InputError, match=r"^'li >' is not a valid CSS"):
        try_selectors(workspace, node.id, {"last": "li >"})
    assert "is not a file" in gx("types", "try", "Team", tmp_path / "missing.html", expect=2).stderr


def test_a_model_cannot_try_a_file(project, workspace):
    declare(project, "- {name: Team, selectors: {lead: h1}}")
    with pytest.raises(InputError, match="Only the person"):
        try_type(workspace.acting_as("model"), "Team", file=workspace.types_file)
