def test_lists_are_loaded_from_files_and_the_project_is_screened(tab, server):
    server.call("add_nodes", values=["Vorkunov Dmitri"], type="Person")
    tab.place_of("n1")
    tab.page.get_by_label("Switch project").click()
    tab.page.get_by_text("Screen against watchlists").click()
    with tab.page.expect_file_chooser() as chooser:
        tab.dialog.get_by_text("Load a list from files").click()
    texts = {"one.txt": b"Ilse Marrowby\n", "two.txt": b"Dmitry Vorkunov\n"}
    chooser.value.set_files([{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in texts.items()])
    tab.dialog.get_by_text("Screen all people and organisations").click()
    tab.dialog.get_by_text("gave 1 candidate").wait_for()
    assert [each["source"] for each in server.call("list_candidates")["candidates"]] == ["two"]
    tab.press("Review candidates", tab.dialog)
    tab.dialog.get_by_text("Possible hit on a list").wait_for()
