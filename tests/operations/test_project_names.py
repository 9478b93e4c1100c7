"""Any name that a person would type for a project."""
# ruff: noqa: F811

import re
from pathlib import Path

import pytest

from graph_explorer import InputError
from graph_explorer.operations.projects import create_project, list_projects
from tests.mcp.conftest import tools, workspace  # noqa: F401

NAMES = ["Acme S.A.", "Acme S.A", "Núñez/Peña", 'Núñez:"Peña"?', "../up", "NUL", "com1.txt", "…", "港" * 150]


def test_a_name_is_shown_as_typed_and_its_folder_is_safe(workspace):

    folders = [Path(create_project(workspace, name).folder) for name in NAMES]
    assert {each.name for each in list_projects(workspace).projects} == set(NAMES)
    assert {each.parent for each in folders} == {workspace.home.projects}
    assert [each.name for each in folders[:7]] == [
        *("Acme S.A", "Acme S.A (2)", "Núñez Peña", "Núñez Peña (2)", "up", "NUL_", "com1_.txt")
    ]
    assert all(len(each.name.encode()) < 255 and not re.search(r"[. ]$", each.name) for each in folders)
    for refused in ("ACME  s.a.", " ", "\u200b", "x" * 201, "\ud800"):
        with pytest.raises(InputError):
            create_project(workspace, refused)


def test_a_project_goes_by_its_folder_until_it_is_named(project, gx, tools):
    assert project.name == "project"
    assert gx.json("init", project.path, "--name", "Acme S.A.")["name"] == project.name == "Acme S.A."
    assert tools("rename_project", name="A/B")["name"] == project.name == "A/B"
    project.report(project.path / "report.html")
    assert "<title>A/B</title>" in (project.path / "report.html").read_text("utf-8")
    (project.path / "project.json").write_text("[")
    assert project.name == "project"
