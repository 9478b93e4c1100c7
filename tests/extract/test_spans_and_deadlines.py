import pytest

from graph_explorer.extract import xpath_regex
from tests.support.saved_pages import Read

TABLE = """<table><tr><td rowspan=2><a href=/alder>Alder Works</a><td>Ana<td rowspan=3>Leeds<td>1
<tr><td>Bo<td>2<tr><td>Tern<td>Cy<td>3</table>"""


def test_a_tall_cell_belongs_to_each_row_that_it_covers():
    fields = "{a: 'td:nth-child(1)', b: 'td:nth-child(2)', c: {xpath: './td[3]/text()'}, d: 'td:nth-child(4)'}"
    read = Read(TABLE, f"rows: {{css: tr, many: true, fields: {fields}}}\nall: table")
    assert [" ".join(row.values()) for row in read.values["rows"]] == [
        "Alder Works Ana Leeds 1",
        "Alder Works Bo Leeds 2",
        "Tern Cy Leeds 3",
    ]
    assert read.values["all"].count("Alder") == 1 and not read.warnings


def test_other_spans_are_named():
    assert "rowspan=" in Read(TABLE, "names: {css: 'td:nth-child(2)', many: true}").warnings[0]
    wide = "<table><tr><td>a<td>b<td>c<tr><td colspan=2>Total<td>9</table>"
    [warning] = Read(wide, "rows: {css: tr, many: true, fields: {b: 'td:nth-child(2)'}}").warnings
    assert "'Total' has colspan=2" in warning


@pytest.mark.parametrize(
    ("xpath", "value"),
    [
        ("//p[re:test(., 'NO', 'i')]", "No 12-34"),
        (r"(re:match(//p, '(\d+)-(\d+)'))[3]", "34"),
        (r"(re:match(//p, '\d+', 'g'))[2]", "34"),
        (r"(re:replace(//p, '\D', 'g', ''))", "1234"),
    ],
)
def test_xpath_has_regular_expressions(xpath, value):
    assert Read("<p>No 12-34</p>", f"v:\n  xpath: {xpath}").values == {"v": value}


@pytest.mark.parametrize("call", ["re:test(., {})", "re:match(., {})", "re:replace(., {}, '', '')"])
def test_each_of_them_has_a_deadline(call, monkeypatch):
    monkeypatch.setattr(xpath_regex, "REGEX_S", 0.05)
    xpath = f"//p[{call.format(repr('^(a|aa)+$'))}]"
    read = Read(f"<h1>Kept</h1><p>{'a' * 80}!</p>", f"title: h1\nslow:\n  xpath: {xpath}")
    assert read.values["title"] == "Kept" and any("took more than" in each for each in read.warnings)
