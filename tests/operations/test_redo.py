"""Undoing and redoing every kind of run, and saying what it was."""
# ruff: noqa: F811

import json
import shutil
from pathlib import Path

import pytest

from graph_explorer import InputError, Project, Value
from graph_explorer.messages import Audience, worded
from graph_explorer.operations.teaching.type_runs import record_types_change
from tests.mcp.conftest import tools, workspace  # noqa: F401
from tests.support.scripted import graph_of


def test_every_kind_of_run_goes_back_and_forth(project, observe, tmp_path):
    (tmp_path / "staff.csv").write_text("Name,Company\nTom Berrow,Wren Ltd\n")
    (tmp_path / "memo.txt").write_text("The harbour contract")

    def read(title):
        return lambda: observe(["a.example"], lambda node, ctx, cite: [Value("title", title, cite)]).id

    steps = [
        lambda: project.add(["Olena Marchuk", "Marchuk, Olena", "Ana Ruiz"], "Person").run,
        lambda: project.review_accept([project.review().candidates[0].id]).run,
        lambda: project.import_file(tmp_path / "staff.csv").id,
        read("First"),
        read("Second"),
        lambda: project.ingest([tmp_path / "memo.txt"]).id,
        lambda: project.merge(["n3", "n4"]).run,
        lambda: project.set("n3", type="Organization").run,
        lambda: project.delete(["n5"]).run,
    ]
    states, runs = [graph_of(project)], []
    for step in steps:
        runs.append(step())
        states.append(graph_of(project))
    assert len(set(map(repr, states))) == len(states)
    for run, state in zip(runs[::-1], states[-2::-1], strict=True):
        project.undo(run)
        assert graph_of(project) == state
    for run, state in zip(runs, states[1:], strict=True):
        redone = project.redo()
        assert (redone.id, redone.status, graph_of(project)) == (run, "finished", state)
    assert project.find("harbour").total == 1
    for attempt in (project.redo, lambda: project.redo("r1")):
        with pytest.raises(InputError, match="nothing to redo"):
            attempt()


def test_what_came_later_still_outranks_a_redone_run(project):
    project.add(["Olena Marchuk", "Marchuk, Olena"], "Person")
    first = project.undo(project.set("n1", {"job_title": "clerk"}).run).id
    project.set("n1", {"job_title": "pilot"})
    project.redo(first)
    assert project.show("n1").metadata["job_title"] == "pilot"
    accepted = project.undo(project.review_accept([project.review().candidates[0].id]).run)
    assert accepted.description == "accept the match of “Olena Marchuk” with “Marchuk, Olena”"
    rejected = project.review_reject(["c1"]).run
    with pytest.raises(InputError, match=f"Undo {rejected} first"):
        project.redo(accepted.id)


@pytest.mark.parametrize(("undone", "redone"), [("r1 r2", "r1"), ("r2 r1", "r2")])
def test_a_file_that_two_runs_met_has_its_text_after_either_is_redone(project, tmp_path, undone, redone):
    for name in ("memo.txt", "copy.txt"):
        (tmp_path / name).write_text("The harbour contract")
        project.ingest([tmp_path / name])
    for run in undone.split():
        project.undo(run)
    project.redo(redone)
    assert project.find("harbour").total == 1
    project.undo(redone)
    assert project.nodes().total == 0


def test_a_saved_type_is_redone_unless_its_file_has_changed(project):
    file = project.path / "types.yaml"
    before = file.read_text("utf-8")
    file.write_text(after := f"{before}\n- name: Vessel\n", "utf-8")
    run = project.undo(record_types_change(project._workspace, "save Vessel", before)).id
    project.redo()
    assert file.read_text("utf-8") == after
    project.undo(run)
    file.write_text(f"{before}\n- name: Port\n", "utf-8")
    with pytest.raises(InputError, match="cannot be redone"):
        project.redo()


def test_a_run_that_the_first_release_undid_is_redone(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats" / "format-1.zip", tmp_path)
    with Project(tmp_path / "project") as project:
        before, runs = graph_of(project), [run.id for run in project.runs().runs if run.status != "undone"]
        for run in runs:
            project.undo(run)
        project._workspace.store.db.rows("UPDATE observations SET fallen = topics; UPDATE runs SET spec = '{}'")
        for run in runs:
            project.redo(run)
        assert graph_of(project) == before


def test_a_run_is_described_by_names_that_a_purge_erases(project, gx, tools):
    project.add([f"Person {number}" for number in range(100)], "Person")
    project.link("n1", "n2", "knows")
    project.delete(["l1"])
    project.delete([f"n{number}" for number in range(3, 101)])
    described = [run.description for run in project.runs().runs]
    assert described == [
        "delete “Person 2”, “Person 3”, “Person 4” and 95 more",
        "delete the link from “Person 0” to “Person 1”",
        "link “Person 0” knows “Person 1”",
        "add Person 0, Person 1, Person 2 and 97 more",
    ]
    assert worded(described[1], Audience(language="es")) == "eliminar el vínculo de «Person 0» a «Person 1»"
    assert f"r4 ({described[0]}) is undone" in gx("undo", "r4").stdout
    assert f"r4 ({described[0]}) is redone" in gx("redo").stdout
    project.undo("r2")
    assert tools("redo_run", id="r2")["description"] == described[2]
    project.undo("r2")
    project.purge("n1")
    project.redo("r2")
    assert "Person 0" not in json.dumps([project.runs().model_dump(), graph_of(project)])
