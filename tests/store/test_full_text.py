"""The order and the number of search results, for rare words and for very common ones."""

import shutil
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from graph_explorer import Project
from graph_explorer.store.search import full_text


@pytest.mark.parametrize("most_scored", [full_text.MOST_SCORED, 1])
def test_labels_come_first_then_fields_then_captured_text(project, site, monkeypatch, most_scored):
    monkeypatch.setattr(full_text, "MOST_SCORED", most_scored)
    pages = [
        site.serve("/text", "<title>Minutes</title><p>They spoke of the harbour.</p>"),
        site.serve("/both", "<title>News of the old harbour wall</title><p>The harbour is closed.</p>"),
    ]
    project.run("fetch_webpage", pages, delay_s=0)
    project.add(["Ann"], type="Person", fields={"city": "Harbour"})
    project.add(["Harbour Board Ltd", "Harbour", "Harbour Gone", "Other"], type="Organization")
    project.delete([project.find("gone").nodes[0].id])
    expected = ["Harbour", "Harbour Board Ltd", "News of the old harbour wall", "Ann", "Minutes"]

    assert [node.label for node in project.find("harb").nodes] == expected
    one_by_one = [project.find("harb", limit=1, offset=offset) for offset in range(6)]
    assert [node.label for found in one_by_one for node in found.nodes] == expected
    assert {found.total for found in [*one_by_one, project.find("harb", limit=0)]} == {5}
    assert [node.label for node in project.find("harb", type="Webpage").nodes] == expected[2::2]
    assert project.find("harb", type="Organization").total == 2


NAMES = ["Łukasz Sørensen", "Sean O’Connell", "Đorđe Weiß", "Işık Ærø", "Ann D'Arcy"]
TYPED = ["Lukasz Sorensen", "Sean OConnell", "Dorde Weiss", "Isik Aero", "Ann DArcy"]


def labels(project, text):
    return [node.label for node in project.find(text).nodes]


@pytest.mark.parametrize(("stored", "typed"), [(NAMES, TYPED), (TYPED, NAMES)])
def test_letters_and_apostrophes_are_folded_everywhere_and_both_ways(project, site, stored, typed):
    project.add(stored, type="Person")
    project.add(["Firm"], type="Organization", fields={"board": ", ".join(stored)})
    page = f"<meta charset=utf-8><title>Minutes</title><p>{', '.join(stored)}</p>"
    project.run("fetch_webpage", [site.serve("/", page)])
    for name, query in zip(stored, typed, strict=True):
        assert labels(project, query) == labels(project, f'"{query}"') == [name, "Firm", "Minutes"]


def test_an_apostrophe_still_parts_words(project):
    project.add(["Sean O’Connell's yard"], type="Organization")
    for query in ["connell", "O'Connell yard", '"sean oconnell"', "oconnell yard", "OʼConn", "oconnells yard"]:
        assert len(labels(project, query)) == 1, query


def test_all_that_a_page_shows_is_found_after_main_texts_and_can_be_purged(project, site):
    footer = "<footer>Zyxwell Zyxwell Zyxwell</footer><p hidden>Unseen</p><script>unseen()</script>"
    pages = [
        site.serve("/footer", f"<title>Footer</title><main><p>{'The board met. ' * 9}</p></main>{footer}"),
        site.serve("/main", f"<title>Main</title><main><p>{'The board met. ' * 30} Zyxwell spoke.</p></main>"),
    ]
    project.run("fetch_webpage", pages, delay_s=0)
    assert labels(project, "zyxwell") == ["Main", "Footer"]
    assert labels(project, "board zyxwell") == ["Main", "Footer"]
    assert labels(project, "unseen") == []
    for node in project.find("zyxwell").nodes:
        project.purge(node.id)
    assert not [file for file in project.path.rglob("*") if file.is_file() and b"yxwell" in file.read_bytes()]


def test_a_released_project_is_indexed_again(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "formats" / "format-1.zip", tmp_path)
    with closing(apsw.Connection(str(tmp_path / "project" / "graph.db"))) as released:
        released.execute("UPDATE nodes SET label = 'Łukasz O’Neill' WHERE id = 1")
        released.execute("INSERT INTO capture_words (capture_words) VALUES ('delete-all')")
    with Project(tmp_path / "project") as project:
        assert [node.id for node in project.find("lukasz oneill").nodes] == ["n1"]
        assert "n1" in [node.id for node in project.find("everyone").nodes]  # a word of its footer
