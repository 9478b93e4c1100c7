from tests.support.register_plugin import KEY, TERN, write_plugin


def test_a_plugins_key_is_typed_into_its_dialog_and_never_comes_back(tab, server, site):
    write_plugin(server.call("list_settings")["plugins_folder"], site)
    server.call("set_setting", name="register_url", value=site.url("/v1"))
    site.serve("/v1/companies", {"total": 1, "items": [TERN]})
    server.call("add_nodes", values=["Tern"], type="Organization")
    tab.page.reload()
    tab.click_node("n1", button="right")
    tab.page.get_by_title("company_register").click()
    tab.dialog.get_by_text("No key is saved.").wait_for()
    tab.press("Run", tab.dialog)
    tab.dialog.get_by_text("needs the setting register_api_key").wait_for()
    tab.dialog.get_by_label("The company register: API key").fill(KEY)
    tab.press("Run", tab.dialog)
    tab.dialog.wait_for(state="hidden")
    assert server.call("wait_for_run", id="r2", timeout_s=30)["outcomes"] == {"ok": 1}
    assert site.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert KEY not in str([server.call("list_settings"), server.call("list_enrichers")])
