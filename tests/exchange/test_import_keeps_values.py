"""An import changes no value and drops none."""

import io
import struct
import zipfile
from datetime import date

import openpyxl
import pytest
import xlwt

from graph_explorer.exchange.imports.input_file import input_file
from graph_explorer.exchange.imports.items import ImportNotes
from graph_explorer.exchange.imports.tabular.workbooks import workbook_sheets
from tests.support.exchanging import graph_of, labels, load, node_named, scratch_project

# A value, its format, the text that a spreadsheet shows, and the text that is imported.
CELLS = [
    (445791, "00000000", "00445791", "00445791"),
    (445791, '"SC"0000000', "SC0445791", "SC0445791"),
    (78051120, r"000\-00\-0000", "078-05-1120", "078-05-1120"),
    (2133734259, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(213) 373-4259", "(213) 373-4259"),
    (34600333444, r"\+0", "+34600333444", "+34600333444"),
    (191, '00"."000"."000"/"0000"-"00', "00.000.000/0001-91", "00.000.000/0001-91"),
    (0.6, "0%", "60%", "60%"),
    (0.12345, "0.0%", "12.3%", "12.345%"),
    (1234.567, "#,##0.00", "1,234.57", "1234.567"),
    (-1200, "#,##0;[Red](#,##0)", "(1,200)", "-1200"),
    (1200000, '0.0,,"M"', "1.2M", "1200000"),
    (85, '0" kg"', "85 kg", "85 kg"),
    (1200, "0.00E+00", "1.20E+03", "1200"),
]


@pytest.fixture
def workspace():
    with scratch_project() as opened:
        yield opened


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def xlsx(rows):
    """Each cell is a text, or a value and its format. The table starts at B2."""
    book = openpyxl.Workbook()
    for line, cells in enumerate(rows, 2):
        for column, cell in enumerate(cells, 2):
            value, code, *_ = (cell, "General") if isinstance(cell, str) else cell
            book.active.cell(line, column, value).number_format = code
    book.save(data := io.BytesIO())
    return data.getvalue()


def xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("Sheet")
    for line, [(value, code, *_)] in enumerate(rows, 1):
        sheet.write(line, 1, value, xlwt.easyxf(num_format_str=code))
    book.save(data := io.BytesIO())
    return data.getvalue()


def xlsb(rows):
    def record(kind, data=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(data)]) + data

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    formats, styles, cells, count = b"", record(47, bytes(16)), b"", len(rows)
    for at, [(value, code, *_)] in enumerate(rows, 1):
        formats += record(44, struct.pack("<H", 163 + at) + wide(code))
        styles += record(47, struct.pack("<HH12x", 0, 163 + at))
        cells += record(0, struct.pack("<I13x", at)) + record(5, struct.pack("<IId", 1, at, value))
    counted = [record(615, struct.pack("<I", count)), record(617, struct.pack("<I", count + 1))]
    extent = record(148, struct.pack("<4I", 1, count, 1, 1))
    relation = '<Relationship Id="rId1" Target="worksheets/sheet1.bin"/>'
    return zipped(
        {
            "xl/workbook.bin": record(156, bytes(8) + wide("rId1") + wide("Sheet")) + record(144) + record(157),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{relation}</Relationships>",
            "xl/styles.bin": counted[0] + formats + record(47, bytes(16)) + counted[1] + styles,
            "xl/worksheets/sheet1.bin": extent + record(145) + cells + record(146),
        }
    )


def ods(rows):
    cells = "".join(
        f'<table:table-row><table:table-cell table:number-columns-repeated="2"/>'
        f'<table:table-cell office:value="{value}" '
        f'office:value-type="{"percentage" if "%" in code else "float"}"><text:p>{shown}</text:p></table:table-cell>'
        "</table:table-row>"
        for [(value, code, shown, _)] in rows
    )
    spaces = " ".join(f'xmlns:{each}="urn:{each}"' for each in ("office", "table", "text"))
    empty = '<table:table-row table:number-rows-repeated="3"><table:table-cell/></table:table-row>'
    table = f'<table:table table:name="Sheet">{empty}{cells}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{table}</office:document-content>",
        }
    )


@pytest.mark.parametrize("saved", [xlsx, xls, xlsb, ods])
def test_a_cell_is_read_with_what_its_format_adds(saved, tmp_path):
    (tmp_path / "book").write_bytes(saved([[each] for each in CELLS]))
    with input_file(tmp_path / "book") as file:
        (sheet,) = workbook_sheets(file, None, remarks := ImportNotes())
        assert [cells[0] for _, cells in sheet.rows()] == [each[3] for each in CELLS]
    assert remarks.warnings == []


def test_a_padded_number_names_the_company_that_a_text_file_names(workspace):
    rows = [
        ["Company", "Company No", "Capital", "Fine", "Founded"],
        ["Alder", (445791, "00000000"), (1200.5, "#,##0.00 [$€-407]"), (5, '"$"0'), (date(2021, 3, 1), "mmm-yy")],
        ["Birk", (7, "00000000"), (9, "#,##0.00 [$€-407]"), (6, '"£"0'), (date(2021, 3, 4), "mmm-yy")],
    ]
    assert any("sums in €" in each for each in load(workspace, xlsx(rows), "a.xlsx").warnings)
    assert load(workspace, "Company,Company No\nAlder,00445791\n").new_nodes == 0
    alder, birk = (node_named(workspace, name).metadata for name in ("Alder", "Birk"))
    assert [alder[name] for name in ("capital", "fine", "founded")] == [1200.5, "$5", "2021-03"]
    assert [birk[name] for name in ("registry_number", "fine", "founded")] == ["00000007", "£6", "2021-03-04"]


def test_graphml_loses_nothing_in_silence(workspace):
    text = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
      <key id="a" for="node" attr.name="Role"/><key id="b" for="node" attr.name="role"/><key id="c" attr.name="%"/>
      <graph edgedefault="undirected"><desc>Port study</desc>
        <node id="n0"><desc>Marta Lisk</desc><data key="a">chair</data><data key="b">owner</data></node>
        <node id="n1" name="Alder"><desc>A yard</desc><data key="c"><p>sixty <b>one</b></p></data>
          <graph><node id="n2"><desc>Dock</desc></node></graph></node>
        <edge source="n0" target="n1" sourceport="north"><desc>director of</desc></edge>
      </graph></graphml>"""
    warnings = " ".join(load(workspace, text, "a.graphml").warnings)
    assert "Port study" in warnings
    assert "no direction" in warnings
    assert node_named(workspace, "Marta Lisk").metadata.items() >= {"role": "chair", "role_2": "owner"}.items()
    assert (
        node_named(workspace, "Alder").metadata.items() >= {"description": "A yard", "attribute": "sixty one"}.items()
    )
    assert node_named(workspace, "Dock").metadata["parent"] == "n1"
    ((_, relation, _, fields),) = graph_of(workspace)[1]
    assert (relation, fields) == ("director_of", {"description": "director of", "sourceport": "north"})


def test_gexf_keeps_values_that_change_over_time(workspace):
    text = """<gexf><graph><attributes class="node"><attribute id="0" title="staff" type="integer"/></attributes><nodes>
      <node id="0" label="Alder" pid="1"><spells><spell start="2019" end="2020"/></spells>
        <attvalues><attvalue for="0" value="4" end="2019"/><attvalue for="0" value="9" start="2020"/></attvalues></node>
      <node id="1" label="Birk"/></nodes>
      <edges><edge source="0" target="1" type="mutual" label="owns 12.5%" timestamp="2021"/></edges></graph></gexf>"""
    load(workspace, text, "a.gexf")
    alder = node_named(workspace, "Alder").metadata
    assert alder["staff"] == [{"value": 4, "end": "2019"}, {"value": 9, "start": "2020"}]
    assert (alder["spells"], alder["pid"]) == ([{"start": "2019", "end": "2020"}], "1")
    assert graph_of(workspace)[1][0][3] == {"directed": False, "label": "owns 12.5%", "timestamp": "2021"}


def test_equal_headings_are_told_apart(workspace):
    text = "Name,Name,Note,Note,CIF,LEI\nAna Ruiz,Alder,one,two,B1,L2\n"
    names = [each.name for each in load(workspace, text, dry_run=True).columns]
    assert names[:4] == ["Name", "Name (2)", "Note", "Note (2)"]
    load(workspace, text, mapping={names[1]: "Organization", names[2]: "skip"})
    assert (labels(workspace, "Person"), labels(workspace, "Organization")) == (["Ana Ruiz"], ["Alder"])
    values = {value for node in graph_of(workspace)[0] for value in node[2].values()}
    assert values == {"Ana Ruiz", "Alder", "two", "B1", "L2"}


def test_a_choice_can_be_for_one_sheet(workspace):
    book = openpyxl.Workbook()
    for sheet, name in ((book.active, "Ana Ruiz"), (book.create_sheet("Firms"), "Alder")):
        sheet["A1"], sheet["A2"] = "Name", name
    book.save(data := io.BytesIO())
    load(workspace, data.getvalue(), "a.xlsx", mapping={"Firms!Name": "Organization"})
    assert (labels(workspace, "Person"), labels(workspace, "Organization")) == (["Ana Ruiz"], ["Alder"])


def test_a_row_of_the_wrong_length_is_named(workspace):
    rows = "Ana,Alder,ana@a.example,Vigo\nTom,tom@a.example,Hull\nEva,Birk\nIda,Birk,,\nUna,Birk, Ltd,,\nOla,Birk,,\n"
    result = load(workspace, "Name,Company,Email,City\n" + rows)
    named = {(each.line, each.left_out) for each in result.bad_rows if "wrong columns" in each.problem}
    assert named == {(3, True), (4, False), (6, False)}
    assert labels(workspace, "Organization") == ["Alder", "Birk"]
