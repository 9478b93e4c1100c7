"""A model gets each hit's page and snippet, and can read that page."""

from graph_explorer.model.pages import TextPage
from tests.operations.test_finding import add_document


def test_a_model_finds_a_hit_and_reads_its_page(tools, project):
    node = add_document(project, "scan", TextPage("Cover", 1), TextPage("The lease of Kowa1czyk.", 2, "en", 0.8))
    ocr = {"language": "en", "confidence": 0.8}
    assert tools("find_nodes", text="kowalczyk~")["hits"] == [
        {"node": node, "page": 2, "snippet": "The lease of Kowa1czyk.", "ocr": ocr}
    ]
    assert tools("find_nodes", text="zebra")["message"] == "No hits in 1 document."
    opened = tools("read_page", id=node, text="lease")
    assert (opened["page"], opened["text"], opened["ocr"]) == (2, "The lease of Kowa1czyk.", ocr)
    assert [task["target"]["id"] for task in tools("run_enricher", enricher="find_mentions")["tasks"]] == [node]
