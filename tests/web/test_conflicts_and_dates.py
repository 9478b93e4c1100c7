from tests.support.waiting import wait_until


def test_choosing_a_value_dating_a_link_and_a_shared_address(tab, server):
    tab.page.goto("about:blank")
    for name, founded, address in (("Tern", 1990, "1 Quay Street"), ("Tern", 1991, None), ("Birk", 2000, "1 QUAY ST.")):
        server.call("add_nodes", values=[name], type="Organization", fields={"founded": founded, "address": address})
    server.call("merge_nodes", ids=["n2", "n1"])
    server.call("set_fields", id="n2", fields={"address": "1 Quay Street"})
    server.call("link_nodes", source="n2", target="n3", relation="owns")
    tab.page.goto(server.url)
    tab.click_node("n2")
    tab.details.get_by_text("Sources disagree").wait_for()
    tab.press("Use this value", tab.details.locator(".rival"))
    tab.details.get_by_text("Value chosen").wait_for()
    assert server.call("get_node", id="n2")["metadata"]["founded"] == 1990

    tab.details.locator(".link-group").hover()
    tab.press("Dates of the link", tab.details)
    tab.dialog.get_by_label("Start date").fill("March 2019")
    tab.press("Save", tab.dialog)
    tab.details.get_by_text("2019-03 –").wait_for()
    wait_until(lambda: server.call("get_node", id="n2")["links"][0]["start"] == "2019-03")

    tab.page.keyboard.down("Shift")
    tab.click_node("n3")
    tab.page.keyboard.up("Shift")
    tab.press("More actions", tab.details)
    tab.press("What they share", role="menuitem")
    tab.dialog.get_by_text("1 Quay Street").wait_for()
    tab.dialog.get_by_role("button", name="has address").first.click()
    tab.page.locator("dialog").nth(1).wait_for()
