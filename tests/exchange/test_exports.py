import base64
import csv
import hashlib
import json

import networkx
import openpyxl
import pytest

from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation, Reading, Value
from graph_explorer.model.errors import InputError
from graph_explorer.operations.files.exporting import export_graph
from graph_explorer.operations.files.importing import import_file
from graph_explorer.operations.graph import edits
from graph_explorer.operations.provenance.evidence import verify_project
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.observation import Observer
from tests.support.exchanging import load, scratch_project
from tests.support.site import page

NAME = 'Zoë "Z" O\'Neil'
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", "x;=1+1"]
JOBS = [{"firm": "Acme", "role": "Clerk\nand cook"}, {"firm": "Birch", "role": None}]
URL, AT = "https://x.example/zoe", "2025-03-04T05:06:07.000Z"


@pytest.fixture(scope="module")
def workspace():
    """n1 a person, n2 her employer, n3 her address, n4 a page captured while logged in."""
    with scratch_project() as opened:
        load(opened, 'Name,Employer,Email,Role,Age\n"Zoë ""Z"" O\'Neil",Acme,zoe@x.example,Clerk,41\n')
        edits.set_fields(opened, "n1", {"=heading": "x", **{f"f{at}": each for at, each in enumerate(FORMULAS)}})
        edits.add_nodes(opened, [URL])
        edits.link_nodes(opened, "n4", "n1", "about")
        store, html = opened.store, b"<p class=me>Signed in as Robin Reporter</p><h1>Zoe</h1>"
        seen = {"url": URL, "captured_at": AT, "profile": "work", "logged_in": True}
        dom = Capture(kind="dom", sha256=store.evidence.put(html), size=len(html), media_type="text/html", **seen)
        claims = [Reading(Visit(final_url=URL, status=200, captures=(dom,), **seen), type="Webpage", label="Zoe")]
        claims += [Value("jobs", each, Citation(dom, "li"), many=True) for each in JOBS]
        claims += [Value("viewer", "Robin Reporter", Citation(dom, ".me"))]
        observer = Observer(run=store.runs.add_run("enricher", "read", "person"), origin="enricher", node=4)
        with store.observe(observer) as observation:
            ClaimWriter(observation, opened.types, "page").write(claims)
        yield opened


def rows_of(file, **dialect):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.reader(opened, **dialect))


def test_csv_has_a_row_for_each_node_with_its_records_links_and_source(workspace, tmp_path):
    export_graph(workspace, tmp_path / "pages.csv", type="Url")
    header, row = rows_of(tmp_path / "pages.csv")
    cells = dict(zip(header, row, strict=True))
    assert (cells["label"], json.loads(cells["jobs"]), cells["links"]) == ("Zoe", JOBS, f"about → {NAME} [n1]")
    assert (cells["source_url"], cells["source_time"]) == (URL, AT)


def test_no_cell_is_a_formula(workspace, tmp_path):
    export_graph(workspace, tmp_path / "all.csv")
    export_graph(workspace, tmp_path / "all.xlsx")
    cells = [cell for separator in ",;" for row in rows_of(tmp_path / "all.csv", delimiter=separator) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "\t"))]
    in_excel = [cell for sheet in openpyxl.load_workbook(tmp_path / "all.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in in_excel if cell.value in FORMULAS} == {"s"}
    assert set(FORMULAS) <= {cell.value for cell in in_excel}


def test_excel_has_sheets_for_types_records_and_links(workspace, tmp_path):
    export_graph(workspace, tmp_path / "all.xlsx")
    book = openpyxl.load_workbook(tmp_path / "all.xlsx")
    assert book.sheetnames == ["Person", "Organization", "Email", "Webpage", "Webpage.jobs", "Links"]
    person = dict(zip(*book["Person"].values, strict=True))
    assert (person["label"], person["age"], person["source_url"]) == (NAME, 41, "file:leads.csv")
    assert list(book["Webpage.jobs"].values)[1:] == [("n4", "Zoe", *job.values(), URL, AT) for job in JOBS]
    assert list(book["Links"].values)[1][:6] == ("n1", NAME, "works_at", "n2", "Acme", "Clerk")


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_networkx_reads_the_graph_files(workspace, tmp_path, format):
    export_graph(workspace, tmp_path / "graph", format)
    graph = getattr(networkx, f"read_{format}")(tmp_path / "graph")
    assert (graph.is_directed(), sorted(graph.edges())) == (True, [("n1", "n2"), ("n1", "n3"), ("n4", "n1")])
    assert [graph.nodes["n1"][name] for name in ("label", "type", "age")] == [NAME, "Person", 41]
    assert [graph.edges["n1", "n2"][name] for name in ("label", "role")] == ["works_at", "Clerk"]
    assert json.loads(graph.nodes["n4"]["jobs"]) == JOBS


def test_followthemoney_uses_its_own_vocabulary(workspace, tmp_path):
    export_graph(workspace, tmp_path / "aleph.ftm.json")
    entities = [json.loads(line) for line in (tmp_path / "aleph.ftm.json").read_bytes().splitlines()]
    schemata = ["Person", "Organization", "Note", "HyperText", "Employment", "UnknownLink", "Documentation"]
    assert [each["schema"] for each in entities] == schemata
    person, firm, job = entities[0], entities[1], entities[4]["properties"]
    assert (person["properties"]["name"], person["properties"]["email"]) == ([NAME], ["zoe@x.example"])
    assert "age: 41" in person["properties"]["notes"]
    assert (job["employee"], job["employer"], job["role"]) == ([person["id"]], [firm["id"]], ["Clerk"])


@pytest.mark.parametrize(
    ("chosen", "counts", "logged_in"),
    [
        ({}, (4, 3), True),
        ({"type": "Person"}, (1, 0), False),
        ({"run": "r1"}, (3, 2), False),
        ({"around": "n2"}, (2, 1), False),
        ({"around": "n2", "depth": 2}, (4, 3), True),
        ({"around": "n1", "type": "Webpage"}, (1, 0), True),
    ],
)
def test_every_format_covers_the_selection_and_warns_of_a_login(workspace, tmp_path, chosen, counts, logged_in):
    for extension in ("csv", "xlsx", "graphml", "gexf", "ijson", "json"):
        result = export_graph(workspace, tmp_path / f"part.{extension}", **chosen)
        assert (result.node_count, result.link_count) == counts
        assert any("logged in" in each for each in result.warnings) == logged_in


def test_redaction_masks_the_copies_and_lists_both_hashes(workspace, tmp_path):
    options = {"redact_selectors": [".me"], "redact_texts": ["Robin Reporter"]}
    for extension in ("csv", "graphml", "gexf", "ijson", "json"):
        result = export_graph(workspace, tmp_path / f"out.{extension}", **options)
        assert b"Robin" not in (tmp_path / f"out.{extension}").read_bytes()
    document = json.loads((tmp_path / "out.json").read_bytes())
    copies = {each["sha256"]: base64.b64decode(each["base64"]) for each in document["evidence"]}
    assert b"Robin" not in b"".join(copies.values())
    (masked,) = (each for each in document["captures"] if each["kind"] == "dom")
    assert hashlib.sha256(copies[masked["sha256"]]).hexdigest() == masked["sha256"]
    assert b"Robin" in workspace.store.evidence.read(masked["original_sha256"])
    assert (masked["original_sha256"], masked["sha256"]) in [
        (c.original_sha256, c.exported_sha256) for c in result.redacted
    ]
    with scratch_project() as other:
        assert "redacted" in import_file(other, tmp_path / "out.json").warnings[-1]
        assert verify_project(other).ok


@pytest.mark.parametrize(
    ("name", "options", "says"),
    [
        ("a.doc", {}, "--format"),
        ("a.csv", {"type": "Persn"}, "Did you mean 'Person'"),
        ("a.csv", {"run": "r99"}, "no run r99"),
        ("project/graph.db", {"format": "json"}, "belongs to the project"),
    ],
)
def test_a_bad_request_writes_nothing(workspace, name, options, says):
    before = sorted(workspace.folder.parent.glob("*"))
    with pytest.raises(InputError, match=says):
        export_graph(workspace, workspace.folder.parent / name, **options)
    assert sorted(workspace.folder.parent.glob("*")) == before


def test_the_commands_go_from_a_spreadsheet_through_a_run_to_a_table(gx, site, tmp_path):
    site.serve("/ana", page("<p>Ana sails the Tern.</p>" * 20, title="About Ana"))
    leads = tmp_path / "leads.csv"
    leads.write_text(f"Who;Page;Mail\nAna;{site.url('/ana')};ana@x.example\nBo;;bo@x.example\nCy;;none yet\n")
    shown = gx("import", leads, "--map", "Who=Person").stdout
    assert "line 4, Mail:" in shown
    assert "r1 added 6 new nodes and 3 new links" in shown
    run = gx.json("run", "fetch_webpage", site.url("/gone"), "--from", leads, expect=1)
    assert [task["outcome"] for task in run["tasks"]] == ["failed", "ok"]
    assert gx.json("export", tmp_path / "pages.csv", "--run", "r2", "--type", "Url")["node_count"] == 2
    header, *rows = rows_of(tmp_path / "pages.csv")
    read, gone = (dict(zip(header, row, strict=True)) for row in rows)
    assert (read["title"], read["source_url"], read["last_problem"]) == ("About Ana", site.url("/ana"), "")
    assert gone["last_problem"].startswith("fetch_webpage: failed.")
