"""The main path in Firefox: the practice investigation, from an empty project to a report, as its guide tells it."""

import pytest

from tests.support.explorer import CY
from tests.support.firefox import ENTER, ESCAPE, firefox
from tests.support.waiting import wait_until


@pytest.fixture
def tab(server, tmp_path):
    with firefox(tmp_path) as opened:
        opened.open(server.url)
        yield opened
        assert opened.errors == []


def test_the_practice_investigation_is_followed_to_its_report(tab, server, tmp_path):
    assert "Firefox" in tab.evaluate("navigator.userAgent")

    def step(button):
        tab.click(".guide button", "Next step")
        tab.click(".guide button", button)

    def capture(heading, outcome):
        tab.find(".details *", heading)
        tab.click(".details button", "Capture")
        tab.find(".run *", outcome)

    def click_her(button=0):
        canvas = tab.evaluate("document.querySelector('.canvas').getBoundingClientRect()")
        node = tab.evaluate(f"{CY}.getElementById('n1').renderedPosition()")
        tab.click_at(canvas["x"] + node["x"], canvas["y"] + node["y"], button)

    def close_dialogs(count):
        for left in range(count, 0, -1):
            wait_until(lambda left=left: tab.evaluate("document.querySelectorAll('dialog').length") == left)
            tab.type(ESCAPE)

    tab.click("button", "Start the practice investigation")
    tab.click(".guide button", "Add Inés Varga")
    tab.find(".details h2", "Inés Varga")
    assert server.call("list_runs")["total"] == 0  # the project that was open stays empty
    step("Add the three profiles")
    capture("3 nodes", "3 done")

    step("Select her page")
    tab.click(".details button", "Point at fields")
    tab.find("dialog .guide", "Click her name.")
    tab.click("h1.name", frame=True)
    tab.find(".preview", "Inés Varga")
    tab.click("dialog button", "A list")
    for text in ("Tern Freight", "Harbour Authority", "Director", "2021", "now"):
        tab.click("li.job :not(:has(*))", text, frame=True)
    tab.find(".column:nth-last-child(2) .preview", "now")
    tab.choose(".taught:has(.column) select", "Also make a linked node", "Organization")
    tab.choose("dialog select", "Each page describes", "Person")
    tab.click("dialog input", "Name of the type")
    tab.type("Profile")
    tab.click("dialog button", "Save and extract")
    wait_until(lambda: tab.evaluate(f"{CY}.nodes().map(node => node.data('label'))").count("Mei Lindqvist") == 2)

    step("Likely duplicates")
    tab.click("dialog button", "Merge")
    tab.click("dialog + dialog footer button", "Merge")
    close_dialogs(1)

    step("Select the people")
    tab.find(".details *", "3 nodes")
    click_her(button=2)
    tab.click("[role=menuitem]", "What they share")
    tab.find("dialog *", "2018 – 2021")
    tab.click("dialog button", "job")
    tab.find("[data-gx-cited]", " at ", frame=True)  # which job comes first depends on which page was read first
    close_dialogs(2)

    tab.click(".guide button", "Next step")
    step("Add the members' page")
    capture("berth-7", "login required")
    tab.click(".run button", "Log in")
    tab.click("dialog button", "Open, then resume")
    address = "document.querySelector('.live:not(:has(.spinner)) input')?.value ?? ''"
    wait_until(lambda: "/login" in tab.evaluate(address))
    tab.type(f"demo\ue004demo{ENTER}")
    wait_until(lambda: "/login" not in (now := tab.evaluate(address)) and now)
    tab.click("dialog button", "I am done")
    tab.find(".run *", "1 done")

    tab.click(".guide button", "Next step")
    tab.click("button", "Fit")
    click_her()
    tab.find(".details h2", "Inés Varga")
    tab.click(".details button", "Add to the report")
    tab.click(".top button", "Report")
    tab.find("body *", "Harbour Authority", frame=True)
    tab.choose("dialog select", "Format", "html")
    tab.click("dialog button", "Download")
    report = wait_until(lambda: "</html>" in (text := "".join(map(_text_of, tmp_path.glob("*.html")))) and text)
    assert "Inés Varga" in report and "/people/ines-varga" in report


def _text_of(file):
    return file.read_text("utf-8", errors="replace")
