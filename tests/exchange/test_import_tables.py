import csv
import datetime
import hashlib
import io

import openpyxl
import pytest

from graph_explorer.demo.leads import write_leads
from graph_explorer.home.grants import granted
from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.importing import import_file
from graph_explorer.operations.graph.edits import delete
from graph_explorer.operations.graph.merging import merge_nodes
from graph_explorer.operations.graph.nodes import get_node
from graph_explorer.operations.running.runs import undo_run
from graph_explorer.store.writing.current import rebuild
from tests.support.exchanging import graph_of, labels, links_of, load, node_named, scratch_project, stored_rows

ROWS = [
    ["Name", "Company", "Email", "Phone", "Website", "Role", "Since", "Amount"],
    [
        "José Muñoz",
        "Acme S.L.",
        "jose@acme.example",
        "+34 912 345 678",
        "https://acme.example/a",
        "Boss",
        "2021-03-04",
        "1200.5",
    ],
    ["Inés Pérez", "Acme S.L.", "ines@acme.example", "", "https://acme.example/b", "Sales, north", "2019-11-23", "300"],
    [
        "Zoë O'Neil",
        "Borealis Ltd",
        "zoe@borealis.example",
        "+44 20 7946 0958",
        "",
        'The "owner"',
        "2020-01-15",
        "45000",
    ],
]


def as_csv(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets, merge=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(data := io.BytesIO())
    return data.getvalue()


def typed(row):
    return [*row[:6], datetime.date.fromisoformat(row[6]), float(row[7])]


CLEAN = as_csv()
EUROPEAN = [
    ROWS[0],
    *([*r[:6], "/".join(reversed(r[6].split("-"))), r[7].replace("1200.", "1.200,")] for r in ROWS[1:]),
]
VARIANTS = {
    "semicolons.csv": as_csv(delimiter=";"),
    "pipes.csv": as_csv(delimiter="|"),
    "tabs.tsv": as_csv(delimiter="\t"),
    "excel unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "utf-16 with no mark.csv": CLEAN.encode("utf-16-le"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "european.csv": as_csv(EUROPEAN, delimiter=";").encode("cp1252"),
    "old mac.csv": as_csv(lineterminator="\r"),
    "quoted.CSV": as_csv(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "shouting.csv": as_csv([[f"{each.upper()} " for each in ROWS[0]], *ROWS[1:]]).replace("jose@acme", "JOSE@Acme"),
    "reversed.csv": as_csv([row[::-1] for row in ROWS]),
    "titled.csv": "Company leads, by name\nExported:,2024-01-01\nBy:,desk@paper.example\n\n" + CLEAN,
    "grouped.csv": "Person,,Contact,,,,,\n" + CLEAN,
    "told.csv": "sep=;\n" + as_csv(delimiter=";"),
    "gaps.csv": as_csv([ROWS[0], [], ROWS[1], [""] * 8, [" "], *ROWS[2:], ["Total", *[""] * 6, "46500.5"]]),
    "joined.csv": as_csv(ROWS[:2]) + as_csv([ROWS[0], *ROWS[2:]]),
    "padded.csv": as_csv([["", *row, ""] for row in ROWS]).replace("José ", "Jose\u0301\xa0").replace("Boss", "Boss\0"),
    "typed.xlsx": as_xlsx([ROWS[0], *map(typed, ROWS[1:])]),
    "offset.xlsx": as_xlsx(
        [["Read me first"], ["These came from a tip."]], [[], [None, "Leads"], *([None, *r] for r in ROWS)]
    ),
    "merged.xlsx": as_xlsx(ROWS, merge="B2:B3"),
    "workbook named.csv": as_xlsx(ROWS),
}


@pytest.fixture
def workspace():
    with scratch_project() as opened:
        yield opened


def test_a_row_becomes_linked_nodes_with_fields_that_cite_the_file(workspace):
    result = load(workspace, CLEAN)
    assert result.types == {"Person": 3, "Organization": 2, "Email": 3, "Phone": 2, "Url": 2}
    assert (result.rows, result.link_count, result.bad_rows, result.warnings) == (3, 10, [], [])
    read_as = [each.read_as for each in result.columns]
    assert read_as == ["Person", "Organization", "Email", "Phone", "Url", "field", "date", "number"]
    ines = get_node(workspace, f"n{node_named(workspace, 'Inés Pérez').id}")
    assert ines.metadata == {"name": "Inés Pérez", "role": "Sales, north", "since": "2019-11-23", "amount": 300}
    assert ines.links[0].fields == {"role": "Sales, north", "start": "2019-11-23"}
    assert {each.locator for each in ines.sources} >= {"row 3", "row 3, column Name", "row 3, column Amount"}
    (capture,) = ines.captures
    assert (capture.kind, capture.url) == ("file", "file:leads.csv")
    assert workspace.store.evidence.read(capture.sha256) == CLEAN.encode()
    assert result.sha256 == hashlib.sha256(CLEAN.encode()).hexdigest()
    assert granted(workspace.home, workspace.folder) == frozenset()


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_same_graph_and_the_same_nodes(workspace, name):
    load(workspace, VARIANTS[name], name)
    as_variant = graph_of(workspace)
    assert load(workspace, CLEAN).new_nodes == 0
    undo_run(workspace, "r1")
    assert graph_of(workspace) == as_variant


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José Muñoz", "cp1252"),
        ("Niccolò Città", "cp1252"),
        ("Łukasz Żółć", "cp1250"),
        ("João Gonçalves", "cp1252"),
        ("Иван Петров", "cp1251"),
        ("山田太郎", "cp932"),
    ],
)
def test_one_name_in_an_old_encoding_late_in_the_file(workspace, name, encoding):
    text = "Name,Comment\n" + f"Tom Baker,{'plain ' * 10_000}\n" * 20 + f"{name},\n"
    result = load(workspace, text.encode(encoding))
    assert name in labels(workspace, "Person")
    assert "--encoding" in result.warnings[0]


def test_a_dry_run_counts_and_changes_nothing(workspace):
    before = stored_rows(workspace)
    preview = load(workspace, CLEAN, dry_run=True)
    assert stored_rows(workspace) == before
    assert (preview.id, preview.new_nodes, preview.columns[2].samples[0]) == (None, 12, "jose@acme.example")
    mapping = {each.name: each.read_as for each in preview.columns}
    assert load(workspace, CLEAN, mapping=mapping).types == preview.types


def test_repeating_adds_no_fact_and_undo_takes_all_back(workspace):
    load(workspace, CLEAN)
    facts = stored_rows(workspace)[0][1:]
    again = load(workspace, CLEAN)
    assert (again.repeats, again.new_nodes, again.node_count, stored_rows(workspace)[0][1:]) == ("r1", 0, 12, facts)
    assert len(workspace.store.runs.found_by(2)) == 12
    undo_run(workspace, "r1")
    assert graph_of(workspace) == ([], [])
    assert load(workspace, CLEAN).new_nodes == 12


def test_a_later_version_adds_only_what_is_new(workspace):
    load(workspace, CLEAN)
    added = ["Tom Baker", "Acme S.L.", "tom@acme.example"]
    later = as_csv([ROWS[0], added, *reversed(ROWS[1:])]).replace("zoe@", "z.oneil@")
    assert load(workspace, later, "leads (2).csv").new_nodes == 3
    assert labels(workspace, "Person") == ["Inés Pérez", "José Muñoz", "Tom Baker", "Zoë O'Neil"]


def test_namesakes_stay_apart_within_a_file_and_across_files(workspace):
    text = "Name,Email,Role\nAl Roe,a@x.example,cook\nAl Roe,b@y.example,pilot\nAL ROE,a@x.example,owner\n"
    assert "Al Roe" in load(workspace, text).warnings[0]
    assert [each.metadata["role"] for each in workspace.store.graph.select(["Person"])] == [["cook", "owner"], "pilot"]
    load(workspace, "Name,City\nAl Roe,Paris\n", "other.csv")
    load(workspace, "Name,City\nAl Roe,Lima\n", "third.csv")
    assert len(labels(workspace, "Person")) == 4
    with scratch_project() as other:
        assert load(other, text, merge_names=True).types["Person"] == 1


@pytest.mark.parametrize("heading", ["Name", "Director"])
def test_one_name_at_two_companies_is_no_tie_between_them(workspace, heading):
    load(workspace, f"{heading},Company\nAl Roe,Acme\nAl Roe,Birch\nAl Roe,Birch\n")
    assert (labels(workspace, "Person"), labels(workspace, "Organization")) == (["Al Roe"] * 2, ["Acme", "Birch"])


def test_a_sheet_of_people_refers_to_the_sheet_of_companies(workspace):
    people, companies = [["Name", "Company"], ["Ana", "Acme"]], [["Company", "City"], ["Acme", "Lima"]]
    load(workspace, as_xlsx(people, companies), "both.xlsx")
    assert node_named(workspace, "Acme").metadata["city"] == "Lima"


def test_companies_are_told_apart_by_number_or_country(workspace):
    load(
        workspace, "Company,Country,Company number\nAcme,UK,01\nAcme,US,\nAcme Ltd,UK,01\nBirch,UK,n/a\nCedar,UK,n/a\n"
    )
    assert labels(workspace, "Organization") == ["Acme", "Acme", "Birch", "Cedar"]


def test_bad_rows_are_listed_by_line_and_the_rest_comes_in(workspace):
    text = 'Name,Email,Note\nAna,ana@x.example,"two\nlines"\nBo,bo at x,\n\nCy,c@x.es,a,b\n,,stray\nDi,di@x.example\n'
    result = load(workspace, text)
    assert [(each.line, each.left_out) for each in result.bad_rows] == [(4, False), (6, True), (7, True)]
    assert labels(workspace, "Person") == ["Ana", "Bo", "Di"]
    assert node_named(workspace, "Bo").metadata["email_as_typed"] == "bo at x"
    assert node_named(workspace, "Ana").metadata["note"] == "two\nlines"


@pytest.mark.parametrize(
    ("name", "content", "options", "says"),
    [
        ("a.csv", "Email\n" + "a@x.example\n" * 6000 + '"open\nb@x.example\n', {}, "line 6002: A quotation mark"),
        ("a.csv", "", {}, "is empty"),
        ("a.csv", "Name,Email\n", {}, "no rows of data"),
        ("a.csv", "Colour,Size\nred,big\n", {}, '--map "Colour=Person"'),
        ("a.csv", "<!DOCTYPE html><title>Sign in</title>", {}, "web page"),
        ("a.csv", bytes(range(256)) * 20, {}, "not"),
        ("a.csv", "José".encode("cp1252"), {"encoding": "utf-8"}, "--encoding"),
        ("a.csv", CLEAN, {"mapping": {"Emial": "Email"}}, "Did you mean 'Email'"),
        ("a.csv", CLEAN, {"mapping": {"Role": "Persn"}}, "Did you mean 'Person'"),
        ("a.csv", CLEAN, {"subject": "Role"}, "holds no nodes"),
        ("a.xlsx", as_xlsx(ROWS)[:2000], {}, "cannot be opened as a workbook"),
        ("a.xlsx", as_xlsx([["Name"], *[[]] * 3000, {"XFD": "stray"}]), {}, "limit of 30,000,000 cells"),
        ("a.docx", CLEAN, {}, "--format"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_a_broken_file_names_the_cause_and_changes_nothing(workspace, name, content, options, says):
    before = stored_rows(workspace)
    with pytest.raises(InputError) as raised:
        load(workspace, content, name, **options)
    assert says in str(raised.value)
    assert stored_rows(workspace) == before


def test_a_column_of_mostly_bad_addresses_is_still_one_of_addresses(workspace):
    result = load(workspace, "Name,Email\nAna,ask\nBo,bo@\nCy,cy@x.example\n")
    assert (labels(workspace, "Email"), [each.line for each in result.bad_rows]) == (["cy@x.example"], [2, 3])


def test_figures_that_are_codes_or_ambiguous_stay_as_typed(workspace):
    text = "Name;Born;Sum;Zip;Badge\nAna;01/02/1990;1.234;28001;007\n"
    result = load(workspace, text)
    typed_in = {"name": "Ana", "born": "01/02/1990", "sum": "1.234", "zip": "28001", "badge": "007"}
    assert node_named(workspace, "Ana").metadata == typed_in | {"birth_date": "01/02/1990"}
    assert "Born=date:dmy" in result.warnings[0]
    load(workspace, text, mapping={"born": "date:mdy", "3": "number:comma"})
    converted = {"born": "1990-01-02", "birth_date": "1990-01-02", "sum": 1234}
    assert node_named(workspace, "Ana").metadata == typed_in | converted


def test_mapping_corrects_types_relations_and_roles(workspace):
    mapping = {"Who": "Person", "Boat": "Concept:sails", "Mail": "skip", "Mark": "tags", "Why": "notes"}
    load(workspace, 'Who,Boat,Mail,Mark,Why\nAna,Tern,a@x.example,"red, hot",A tip\n', mapping=mapping)
    assert graph_of(workspace)[0][1] == ["Person", "Ana", {"name": "Ana"}, ["red", "hot"], ["A tip"]]
    assert links_of(workspace) == {("Ana", "sails", "Tern")}


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (
            "Nombre;Apellidos;Correo electrónico\nAna;Ruiz Gil;Ana <a@x.example>, b@x.example\n",
            {
                ("Ana Ruiz Gil", "has_correo_electronico", "a@x.example"),
                ("Ana Ruiz Gil", "has_correo_electronico", "b@x.example"),
            },
        ),
        (
            "Name,Employer,Employer phone,Twitter\nAna,Acme,+34 912 345 678,@ana\n",
            {("Ana", "works_at", "Acme"), ("Acme", "has_phone", "+34912345678"), ("Ana", "has_twitter", "twitter:ana")},
        ),
        (
            "Source,Target,Relation\nAna,x.example,Owns\nAna,Bo,knows\n",
            {("Ana", "owns", "x.example"), ("Ana", "knows", "Bo")},
        ),
        (
            "x.example,a@x.example\ny.example,b@y.example\n",
            {("x.example", "has_email", "a@x.example"), ("y.example", "has_email", "b@y.example")},
        ),
    ],
)
def test_other_layouts(workspace, text, links):
    load(workspace, text)
    assert links_of(workspace) == links


@pytest.mark.parametrize(
    ("name", "text", "options", "types"),
    [
        (
            "a.txt",
            "# mine\nhttps://x.example/a,b\n\na@x.example\n10.0.0.1\nRoe, Al\n",
            {},
            {"Url": 1, "Email": 1, "IPAddress": 1, "text": 1},
        ),
        ("a.txt", "Ana Ruiz\nRoe, Al\n", {"type": "Person"}, {"Person": 2}),
        ("a.csv", "Name\nRoe, Al\nDoe, Jo\n", {}, {"Person": 2}),
        ("a.csv", "Domain,From,To\nx.example,2015,2020\n", {}, {"Domain": 1}),
        ("a.csv", "Leads 2024\n\nEmail\na@x.example\n", {}, {"Email": 1}),
        ("a.csv", "Suspects\na@x.example\nb@x.example\n", {}, {"Email": 2}),
        ("a.csv", "url\nhttps://x.example/a,b\nhttps://x.example/c,d\n", {}, {"Url": 2}),
        (
            "a.csv",
            "type,value\nperson,Ana\ncompany,Acme\nemail,a@x.example\n",
            {},
            {"Person": 1, "Organization": 1, "Email": 1},
        ),
        (
            "a.csv",
            "Ana,Acme\nBo,Acme\n",
            {"header": 0, "mapping": {"1": "Person", "2": "company"}},
            {"Person": 2, "Organization": 1},
        ),
    ],
)
def test_lists_and_tables_with_little_to_go_by(workspace, name, text, options, types):
    result = load(workspace, text, name, **options)
    assert (result.types, result.bad_rows) == (types, [])


def test_no_password_becomes_a_field_and_a_deleted_node_stays_deleted(workspace):
    text = "Name,Password,Site\nAna,hunter2,https://ana:hunter2@x.example/\nBo,,https://x.example/\n"
    result = load(workspace, text)
    assert "hunter2" not in str(graph_of(workspace)) + str(result.bad_rows)
    delete(workspace, [f"n{node_named(workspace, 'Bo').id}"])
    assert "stay deleted: 1" in load(workspace, text + "Cy,,\n").warnings[-1]
    assert labels(workspace, "Person") == ["Ana", "Cy"]


def test_the_demos_spreadsheet(workspace, tmp_path):
    result = import_file(workspace, write_leads(tmp_path / "leads.csv", "http://127.0.0.1:8642"))
    assert result.types == {"Person": 3, "Organization": 3, "Email": 2, "Url": 6}
    assert [each.column for each in result.bad_rows] == ["E-mail"]
    assert ("Inés Varga", "affiliated_with", "Tern Freight") in links_of(workspace)


def test_an_import_writes_the_values_that_its_facts_give(workspace):
    load(workspace, "Website\nhttps://a.example/\nhttps://b.example/\n", "sites.csv")
    merge_nodes(workspace, ["n1", "n2"])
    rows = (f"P{n % 110},F{n % 7},p{n % 110}@x.example,https://b.example/,{'red' * (n % 2)},T{n}\n" for n in range(120))
    load(workspace, "Name,Company,Email,Website,Tags,Title\n" + "".join(rows))

    def current():
        return graph_of(workspace), workspace.store.graph.search("T20", None, 10, 0)[1]

    written = current()
    with workspace.store.db.transaction():
        rebuild(workspace.store.db)
    assert written == current()
    assert written[1] == 1
    assert ("P20", "has_website", "https://a.example/") in links_of(workspace)
