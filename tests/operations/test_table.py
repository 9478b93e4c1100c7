"""The table of nodes, which the server filters, sorts and pages."""

import random

import pytest

from graph_explorer import InputError
from graph_explorer.extract.values.ordering import sort_order
from graph_explorer.operations.graph import table

COLUMNS = {
    "dollars": ["($2,000)", "-$5", "$0.99", 7, "$950", "US$ 1,200.50", "$12,000", "$1.2M", "USD 3 billion"],
    "euros": ["0,5 €", "9,75 €", "950 €", "1.200 €", "1.200,50 €", "12 000 €", "3 millones de euros"],
    "thousands": ["2,5", "999", "1.001", "1.000.000"],
    "decimals": ["-0.5", "0.125", "1.25", "1.300", 2.5, "10"],
    "shares": ["7%", "12.5%", "60 %", "100%"],
    "iso": ["1969-12-31", "1971", "1971-03", "1971-03-02", "1971-03-02T09:00:00Z", "2001-01-01"],
    "day first": [
        "5/12/99",
        "31/01/2019",
        "01/02/2019",
        "1.3.2019 9:00",
        "01/03/2019 10:00",
        "2019-04-01",
        "02/01/2020",
    ],
    "month first": ["01/31/2019", "02/01/2019", "02/01/2019 11:00 AM", "02/01/2019 1:00 PM", "01/02/2020"],
    "words": ["Dec 25, 2018", "3 de enero de 2019", "February 2019", "Mon, 4 Mar 2019", "1. August 2019", "1 Apr 2020"],
    "names": ["Ábalos", "adams", "Berth 9", "Berth 10", "Łukasz", "Zoe"],
    "mixed": [3, "20", "2019-01-01", ["Ada", "Zoe"], {"name": "Bo"}, "unknown"],
}


@pytest.mark.parametrize("name", COLUMNS)
def test_cells_sort_by_value_and_empty_ones_come_last(name):
    wanted = COLUMNS[name]
    cells = [None, *random.Random(1).sample(wanted, len(wanted)), ""]
    assert [cells[at] for at in sort_order(cells)] == [*wanted, None, ""]
    assert [cells[at] for at in sort_order(cells, descending=True)] == [*reversed(wanted), None, ""]


def test_any_cell_gets_exactly_one_place():
    chance = random.Random(2)
    pieces = [*"0123456789" * 3, *".,/-: \n\r€$%()T²٣", "may", "M", "pm", "2019", "1" * 40]
    for _ in range(300):
        cells = ["".join(chance.choices(pieces, k=chance.randrange(9))) for _ in range(30)]
        assert sorted(sort_order(cells)) == list(range(30))


def test_filters_and_pages_cover_the_whole_project(project):
    field = 'paid "net". [€]'
    for number, paid in enumerate(["$1,000", "$20", "$300"]):
        project.add([f"Payer {number}"], "Person", {field: paid})
    project.add(["a.example"])
    project.link("n3", "n4")
    project.tag(["n1", "n3", "n4"], ["lead"])
    workspace = project._workspace

    def listed(**asked):
        page = table.table_page(workspace, **asked)
        return [row.id for row in page.rows], page.total

    assert listed(sort=field) == (["n2", "n3", "n1", "n4"], 4)
    assert listed(sort=field, descending=True, limit=2, offset=1) == (["n3", "n2"], 4)
    assert listed(sort="@links", descending=True, filter={"tag": "lead", "without_types": ["Domain"]}) == (
        ["n3", "n1"],
        2,
    )
    assert listed(filter={"ids": ["n1", "n2"], "without_ids": ["n1"]}) == (["n2"], 1)
    assert listed(filter={"ids": []}) == ([], 0)
    assert table.table_fields(workspace).fields == {field: 3}
    assert table.count_nodes(workspace).model_dump() == {"types": {"Domain": 1, "Person": 3}, "tags": {"lead": 3}}
    assert [node.id for node in project.nodes(type="Person", sort=field).nodes] == ["n2", "n3", "n1"]
    project.set("n2", {field: "$2,000"})
    assert [node.id for node in project.nodes(type="Person", sort=field).nodes] == ["n3", "n1", "n2"]
    with pytest.raises(InputError, match="None of these nodes has a field 'payd'"):
        project.nodes(sort="payd")


def test_a_capped_list_of_ties_gives_its_total(project):
    project.add(["hub.example", *(f"{name}@hub.example" for name in "abcde")])
    for number in range(2, 7):
        project.link(f"n{number}", "n1")
    found = project.shared(limit=3)
    assert (len(found.ties), found.total, "10 in all" in found.warnings[0]) == (3, 10, True)
