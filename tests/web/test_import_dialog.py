"""The explorer's import dialog."""


def test_equal_headings_are_chosen_apart_and_a_short_row_is_named(tab, server):
    tab.drop("twice.csv", b"Name,Name,City\nAna Ruiz,Alder,Vigo\nTom Berrow,Hull\n")
    tab.dialog.get_by_text("Line 3").wait_for()
    tab.dialog.get_by_label("Name (2)").select_option("Organization")
    tab.press("Import", tab.dialog)
    tab.dialog.wait_for(state="detached")
    nodes = [server.call("get_node", id=each) for each in ("n1", "n2")]
    assert [(each["type"], each["label"]) for each in nodes] == [("Person", "Ana Ruiz"), ("Organization", "Alder")]

    tab.drop("owners.csv", b"Owner,Company,Share\nAna Ruiz,Alder,60%\n")
    assert tab.dialog.get_by_label("Each row is").locator(":checked").text_content() == "As its columns say"
