"""Spreadsheets as people keep them: what cannot be read for certain is said, and never passes in silence."""

import io

import openpyxl
import pytest

from graph_explorer.operations.graph.merging import find_duplicates
from tests.support.exchanging import labels, links_of, load, node_named, scratch_project


@pytest.fixture
def workspace():
    with scratch_project() as opened:
        yield opened


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for row in text.splitlines():
            sheet.append(row.split("|"))
    return book


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_stand_in_for_a_registry_number_joins_no_companies(workspace):
    load(workspace, "Company,Company No\nAlder,pending\nBirk,pending\nCedar,000\nDune,000\n")
    assert labels(workspace, "Organization") == ["Alder", "Birk", "Cedar", "Dune"]
    assert find_duplicates(workspace).pairs == []


def test_one_registry_number_under_two_names_is_pointed_out(workspace):
    text = "Company,Company No\nAlder,0123\nALDER,0123\nBirk,0123\nCedar,77\n"
    assert "differ: Alder and ALDER and Birk." in load(workspace, text).warnings[-1]
    assert "differ: Cedar and Dune." in load(workspace, "Company,CIF\nDune,77\n", "other.csv").warnings[-1]
    with scratch_project() as other:
        assert load(other, text, mapping={"Company No": "field:number"}).types == {"Organization": 3}


def test_a_sheet_of_links_joins_the_nodes_of_the_other_sheets(workspace):
    links = "From|To|Relationship\nAnn Poe|ALDER|owns\nAnn Poe|Bo Li|knows"
    people = "Name|Company|City\nAnn Poe|Alder|York\nBo Li||Lima\nBo Li||Oslo"
    result = load(workspace, saved(book_of(Links=links, People=people)), "case.xlsx")
    assert result.types == {"Person": 3, "Organization": 1, "Concept": 1}
    assert labels(workspace, "Concept") == ["Bo Li"]  # it could be either
    assert ("Ann Poe", "owns", "Alder") in links_of(workspace)


def test_what_a_workbook_holds_beside_its_values_is_named(workspace):
    book = book_of(People="Name|Profile|Sum\nAnn Poe|www.a.example|1\nBo Li|here|2")
    book["People"]["B2"].hyperlink = "http://www.a.example/"
    assert load(workspace, saved(book), "case.xlsx").warnings == []
    book["People"]["B3"].hyperlink = "https://b.example/bo"
    book["People"]["A2"].comment = openpyxl.comments.Comment("The witness", "Me")
    book["People"]["C2"], book["People"]["C3"] = "#REF!", '=HYPERLINK("https://c.example/","there")'
    hyperlinks, cells, comments = load(workspace, saved(book), "case.xlsx").warnings
    assert "were not read: 2." in hyperlinks
    assert "2, the first at C2" in cells
    assert "comments" in comments


def test_remarks_ditto_marks_and_a_second_table_become_no_nodes(workspace):
    text = "Name,Company\nAnn Poe,Alder\nBo Li,〃\nCy Lund,\nSource: own calls,\n\nCompany,Website\nBirk,birk.example\n"
    result = load(workspace, text)
    assert labels(workspace, "Person") + labels(workspace, "Organization") == ["Ann Poe", "Bo Li", "Cy Lund", "Alder"]
    assert [(each.line, each.left_out) for each in result.bad_rows] == [(3, False), (5, True), (7, True), (8, True)]
    assert "--header 7" in result.bad_rows[-1].problem
    assert load(workspace, text, header=7).new_nodes == 2


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Name,City\nBOARD,\nAnn Poe,York\n", "may be headings: line 2."),
        ("Name,Company,Born\nAnn Poe,Alder,1970\n,Birk,1980\n", "no Name gave their fields to the next node"),
        ("From,To,Amount\nAlder,Birk,5\nCedar,,7\n", "only one end gave no link"),
        ("Supplier,Year,Amount\nAlder,2020,5\nAlder,2021,5\nAlder,2022,7\n", "differ in amount, year."),
    ],
)
def test_a_doubtful_reading_is_warned_of(workspace, text, says):
    [warning] = load(workspace, text).warnings
    assert says in warning


def test_several_values_in_a_cell_and_a_label_after_a_number(workspace):
    text = "Company,Director,Email,Phone\nAlder,Ann Poe; Bo Li,a@x.example / b@x.example,+49 30 1234567 (fax)\n"
    assert load(workspace, text, subject="Company").bad_rows == []
    assert labels(workspace, "Person") == ["Ann Poe", "Bo Li"]
    assert labels(workspace, "Email") == ["a@x.example", "b@x.example"]
    assert labels(workspace, "Phone") == ["+49301234567"]


def test_dates_among_words_are_read_and_a_code_with_an_e_is_no_number(workspace):
    load(workspace, "Name,To,Seat\nAnn Poe,31/12/2019,12E4\nBo Li,present,14\nCy Lund,present,15\n")
    assert node_named(workspace, "Ann Poe").metadata == {"name": "Ann Poe", "to": "2019-12-31", "seat": "12E4"}
    assert node_named(workspace, "Bo Li").metadata["to"] == "present"
