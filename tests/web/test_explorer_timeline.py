"""The timeline as a filter of the graph and the table, and the table's order."""

from playwright.sync_api import expect

from graph_explorer import Project
from tests.support.dated_case import dated_case
from tests.support.explorer import CY
from tests.support.waiting import wait_until

NAMES = ".grid.nodes .node"


def test_a_period_filters_the_graph_and_the_table_and_an_event_opens_its_source(tab, server, tmp_path):
    with Project(server.project) as project:
        dated_case(project, tmp_path)
    page, timeline = tab.page, tab.page.get_by_role("region", name="Timeline")
    tab.press("Timeline")
    timeline.get_by_text("7 events. 1 node and 1 link have no date.").wait_for()
    tab.place_of("n1")
    wait_until(lambda: page.evaluate(f"{CY}.height()") < 500)
    middle = f"(box => (box.y1 + box.y2) / 2)({CY}.nodes().renderedBoundingBox())"
    tab.press("Timeline")  # the graph takes the room back
    wait_until(lambda: page.evaluate(middle) > 280)
    tab.press("Timeline")
    timeline.get_by_role("button", name="Mail The lease · ada@tern.example").click()
    tab.dialog.get_by_text("The file matches its hash").wait_for()
    page.keyboard.press("Escape")

    tab.press("2013: 1 event")
    wait_until(lambda: set(tab.drawn()) == {"n2", "n4"})
    assert page.evaluate(f"{CY}.edges().map(link => link.id())") == ["l2 n2 n4"]
    tab.press("Table")
    expect(page.locator(NAMES)).to_have_text(["Bo Lind", "Tern Freight"], timeout=60_000)
    timeline.get_by_label("Keep undated nodes").click()
    expect(page.locator(NAMES)).to_have_text(["Bo Lind", "Cy Roe", "Tern Freight"], timeout=60_000)

    timeline.get_by_label("To date").fill("soon")
    page.keyboard.press("Enter")
    page.get_by_text("'soon' is not a date").wait_for()
    page.locator("#search").fill("Ad Qui")  # going to a node outside the period lifts it
    page.get_by_role("option", name="Ada Quill").first.click()
    expect(page.locator(NAMES)).to_have_count(7, timeout=60_000)


def test_a_heading_sorts_amounts_and_dates_by_value(tab, server):
    rows = {"Ann": ("$1,000", "02/01/2020"), "Bob": ("$20", "31/12/2019"), "Cat": ("$1.2M", "4 March 2019")}
    with Project(server.project) as project:
        for name, (paid, signed) in rows.items():
            project.add([name], "Person", {"paid": paid, "signed": signed})
    tab.press("Table")
    for heading, order in (("paid", "Bob Ann Cat"), ("paid", "Cat Ann Bob"), ("signed", "Cat Bob Ann")):
        tab.page.locator("thead").get_by_role("button", name=heading).click()
        expect(tab.page.locator(NAMES)).to_have_text(order.split(), timeout=60_000)
