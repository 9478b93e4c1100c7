"""Picking findings, writing between them and downloading the report, as a person does."""

import docx

from tests.support.waiting import wait_until


def test_a_report_is_drafted_previewed_and_downloaded(tab, server):
    server.call("add_nodes", values=["Inés Varga"], type="Person", fields={"born": "1970"})
    server.call("add_nodes", values=["Tern Ltd"], type="Organization")
    server.call("link_nodes", source="n1", target="n2", relation="owns", fields={"share": "60%"})
    server.call("add_nodes", values=["Tern Ltd"], type="Organization")
    page = tab.page
    tab.click_node("n1")
    tab.press("Add to the report", tab.details.locator(".link-group"))
    page.get_by_text("Added to the report.").wait_for()
    tab.press("Add born to the report")
    wait_until(lambda: len(server.call("get_draft")["items"]) == 2)
    tab.press("Open the report")

    preview = page.frame_locator("dialog iframe").locator("#findings")
    preview.get_by_text("2. Inés Varga, born: 1970").wait_for()
    page.frame_locator("dialog iframe").get_by_text("1 unreviewed match").wait_for()  # though nobody opened the queue
    tab.press("Move up", page.locator(".draft-item[data-kind=fact]"))
    preview.get_by_text("1. Inés Varga, born: 1970").wait_for()
    tab.press("Write above this")
    page.get_by_role("textbox", name="Text").fill("<i>She</i> ran the tender.")
    preview.get_by_text("<i>She</i> ran the tender.").wait_for()
    page.get_by_label("Mask my accounts").check()
    page.get_by_label("Also mask these words").fill("Ines Varga")
    page.get_by_label("Language of the report").select_option("es")
    preview.get_by_text("REDACTED posee Tern Ltd").wait_for()

    page.get_by_label("Format").select_option("docx")
    page.get_by_label("Title").fill("Typed just before")
    with tab.download("Download").path().open("rb") as file:
        said = [each.text for each in docx.Document(file).paragraphs]
    assert said[0] == "Typed just before" and {"Hallazgos", "<i>She</i> ran the tender.", "Anexo"} <= set(said)

    page.get_by_role("textbox", name="Text").fill("Saved on closing.")
    page.keyboard.press("Escape")
    wait_until(lambda: server.call("get_draft")["items"][0]["text"] == "Saved on closing.")
