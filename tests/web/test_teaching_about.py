"""Saying in the explorer what a page describes."""

from tests.support.site import page
from tests.support.waiting import wait_until


def test_a_taught_page_gives_its_company_and_keeps_namesakes_apart(tab, server, site):
    officers = "".join(f"<tr><td>John Smith</td><td>{role}</td></tr>" for role in ("Owner", "Pilot", "Cook"))
    tab.paste(site.serve("/companies/wren", page(f"<h1>Wren Cargo</h1><table>{officers}</table>")))
    tab.page.get_by_role("button", name="Capture", exact=True).click()
    tab.press("Point at fields")
    tab.saved_page.get_by_text("Wren Cargo").click()
    tab.page.get_by_label("Each page describes").select_option("Organization")
    tab.page.get_by_label("Name of the field").fill("company")
    tab.press("A list")
    for row in (0, 1):
        tab.saved_page.get_by_text("John Smith").nth(row).click()
    tab.page.get_by_label("Also make a linked node").nth(1).select_option("Person")
    tab.page.get_by_label("Name of the type").fill("Company page")
    tab.press("Save and extract")

    [about] = wait_until(lambda: server.call("get_node", id="n1")["links"])
    assert (about["relation"], about["node"]["type"], about["node"]["label"]) == ("about", "Organization", "Wren Cargo")
    links = server.call("get_node", id=about["node"]["id"])["links"]
    assert len({link["node"]["id"] for link in links if link["node"]["label"] == "John Smith"}) == 3
