def test_owners_on_a_date_with_their_evidence(tab, server):
    tab.page.goto("about:blank")
    server.call("add_nodes", values=["Tern Freight", "Lantern Holdings"], type="Organization")
    server.call("add_nodes", values=["Ann Roe", "Bo Lin"], type="Person")
    held = [("n2", "n1", {"share": "60%", "start": "2019"}), ("n3", "n2", {"share": "25-50%"}), ("n4", "n1", {})]
    for source, target, fields in held:
        server.call("link_nodes", source=source, target=target, relation="owns", fields=fields)
    tab.page.goto(server.url)
    tab.click_node("n1")
    tab.press("Owners", tab.details)
    tab.dialog.get_by_text("15–30%").wait_for()
    assert tab.dialog.locator(".share").all_inner_texts() == ["60%", "15–30%", "unknown"]
    tab.dialog.get_by_label("On this date").fill("2018")
    tab.dialog.get_by_text("15–30%").wait_for(state="detached")
    tab.press("Open the evidence", tab.dialog)
    tab.page.locator("dialog").nth(1).wait_for()


def test_a_company_with_a_hit_of_its_own_is_marked(tab, server):
    tab.page.goto("about:blank")
    body = b"Company\nBrelvane Shipping Ltd\n"
    parts = f'[["own.csv", {len(body)}, 1700000000]]'
    server.request("POST", "/api/upload/watchlist", params={"parts": parts}, content=body).raise_for_status()
    server.call("screen_nodes", nodes=["Brelvane Shipping Ltd"], type="Organization")
    tab.page.goto(server.url)
    tab.click_node("n1")
    tab.press("Owners", tab.details)
    assert tab.dialog.locator(".chip").inner_text() == "Possible list match, not reviewed"
