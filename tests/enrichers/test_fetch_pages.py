import random
from pathlib import Path

import pytest
from PIL import Image

from graph_explorer.ingest.limits import ReadLimits
from tests.support.extracting import declare
from tests.support.site import Reply, page, redirect

PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 45>> stream
BT /F 12 Tf 10 50 Td (Dredging budget) Tj ET
endstream endobj
5 0 obj <</Title(Accounts)/Author(Ada King)/CreationDate(D:20210304090000Z)>> endobj
trailer <</Root 1 0 R/Info 5 0 R>>
%%EOF"""

MEDIA_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "txt": "text/plain",
    "png": "image/png",
}


def stored(task, kind):
    return [Path(each.path) for each in task.captures if each.kind == kind]


@pytest.mark.parametrize("enricher", ["fetch_webpage", "fetch_webpage_browser"])
def test_the_type_is_the_choice_else_a_match_else_the_content(project, site, enricher):
    declare(project, "- {name: Team, match: '*/team*'}\n- {name: Mine, extends: Webpage}")
    markup = page("<h1>The team</h1><p>Ada and Bo run the harbour office.</p>", "Team")
    urls = [
        site.serve("/plain", markup),
        site.serve("/team", markup),
        site.serve("/short", redirect("/team")),
        site.serve("/team-chosen", markup),
        site.serve("/accounts.pdf", Reply(PDF, headers={"Content-Type": "application/pdf"})),
    ]
    project.add([urls[3]], type="Mine")
    plain, _, short, _, pdf = tasks = project.run(enricher, urls).tasks
    assert [task.target.type for task in tasks] == ["Webpage", "Team", "Team", "Mine", "Document"]
    assert plain.target.metadata == {
        "url": urls[0],
        "final_url": urls[0],
        "status": 200,
        "title": "Team",
        "language": "en",
    }
    assert (short.target.metadata["url"], short.target.metadata["final_url"]) == (urls[2], urls[1])
    assert stored(plain, "text")[0].read_text() == "The team\nAda and Bo run the harbour office."
    assert (stored(pdf, "file")[0].read_bytes(), stored(pdf, "text")[0].read_text()) == (PDF, "Dredging budget\f")
    assert (pdf.target.label, pdf.target.metadata["author"], pdf.target.metadata["date"]) == (
        "Accounts",
        "Ada King",
        "2021-03-04",
    )


def test_screenshots(project, site):
    url = site.serve(
        "/tall", page('<p id="box" style="width:200px;height:100px">A box</p><p style="height:3000px">Tall</p>')
    )

    def size(**params):
        (task,) = project.run("fetch_screenshot", [url], {"wait": "load", **params}).tasks
        return [Image.open(each).size for each in stored(task, "screenshot")] if task.outcome == "ok" else task.message

    assert size()[0][1] > 3000 > size(full_page=False)[0][1]
    assert size(selector="#box") == [(200, 100)]
    assert "#gone" in size(selector="#gone", timeout_s=2)


def test_a_text_file_is_read_in_the_charset_that_its_server_names(project, site):
    cases = [
        ("Peña,1", "latin-1", "iso-8859-1"),
        ("Peña,1", "utf-8", "iso-8859-1"),
        ("Иван,1", "cp1251", "windows-1251"),
    ]
    urls = [
        site.serve(f"/{saved}.csv", Reply(text.encode(saved), headers={"Content-Type": f"text/csv; charset={named}"}))
        for text, saved, named in cases
    ]
    tasks = project.run("fetch_webpage", urls).tasks
    assert [stored(task, "text")[0].read_text("utf-8") for task in tasks] == [text for text, _, _ in cases]


def test_a_file_whose_text_was_not_read_says_so(project, site, monkeypatch):
    monkeypatch.setattr("graph_explorer.ingest.files.LIMITS", ReadLimits(text_characters=50))
    noise = random.Random(1).randbytes(3000)
    files = {
        "cut.pdf": b"%PDF-1.7" + noise,
        "cut.docx": b"PK\x03\x04" + noise,
        "cut.xlsx": b"PK\x03\x04" + noise,
        "noise.docx": noise,
        "noise.txt": noise,
        "long.txt": b"harbour " * 20,
        "short.txt": b"harbour",
        "picture.png": noise,
    }
    urls = [
        site.serve(f"/{name}", Reply(data, headers={"Content-Type": MEDIA_TYPES[name.partition(".")[2]]}))
        for name, data in files.items()
    ]
    tasks = project.run("fetch_webpage", urls).tasks
    assert [(task.outcome, task.complete, ["is kept, but" in each for each in task.warnings]) for task in tasks] == [
        *[("ok", True, [True])] * 5,
        ("ok", False, [True]),
        ("ok", True, []),
        ("ok", True, [True]),
    ]
