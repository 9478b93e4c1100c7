"""Pasted leads of different kinds, and correcting a node's type."""
# ruff: noqa: F811

import pytest

from graph_explorer import InputError
from tests.mcp.conftest import tools, workspace  # noqa: F401
from tests.support.scripted import graph_of
from tests.support.site import page

PASTED = {
    "Leads from Tuesday:": [],
    "1. Ana Ruiz (director)": [("Ana Ruiz", "Person")],
    "2) Acme Holdings, S.A.": [("Acme Holdings, S.A.", "Organization")],
    "•\tTom Berrow <tom@wren.example>, tel. 020 7946 0958": [
        ("Tom Berrow", "Person"),
        ("tom@wren.example", "Email"),
        ("020 7946 0958", "Phone"),
    ],
    "- \u202a+34 612 34 56 78\u202c": [("+34 612 34 56 78", "Phone")],
    "(555) 123-4567": [("(555) 123-4567", "Phone")],
    "Wren Ltd, 4 Quay Road, Hull": [("Wren Ltd", "Organization"), ("4 Quay Road, Hull", "Location")],
    "Calle Mayor, 5, 28013 Madrid": [("Calle Mayor, 5, 28013 Madrid", "Location")],
    "acme.example, ACME.example; @anaruiz": [("acme.example", "Domain"), ("@anaruiz", "Account")],
    "SOTO PEÑA, Eva María": [("SOTO PEÑA, Eva María", "Person")],
    '"Vega Gil, Luz María"': [("Vega Gil, Luz María", "Person")],
    "Ruiz, Pedro": [("Ruiz, Pedro", "Person")],
    "Bo Lund, J. Stone and Li Wei": [("Bo Lund", "Person"), ("J. Stone", "Person"), ("Li Wei", "Person")],
    "Booking.com B.V.": [("Booking.com B.V.", "Organization")],
    "Pia Kern\tDirector\t2021-03-04\t1,250.00\tN/A": [("Pia Kern", "Person")],
    "-----": [],
    "call him back tomorrow, before noon": [],
    "https://a.example/a,b https://b.example/": [("https://a.example/a,b", "Url"), ("https://b.example/", "Url")],
    "Twitter: wrencargo": [("twitter:wrencargo", "Account")],
    "Companies:": [],
    "Blue Harbour": [("Blue Harbour", "Organization")],
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_lead_gets_its_own_type_and_the_rest_is_left_out(project, end):
    leads = project.paste(end.join(PASTED), dry_run=True).leads
    assert [(each.value, each.type) for each in leads if each.type] == [one for each in PASTED.values() for one in each]
    assert {"director", "2021-03-04", "Companies:"} < {each.value for each in leads if each.remark and not each.type}
    assert project.runs().total == 0


def test_corrections_apply_in_every_front_end_and_a_second_paste_doubles_nothing(project, gx, tools):
    text = "Wren Cargo\nAna Ruiz\nBo Lund\nana@acme.example\nharbour contracts"
    gx("paste", "--as", "Wren Cargo=Organization", "--as", "Bo Lund=skip", input=text)
    nodes = [(node.label, node.type) for node in project.nodes().nodes]
    assert nodes == [("Wren Cargo", "Organization"), ("Ana Ruiz", "Person"), ("ana@acme.example", "Email")]
    assert "n2" in tools("add_leads", text=text, dry_run=True)["leads"][1]["remark"]
    assert tools("add_leads", text=text, types={"Wren Cargo": "skip"})["node_count"] == 2
    assert project.nodes().total == 4
    for_all = project.paste(text, {"Bo Lund": "Email"}, "Location", dry_run=True).leads
    assert [each.type for each in for_all] == ["Location", "Location", None, "Email", "Location"]
    for bad, types in (("---", {}), (text, {"Nobody": "Person"}), (text, {"Bo Lund": "Vessel"})):
        with pytest.raises(InputError):
            project.paste(bad, types)


def test_a_node_changes_its_type_with_all_that_is_known_of_it(project, tools, tmp_path):
    (tmp_path / "staff.csv").write_text("Name,Email,City\nWren Cargo,desk@wren.example,Hull\n")
    project.import_file(tmp_path / "staff.csv")
    project.note("n1", "Met in Vigo")
    before = graph_of(project)
    changed = tools("change_type", id="n1", type="Organization")
    node = project.show("n1")
    assert (node.id, node.type, node.notes) == (changed["node"]["id"], "Organization", ["Met in Vigo"])
    assert node.metadata == {"name": "Wren Cargo", "city": "Hull"} and len(node.links) == 1
    assert [each.capture.url for each in node.sources if each.field == "city"] == ["file:staff.csv"]
    assert project.import_file(tmp_path / "staff.csv").new_nodes == 0
    project.undo(changed["run"])
    assert graph_of(project) == before


def test_a_value_changes_type_and_back_and_must_fit(project, site):
    project.add(["acme.example"], "text")
    project.tag(["n1"], ["lead"])
    for type in ("Domain", "text", "Domain"):
        project.set("n1", type=type)
        assert [(node.type, node.tags) for node in project.nodes().nodes] == [(type, ["lead"])]
    with pytest.raises(InputError):
        project.set("n1", type="Email")
    assert project.set("n1", {"label": "a@acme.example"}, "Email").nodes[0].label == "a@acme.example"
    captured = project.run("fetch_webpage", [site.serve("/", page("<p>Hello</p>"))]).tasks[0].target
    with pytest.raises(InputError, match="captured"):
        project.set(captured.id, type="Person")
