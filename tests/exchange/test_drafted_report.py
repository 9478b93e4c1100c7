"""The report of a draft: what it says, in which order, from which sources, and in all three formats."""

import json
import re
from itertools import combinations
from zipfile import ZipFile

import docx
import pypdfium2
import pytest

from graph_explorer import InputError, Project
from graph_explorer.messages.templates import entries
from tests.exchange.test_report import sources_cited, text_of, written
from tests.support.case_files import case_folder

OWNERS = "Owner,Company,Share\nLantern Ltd,Tern Ltd,60%\nАлексей Ковальчук,Lantern Ltd,50%\nمحمد الحسن,Tern Ltd,40%\n"


@pytest.fixture
def load(project, tmp_path):
    def load(text, name="owners.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        project.import_file(tmp_path / name)
        return {node.label: node.id for node in project.nodes().nodes}

    return load


def section(root, anchor):
    return text_of(root.get_element_by_id(anchor))


def test_a_draft_opens_the_report_and_each_claim_has_its_source(project, gx, load, tmp_path):
    ids = load(OWNERS + "Somebody Else,Unrelated Ltd,10%\n")
    project.set(ids["Tern Ltd"], {"founded": "2019"})
    gx("draft", "add", "Tern Ltd", "--owners")
    gx("draft", "add", "Алексей Ковальчук", "محمد الحسن", "--path")
    gx("draft", "add", "Tern Ltd", "--field", "founded")
    gx("draft", "write", "Wrong.")
    gx("draft", "edit", "d4", "Two men own it.\n\n<b>Both</b> deny it.")
    gx("draft", "move", "d4", "1")
    gx("draft", "write", "The company", "--heading", "--at", "4")
    gx("draft", "set", "--title", "Berth 7", "--author", "Zoë O'Rourke")
    assert [each["id"] for each in gx.json("draft")["items"]] == ["d4", "d1", "d2", "d5", "d3"]
    assert project.draft_add(["Tern Ltd"], field="founded").added == []

    result, root = written(project, tmp_path / "report.html")
    assert (result.findings, result.nodes, result.warnings) == (3, 4, [])
    assert re.fullmatch(
        r"Findings Two men own it. <b>Both</b> deny it. 1. Who owns Tern Ltd.*"
        r"Алексей Ковальчук Not screened.* 30% Алексей Ковальчук owns Lantern Ltd \(share: 50%\) \[1, row 3\].*"
        r"2. How Алексей Ковальчук is connected with محمد الحسن .*The company 3. Tern Ltd, founded: 2019 \[2\]",
        section(root, "findings"),
    )
    [typed] = sources_cited(root, root.cssselect(".claim")[0])
    assert "Typed by Zoë O'Rourke" in typed and "No stored evidence" in typed
    assert re.search(r"owners.csv A file, added \d{4}-.* UTC. [0-9a-f]{64}", section(root, "s1"))
    assert "60% [1]" in section(root, "graph") and "Unrelated" not in text_of(root)

    _, short = written(project, tmp_path / "report.html", appendix=False, language="es")
    assert root.cssselect("#appendix") and not short.cssselect("#appendix")
    assert {each[1:] for each in short.xpath("//@href")} <= set(short.xpath("//@id"))
    assert "Lantern Ltd posee Tern Ltd (participación: 60%) [1, fila 2]" in text_of(short)
    english = [each["en"] for each in entries("report_text").values() if len(each["en"]) > 12]
    assert [each for each in english if each in text_of(short)] == []

    result, part = written(project, tmp_path / "report.html", around="n1", depth=0)
    assert "Two men" not in text_of(part) and "draft" in result.warnings[0]
    assert "Unrelated" in text_of(written(project, tmp_path / "report.html", draft=False)[1])


def test_conflicts_candidates_unread_files_and_old_lists_are_stated(project, load, tmp_path):
    (person,) = load("Name,Birth date\nAleksandra Kowalczyk,1970-02-03\n", "people.csv").values()
    project.set(person, {"birth_date": "1970-03-02"})
    (tmp_path / "list.csv").write_text("id,name\nX-1,Aleksandra Kowalczyk\n")
    project.lists_add(tmp_path / "list.csv", date="2020-01-01")
    project.screen([person])
    project.ingest([case_folder(tmp_path / "leak")])
    project.run("find_mentions", all="Document")
    project.draft_add([person])

    result, root = written(project, tmp_path / "report.html")
    assert re.search(r"minutes.pdf mentions Aleksandra Kowalczyk .*\[\d, p. 2\]", section(root, "findings"))
    assert re.search(r"leak/minutes.pdf A file, added .* Pages cited: 2", section(root, "sources"))
    doubts = section(root, "doubts")
    assert re.search(r"birth date 1970-03-02 \[\d\] \(chosen.*1970-02-03 \[\d, row 2\]", doubts)
    assert "entry X-1 of the watchlist list" in doubts and '"Kowalczyk" in minutes.pdf' in doubts
    assert result.conflicts == 1 and result.candidates >= 2
    assert "is old: it dates from 2020-01-01" in section(root, "gaps")
    assert "Elsewhere in the project" in section(root, "gaps") and "broken.pdf" not in text_of(root)
    assert "Page 2, drawn from the stored file" in section(root, "pictures")
    gaps = section(written(project, tmp_path / "report.html", draft=False)[1], "gaps")
    assert re.search(r"Files that could not be read 1 .* broken.pdf \[\d\] \w", gaps)


def test_what_was_typed_onto_a_link_is_not_passed_off_as_its_evidence(project, load, tmp_path):
    ids = load(OWNERS)
    link = project.show(ids["محمد الحسن"]).links[0].id
    project.set(link, {"start": "2019"})
    project.draft_add([link])
    _, root = written(project, tmp_path / "report.html")
    cited = " ".join(sources_cited(root, root.cssselect(".claim")[0]))
    assert "Typed by the researcher" in cited and "owners.csv" in cited


def test_a_masked_name_is_in_no_part_of_any_format(project, load, tmp_path):
    long = "The Very Long Named Investment and Holding Company of Zoë O'Rourke Ltd"
    load(OWNERS + f"Zoë O'Rourke,Lantern Ltd,25%\n{long},Lantern Ltd,\n", "Zoë O'Rourke.csv")
    project.draft_write("As ZOE O'ROURKE\x0b found.")
    project.draft_add(["Tern Ltd"], result="owners")
    project.draft_set(title="By Zoë O'Rourke", author="Zoë O'Rourke")
    for name in ("r.html", "r.pdf", "r.docx"):
        project.report(tmp_path / name, redact_texts=["Zoë O'Rourke"])
    with pypdfium2.PdfDocument(tmp_path / "r.pdf") as pdf:
        texts = [json.dumps(pdf.get_metadata_dict()) + " ".join(it.get_textpage().get_text_bounded() for it in pdf)]
    with ZipFile(tmp_path / "r.docx") as word:
        texts.append(" ".join(word.read(each).decode() for each in word.namelist() if each.endswith("xml")))
        assert [each for each in word.namelist() if not each.endswith(("xml", "rels"))] == ["word/media/image1.png"]
    for text in (*texts, (tmp_path / "r.html").read_text("utf-8")):
        assert not re.search(r"(?i)rourke|\bzo[eë]", text)
        assert "By REDACTED" in text and "As REDACTED" in text and "Алексей" in text
    opened = docx.Document(tmp_path / "r.docx")
    assert (opened.core_properties.author, opened.core_properties.comments) == ("REDACTED", "")
    assert opened.paragraphs[0].style.name == "Title" and "60%" in opened.tables[0].rows[1].cells[1].text


def test_every_picked_node_and_link_is_drawn_at_one_size(project, load, tmp_path):
    ids = load("Owner,Company,Share\n" + "".join(f"Firm {n} Ltd,Firm {n // 3} Ltd,30%\n" for n in range(1, 45)))
    project.draft_add(list(ids.values()))
    _, root = written(project, tmp_path / "report.html", appendix=False)
    assert len(root.cssselect("svg line")) == 44
    assert {text_of(box[-1]) for box in root.cssselect("svg g")} == set(ids)
    for figure in root.cssselect("svg"):
        corners = [tuple(map(float, re.findall(r"-?[\d.]+", it.get("transform")))) for it in figure.cssselect("g")]
        assert all(abs(x - u) >= 150 or abs(y - v) >= 54 for (x, y), (u, v) in combinations(corners, 2))
        assert float(figure.get("viewbox").split()[2]) < 820


def test_the_draft_survives_json_merges_deletions_and_purges(project, load, tmp_path):
    ids = load(OWNERS)
    project.draft_write("Lantern Ltd is a front.")
    project.draft_add(["Tern Ltd", "Алексей Ковальчук"], result="path")
    project.draft_add(["Lantern Ltd"])
    labels = [(each.kind, each.label, each.text) for each in project.draft_set(title="Berth 7").items]
    assert "draft" in project.export(tmp_path / "all.json").warnings[0]
    project.export(tmp_path / "part.json", around=ids["Tern Ltd"])
    project.export(tmp_path / "masked.json", redact_texts=["a front"])
    assert not any("a front" in (tmp_path / name).read_text("utf-8") for name in ("part.json", "masked.json"))
    with Project(tmp_path / "other") as other:
        other.add(["Takes The First Id"], type="Person")
        for _ in range(2):
            other.import_file(tmp_path / "all.json")
        assert [(each.kind, each.label, each.text) for each in other.draft().items] == labels
        assert other.draft().title == "Berth 7"

    twin = project.add(["Lantern Limited"], type="Organization").nodes[0].id
    merged = project.merge([twin, ids["Lantern Ltd"]])
    assert project.draft().items[2].nodes == [merged.nodes[0].id]
    assert project.report(tmp_path / "report.html").warnings == []
    project.undo(merged.run)
    deleted = project.delete([ids["Lantern Ltd"]])
    result, root = written(project, tmp_path / "report.html")
    assert "d2, d3" in result.warnings[0] and section(root, "findings").count("no longer in the project") == 2
    project.undo(deleted.run)
    assert project.draft().warnings == []
    project.purge(ids["Lantern Ltd"])
    assert project.draft().items[0].text == "[purged] is a front."


def test_a_wrong_pick_is_named_and_changes_nothing(project, load):
    load(OWNERS)
    for ids, options, said in [
        (["n1", "n99"], {}, "n99"),
        (["n1"], {"field": "colour"}, "no value in the field 'colour'"),
        (["l1"], {"result": "owners"}, "is a link"),
        (["l2", "l3"], {"result": "path"}, "A path takes"),
        (["n1"], {"result": "owners", "on": "03/04/2019"}, "not a date"),
    ]:
        with pytest.raises(InputError, match=said):
            project.draft_add(ids, **options)
    with pytest.raises(InputError, match="no item d7"):
        project.draft_remove(["d7"])
    assert project.draft().items == []


def test_payments_are_told_apart_and_cite_their_lines(project, load, tmp_path):
    def entity(id, schema, **properties):
        return json.dumps({"id": id, "schema": schema, "properties": {name: [it] for name, it in properties.items()}})

    ends = {"payer": "a", "beneficiary": "b", "namesMentioned": "Tern AG"}
    lines = [entity("a", "Company", name="Tern AG"), entity("b", "Organization", name="The Party")]
    lines += [entity(f"p{n}", "Payment", amount=f"{n}00", date=f"201{n}-01-02", **ends) for n in (1, 2)]
    ids = load("\n".join(lines), "gifts.ijson")
    assert project.draft_add(["l2", ids["Tern AG"]]).items[0].label == "Tern AG → The Party (200, 2012-01-02)"
    _, root = written(project, tmp_path / "report.html")
    assert "1. Tern AG paid The Party (amount: 200; date: 2012-01-02) [1, line 4]" in section(root, "findings")
    assert "schema" not in section(root, "findings") and "×2 [1]" in section(root, "graph")
    assert "Tern AG paid The Party ×2 [1, line 3, line 4]" in section(root, "appendix")


def test_a_post_is_quoted_and_masked(project, tmp_path):
    post = {"id": "p1", "author": "ada", "date": "2019-03-14", "text": "Bo Lind signed."}
    project.draft_add([project.add(["Ada Quill"], "Person", {"posts": [post]}).nodes[0].id])
    _, root = written(project, tmp_path / "report.html", redact_texts=["Bo Lind"])
    assert "ada, 2019-03-14: “REDACTED signed.” [1]" in section(root, "findings")
    assert "“REDACTED signed.” (id: p1) [1]" in section(root, "appendix")
