"""The explorer harms no data, and says only what is true."""

from pathlib import Path

import pytest

from tests.support.explorer import Tab
from tests.support.provider import call, say
from tests.support.site import Reply, page
from tests.support.waiting import wait_until


def node(server, id="n1"):
    return server.call("get_node", id=id)


def add_people(server, count, row):
    sheet = "\n".join(["name,paid,signed", *map(row, range(count))]).encode()
    reply = server.request("POST", "/api/upload/import", {"name": "people.csv"}, content=sheet)
    assert reply.status_code == 200, reply.text


def test_a_lead_on_the_real_clipboard_is_entered_once(server, browser):
    tab = Tab(browser, server.url, permissions=["clipboard-read", "clipboard-write"])
    tab.page.get_by_text("Start with one lead").wait_for()

    def paste(text, place="body"):
        tab.page.evaluate("place => (document.activeElement.blur(), document.querySelector(place).focus())", place)
        tab.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        tab.page.keyboard.press("ControlOrMeta+v")

    for text, place in (("Ada Roe", "body"), ("Ada Roe\nBo Lund", "#search")):
        paste(text, place)
        assert tab.dialog.get_by_label("One on each line").input_value() == text
        assert tab.page.locator("dialog").count() == 1
        tab.press("Cancel", tab.dialog)
        tab.dialog.wait_for(state="detached")
    paste("ada@example.org")
    tab.details.get_by_role("heading", name="ada@example.org").wait_for()
    assert server.call("list_runs")["total"] == 1 and tab.errors == []
    tab.page.close()


def test_the_table_and_a_tag_cover_a_project_that_is_not_drawn_whole(tab, server):
    tab.page.goto("about:blank")
    add_people(
        server, 3000, lambda n: f'Payer {n},"${(n * 7 % 3000 + 1) * 11:,}.50",{n % 28 + 1} March {1990 + n % 30}'
    )
    server.call("tag_nodes", ids=[f"n{number}" for number in range(100, 2900, 100)], tags=["lead"])
    server.call("add_nodes", values=[f"{number}.example" for number in range(45)])
    tab.page.goto(server.url)
    tab.press("Table")
    rows = tab.page.locator(".nodes tbody tr")
    tab.page.get_by_text("1–200 of 3,045 rows").wait_for()
    for first in ("$11.50", "$33,000.50"):
        tab.page.get_by_role("columnheader", name="paid").get_by_role("button").click()
        rows.first.get_by_text(first, exact=True).wait_for()
    tab.press("Next page")
    rows.first.get_by_text("$30,800.50").wait_for()
    rows.first.get_by_role("checkbox").check()  # a node that the canvas did not hold
    tab.details.get_by_text("$30,800.50").wait_for()

    tab.press("lead")
    tab.page.get_by_text("28 rows", exact=True).wait_for()
    assert rows.count() == 28
    tab.page.get_by_label("Select all").check()
    tab.details.get_by_text("28 nodes selected").wait_for()
    tab.press("Graph")
    tab.page.get_by_text("28 nodes in view").wait_for()


def test_undo_takes_back_the_last_thing_done_and_names_it(tab, server):
    server.call("add_nodes", values=["one.example", "two.example"])
    tab.click_node("n1")
    tab.press("Add a note")
    tab.dialog.get_by_label("Note").fill("Keep this")
    tab.press("Add", tab.dialog)
    tab.dialog.wait_for(state="detached")
    before, (x, y), mouse = tab.drawn(), tab.place_of("n2"), tab.page.mouse
    mouse.move(x, y)
    mouse.down()
    mouse.move(x - 40, y + 90, steps=3)
    mouse.up()
    assert tab.drawn() != before

    tab.page.keyboard.press("Control+z")
    tab.page.get_by_text("Undone: move “two.example”").wait_for()
    assert tab.drawn() == before and node(server)["notes"] == ["Keep this"]
    wait_until(lambda: server.call("draw_opening")["nodes"][1]["y"] == pytest.approx(before["n2"]["y"]))
    tab.page.keyboard.press("Control+z")
    tab.page.get_by_text("Undone: note on “one.example”").wait_for()
    assert node(server)["notes"] == []


def test_adding_a_field_that_exists_keeps_both_values_unless_told_otherwise(tab, server):
    server.call("add_nodes", values=["Ada Roe"], type="Person", fields={"job_title": "clerk"})
    tab.click_node("n1")
    for typed, value, held in (("Job title", "pilot", ["clerk", "pilot"]), ("job_title", "owner", "owner")):
        tab.press("Add a field")
        tab.dialog.get_by_label("Name").fill(typed)
        tab.dialog.get_by_label("Value", exact=True).fill(value)
        tab.dialog.get_by_text("This node already has job_title: clerk").wait_for()
        tab.dialog.get_by_label("Replace what it has").set_checked(held == value)
        tab.press("Save")
        tab.details.get_by_text(value).wait_for()
        tab.dialog.wait_for(state="detached")
        assert node(server)["metadata"] == {"name": "Ada Roe", "job_title": held}


def test_renaming_an_email_changes_its_address(tab, server):
    server.call("add_nodes", values=["ada@exmaple.org"])
    place = tab.place_of("n1")
    tab.click_node("n1", button="right")
    tab.press("Rename or change type", role="menuitem")
    tab.dialog.get_by_label("Name", exact=True).fill("Her work mail")
    tab.press("Save")
    tab.dialog.get_by_text("not an e-mail address").wait_for()
    tab.dialog.get_by_label("Name", exact=True).fill("ada@example.org")
    tab.press("Save")
    tab.details.get_by_role("heading", name="ada@example.org").wait_for()
    (renamed,) = server.call("list_nodes")["nodes"]
    assert renamed["label"] == renamed["metadata"]["address"] == "ada@example.org"
    assert tab.place_of(renamed["id"]) == pytest.approx(place, abs=2)


def test_a_note_goes_on_every_selected_node(tab, server):
    tab.paste("a.example\nb.example\nc.example")
    tab.details.get_by_text("3 nodes selected").wait_for()
    tab.page.keyboard.press("n")
    tab.dialog.get_by_label("Note").fill("Same registrant")
    tab.press("Add", tab.dialog)
    tab.dialog.wait_for(state="detached")
    assert [each["notes"] for each in server.call("list_nodes")["nodes"]] == [["Same registrant"]] * 3


def test_a_field_edited_while_merged_stays_with_its_node(tab, server):
    server.call("add_nodes", values=["Ada Roe"], type="Person")
    server.call("add_nodes", values=["A. Roe"], type="Person", fields={"city": "Vgo"})
    server.call("merge_nodes", ids=["n1", "n2"])
    wait_until(lambda: list(tab.drawn()) == ["n1"])
    tab.click_node("n1")
    tab.press("Edit city")
    tab.dialog.get_by_label("Value").fill("Vigo")
    tab.press("Save")
    tab.details.get_by_text("Vigo").wait_for()
    tab.press("Separate")
    wait_until(lambda: len(tab.drawn()) == 2)
    assert [node(server, id)["metadata"].get("city") for id in ("n1", "n2")] == [None, "Vigo"]


def test_a_capped_list_of_duplicates_gives_its_total(tab, server):
    for name, namesakes in (("Ada Roe", 15), ("Bo Lund", 7)):  # 105 and 21 pairs
        for _ in range(namesakes):
            server.call("add_nodes", values=[name], type="Person")
    tab.place_of("n1")
    tab.page.keyboard.press("r")
    tab.press("Likely duplicates", role="menuitem")
    tab.dialog.get_by_text("The likeliest 100 of 126 pairs").wait_for()
    tab.press("Show more", tab.dialog)
    tab.dialog.get_by_text("126 pairs", exact=True).wait_for()
    assert tab.dialog.locator(".card").count() == 126


def test_echo_and_the_report_say_only_what_is_true(tab, server, site, provider):
    late, gone = site.serve("/late", Reply(b"", 404)), site.serve("/gone", Reply(b"", 404))
    server.call("add_nodes", values=[late, gone])
    tab.press("Echo")
    said = tab.page.get_by_text("What it reads is sent to").inner_text()
    assert said.startswith("What it reads is sent to scripted at ") and said.endswith(", on this machine.")

    def repair_then_read(_):
        site.serve("/late", page("<p>The register lists every officer.</p><a href='/gone'>More</a>", "Register"))
        return call("run_enricher", enricher="extract_links", targets=["n1"])

    provider.script(
        call("run_enricher", enricher="fetch_webpage", targets=["n1", "n2"]), repair_then_read, say("Done.")
    )
    tab.page.get_by_label("Ask Echo").fill("Read both")
    tab.press("Send")
    tab.page.get_by_text("Done.", exact=True).wait_for()
    marks = [each.get_attribute("aria-label") for each in tab.page.locator(".tool").get_by_role("img").all()]
    assert marks == ["It did not go well", "It went well"]

    tab.press("Report")
    tab.dialog.get_by_label("Format").select_option("html")
    gaps = Path(tab.download("Download").path()).read_text().partition('id="gaps"')[2].partition("</section>")[0]
    assert gone in gaps and late not in gaps and "A later try succeeded after 1 failed attempt" in gaps
