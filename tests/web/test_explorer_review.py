def test_the_queue_is_worked_through_from_the_keyboard(tab, server):
    server.call("add_nodes", values=["Yevgeniy Marchuk"], type="Person", fields={"birth_date": "1971-03-02"})
    server.call("add_nodes", values=["Марчук Евгений"], type="Person", fields={"birth_date": "1971", "country": "UA"})
    server.call("add_nodes", values=["Tobias Wrzesniak", "T. Wrzesniak"], type="Person")
    tab.place_of("n1")

    def press(key, then):
        tab.page.keyboard.press(key)
        tab.dialog.get_by_text(then).first.wait_for()
        tab.dialog.locator(".review[aria-busy=false]").wait_for()

    press("q", "The birth dates agree")
    press("ArrowRight", "2 of 2 waiting")
    press("r", "1 of 1 waiting")
    press("u", "2 of 2 waiting")
    press("r", "1 of 1 waiting")
    press("a", "No candidate waits")
    assert [node["id"] for node in server.call("list_nodes")["nodes"]] == ["n1", "n3", "n4"]
    assert server.call("list_candidates")["total"] == 0
