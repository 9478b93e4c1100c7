import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from graph_explorer.runs.names import models
from tests.support.site import Reply, page

needs_models = pytest.mark.skipif(
    not all(map(find_spec, ("spacy", "en_core_web_md", "es_core_news_md"))), reason="spaCy's models are not installed"
)
PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>
/Annots[<</Subtype/Link/Rect[5 95 200 115]/A<</S/URI/URI(https://a.example/report)>>>>]>> endobj
4 0 obj <</Length 79>> stream
BT /F 12 Tf 10 100 Td (The report) Tj 0 -50 Td (Write to ana@a.example) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""


def linked(project, task):
    """Each node that the task found, with the fields of the target's link to it."""
    fields = {link.target: link.fields for link in project.show(task.target.id).links}
    return [(node.type, node.label, fields[node.id].get("text")) for node in task.nodes]


def quoted(project, node):
    """The characters that the node's sources point at."""
    places = ((each, re.fullmatch(r"chars (\d+)-(\d+)", each.locator)) for each in project.show(node.id).sources)
    return {Path(each.capture.path).read_bytes().decode()[int(span[1]) : int(span[2])] for each, span in places}


def test_links_of_a_page_and_of_a_pdf(project, site):
    body = """<a href="#top">Top</a><a href="javascript:go()">Go</a><a href="a?x=1"><img src="i.png"></a>
        <a href=" a?x=1&utm_source=b ">First <b>one</b></a><a href="//b.example/"><img alt="Logo"></a>
        <a href="MAILTO:Ana%40a.example,luis@a.example?subject=Hi">Write</a><a href="tel:+34-912-345-678;ext=2">Call</a>
        <a href="https://github.com/Ana">Code</a><a href="mailto:nobody">Bad</a><a href="http://[">Worse</a>"""
    targets = [
        site.serve("/page", page(body, head='<base href="/docs/">')),
        site.serve("/file.pdf", Reply(PDF, headers={"Content-Type": "application/pdf"})),
        site.serve("/bare", page("<p>Nothing to follow on this page, which is only some words.</p>")),
    ]
    project.run("fetch_webpage", targets)
    html, pdf, bare = project.run("extract_links", targets).tasks
    assert linked(project, html) == [
        ("Url", site.url("/docs/a?x=1"), "First one"),
        ("Url", "http://b.example/", "Logo"),
        ("Email", "ana@a.example", "Write"),
        ("Email", "luis@a.example", "Write"),
        ("Phone", "+34912345678", "Call"),
        ("Account", "github:ana", "Code"),
    ]
    assert "malformed" in html.warnings[0]
    assert linked(project, pdf) == [
        ("Url", "https://a.example/report", "The report"),
        ("Email", "ana@a.example", "ana@a.example"),
    ]
    assert (bare.outcome, len(site.requests)) == ("empty", 3)


def test_entities_of_the_text_and_the_footer_cite_their_place(project, site):
    body = """<main><h1>Pagos 😀</h1><p>Ingrese la cuota en ES91 2100 0418 4502 0005 1332 y avise a Ana@a.example antes
        del viernes, indicando su nombre y el número del recibo.</p></main><script>"bot@a.example"</script>
        <footer>CIF B-58378431 · Tel. 912 345 678</footer>"""
    url = site.serve("/", page(body))
    [task] = project.run("extract_text_entities", [url], {"names": False}).tasks
    assert [(node.label, node.metadata.get("kind"), quoted(project, node)) for node in task.nodes] == [
        ("ES9121000418450200051332", "iban", {"ES91 2100 0418 4502 0005 1332"}),
        ("ana@a.example", None, {"Ana@a.example"}),
        ("B58378431", "tax_number", {"B-58378431"}),
    ]
    assert "-p region=" in task.warnings[0]
    [task] = project.run("extract_text_entities", [url], {"names": False, "region": "ES"}).tasks
    assert (task.nodes[-1].label, task.warnings) == ("+34912345678", [])


def test_addresses_in_a_shadow_root_and_a_frame(project, site):
    site.serve("/frame", page("<p>frame@a.example</p>"))
    shadow = '<div><template shadowrootmode="closed"><p>shadow@a.example</p></template></div>'
    url = site.serve("/", page(f'<h1>Contacts</h1>{shadow}<iframe src="/frame"></iframe>'))
    project.run("fetch_webpage_browser", [url])
    [task] = project.run("extract_text_entities", [url], {"names": False}).tasks
    assert [node.label for node in task.nodes] == ["shadow@a.example", "frame@a.example"]


@pytest.mark.parametrize("installed", [(), ("spacy",)] if find_spec("spacy") else [()])
def test_without_the_model_names_are_said_to_be_missing(project, monkeypatch, installed):
    monkeypatch.setattr(models, "find_spec", lambda name: name if name in installed else None)
    [task] = project.run("extract_text_entities", ["Ask Maria Johnson at maria@a.example"], type="text").tasks
    assert [node.type for node in task.nodes] == ["Email"]
    assert "not looked for" in task.warnings[0] and "GX_AUTO_INSTALL" in task.warnings[0]


@needs_models
def test_names_in_english_and_spanish(project):
    texts = [
        "Maria Johnson joined Microsoft in Seattle, where she answers at maria@a.example.",
        "Lucía Fernández es la consejera delegada de Iberdrola desde que se mudó a Sevilla.\n"
        "La empresa Construcciones Almagro S.L. debe dinero al Banco Santander.",
    ]
    english, spanish = project.run("extract_text_entities", texts, type="text").tasks
    assert [(node.type, node.label) for node in english.nodes + spanish.nodes] == [
        ("Person", "Maria Johnson"),
        ("Organization", "Microsoft"),
        ("Location", "Seattle"),
        ("Email", "maria@a.example"),
        ("Person", "Lucía Fernández"),
        ("Organization", "Iberdrola"),
        ("Location", "Sevilla"),
        ("Organization", "Construcciones Almagro S.L."),
        ("Organization", "Banco Santander"),
    ]
    assert quoted(project, spanish.nodes[2]) == {"Sevilla"}
    assert "es_core_news" in spanish.message


def test_registrable_domains(project):
    expected = {
        "https://www.shop.Example.co.uk:8443/a": ["example.co.uk"],
        "https://alice.github.io/": ["alice.github.io"],
        "https://a.b.españa.es./": ["xn--espaa-rta.es"],
        "ana@mail.acme.com.mx": ["acme.com.mx"],
        "https://www.acme.example/": ["acme.example"],
        "http://[2001:db8::1]/": ["2001:db8::1"],
        "https://co.uk/": [],
        "http://localhost/": [],
    }
    tasks = project.run("extract_domain", list(expected)).tasks
    assert [[node.metadata.get("name") or node.label for node in task.nodes] for task in tasks] == [*expected.values()]
    assert [task.outcome for task in tasks[-3:]] == ["ok", "empty", "empty"]
