import re
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pypdfium2
import pytest
from lxml.html import document_fromstring
from PIL import Image

from graph_explorer import InputError
from graph_explorer.exchange.report.wording import without_local_paths
from graph_explorer.operations.files.reporting import write_report
from tests.support.site import Reply, page

HOSTILE = '</style><script>alert(1)</script><img src="x">'


def written(project, file, **options):
    result = write_report(project._workspace, file, **options)
    return result, document_fromstring(file.read_bytes())


def text_of(element):
    return " ".join(element.text_content().split())


def sources_cited(root, element):
    return [text_of(root.get_element_by_id(mark.get("href")[1:])) for mark in element.cssselect(".cite a")]


def test_each_finding_cites_its_source_and_a_missing_screenshot_is_drawn_offline(project, site, tmp_path):
    site.serve("/look.css", Reply("h1 { background: #00f; height: 200px }", headers={"Content-Type": "text/css"}))
    head = '<link rel="stylesheet" href="/look.css"><meta name="author" content="Mei Lindqvist">'
    body = '<h1></h1><iframe src="/inner"></iframe><script>document.querySelector("h1").append("Tern")</script>'
    site.serve("/inner", page('<div style="background:#0f0;height:100px">Inside</div>'))
    url = site.serve("/tern", page(body + "<p>Ships grain and timber.</p>" * 9, "Tern Freight", head))
    gone = site.serve("/gone", Reply(page("<h1>Gone</h1>"), 404))
    [task] = project.run("fetch_webpage_browser", [url]).tasks
    project.run("fetch_webpage", [gone])
    project.note(task.target.id, HOSTILE)
    requests = len(site.requests)

    result, root = written(project, tmp_path / "out" / "report.html", title=HOSTILE)

    assert len(site.requests) == requests
    assert (result.nodes, result.failures, result.warnings) == (2, 1, [])
    [author] = [each for each in root.cssselect("#findings tr") if "Mei" in text_of(each)]
    [source] = sources_cited(root, author)
    dom = next(each for each in task.captures if each.kind == "dom")
    for expected in (url, dom.sha256, f"{dom.captured_at[11:19]} UTC"):
        assert expected in source
    assert "Drawn from the stored visit" in text_of(root.get_element_by_id("pictures"))
    picture = Image.open(BytesIO(b64decode(root.cssselect("#pictures img")[0].get("src").partition(",")[2])))
    common = {tuple(each > 127 for each in colour) for count, colour in picture.getcolors(2**24) if count > 5000}
    assert common >= {(False, False, True), (False, True, False)}  # the stored style sheet, and the frame
    assert gone in text_of(root.get_element_by_id("gaps"))
    assert HOSTILE in text_of(root.get_element_by_id("findings"))
    assert not root.cssselect("script, link, iframe")
    assert all(each.startswith(("#", "data:image/")) for each in root.xpath("//@src | //@href"))
    assert str(tmp_path) not in Path(result.file).read_text()

    Path(dom.path).write_text("edited")
    result, root = written(project, tmp_path / "report.html", max_screenshots=0)
    assert "the stored file (page as rendered) has changed" in text_of(root.get_element_by_id("sources"))
    assert any("gx verify" in each for each in result.warnings)


def test_the_command_prints_a_pdf_with_ties_and_the_rows_they_came_from(project, gx, tmp_path):
    leads = tmp_path / "leads.csv"
    leads.write_text("Name,Phone\nInés Varga,+44 20 7946 0301\nTomas Okoro,+44 20 7946 0301\n", encoding="utf-8")
    project.import_file(leads)
    result = gx.json("report", "case.PDF", "--title", "Berth 7", cwd=tmp_path)
    with pypdfium2.PdfDocument(result["file"]) as document:
        text = " ".join(" ".join(each.get_textpage().get_text_bounded() for each in document).split())
    ties = text.partition("Rare ties")[2].partition("How the findings")[0]
    assert re.search(r"\+442079460301.*Inés Varga.*row 2.*Tomas Okoro.*row 3", ties)
    assert "Berth 7" in text
    assert "leads.csv" in text
    assert str(tmp_path) not in text


def test_two_thousand_nodes_give_a_short_opening_and_are_all_in_the_appendix(project, tmp_path):
    rows = (f"Person {number},p{number}@example.org,host{number % 40}.example.org" for number in range(980))
    (tmp_path / "many.csv").write_text("\n".join(["Name,Email,Domain", *rows]))
    project.import_file(tmp_path / "many.csv")
    result, root = written(project, tmp_path / "report.html")
    assert result.nodes == len(root.cssselect("#appendix [id]")) == 2000
    assert len(root.cssselect("#findings h4")) == 5 and root.cssselect("#graph svg line")
    assert {each[1:] for each in root.xpath("//@href")} <= set(root.xpath("//@id"))


def test_an_empty_project_and_a_wrong_extension_are_named(project, tmp_path):
    assert written(project, tmp_path / "report.html")[0].warnings == ["There are no nodes in the whole graph."]
    with pytest.raises(InputError, match=r"\.pdf, a \.docx or a \.html"):
        write_report(project._workspace, tmp_path / "report.odt")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("/usr/bin/chromium did not start.", "[a local file] did not start."),
        ("See /data/Zoe R/case/types.yaml, line 3.", "See [a local file], line 3."),
        (r"C:\Users\Zoe Rourke\gx\work.json is damaged", "[a local file] is damaged"),
        ("No such file: '/home/zoe/x.txt'", "No such file: '[a local file]'"),
        ("https://a.example/home/zoe gave 404", "https://a.example/home/zoe gave 404"),
    ],
)
def test_messages_lose_the_paths_of_this_machine(message, shown):
    assert without_local_paths(message, [Path("/data/Zoe R/case")], "[a local file]") == shown


def test_an_import_with_bad_rows_is_among_the_gaps(project, tmp_path):
    (file := tmp_path / "my leads.csv").write_text("Name,Email\nAnn Poe,ask her\nBo Li,bo@x.example\n")
    project.import_file(file)
    _, root = written(project, tmp_path / "report.html")
    assert "my leads.csv [1] Rows or cells that could not be read: 1." in text_of(root.get_element_by_id("gaps"))
    assert "my leads.csv" in text_of(root.get_element_by_id("s1"))
