"""Edits that must not harm what is already there: renames, added values, and edits of merged nodes."""

import pytest

from graph_explorer import InputError


@pytest.mark.parametrize(
    ("node_type", "old", "typed", "field", "label"),
    [
        ("Email", "ada@exmaple.org", " Ada@Example.org", "address", "ada@example.org"),
        ("Phone", "+34 912 345 678", "+34 912 345 679", "number", "+34912345679"),
        ("Domain", "exmaple.org", "Example.org", "name", "example.org"),
        ("IPAddress", "192.0.2.1", "192.0.2.2", "address", "192.0.2.2"),
        ("Url", "https://a.example/", "https://b.example/", "url", "https://b.example/"),
        ("Account", "github:ada", "adaroe", "handle", "github:adaroe"),
        ("Concept", "fraud", "Fraud", "name", "Fraud"),
        ("text", "harbour fees", "port fees", "text", "port fees"),
        ("Person", "Ada Row", "Ada Roe", "name", "Ada Roe"),
    ],
)
def test_a_rename_changes_the_value_and_keeps_the_rest(project, node_type, old, typed, field, label):
    (before,) = project.add([old], node_type, {"role": "lead"}).nodes
    project.add(["hub.example"])
    project.link("n1", "n2")
    edit = project.set("n1", {"label": typed})
    shown = project.show("n1")
    assert (shown.label, shown.metadata[field]) == (label, label.removeprefix("github:"))
    assert (shown.type, shown.metadata["role"], shown.link_count, project.nodes().total) == (node_type, "lead", 1, 2)
    project.undo(edit.run)
    assert project.nodes().nodes[0] == before and project.nodes().total == 2


def test_a_renamed_node_is_found_by_its_new_value_and_can_be_renamed_back(project):
    project.add(["a@x.example", "taken@x.example"])
    for address in ("b@x.example", "c@x.example", "a@x.example", "b@x.example"):
        (node,) = project.set("n1", {"label": address}).nodes
        assert node.label == node.metadata["address"] == address
        assert (project.add([address]).nodes[0].id, project.nodes().total) == (node.id, 2)
    for name, cause in (("taken@x.example", "n2 is already"), ("Her work mail", "not an e-mail address")):
        with pytest.raises(InputError, match=cause):
            project.set("n1", {"label": name})
    assert project.show("n1").label == "b@x.example"


def test_appending_keeps_the_present_values(project):
    project.add(["Ada"], "Person", {"role": "clerk"})
    for fields in ({"role": "director", "city": "Vigo"}, {"role": "clerk"}, {"role": ["owner"]}):
        (node,) = project.set("n1", fields, append=True).nodes
    assert node.metadata == {"name": "Ada", "role": ["clerk", "director", "owner"], "city": "Vigo"}
    with pytest.raises(InputError, match="only one name"):
        project.set("n1", {"name": "Bo"}, append=True)


def test_edits_of_merged_nodes_stay_with_the_node_that_they_were_made_on(project):
    project.add(["Ada Roe"], "Person", {"city": "Vigo", "phones": ["1"], "role": "clerk"})
    project.add(["A. Roe"], "Person", {"age": 40, "ship": "Tern", "role": "pilot"})
    project.add(["hub.example"])
    project.tag(["n2"], ["old"])
    project.note("n2", "Stale")
    project.merge(["n1", "n2"])

    project.set("n1", {"age": 41, "city": "Porto", "ship": None, "role": "captain", "new": "first"})
    project.set("n2", {"own": "second"})
    project.set("n2", {"phones": ["2", "3"]}, append=True)
    assert project.set("n1", {"phones": ["1", "3", "4"]}).nodes[0].metadata["phones"] == ["1", "4", "3"]
    project.tag(["n1"], ["old"], remove=True)
    project.tag(["n2"], ["fresh"])
    project.note("n1", "Stale", remove=True)
    project.note("n2", "Hers")
    project.link("n2", "n3")
    project.unmerge("n1")

    one, two = project.show("n1"), project.show("n2")
    assert one.metadata == {"name": "Ada Roe", "city": "Porto", "phones": ["1", "4"], "role": "clerk", "new": "first"}
    assert two.metadata == {"name": "A. Roe", "age": 41, "phones": ["3"], "role": "captain", "own": "second"}
    assert [(node.tags, node.notes, node.link_count) for node in (one, two)] == [([], [], 0), (["fresh"], ["Hers"], 1)]


def test_one_note_goes_on_several_nodes_as_one_run(project):
    project.add(["a.example", "b.example"])
    edit = project.note(["n1", "n2"], "Same registrant")
    assert [node.notes for node in edit.nodes] == [["Same registrant"]] * 2
    project.undo(edit.run)
    assert [node.notes for node in project.nodes().nodes] == [[], []]


def test_adding_a_known_node_says_which_values_it_replaces(project):
    project.add(["a.example"], fields={"owner": "Ada", "city": "Vigo"})
    again = project.add(["a.example"], fields={"owner": "Bo", "city": "Vigo", "since": 2019})
    assert again.warnings == ["n1 already had another owner, which was replaced."]


def test_the_commands_take_several_nodes_and_append(project, gx):
    project.add(["a.example", "b.example"], fields={"owner": "Ada"})
    gx("note", "n1", "n2", "Same registrant")
    gx("note", "n1", "n2", "is", "older")
    gx("set", "n1", "owner=Bo", "--append")
    one, two = project.nodes().nodes
    assert (one.notes, two.notes) == (["Same registrant", "n2 is older"], ["Same registrant"])
    assert one.metadata["owner"] == ["Ada", "Bo"]
