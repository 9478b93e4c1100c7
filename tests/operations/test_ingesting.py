"""A folder becomes documents: once each, with their parts, and with nothing passed over in silence."""

import io
import json
import os
import sys
import zipfile
from email.message import EmailMessage

import pytest
import pyzipper
from PIL import Image

from graph_explorer import Project
from graph_explorer.cli.run_output import print_run
from graph_explorer.ingest import listing
from graph_explorer.runs.ingesting import reading
from graph_explorer.runs.ingesting.execution import IngestExecution
from tests.support.site import Reply

NOTE = b"The dredging contract went to Brelvane."
CARD = "BEGIN:VCARD\nVERSION:3.0\nN:Roe;Inés\nORG:Alder SL;Sales\nEMAIL:ines@alder.example\nTEL:12\nEND:VCARD\n"
PASSWORD = "tide-and-quay"


def zipped(members, password=None):
    file = io.BytesIO()
    with pyzipper.AESZipFile(file, "w", encryption=password and pyzipper.WZ_AES) as archive:
        archive.setpassword(password and password.encode())
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def mail():
    message = EmailMessage()
    message["From"], message["To"] = "Inés Roe <ines@alder.example>", "tom@hull.example"
    message["Date"], message["Subject"] = "Tue, 4 Mar 2025 09:30:00 +0100", "Berths"
    message.set_content("See the note.")
    message.add_attachment(NOTE, "application", "octet-stream", filename="attached.txt")
    return bytes(message)


def photo():
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x0110], exif[0x8825] = "Quay 7", {1: "S", 2: (33.0, 30.0, 0.0), 3: "W", 4: (70.0, 15.0, 0.0)}
    Image.new("RGB", (8, 8)).save(file, "JPEG", exif=exif)
    return file.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def documents(project):
    return {node.label: node for node in project.nodes(type="Document").nodes}


def links(project, node):
    return {(each.relation, each.node.label): each.fields for each in project.show(node.id).links}


@pytest.fixture(autouse=True)
def one_reader_and_no_ocr(monkeypatch):
    monkeypatch.setenv("GX_OCR", "false")
    monkeypatch.setattr("graph_explorer.ingest.pool.core_count", lambda: 1)


def test_a_folder_is_read_once_exported_without_its_place_and_undone(project, tmp_path, gx, monkeypatch):
    files = {"a/note.txt": NOTE, "b/.copy": NOTE, "m.eml": mail(), "p.jpg": photo(), "c.vcf": CARD.encode()}
    folder = write(tmp_path / "leak", files | {"z.zip": zipped({"in/m.eml": files["m.eml"], "../up.txt": b"Cranes"})})
    run = project.ingest([folder, folder / "a"])
    assert [(task.outcome, task.complete) for task in run.tasks] == [("ok", True)] * 6
    note, copy, card, letter, picture, archive = (task.target for task in run.tasks)
    places = ["a/note.txt", "b/.copy", "m.eml/attached.txt", "z.zip/in/m.eml/attached.txt"]
    assert note.id == copy.id and sorted(each.replace(os.sep, "/") for each in note.metadata["paths"]) == [
        f"{folder.as_posix()}/{each}" for each in places
    ]
    sent = {"date": "2025-03-04T09:30:00+01:00", "name": "Inés Roe", "role": "from"}
    assert links(project, letter)["sent_by", "ines@alder.example"] == sent
    assert {("sent_to", "tom@hull.example"), ("contains", note.label)} < links(project, letter).keys()
    assert links(project, archive)["contains", "up.txt"]["name"] == "../up.txt"
    assert picture.metadata["camera"] == "Quay 7" and ("taken_at", "-33.500000, -70.250000") in links(project, picture)
    [person] = project.nodes(type="Person").nodes
    assert person.label == "Inés Roe" and person.metadata["phone"] == "12"
    assert {("works_at", "Alder SL"), ("has_email", "ines@alder.example")} < links(project, person).keys()
    assert [node.id for node in project.find("dredging").nodes] == [note.id]
    assert not project.show(note.id).conflicts and project.verify().ok
    assert project.run("extract_domain", [card.id]).tasks[0].outcome == "refused"

    for name in ("out.json", "out.csv", "out.ftm.json", "out.wacz", "out.html"):
        gx("report" if name.endswith("html") else "export", str(tmp_path / name), "--project", str(project.path))
        text = (tmp_path / name).read_bytes()
        if name.endswith("wacz"):
            text = b"".join(map(zipfile.ZipFile(io.BytesIO(text)).read, zipfile.ZipFile(io.BytesIO(text)).namelist()))
        assert b"leak/m.eml" in text and tmp_path.name.encode() not in text, name
    with Project(tmp_path / "other") as other:
        other.import_file(tmp_path / "out.json")
        assert documents(other).keys() == documents(project).keys()

    monkeypatch.setattr(reading.JobReader, "_read", None)  # known bytes are not read again
    moved = project.ingest(write(tmp_path / "moved", {"z.zip": (folder / "z.zip").read_bytes()}))
    assert moved.outcomes == {"ok": 1} and len(documents(project)) == 6
    project.undo(run.id)
    [left] = project.find("dredging").nodes
    assert len(left.metadata["paths"]) == 1 and ("sent_by", "ines@alder.example") in links(project, letter)
    project.undo(moved.id)
    assert [node.id for node in project.nodes().nodes] == []


@pytest.mark.skipif(sys.platform != "linux", reason="It needs links, pipes, and names that are not text")
def test_what_is_not_read_is_named_and_tried_again(project, tmp_path, gx, monkeypatch):
    locked = zipped({"locked.zip": zipped({"secret.txt": b"Offshore ledger"}, PASSWORD), "open.txt": b"Open"})
    write(tmp_path, {"outside.txt": b"Private"})
    files = {"denied.txt": b"Denied", "n\udcf1.txt": NOTE, "odd.bin": bytes(range(256)), "outer.zip": locked}
    folder = write(project.path, files)
    for name, target in {"broken": "gone", "inward": "n\udcf1.txt", "loop": ".", "outward": "../outside.txt"}.items():
        (folder / name).symlink_to(target)
    os.mkfifo(folder / "pipe")

    def deny(path, *rest):
        if path.name == "denied.txt":
            raise PermissionError(13, "Permission denied")
        return listing.open_file(path, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(reading, "open_file", deny)
        run = gx.json("ingest", str(folder), "--project", str(folder), "--password", "wrong-guess", expect=1)
    ended = {task["params"]["path"].rpartition("/")[2]: (task["outcome"], task["complete"]) for task in run["tasks"]}
    assert ended == dict.fromkeys(["broken", "denied.txt", "odd.bin"], ("failed", False)) | {
        "inward": ("ok", True),
        "loop": ("empty", True),
        "n\\xf1.txt": ("ok", True),
        "outer.zip": ("ok", False),
        "outward": ("refused", False),
        "pipe": ("refused", False),
    }
    assert "graph.db" in run["notices"][0] and "secret.txt" in json.dumps(run["tasks"])
    assert documents(project)["denied.txt"].metadata["unread"] == "not_opened"

    assert project.resume(password=PASSWORD).incomplete == 0
    assert [node.label for node in project.find("offshore").nodes] == ["secret.txt"]
    now = project.nodes(type="Document").nodes
    assert [node.label for node in now if "unread" in node.metadata] == ["odd.bin"] and len(now) == 7
    stored = b"".join(each.read_bytes() for each in tmp_path.rglob("*") if each.is_file())
    assert PASSWORD.encode() not in stored and b"wrong-guess" not in stored
    for bad in ("nowhere", folder / "evidence", os.environ["GX_HOME"]):
        gx("ingest", str(bad), "--project", str(folder), expect=2)


def test_a_run_that_stops_inside_an_archive_is_resumed(project, tmp_path, monkeypatch):
    folder = write(tmp_path / "leak", {"z.zip": zipped({f"{n}.txt": f"Crane {n}" for n in range(5)})})
    with monkeypatch.context() as patch:
        patch.setattr(IngestExecution, "_stopping", lambda _: bool(documents(project)))
        assert project.ingest(folder).status == "interrupted"
    assert project.find("crane").total == 0
    assert project.resume().outcomes == {"ok": 1} and project.find("crane").total == 5


def test_a_download_and_a_file_with_its_bytes_are_one_document_while_they_agree(project, site, tmp_path):
    def serve(path, data):
        return site.serve(path, Reply(data, headers={"Content-Type": "text/csv"}))

    first, second = b"berth,holder\n1,Alder\n", b"berth,holder\n2,Hull\n"
    project.run("fetch_webpage", [serve("/before.csv", first)])
    project.ingest(write(tmp_path / "leak", {"first.csv": first, "second.csv": second}))
    for _ in range(2):
        project.run("fetch_webpage", [serve("/after.csv", second)])
    assert {label: len(node.metadata["paths"]) for label, node in documents(project).items()} == {
        "before.csv": 1,
        "after.csv": 1,
    }
    assert project.diff().changes == []
    project.run("fetch_webpage", [serve("/before.csv", second)])
    assert sorted(documents(project)) == ["after.csv", "before.csv", "first.csv"]
    assert ("same_bytes_as", "before.csv") in links(project, documents(project)["after.csv"])
    packed = site.serve("/mail.zip", Reply(zipped({"m.eml": mail()}), headers={"Content-Type": "application/zip"}))
    [task] = project.run("fetch_webpage", [packed]).tasks
    assert {"Berths", "attached.txt", "ines@alder.example"} < {node.label for node in task.nodes}
    assert ("contains", "Berths") in links(project, task.target) and project.nodes(type="Document").total == 6
    assert not project.show(task.target.id).conflicts


def test_a_party_with_no_address_is_one_person_within_a_mailbox_or_a_folder(tmp_path):
    def sent(subject):
        return f"From: Inés Roe\nSubject: {subject}\n\nHello.\n".encode()

    files = {"a/1.eml": sent(1), "a/2.eml": sent(2), "a/other.zip": zipped({"x/3.eml": sent(3), "y/4.eml": sent(4)})}
    with Project(tmp_path / "project") as project:
        project.ingest(write(tmp_path / "leak", files))
        senders = [{label for _, label in links(project, each)} for each in project.nodes(type="Person").nodes]
    assert sorted(map(sorted, senders)) == [["1.eml", "2.eml"], ["3", "4"]]


def test_the_command_names_every_file_that_was_not_read(tmp_path, capsys):
    with Project(tmp_path / "project") as project:
        print_run(
            project.ingest(write(tmp_path / "leak", {f"{n}.bin": bytes(range(256)) * (n + 1) for n in range(45)}))
        )
    assert capsys.readouterr().out.count(".bin") == 45
