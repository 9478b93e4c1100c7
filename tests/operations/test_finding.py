"""Hits with their pages and snippets, the language of a search, and how much it says that it searched."""

import base64
import random
from contextlib import suppress

import pytest

from graph_explorer import Capture, InputError, Reading, Ref, Visit
from graph_explorer.model.pages import TextPage, join_pages, ocr_facts
from graph_explorer.store.writing.claims import ClaimWriter
from graph_explorer.store.writing.observation import Observer
from tests.support.case_files import case_folder


def add_document(project, name, *pages):
    """Stores pages as a reader would, without starting one."""
    workspace, place = (
        project._workspace,
        {"url": f"https://files.example/{name}", "captured_at": "2026-01-01T00:00:00Z"},
    )
    data = join_pages(pages).encode()
    text = Capture(
        kind="text", sha256=workspace.store.evidence.put(data), size=len(data), media_type="text/plain", **place
    )
    visit = Visit(final_url=place["url"], status=200, captures=(text,), ocr=ocr_facts(pages), **place)
    with workspace.store.db.transaction():
        run = workspace.store.runs.add_run("import", name, "person")
        with workspace.store.observe(Observer(run=run, origin="import")) as observation:
            writer = ClaimWriter(observation, workspace.types, "")
            writer.write([Reading(visit, Ref("Document", place["url"]), "Document", name)])
    return f"n{next(iter(writer.found))}"


def marked(found):
    return [(hit.page, *(hit.snippet[start:end] for start, end in hit.marks)) for hit in found.hits]


def test_a_folder_is_searched_by_page_and_what_was_not_read_is_named(project, gx, tmp_path):
    run = project.ingest([case_folder(tmp_path / "case")])
    expected = {
        "kowalczyk": [(2, "Kowalczyk"), (3, "Kowalczyk")],
        "kowalczyk invoice": [(3, "Kowalczyk", "invoice")],
        "harbour lease": [(1, "harbour"), (2, "lease")],
        "“signed the lease”": [(2, "signed the lease")],
        '"lease the signed"': [],
        "invoice -draft": [(3, "invoice")],
        'invoice -"harbour board"': [(None, "invoice")],
        "weissstrasse": [(None, "Weißstraße")],
        "kowalczyk~ draft": [(None, "draft", "Kowa1czyk")],
        '"aleksandra kowalczyk"~ -lease': [(None, "Aleksandra Kowa1czyk")],
    }
    assert {text: marked(project.find(text)) for text in expected} == expected
    assert project.find("kowalczyk", near=True).total == 2
    capped = project.find("kowalczyk", max_hits=1)
    assert (len(capped.hits), capped.hit_total) == (1, 2)

    nothing = project.find("zebra")
    assert nothing.message == "No hits in 2 documents; 1 could not be read."
    assert [(each.label, each.partly) for each in nothing.searched.unread] == [("broken.pdf", False)]
    printed = gx("find", "invoice", "-harbour", "--project", project.path).stdout
    assert "A draft invoice" in printed and "minutes.pdf" not in printed and "broken.pdf: " in printed

    minutes = capped.nodes[0].id
    opened = project.read_page(minutes, text="kowalczyk")
    assert (opened.page, opened.page_count, opened.matching_pages) == (2, 3, [2, 3])
    assert [each.text for each in opened.passages if each.marked] == ["Kowalczyk"]
    drawn = project.draw_page(minutes, 2, "kowalczyk")
    assert base64.b64decode(drawn.jpeg).startswith(b"\xff\xd8")
    assert drawn.marks == [pytest.approx((0.222, 0.109, 0.332, 0.129), abs=0.01)]
    with pytest.raises(InputError, match="no page 4"):
        project.read_page(minutes, 4)

    project.undo(run.id)
    assert project.find("kowalczyk").message == "No hits in 0 documents."


def test_hits_are_marked_in_any_script_and_far_into_a_long_text(project):
    scan = TextPage("Señor O’Neill voló a 東京都 con ﬁrmas de Е́лена.", 3, "es", 0.9)
    add_document(project, "scan", TextPage("First", 1), scan)
    long = add_document(project, "long", TextPage("filler words " * 20_000 + "the buried needle " + "more " * 900))
    for text, shown in {
        "senor oneill": ("Señor", "O’Neill"),
        "京都": ("京都",),
        "firm": ("ﬁrmas",),
        "елена": ("Е́лена",),
    }.items():
        assert marked(project.find(text)) == [(3, *shown)]
    assert project.find("volo").hits[0].ocr.model_dump() == {"language": "es", "confidence": 0.9}
    assert project.find("first").hits[0].ocr is None
    (hit,) = project.find('"buried needle"').hits
    assert (hit.page, hit.start, len(hit.snippet) < 250) == (None, 260_004, True)
    opened = project.read_page(long, text="needle", start=hit.start)
    assert opened.shortened and [each.text for each in opened.passages if each.marked] == ["needle"]
    for _ in range(2):  # a phrase is found where two passages meet
        assert project.find('"words filler words filler" needle').total == 1


def test_no_query_breaks_the_search(project):
    add_document(project, "one", TextPage("a near or not b", 1))
    pieces = [*"\"'-~*()^:{}+.,\\\0_“é東ßำ́ 1", " a", " NEAR", " OR ", " NOT ", "label:", "\U0001f600", "ǅ", "²", "ͅ"]
    draw = random.Random(0)
    for text in ["a " * 1000, '"' + "near " * 399 + '"~', " ".join(f"-w{n}" for n in range(300)) + " a"]:
        project.find(text)
    for _ in range(400):
        with suppress(InputError):
            project.find("".join(draw.choices(pieces, k=draw.randint(1, 7))), near=draw.random() < 0.2)
    with pytest.raises(InputError, match="only excludes"):
        project.find("-draft")


def test_the_start_of_each_word_of_a_name_matches_and_whole_words_come_first(project):
    project.add(["Aleksandra Kowalczyk", "Aleks Kowalczyk", "Piotr Kowalczyk", "Ann Lee", "Bo Lund"], type="Person")
    assert [node.label for node in project.find("Aleks Kowalczyk").nodes] == ["Aleks Kowalczyk", "Aleksandra Kowalczyk"]
    assert [node.label for node in project.find("kowalczyk -aleks*").nodes] == ["Piotr Kowalczyk"]
    assert [node.label for node in project.find("kowalcyzk~ p").nodes] == ["Piotr Kowalczyk"]
