import pytest

from graph_explorer import InputError, Value


def test_spellings_of_one_value_are_one_node(project):
    project.add(["https://Example.org/a?utm_source=x", "Ada@Example.org", "+34 912 345 678"])
    again = project.add(["https://example.org:443/a", "mailto:ada@example.org", "0034 912-345-678"])
    assert [node.id for node in again.nodes] == ["n1", "n2", "n3"]
    assert project.nodes().total == 3


def test_a_namesake_is_a_new_node_but_a_repeated_target_is_not(project, observe):
    project.add(["John Smith"], type="Person")
    second = project.add(["John Smith"], type="Person")
    assert (second.nodes[0].id, "n1 has the same name" in second.warnings[0]) == ("n2", True)
    assert observe(["John Smith"], lambda *_: [], type="Person").tasks[0].target.id == "n1"


def test_one_bad_value_adds_nothing(project):
    with pytest.raises(InputError, match="not an e-mail address"):
        project.add(["a@b.example", "nope"], type="Email")
    assert (project.nodes().total, project.runs().total) == (0, 0)


@pytest.mark.parametrize(
    ("value", "node_type", "fields", "message"),
    [
        ("bank", "Credential", {"password": "x"}, "never stores a password"),
        ("https://a.example", None, {"url": "https://b.example"}, "identifies a node"),
        ("x", "Persn", {}, "Did you mean 'Person'"),
        ("x" * 100_001, None, {}, "past the limit"),
        (" ", None, {}, "cannot be empty"),
    ],
    ids=["password", "key", "type", "long", "empty"],
)
def test_bad_input_is_refused_with_its_cause(project, value, node_type, fields, message):
    with pytest.raises(InputError, match=message):
        project.add([value], node_type, fields)
    assert project.nodes().total == 0


def test_undo_restores_a_chosen_type_and_a_name(project):
    project.add(["https://a.example"])
    edit = project.set("n1", {"label": "Home"}, type="Document")
    assert (edit.nodes[0].type, edit.nodes[0].label) == ("Document", "Home")
    project.undo(edit.run)
    assert (project.show("n1").type, project.show("n1").label) == ("Url", "https://a.example/")


def test_tags_pick_targets_and_a_page_cannot_set_them(project, observe):
    project.add(["https://a.example", "https://b.example", "a@b.example"])
    project.tag(["n1", "n2", "n3"], ["lead"])
    project.tag(["n1"], ["lead"], remove=True)
    observe(["n1"], lambda node, ctx, cite: [Value(name, "lead", cite, many=True) for name in ("tags", "@tag")])
    assert [task.target.id for task in observe(None, lambda *_: [], tag="lead").tasks] == ["n2"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("jose nunez", 1),
        ("núñ", 1),
        ("京都", 1),
        ("whistle", 1),
        ('"nunez jose"', 0),
        ('NEAR(a OR "', 0),
        ("a@b.example", 1),
    ],
)
def test_search_ignores_case_and_accents_and_has_no_syntax(project, query, found):
    project.add(["José Núñez"], "Person", {"city": "東京都庁", "email": "a@b.example"})
    project.note("n1", "The whistleblower.")
    assert project.find(query).total == found
