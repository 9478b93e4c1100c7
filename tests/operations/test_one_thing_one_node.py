"""Spellings of one address or one company's name, and names of files that are typed where a value belongs."""

import pytest

from graph_explorer.model import identity
from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.exporting import export_graph
from graph_explorer.operations.files.importing import import_file
from graph_explorer.operations.graph.edits import add_nodes
from graph_explorer.operations.graph.merging import find_duplicates
from graph_explorer.operations.running.playbooks import list_playbooks
from graph_explorer.operations.running.targets import Selection, resolve_targets
from graph_explorer.operations.workspace import Workspace
from graph_explorer.runs.playbooks.playbook import find_playbook
from graph_explorer.store.writing import stored_keys
from tests.support.exchanging import labels, load, scratch_project

SITE = "https://port.example"
SAME = [
    ("/x/../y", "/y"),
    ("/a/./b/%2e%2E/", "/a/"),
    ("/%7eana?q=%41", "/~ana?q=A"),
    ("/case;jsessionid=A1.node2?id=4", "/case;JSESSIONID=B2?id=4"),
    ("/list?PHPSESSID=abc&page=2", "/list?page=2"),
    ("/(S(lit3py55t21z5v55vlm25s55))/find.aspx", "/find.aspx"),
    ("/story#:~:text=harbour", "/story"),
]


@pytest.fixture
def workspace():
    with scratch_project() as opened:
        yield opened


def added(workspace, path):
    return add_nodes(workspace, [SITE + path]).nodes[0].id


def paired(workspace):
    return {frozenset((pair.a.id, pair.b.id)) for pair in find_duplicates(workspace).pairs}


def test_spellings_of_an_address_are_one_node_or_a_pair(workspace):
    for one, other in SAME:
        assert added(workspace, one) == added(workspace, other), one
    likely = [
        ("/q?a=1&b=x+y", "/q?b=x%20y&a=1"),
        ("/d/index.html", "/d"),
        ("/e//f", "/e/f"),
        ("/O%27Neill", "/O'Neill"),
        ("/t?t=4&sid=" + "a1" * 16, "/t?t=4"),
    ]
    pairs = {frozenset(added(workspace, each) for each in pair) for pair in likely}
    for one, other in [("/v;id=1", "/v;id=2"), ("/w?sid=1", "/w?sid=2"), ("/z?to=../a", "/z?to=a")]:
        assert added(workspace, one) != added(workspace, other)
    assert paired(workspace) == pairs


def test_the_keys_of_a_released_project_still_name_their_nodes(workspace, monkeypatch, tmp_path):
    with monkeypatch.context() as released, Workspace(workspace.folder) as earlier:
        released.setattr(identity, "url_key", str)
        released.setattr(stored_keys, "url_key", str)
        ids = {path: added(earlier, path) for path in ("/x/../y", "/y", "/%7Eana", "/c;jsessionid=A")}
    assert {path: added(workspace, path) for path in ids} == ids
    assert added(workspace, "/~ana") == ids["/%7Eana"]
    assert added(workspace, "/c;jsessionid=B") == ids["/c;jsessionid=A"]
    assert load(workspace, f"url\n{SITE}/c\n{SITE}/~ana\n").new_nodes == 0
    assert paired(workspace) == {frozenset((ids["/x/../y"], ids["/y"]))}
    for name in ("all.json", "all.csv", "all.graphml"):
        export_graph(workspace, tmp_path / name)
        assert import_file(workspace, tmp_path / name).new_nodes == 0
        with scratch_project() as other:
            assert import_file(other, tmp_path / name).new_nodes == 4


def test_a_legal_form_does_not_keep_two_names_apart(workspace):
    names = {
        "Tern Freight GmbH & Co. KG": "Tern Freight",
        "Alder Works Sp. z o.o.": "Alder Works",
        "Havgus Skib A/S": "Havgus Skib",
        "ООО «Северный порт»": "Северный порт",
        "Акционерное общество Южный мол": "Южный мол ПАО",
        "株式会社青葉運輸": "青葉運輸",
        "㈱白波商事": "白波商事株式会社",
        "한빛해운(주)": "주식회사 한빛해운",
        "NORVIK OIL COMP": "Norvik Oil Company",
        "Muelles Sur, S.A. de C.V.": "Muelles Sur",
        "Vlna spol. s r.o.": "Vlna",
        "Birk & Sons Pty Ltd": "Birk and Sons",
    }
    pairs = {
        frozenset(node.id for node in add_nodes(workspace, list(pair), "Organization").nodes) for pair in names.items()
    }
    add_nodes(workspace, ["AS Roma", "Roma", "Limited", "Company"], "Organization")
    assert paired(workspace) == pairs


def test_a_file_is_called_a_file(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "port.example").mkdir()
    for name in ("notes.md", "my leads.pdf"):
        (tmp_path / name).write_text("x")
    for value in ("bundle.zip", "notes.md", "my leads.pdf", str(tmp_path), "./gone", "C:\\Users\\a b.doc", "in/a.pdf"):
        with pytest.raises(InputError, match="a file"):
            add_nodes(workspace, [value])
        with pytest.raises(InputError, match="a file"):
            resolve_targets(workspace, Selection(targets=[value]), "extract_text_entities", ["Url", "text"])
    add_nodes(workspace, ["port.example", "gov.md", "port.example/a.pdf", "/r/shipping", "Tern filetype:pdf"])
    add_nodes(workspace, ["bundle.zip"], "Domain")
    assert labels(workspace, "Domain") == ["bundle.zip", "gov.md", "port.example"]


def test_a_slip_in_the_name_of_a_yaml_file_is_forgiven_or_told(tmp_path):
    folder, notices = tmp_path / "case", []
    (folder / "playbooks").mkdir(parents=True)
    for name in ("Mine.YAML", "other.yaml.txt", "twice.yaml", "twice.yml", "bare"):
        (folder / "playbooks" / name).write_text("steps: [fetch_webpage]\n")
    (folder / "Types.yml").write_text("- {name: Ship, extends: Concept}\n")
    with Workspace(folder, notify=notices.append) as workspace:
        listed = list_playbooks(workspace)
        assert "Ship" in workspace.types
    assert {"Mine", "other", "twice"} <= {each.name for each in listed.playbooks}
    assert len(listed.warnings) == 2
    assert find_playbook(folder, "mine") == find_playbook(folder, "Mine.yml") == folder / "playbooks" / "Mine.YAML"
    (folder / "types.yaml").write_text("")
    with Workspace(folder, notify=notices.append) as workspace:
        assert "Ship" not in workspace.types
    assert "Types.yml is not read" in notices[-1]
