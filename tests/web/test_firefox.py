"""The main path in Firefox: the practice investigation, from an empty project to a report, as its guide tells it."""

import pytest

from tests.support.explorer import Tab
from tests.support.firefox import firefox
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def browser():
    with firefox() as opened:
        yield opened


def test_the_practice_investigation_is_followed_to_its_report(tab: Tab, server):
    page, dialog, guide = tab.page, tab.dialog, tab.page.get_by_role("region", name="Practice investigation")
    assert "Firefox" in page.evaluate("navigator.userAgent")

    def step(button):
        tab.press("Next step", guide)
        tab.press(button, guide)

    def capture(heading, outcome):
        tab.details.get_by_text(heading).first.wait_for()
        tab.press("Capture", tab.details)
        page.locator(".run").first.get_by_text(outcome).first.wait_for()

    tab.press("Start the practice investigation")
    tab.press("Add Inés Varga", guide)
    tab.details.get_by_role("heading", name="Inés Varga").wait_for()
    assert server.call("list_runs")["total"] == 0  # the project that was open stays empty
    step("Add the three profiles")
    capture("3 nodes", "3 done")

    step("Select her page")
    tab.press("Point at fields", tab.details)
    dialog.get_by_text("Click her name.").wait_for()
    tab.saved_page.locator("h1.name").click()
    tab.press("A list")
    for text in ("Tern Freight", "Harbour Authority", "Director", "2021", "now"):
        tab.saved_page.locator("li.job").get_by_text(text).first.click()
    dialog.get_by_label("Also make a linked node").nth(1).select_option("Organization")
    dialog.get_by_label("Each page describes").select_option("Person")
    dialog.get_by_label("Name of the type").fill("Profile")
    tab.press("Save and extract")
    wait_until(lambda: [each["label"] for each in tab.drawn().values()].count("Mei Lindqvist") == 2)

    step("Likely duplicates")
    tab.press("Merge", dialog)
    page.locator("dialog").nth(1).get_by_role("button", name="Merge").click()
    wait_until(lambda: page.locator("dialog").count() == 1)
    page.keyboard.press("Escape")

    step("Select the people")
    tab.details.get_by_text("3 nodes").wait_for()
    tab.click_node("n1", button="right")
    tab.press("What they share", role="menuitem")
    dialog.get_by_text("2018 – 2021").first.wait_for()
    tab.press("job", dialog)
    assert "Harbour Authority" in tab.saved_page.locator("[data-gx-cited]").first.inner_text()
    page.keyboard.press("Escape")
    page.keyboard.press("Escape")

    tab.press("Next step", guide)
    step("Add the members' page")
    capture("berth-7", "login required")

    tab.press("Report")
    tab.dialog.get_by_label("Format").select_option("html")
    report = tab.download("Download").path().read_text("utf-8")
    assert "Inés Varga" in report and "members/berth-7" in report
