"""Reading a folder in the explorer."""

from tests.operations.test_ingesting import NOTE, PASSWORD, write, zipped


def test_a_dropped_folder_is_read_and_a_locked_file_asks_for_its_password(tab, server, tmp_path):
    folder = write(tmp_path / "leak", {"a/note.txt": NOTE, "locked.zip": zipped({"in.txt": b"Ledger"}, PASSWORD)})
    tab.page.locator(".workbench").wait_for()
    session = tab.page.context.new_cdp_session(tab.page)
    for step in ("dragEnter", "dragOver", "drop"):
        data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
        session.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": data})
    tab.dialog.get_by_text("leak/a/note.txt").wait_for()
    tab.press("Read", tab.dialog)
    tab.press("Give a password")
    tab.dialog.get_by_label("Password").fill(PASSWORD)
    tab.press("Read", tab.dialog)
    tab.page.get_by_text("It contains 1 file.").wait_for()
    [found] = server.call("find_nodes", text="ledger")["nodes"]
    assert found["metadata"]["paths"] == ["leak/locked.zip/in.txt"] and not tab.errors
