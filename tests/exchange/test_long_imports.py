"""An import that outlasts one turn: other writers, a broken file, a stop and a kill."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from graph_explorer import Project
from graph_explorer.exchange.imports import importer, writer
from graph_explorer.model.errors import GxError, InputError
from graph_explorer.store.writing import turns

# Rows 0 and 50 are one person with two cities, and rows 1 and 51 are namesakes.
PEOPLE = "Name,Company,Email,City\n" + "".join(
    f"Ann Roe{at % 50},Firm {at % 7} Ltd,p{at % 50 if at % 2 == 0 else at}@example.org,Town {at}\n" for at in range(60)
)
STOPPED = """import os, sys
from graph_explorer.exchange.imports import writer
from graph_explorer.store.writing import batch, turns
from graph_explorer.cli.main import main
turns.TURN_S, writer._BATCH, finish, calls, number = 0, 40, batch.Batch.finish, [], int(sys.argv.pop(1))
def stopping(self):
    finish(self)
    calls.append(self)
    if len(calls) == 4:
        os.kill(os.getpid(), number)
batch.Batch.finish = stopping
main()"""


@pytest.fixture(autouse=True)
def short_turns(monkeypatch):
    monkeypatch.setattr(turns, "TURN_S", 0)
    monkeypatch.setattr(writer, "_BATCH", 40)
    monkeypatch.setattr(importer, "_TRIED_IN_PLACE_BYTES", 0)


@pytest.fixture
def people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE)
    return tmp_path / "people.csv"


def midway(monkeypatch, act):
    """Calls `act` once, from another thread, while the import reads its fourth batch. It must not have to wait."""
    read, done = importer.file_items, threading.Event()

    def items(context):
        for number, item in enumerate(read(context)):
            if number == 130 and not done.is_set():
                done.set()
                ThreadPoolExecutor().submit(act).result(timeout=30)
            yield item

    monkeypatch.setattr(importer, "file_items", items)


def contents(project):
    db = project._workspace.store.db
    return [
        db.rows("SELECT family, key, label, metadata FROM nodes WHERE visible ORDER BY 1, 2"),
        db.rows("SELECT field, item, value, locator FROM facts WHERE standing ORDER BY 1, 2, 3, 4"),
        db.value("SELECT count(*) FROM visible_links"),
    ]


def test_another_writer_gets_in_and_is_not_counted_or_undone(project, people, monkeypatch):
    seen = []

    def write():
        with Project(project.path) as other:
            other.add(["between.example", "p59@example.org"])
            seen.extend(each.status for each in other.runs().runs)

    midway(monkeypatch, write)
    result = project.import_file(people)
    assert seen == ["finished", "running"]
    assert (result.new_nodes, result.node_count, result.new_links) == (117, 117, 115)
    assert project.runs().runs[-1].notices == []
    project.undo(result.id)
    assert {each.label for each in project.nodes().nodes} == {"between.example", "p59@example.org"}


def test_a_dry_run_and_a_repeat_hold_no_lock_and_write_no_fact(project, people, monkeypatch):
    midway(monkeypatch, lambda: project.add(["during-dry-run.example"]))
    assert project.import_file(people, dry_run=True).new_nodes == 117 and project.nodes().total == 1
    first = project.import_file(people)
    facts = len(contents(project)[1])
    midway(monkeypatch, lambda: project.add(["during-repeat.example"]))
    assert project.import_file(people).repeats == first.id
    assert len(contents(project)[1]) == facts + 1


def test_a_file_that_proves_broken_late_is_undone(project, people, monkeypatch):
    def broken():  # most readers go through the whole file first, and so fail before anything is written
        raise InputError("Line 40 is broken.")

    midway(monkeypatch, broken)
    with pytest.raises(InputError, match=r"Line 40 .* r1, which is now undone"):
        project.import_file(people)
    assert project.nodes().total == 0


def test_a_cancelled_import_is_finished_by_importing_again(project, people, tmp_path, monkeypatch):
    with Project(tmp_path / "whole") as whole:
        whole.import_file(people)
        expected = contents(whole)
    midway(monkeypatch, lambda: project._workspace.store.runs.request_cancel(1))
    with pytest.raises(GxError, match="r1 holds only a part"):
        project.import_file(people)
    assert 0 < project.nodes().total < 117
    assert project.import_file(people).id == "r1" and contents(project) == expected


@pytest.mark.skipif(os.name == "nt", reason="It sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_stopped_import_says_so_and_is_resumed_without_its_file(project, gx, people, tmp_path, name):
    with Project(tmp_path / "whole") as whole:
        whole.import_file(people, mapping={"City": "field:town"})
        expected = contents(whole)
    arguments = [int(signal.Signals[name]), "import", people, "--map", "City=field:town", "--project", project.path]
    stopped = subprocess.run([sys.executable, "-c", STOPPED, *map(str, arguments)], capture_output=True, text=True)
    assert stopped.returncode and (name == "SIGKILL" or "gx resume r1" in stopped.stderr)
    people.unlink()
    [run] = project.runs().runs
    assert run.status == "interrupted" and "only a part" in run.notices[0] and 0 < project.nodes().total < 117
    project.undo("r1")
    assert project.nodes().total == 0
    project.redo("r1")
    gx("resume")
    [run] = project.runs().runs
    assert (run.status, run.notices) == ("finished", []) and contents(project) == expected
