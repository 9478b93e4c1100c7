"""Nothing that happens beside the product loses a write, hides an alteration or keeps what was erased."""

import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from graph_explorer import InputError, Project
from graph_explorer.home.database import Database
from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.operations.logins.profiles import delete_profile
from graph_explorer.operations.provenance.sources import open_source
from tests.support.site import page

TABLE = ["CREATE TABLE a (x)"]


def read_with_sqlite3(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("SELECT count(*) FROM a").fetchall()


def copy_the_files(path):
    shutil.copytree(path.parent, path.parent.with_name("copy"))


def start_writer(path, value):
    script = f"""
import pathlib
from graph_explorer.home.database import Database
db = Database(pathlib.Path({str(path)!r}), {TABLE!r})
print(flush=True)
with db.transaction():
    db.execute("INSERT INTO a VALUES ({value})")
db.close()"""
    writer = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE)
    writer.stdout.readline()
    return writer


@pytest.mark.parametrize("meddle", [read_with_sqlite3, copy_the_files])
def test_closing_the_file_elsewhere_in_the_process_loses_no_write(tmp_path, meddle):
    (path := tmp_path / "db" / "x.db").parent.mkdir()
    db = Database(path, TABLE)
    db.execute("INSERT INTO a VALUES (1)")
    meddle(path)
    assert start_writer(path, 2).wait() == 0
    db.execute("INSERT INTO a VALUES (3)")
    assert start_writer(path, 4).wait() == 0
    assert db.rows("SELECT x FROM a") == [(1,), (2,), (3,), (4,)]
    db.close()
    assert not path.with_name("x.db-wal").exists()
    assert Database(path, TABLE).rows("SELECT x FROM a") == [(1,), (2,), (3,), (4,)]


def test_closing_the_file_during_a_transaction_lets_no_second_writer_in(tmp_path):
    db = Database(tmp_path / "x.db", TABLE)
    with db.transaction():
        db.execute("INSERT INTO a VALUES (1)")
        read_with_sqlite3(db.path)
        writer = start_writer(db.path, 2)
        with pytest.raises(subprocess.TimeoutExpired):
            writer.wait(0.3)
    assert writer.wait() == 0
    assert db.rows("SELECT x FROM a") == [(1,), (2,)]


def test_the_log_is_folded_in_when_other_threads_have_ended(tmp_path):
    db = Database(tmp_path / "x.db", TABLE)
    thread = threading.Thread(target=db.execute, args=["INSERT INTO a VALUES (1)"])
    thread.start()
    thread.join()
    db.close()
    assert not (tmp_path / "x.db-wal").exists()


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("step", ["purge_files.backups", "purge_files._remove_traces", "store.Database.rewrite"])
@pytest.mark.parametrize("is_reopened", [True, False])
def test_an_interrupted_purge_can_be_finished(project, monkeypatch, capsys, step, is_reopened):
    project.add(["Quokka Roe", "Bo Li"], "Person")
    (project.path / "graph.db.v0.bak").write_text("quokka")
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(f"graph_explorer.store.{step}", interrupt)
        project.purge("n1")
    if is_reopened and step != "purge_files.backups":
        with Project(project.path) as reopened:
            assert [node.id for node in reopened.nodes().nodes] == ["n2"]
        assert "The purge of n1 had been interrupted. It is now finished." in capsys.readouterr().err
    else:
        assert project.purge("n1").purged
    files = (file for file in project.path.rglob("*") if file.is_file())
    assert [file.name for file in files if b"quokka" in file.read_bytes().lower()] == []
    with pytest.raises(InputError, match="n9"):
        project.purge("n9")


def test_deleting_a_profile_removes_what_a_killed_save_left(project):
    profiles = Profiles(Home())
    for name in ("work", "work.json.b"):
        profiles.write(name, b'{"cookies": [], "origins": []}')
    for name in (".work.json.ab12_xyz.partial", ".ab12_xyz.partial", ".work.json.b.json.ab12_xyz.partial"):
        (profiles.home.profiles / name).write_text("cookie")
    delete_profile(project._workspace, "work")
    assert [file.name for file in profiles.home.profiles.glob("*.partial")] == [".work.json.b.json.ab12_xyz.partial"]


def test_an_altered_file_is_kept_and_reported_when_its_bytes_come_again(project, site):
    url = site.serve("/", page("<p>An ordinary page about the harbour and its berths.</p>"))
    captures = {each.kind: each for each in project.run("fetch_webpage", [url]).tasks[0].captures}
    text, dom = captures["text"], captures["dom"]
    (project.path / text.path).write_text("forged")
    opened = open_source(project._workspace, dom.sha256, dom.captured_at, "n1")
    assert [(each.sha256, each.problem) for each in opened.problems] == [(text.sha256, "changed")]

    [task] = project.run("fetch_webpage", [url]).tasks
    assert "had been altered on disk" in task.warnings[0]
    assert "berths" in (project.path / text.path).read_text()
    [damage] = project.verify().problems
    assert (damage.restored, (project.path / damage.path).read_text()) == (True, "forged")
    (project.path / damage.path).unlink()
    assert project.verify().ok
