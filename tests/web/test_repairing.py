"""Repairing a type in the explorer, from the task that ended with a changed layout."""

from playwright.sync_api import expect

from tests.support.redesigned_site import FILLER, MEMBERS, NEW, OLD
from tests.support.site import page
from tests.support.waiting import wait_until


def test_a_failed_task_leads_to_the_repair_and_the_pages_are_read_again(tab, server, site):
    def read(layout):
        urls = [site.serve(f"/m/{each[1]}", page(layout.format(*each) + FILLER)) for each in MEMBERS]
        server.run("extract_dom_data", *urls, refresh=True, plain_first=True)

    server.call("save_type", name="Member", selectors={"name": "h1.name", "fax": ".fax"}, match="*/m/*")
    read(OLD)
    read(NEW.replace("{0}", "{0}</div><div class=note>Member since 2020"))
    tab.press("Repair the selectors")
    name, fax = (tab.dialog.locator(".repaired").nth(index) for index in (0, 1))
    expect(name.get_by_text("Ada Byron", exact=True)).to_have_count(2)
    expect(fax).to_contain_text("not found")
    assert "h1.name" in [each["selectors"].get("name") for each in server.call("list_types")["types"]]
    tab.press("Save and extract")
    wait_until(lambda: "fax" not in server.call("get_node", id="n2")["metadata"])
    assert server.call("get_node", id="n2")["metadata"]["name"] == "Bo Lindqvist"
