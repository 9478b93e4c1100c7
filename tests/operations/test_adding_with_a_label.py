"""A node that is added with a label never shows one value and stands for another."""

import pytest


@pytest.mark.parametrize(
    ("value", "field", "label"),
    [
        ("ana@example.org", "address", "bob@example.org"),
        ("ana@example.org", "address", "Ana at work"),
        ("https://example.org/a", "url", "https://example.org/b"),
    ],
)
def test_a_label_that_would_hide_the_value_becomes_a_note(project, value, field, label):
    edit = project.add([value], fields={"label": label})
    (node,) = edit.nodes
    assert (node.label, node.metadata[field], node.notes) == (value, value, [label])
    assert label in edit.warnings[0]


def test_a_person_takes_the_label_as_a_name_and_a_page_as_a_title(project):
    (person,) = project.add(["Ana Ruiz"], "Person", {"label": "Ana Ruiz Gil"}).nodes
    assert (person.label, person.metadata["name"]) == ("Ana Ruiz Gil", "Ana Ruiz Gil")
    (page,) = project.add(["https://example.org/a"], fields={"label": "Register"}).nodes
    assert (page.label, page.metadata["url"]) == ("Register", "https://example.org/a")


def test_a_new_project_has_no_backups(project):
    project.add(["ana@example.org"])
    assert not list(project.path.glob("*.bak"))
