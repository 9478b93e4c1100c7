"""Teaching a site whose pages differ in the order of their lines, in their headings and in their sentences."""

from playwright.sync_api import expect

from tests.support.site import page
from tests.support.waiting import wait_until

FILLER = "<footer>" + "The register lists every company of the port. " * 6 + "</footer>"
COMPANIES = {
    "Tern": ("<b>City:</b> Madrid<br><b>Sector:</b> Freight", "01/02/2003 in Vigo", "Ada Bo Cy Di"),
    "Wren": ("<b>Sector:</b> Fish<br><b>City:</b> Lisbon", "04/05/2006", "Ed Flo Gus"),
    "Skua": ("<b>Sector:</b> Salt<br><b>Flag:</b> Malta", "07/08/2009 in Oslo", "Hal"),
}


def company(name):
    facts, founded, people = COMPANIES[name]
    cards = [f"<div class=person><h3>{each}</h3><p>No. {each}-1</p></div>" for each in people.split()]
    grid = "".join(f"<div class=row style=display:flex>{''.join(cards[at : at + 2])}</div>" for at in (0, 2))
    story = f"<p class=story>{name} was founded on {founded}.</p><p class=mail><i class=to>{name}@mail.example</i></p>"
    later = "<a class=more href=/later>Older</a>" if name == "Tern" else ""
    return page(f"<h1>{name}</h1><div>{facts}</div>{story}<h2>People of {name}</h2><div>{grid}</div>{later}{FILLER}")


def test_labels_parts_locales_keys_and_grids_hold_on_other_pages_and_after_reopening(tab, server, site):
    site.serve("/later", page(f"<p class=story>It was founded on 01/02/2003.</p>{FILLER}"))
    server.run("fetch_webpage_browser", *(site.serve(f"/c/{name}", company(name)) for name in COMPANIES))
    tab.click_node("n1")
    tab.press("Point at fields")
    shown, field = tab.saved_page, tab.page.get_by_label
    others = tab.page.get_by_role("region", name="On other saved pages")

    shown.get_by_text("Madrid").click(position={"x": 60, "y": 8})
    expect(others).to_contain_text("city is missing on 1 of 2 pages.")
    expect(others).to_contain_text("Lisbon")

    shown.get_by_text("was founded").click()
    field("Keep a part of the text").nth(1).click()
    field("Keep only").fill("01/02/2003")
    field("Read as").nth(1).select_option("date")
    field("Written as in").select_option(label="Spain (Spanish)")
    expect(others).to_contain_text("2006-05-04")

    shown.get_by_text("Tern@mail.example").click()
    field("Also make a linked node").nth(2).select_option("Email")
    tab.press("Take the element around it")
    expect(field("Selector").nth(2)).to_have_value("p.mail")
    expect(field("Also make a linked node").nth(2)).to_have_value("Email")

    tab.press("A list")
    for text in ("Ada", "Cy", "No. Ada-1"):  # the first card of each line, and then a column
        shown.get_by_text(text, exact=True).click()
    expect(field("Name of the field")).to_have_count(6)
    field("A row is identified by").select_option(index=2)
    field("Name of the field").last.fill("number")
    expect(tab.dialog).to_contain_text("Different values: 4.")
    tab.press("Next page")
    shown.get_by_text("Older").click()
    expect(tab.dialog).to_contain_text("/later")
    field("Name of the type").fill("Firm")
    tab.press("Save and extract")

    read = wait_until(lambda: "person" in (found := server.call("get_node", id="n2")["metadata"]) and found)
    assert (read["city"], read["story"], read["to"]) == ("Lisbon", "2006-05-04", "wren@mail.example")
    assert [each["number"] for each in read["person"]] == ["No. Ed-1", "No. Flo-1", "No. Gus-1"]

    def saved():
        return next(each for each in server.call("list_types")["types"] if each["name"] == "Firm")

    before = saved()
    assert (before["selectors"]["person"]["key"], before["selectors"]["story"]["locale"]) == ("number", "es-ES")
    tab.press("Point at fields")
    expect(tab.dialog.get_by_role("textbox", name="Next page")).to_have_value(before["next_page"])
    expect(field("Written as in")).to_have_value("es-ES")
    tab.press("Remove Next page")
    tab.press("Save and extract")
    assert wait_until(lambda: (now := saved())["next_page"] is None and now)["selectors"] == before["selectors"]
