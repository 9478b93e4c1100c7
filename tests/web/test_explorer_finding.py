"""Searching in the explorer: the hits and their pages."""

from graph_explorer import Project
from tests.support.case_files import case_folder


def test_a_hit_opens_its_page_and_a_name_brings_the_view_to_its_node(tab, server, tmp_path):
    with Project(server.project) as project:
        project.ingest([case_folder(tmp_path / "case")])
        project.add(["Aleksandra Kowalczyk"], type="Person")
    page, search = tab.page, tab.page.locator("#search")

    search.fill("Aleks Kowalczyk")
    page.get_by_role("option", name="Aleksandra Kowalczyk").first.click()
    tab.details.get_by_role("heading", name="Aleksandra Kowalczyk").wait_for()
    page.wait_for_function("""() => {
        const cy = [...document.querySelectorAll("div")].find((each) => each._cyreg)._cyreg.cy;
        const at = cy.$("node:selected").renderedPosition();
        return Math.abs(at.x - cy.width() / 2) < 5 && Math.abs(at.y - cy.height() / 2) < 40;
    }""")

    search.fill("kowalczyk")
    page.get_by_text("Searched 2 documents; 1 could not be read.").wait_for()
    page.get_by_role("option", name="Page 3").click()
    tab.dialog.get_by_text("Page 3 of 3").wait_for()
    tab.dialog.locator(".page-picture mark").wait_for()
    tab.dialog.get_by_text("Text", exact=True).click()
    assert tab.dialog.locator(".passages mark").all_inner_texts() == ["Kowalczyk"]
    tab.dialog.get_by_label("Allow near spellings").check()
    tab.dialog.get_by_text("Kowa1czyk").wait_for()
    tab.dialog.get_by_label("Words to find").fill("zebra")
    tab.dialog.get_by_text("No hits in 2 documents; 1 could not be read.").wait_for()
    assert tab.dialog.get_by_role("button", name="broken.pdf").is_visible() and tab.errors == []
