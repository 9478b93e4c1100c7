import gzip
import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from graph_explorer.model.errors import GxError, InputError

UN = """<?xml version="1.0"?><CONSOLIDATED_LIST dateGenerated="2020-02-03T00:00:00Z"><INDIVIDUALS><INDIVIDUAL>
<FIRST_NAME>DMITRY</FIRST_NAME><SECOND_NAME>PAVLOVICH</SECOND_NAME><THIRD_NAME>VORKUNOV</THIRD_NAME>
<REFERENCE_NUMBER>XXi.001</REFERENCE_NUMBER><INDIVIDUAL_DATE_OF_BIRTH><TYPE_OF_DATE>BETWEEN</TYPE_OF_DATE>
<FROM_YEAR>1960</FROM_YEAR><TO_YEAR>1964</TO_YEAR></INDIVIDUAL_DATE_OF_BIRTH></INDIVIDUAL></INDIVIDUALS></CONSOLIDATED_LIST>"""
SDN = (
    '7,"TARKHUNI, Abdul Karim","individual","X"'
    + ",-0- " * 7
    + ',"DOB 02 Mar 1971; Passport K1234567 (Libya)."\r\n\x1a'
)
ALT = '7,1,"aka","QELMAN, Sabir",-0- \r\n\x1a'
FTM = [
    {"id": "q-1", "schema": "Company", "properties": {"name": ["Brelvane Shipping Ltd"]}, "target": True},
    {"id": "q-2", "schema": "Person", "properties": {"name": ["Ilse Marrowby"]}, "target": False},
]
OWN = "Ref;Nombre;Apellidos;Fecha de nacimiento\nA1;Núria;Vallcorba Ferrán;25/03/1980\n"


def write(folder, name, text):
    (folder / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return folder / name


def hits(result):
    return {(each.node.label, each.source, each.entry.id) for each in result.candidates}


def test_every_format_is_searched_whatever_the_spelling(project, tmp_path):
    texts = {"b.csv": ALT, "c.xml.gz": UN, "a.csv": SDN, "ftm.json": "\n".join(map(json.dumps, FTM)), "own.csv": OWN}
    project.lists_add([write(tmp_path, *each) for each in texts.items()])
    expected = {
        ("Vorkunof Dmitri", "un", "XXi.001"),
        ("Vrokunov Dnitry Pavlovich", "un", "XXi.001"),
        ("Дмитрий Воркунов", "un", "XXi.001"),
        ("Abdulkarim Tarkhuni", "ofac", "7"),
        ("S. Qelman", "ofac", "7"),
        ("Brelvane Shiping Limited", "ftm", "q-1"),
        ("Nuria Vallcorba", "own", "A1"),
    }
    result = project.screen([*(each[0] for each in expected), "Ilse Marrowby", "Dmitry Orlov"])
    assert (hits(result), result.screened) == (expected, 9)
    entries = {each.source: each.entry for each in result.candidates}
    assert Path(entries["un"].capture.path).read_text() == UN
    assert entries["un"].fields["birth_date"] == ["1960", "1961", "1962", "1963", "1964"]
    assert (entries["ofac"].fields["passport_number"], entries["own"].fields["birth_date"]) == (
        "K1234567",
        "1980-03-25",
    )
    unmatched = project.show_run(result.id).tasks[-1]
    assert unmatched.outcome == "empty"
    assert "un of 2020-02-03" in unmatched.message
    assert any("un is old" in each for each in result.warnings)
    assert [each.outcome for each in project.run("screen_lists", ["S. Qelman", "Dmitry Orlov"]).tasks] == [
        "ok",
        "empty",
    ]


def test_a_list_that_failed_never_gives_no_match(project, tmp_path):
    for name, text in {"un.xml": UN[:-30], "sdn.csv": SDN[:-20], "alt.csv": ALT, "page.csv": "<html>"}.items():
        with pytest.raises(InputError, match=name):
            project.lists_add(write(tmp_path, name, text))
    with pytest.raises(InputError, match="No watchlist is loaded"):
        project.screen(["Dmitry Vorkunov"])
    [loaded] = project.lists_add(write(tmp_path, "un.xml", UN)).lists
    with pytest.raises(InputError):
        project.lists_add(write(tmp_path, "un.xml", UN[:-30]))
    assert hits(project.screen(["Dmitry Vorkunov"])) == {("Dmitry Vorkunov", "un", "XXi.001")}
    (Path(loaded.files[0].path).parents[2] / "un.db").write_bytes(b"broken" * 100)
    with pytest.raises(GxError, match="cannot be read"):
        project.screen(["Dmitry Vorkunov"])
    assert project.run("screen_lists", ["Dmitry Vorkunov"]).tasks[0].outcome == "failed"
    assert project.lists().damaged == ["un"]
    assert project.lists_remove("un").damaged == []


def test_a_hit_leaves_the_queue_when_its_entry_leaves_the_list(project, tmp_path):
    project.lists_add(write(tmp_path, "own.txt", "Dmitry Vorkunov\nSabir Qelman\n"))
    [hit] = project.screen(["Dmitry Vorkunov"]).candidates
    project.lists_add(write(tmp_path, "own.txt", "Ilse Marrowby\nSabir Qelman\n"))
    assert project.screen([hit.node.id]).candidates == []
    assert project._workspace.store.candidates.select() == []


def test_a_second_column_of_names_is_reported_as_not_searched(project, tmp_path):
    project.lists_add(write(tmp_path, "own.csv", "company,director\nBrelvane Ltd,Ilse Marrowby\n"))
    result = project.screen(["Brelvane Limited", "Ilse Marrowby"])
    assert hits(result) == {("Brelvane Limited", "own", "row 2")}
    assert "director are not searched" in result.warnings[0]


def test_a_list_is_downloaded_and_a_failed_download_changes_nothing(project, tmp_path):
    write(tmp_path, "list.xml", UN)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/list.xml"
        project.lists_add(url)
        with pytest.raises(GxError, match="404"):
            project.lists_add(f"{url}.gone", "un")
        server.shutdown()
    assert [(each.name, each.entries, each.files[0].url) for each in project.lists().lists] == [("un", 1, url)]


def test_a_node_of_the_wrong_type_is_still_found(project, tmp_path):
    project.lists_add([write(tmp_path, "a.csv", SDN), write(tmp_path, "ftm.json", json.dumps(FTM[0]))])
    with pytest.raises(InputError, match="no person or organisation"):
        project.screen()
    project.add(["Brelvane Shipping Ltd"], type="Person")
    project.add(["Abdul Karim Tarkhuni", "Abdul Karim Tarkhuni Ltd"], type="Organization")
    result = project.screen()
    assert hits(result) == {("Brelvane Shipping Ltd", "ftm", "q-1"), ("Abdul Karim Tarkhuni", "ofac", "7")}
    assert all("type may be wrong" in each.reasons[-1] and each.score >= 0.7 for each in result.candidates)


def test_a_hit_opens_the_list_at_its_line(project, tmp_path):
    from graph_explorer.operations.provenance.sources import open_source

    project.lists_add([write(tmp_path, "own.csv", "name\nIlse Marrowby\nSabir Qelman\n")], name="own")
    project.lists_add([write(tmp_path, "ftm.json", "\n".join(map(json.dumps, FTM[::-1])))])
    for name in ("Brelvane Shipping", "Sabir Qelman"):
        [entry] = [each.entry for each in project.screen([name]).candidates]
        opened = open_source(project._workspace, entry.capture.sha256, entry.capture.captured_at, locator=entry.locator)
        [line] = [each.text for each in opened.passages if each.marked]
        assert name in line and "Marrowby" not in line


def test_owners_show_listed_controllers_officers_and_past_owners(project, tmp_path):
    names = ["Sabir Qelman", "Ilse Marrowby", "Dmitry Vorkunov", "Ann Roe", "Bo Lin"]
    project.lists_add([write(tmp_path, "own.txt", "\n".join(names[:3]))])
    project.add(["Clean Ltd", "Tern Ltd"], type="Organization")
    project.add(names, type="Person")
    project.link("n3", "n2", "controls")
    project.link("n2", "n4", "has_director")
    project.link("n5", "n2", "owns", {"share": 60, "end": "2020"})
    project.link("n6", "n2", "controls")
    project.link("n7", "n2", "officer_of")
    project.screen()
    first, _ = project.owner_summary(all="Organization").companies
    assert [(each.node.id, each.role.split(" Tern")[0], each.list_status) for each in first.related] == [
        ("n3", "controls", "candidate"),
        ("n4", "is an officer of", "candidate"),
        ("n5", "held shares of", "candidate"),
        ("n6", "controls", "no_match"),
    ]
