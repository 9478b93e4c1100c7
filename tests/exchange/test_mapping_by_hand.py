"""A table in which no column is recognised."""
# ruff: noqa: F811

import pytest

from graph_explorer import InputError
from tests.mcp.conftest import tools, workspace  # noqa: F401

PAYMENTS = "Payer,Payee,Sum paid\nTern Cargo,Birk Marine,1200\nTern Cargo,Alder Bay,800\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "payments.csv").write_text(PAYMENTS)
    return tmp_path / "payments.csv"


def test_a_preview_lists_the_columns_that_an_import_refuses(project, file):
    with pytest.raises(InputError, match="No column"):
        project.import_file(file, dry_run=True)
    for mapping in ({}, {"Payer": "Email"}):
        preview = project.import_file(file, mapping=mapping, preview=True)
        assert preview.problem and [each.name for each in preview.columns] == ["Payer", "Payee", "Sum paid"]
    (node,) = project.import_file(file, mapping={"Payee": "Organization"}, preview=True).first_rows[0].nodes
    assert (node.label, node.fields) == ("Birk Marine", {"payer": "Tern Cargo", "sum_paid": 1200})
    assert project.runs().total == 0


def test_a_row_can_be_a_link_between_any_two_columns(project, gx, tools, file):
    options = ("--map", "Payer=Organization", "--map", "Payee=Organization:paid", "--link", "Payer", "Payee")
    assert "Tern Cargo -paid-> Alder Bay" in gx("import", file, *options, "--preview").stdout
    mapping = {"Payer": "Organization", "Payee": "Organization:paid"}
    assert tools("import_file", path=str(file), mapping=mapping, link=["Payer", "Payee"])["new_nodes"] == 3
    assert [(each.relation, each.fields["sum_paid"]) for each in project.show("n1").links] == [
        ("paid", 1200),
        ("paid", 800),
    ]
    for bad in ({"link": ["Payer", "Payer"]}, {"link": ["Payer", "Bank"]}, {"link": ["1", "2"], "subject": "1"}):
        with pytest.raises(InputError):
            project.import_file(file, **bad)
