from urllib.parse import parse_qs, urlsplit


def test_an_empty_project_offers_three_starts_and_a_practice_that_outlasts_a_reload(tab, server):
    page, guide = tab.page, tab.page.get_by_role("region", name="Practice investigation")
    with page.expect_file_chooser() as chooser:
        tab.press("Choose a spreadsheet")
    chooser.value.set_files({"name": "leads.csv", "mimeType": "text/csv", "buffer": b"name,email\nAnn,ann@a.example\n"})
    tab.dialog.get_by_text("ann@a.example").first.wait_for()
    tab.press("Close")
    tab.press("Choose the documents")
    tab.press("Close", tab.dialog)
    page.get_by_label("Your first lead").wait_for()
    assert server.request("POST", "/api/add_practice_type", json={}).status_code == 400 and guide.count() == 0

    tab.press("Start the practice investigation")
    for _ in range(2):
        tab.press("Next step", guide)
    page.reload()
    tab.press("Do it for me", guide)
    page.locator(".run").get_by_text("3 done").wait_for()
    server.project = parse_qs(urlsplit(page.url).query)["project"][0]
    assert server.call("describe_project")["node_counts"]["Person"] == 3
    assert server.call("create_practice")["name"] == "Practice 2"
    for _ in range(6):
        tab.press("Next step", guide)
    tab.press("New project", guide)
    tab.dialog.get_by_label("Name").wait_for()
