"""Naming a project, pasting, mapping a table, undoing and exporting, as a person does them."""

from tests.support.waiting import wait_until


def nodes(server):
    return [(each["label"], each["type"]) for each in server.call("list_nodes")["nodes"]]


def test_leads_are_corrected_undone_redone_and_exported_in_a_named_project(tab, server):
    page, keys = tab.page, tab.page.keyboard
    tab.press("Switch project")
    page.get_by_text("New project").click()
    tab.dialog.get_by_label("Name").fill("Acme S.A.")
    tab.press("Create")
    page.locator("header").get_by_text("Acme S.A.", exact=True).wait_for()
    server.project = next(each["folder"] for each in server.call("list_projects")["projects"] if "Acme" in each["name"])

    tab.paste("Leads:\n1. Ana Ruiz, ana@acme.example\n2. Wren Cargo\n3. Tern Bay\n---")
    tab.dialog.get_by_label("Wren Cargo", exact=True).select_option("Organization")
    tab.dialog.get_by_text("4 leads to add · 1 left out").wait_for()
    tab.press("Add", tab.dialog)
    tab.dialog.wait_for(state="detached")
    added = [("Ana Ruiz", "Person"), ("ana@acme.example", "Email"), ("Wren Cargo", "Organization")]
    assert nodes(server) == [*added, ("Tern Bay", "Person")]

    keys.press("Escape")
    tab.click_node("n4")
    tab.press("Rename or change type", tab.details)
    tab.dialog.get_by_label("Type").select_option("Location")
    tab.press("Save")
    tab.dialog.wait_for(state="detached")
    what = "change the type of “Tern Bay” to Location"
    tab.press(f"Undo: {what}")
    page.get_by_text(f"Undone: {what}").wait_for()
    assert nodes(server)[-1] == ("Tern Bay", "Person")
    keys.press("Control+Shift+Z")
    page.get_by_text(f"Redone: {what}").wait_for()
    assert nodes(server)[-1] == ("Tern Bay", "Location")

    server.call("link_nodes", source="n1", target="n2")
    page.locator(".filters").get_by_label("E-mail").uncheck()
    tab.click_node("n3")
    for choice, size, held in (("What is in view", "3 nodes", "Ana Ruiz"), ("The selection", "1 node", "Wren Cargo")):
        tab.press("Export")
        tab.dialog.get_by_role("radio", name="CSV").check()
        tab.dialog.get_by_text("4 nodes · 1 link").wait_for()
        tab.dialog.get_by_role("radio", name=f"{choice} {size} · 0 links").check()
        saved = tab.download("Download")
        text = saved.path().read_text("utf-8")
        assert held in text and "ana@" not in text and len(text.splitlines()) == 1 + int(size[0])
        tab.dialog.wait_for(state="detached")
    assert saved.suggested_filename == "Acme S.A.csv"


def test_a_table_with_no_known_column_is_mapped_by_hand(tab, server):
    tab.drop("payments.csv", b"Payer,Payee,Sum paid\nTern Cargo,Birk Marine,1200\nTern Cargo,Alder Bay,800\n")
    dialog, rows = tab.dialog, tab.dialog.get_by_role("region", name="What the first rows give")
    dialog.get_by_text("No column was recognised").wait_for()
    dialog.get_by_label("Each row is").select_option("Organization")
    rows.get_by_text("payee: Birk Marine").wait_for()
    dialog.get_by_label("Named in the column").select_option("Payee")
    rows.get_by_text("payer: Tern Cargo · sum paid: 800").wait_for()
    dialog.get_by_label("Each row is").select_option(label="A link between two columns")
    dialog.get_by_label("Link from").select_option("Payer")
    dialog.get_by_role("combobox", name="Relation").fill("paid")
    rows.get_by_text("paid →").first.wait_for()
    tab.press("Import", dialog)
    dialog.wait_for(state="detached")
    assert [each["relation"] for each in server.call("get_node", id="n1")["links"]] == ["paid", "paid"]

    tab.page.keyboard.press("Control+z")
    tab.page.get_by_text("Undone: import payments.csv").wait_for()
    tab.press("Language and appearance")
    tab.page.get_by_text("Español").click()
    run = tab.page.get_by_role("article", name="r1")
    run.get_by_text("importar payments.csv").click()
    tab.press("Rehacer", run)
    tab.page.get_by_text("Rehecho: importar payments.csv").wait_for()
    wait_until(lambda: len(tab.drawn()) == 3)

    tab.paste("Ana Ruiz\nhttp://127.0.0.1/ana")  # an address among other leads can be captured at once
    tab.press("Añadir", tab.dialog)
    tab.details.get_by_role("button", name="Capturar", exact=True).wait_for()
