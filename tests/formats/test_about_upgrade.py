"""A project from before `about` gains its people when its pages are read again."""

import shutil
from pathlib import Path

from graph_explorer import Project
from tests.support.extracting import declare, linked


def test_reading_a_released_projects_pages_again_adds_no_duplicate(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format-1.zip"), tmp_path)
    with Project(tmp_path / "project") as project:
        pages = project.nodes(type="Profile").nodes
        jobs = [len(linked(project, each, "worked_at")) for each in pages]
        before = project.nodes().total
        types = (project.path / "types.yaml").read_text("utf-8")
        declare(project, f"{types}  about: {{node: Person, name: full_name}}\n")
        for _ in range(2):
            project.run("extract_dom_data", [each.id for each in pages])
            people = [link.node for each in pages for link in linked(project, each, "about")]
            assert [len(linked(project, each, "worked_at")) for each in people] == jobs == [2, 2, 2]
            assert [linked(project, each, "worked_at") for each in pages] == [[], [], []]
            assert project.nodes().total == before + len(pages)
