"""The explorer as a person meets it: a real browser, and the real server in its own process."""

import threading
from pathlib import Path

import pytest

from graph_explorer import Project
from tests.support.browsers import all_gone, browser_processes
from tests.support.explorer import CY
from tests.support.members import PASSWORD, Members
from tests.support.provider import call, say
from tests.support.site import Reply, page
from tests.support.waiting import wait_until

PROSE = f"<p>{'The register lists every officer of the company. ' * 6}</p>"


def company(site, slug, name, city, officers):
    """Its parts are where parsers disagree: a block in a paragraph, rows with no tbody, a shadow root and a frame."""
    site.serve(f"/frames/{slug}", page(f"<h1>Seat</h1><b class=city>{city}</b>"))
    script = f"""<script>
        const add = (parent, tag, text) =>
            parent.appendChild(Object.assign(document.createElement(tag), {{textContent: text}}));
        add(document.querySelector("h1"), "span", "{name}");
        add(add(motto, "div", ""), "em", "Motto of {slug}");
        add(document.querySelector("x-card").attachShadow({{mode: "open"}}), "address", "{slug}@mail.example");
        for (const officer of {officers}) {{
            const row = add(document.querySelector("table"), "tr", "");
            for (const cell of officer) add(row, "td", cell);
        }}</script>"""
    body = f'<h1></h1><p id="motto"></p><x-card></x-card><iframe src="/frames/{slug}"></iframe>'
    body += f"<table><tr><th>Officer</th><th>Role</th></tr></table>{PROSE}{script}"
    return site.serve(f"/companies/{slug}", page(body, name, '<link rel="stylesheet" href="/site.css">'))


def test_from_a_pasted_address_to_the_report(tab, server, site):
    site.serve("/site.css", Reply(b"h1 { color: rgb(1, 2, 3) }", headers={"Content-Type": "text/css"}))
    first = company(site, "tern", "Tern Freight", "Averly", [["Ada Roe", "Director"], ["Bo Lund", "Clerk"]])
    second = company(
        site, "wren", "Wren Cargo", "Lisbon", [["Cy Park", "Owner"], ["Di Moss", "Pilot"], ["Ed Noor", "Cook"]]
    )
    types_file = Path(server.project, "types.yaml")
    types_file.write_text("# My own remark\n")
    tab.page.get_by_text("Start with one lead").wait_for()
    tab.paste(second)
    tab.page.get_by_role("button", name="Capture", exact=True).dblclick()
    tab.page.get_by_text("The page is saved. No fields were read").wait_for()
    assert server.call("list_runs")["total"] == 2
    tab.paste(first)
    tab.click_node("n2", button="right")
    assert "contacts target" in tab.page.get_by_role("menuitem", name="Capture in a browser").inner_text()
    tab.press("Capture in a browser", role="menuitem")
    tab.press("Run", tab.dialog)
    tab.press("Point at fields")

    shown, asked = tab.saved_page, len(site.requests)
    assert shown.locator("h1").first.evaluate("h1 => getComputedStyle(h1).color") == "rgb(1, 2, 3)"
    pointed = {"company": "Tern Freight", "motto": "Motto of tern", "mail": "tern@mail.example", "city": "Averly"}
    for number, (name, text) in enumerate(pointed.items()):
        shown.get_by_text(text).click()
        tab.page.get_by_label("Name of the field").nth(number).fill(name)
    tab.press("A list")
    shown.get_by_text("Ada Roe").click()
    tab.page.get_by_label("Or type its text").fill("bo lund")
    tab.page.keyboard.press("Enter")
    shown.get_by_text("Clerk").dblclick()  # without waiting for the list
    tab.page.get_by_role("region", name="On other saved pages").get_by_text("role: Pilot").wait_for()
    tab.page.get_by_label("Name of the field").last.fill("title")  # which the extractor would name a node by
    tab.page.get_by_label("Also make a linked node").last.select_option("Person")
    tab.page.get_by_label("Name of the type").fill("Webpage")
    tab.press("Save and extract")
    tab.page.get_by_text("There is already a type called Webpage").wait_for()
    tab.page.get_by_label("Name of the type").fill("Company page")
    tab.press("Save and extract")

    read = wait_until(
        lambda: (
            (node := server.call("get_node", id="n1"))["type"] == "CompanyPage"
            and node["metadata"].get("items")
            and node
        )
    )
    officers = [("Cy Park", "Owner"), ("Di Moss", "Pilot"), ("Ed Noor", "Cook")]
    assert {name: read["metadata"][name] for name in (*pointed, "items")} == {
        "company": "Wren Cargo",
        "motto": "Motto of wren",
        "mail": "wren@mail.example",
        "city": "Lisbon",
        "items": [{"name": officer, "title": role} for officer, role in officers],
    }
    assert {link["node"]["label"] for link in read["links"]} == {officer for officer, _ in officers}
    assert types_file.read_text().startswith("# My own remark\n")

    tab.click_node("n1")
    tab.details.get_by_text("Di Moss").first.click()
    assert shown.locator("[data-gx-cited]").inner_text().split() == ["Di", "Moss", "Pilot"]
    dom = next(each for each in read["captures"] if each["kind"] == "dom")
    assert dom["sha256"] in tab.dialog.inner_text() and dom["captured_at"][11:19] in tab.dialog.inner_text()
    tab.press("Text")
    tab.dialog.locator("mark", has_text="Di Moss").wait_for()
    tab.press("Screenshot")
    wait_until(lambda: tab.dialog.locator("img").evaluate("image => image.naturalWidth"))
    tab.page.keyboard.press("Escape")
    assert len(site.requests) == asked

    tab.press("Report")
    tab.dialog.get_by_label("Format").select_option("html")
    report = tab.download("Download")
    assert report.suggested_filename.endswith("-report.html")
    assert "Ed Noor" in report.path().read_text() and dom["sha256"] in report.path().read_text()


def test_a_login_wall_is_cured_by_logging_in(tab, server, site, virtual_screen):
    members = Members(site)
    tab.paste(members.url("minutes"))
    tab.press("Capture")
    tab.page.get_by_role("status").get_by_text("1 login required").wait_for()
    tab.press("Log in")
    tab.press("In a window")
    virtual_screen.focus("Sign in")
    virtual_screen.type(PASSWORD, delay_ms=10)
    virtual_screen.press("Return")
    virtual_screen.close_window("Members home")
    tab.details.get_by_role("heading", name="Members minutes").wait_for()
    assert [run["outcomes"] for run in server.call("list_runs")["runs"] if run["kind"] == "enricher"] == [{"ok": 1}]
    tab.press("Profiles")
    tab.page.get_by_role("article", name="default").get_by_text("valid", exact=True).wait_for()
    assert not any(token in tab.page.content() for token in members.sessions)


def test_echo_waits_for_approval_and_its_citations_select(tab, server, provider):
    server.call("add_nodes", values=["kept.example"])
    server.call("add_nodes", values=["dropped.example"])
    undo = call("undo_run", id="r2")
    provider.script(undo, say("Left alone."), undo, say("Only ", "n1 is left, not n99. <img src=/x> ![a](/y)"))
    tab.press("Echo")
    for answer, reply, left in (("Decline", "Left alone.", 2), ("Approve", "no such node", 1)):
        tab.page.get_by_label("Ask Echo").fill("Take the last one back")
        tab.press("Details")
        tab.press("Echo")
        tab.press("Send")
        tab.page.get_by_role("button", name=answer).wait_for()
        assert server.call("list_nodes")["total"] == 2
        tab.press(answer)
        tab.page.get_by_text(reply).wait_for()
        assert server.call("list_nodes")["total"] == left
    assert tab.page.locator(".echo img, .echo a").count() == 0
    tab.press("n1")
    tab.press("Details")
    tab.details.get_by_role("heading", name="kept.example").wait_for()


def test_markup_stays_inert(tab, server, site, make_site):
    spy = make_site()
    markup = f'<img src="{spy.url("/label")}" onerror="top.ran = 1">'
    hostile = f"""<base href="{spy.url()}"><link rel="stylesheet" href="/sheet"><link rel="preconnect" href="/">
        <meta http-equiv="refresh" content="900;url=/moved"><style>@import "/import"; p {{ background: url(/css) }}
        h1 {{ background: image-set("{spy.url("/set")}" 1x) }}</style><script>top.ran = 1</script>
        <h1 onmouseover="top.ran = 1">Hostile</h1><img src="/img" srcset="/srcset 2x" onerror="top.ran = 1">
        <svg onload="top.ran = 1"><image href="/svg"/>
        <a href="javascript:top.ran = 1"><text y="20">drawn</text></a></svg>
        <iframe src="/frame"></iframe><object data="/object"></object><video poster="/poster"></video>
        <form action="/post"><input name="append" id="style"><button>Send</button></form>
        <a href="/link" ping="/ping" target="_top">Leave</a><table background="/table"><tr><td>x</table>{PROSE}"""
    server.run("fetch_webpage", site.serve("/hostile", page(hostile, markup.replace("<", "&lt;"))))
    server.call("set_fields", id="n1", fields={markup: markup, "link": "javascript:top.ran = 1"})
    server.call("tag_nodes", ids=["n1"], tags=[markup])
    server.call("add_note", id="n1", text=markup)
    tab.click_node("n1")
    tab.details.locator(".note").wait_for()
    assert tab.details.get_by_role("heading", level=2).inner_text() == markup
    tab.press("Table")
    tab.page.locator(".nodes .cited", has_text="javascript:").wait_for()
    assert tab.page.locator("#app img, #app a").count() == 0
    tab.details.get_by_role("region", name="Captures").get_by_role("button").first.click()
    for text in ("Hostile", "drawn", "Send", "Leave"):
        tab.saved_page.get_by_text(text, exact=True).click()
    assert tab.saved_page.locator("script, iframe, object, form, base, link, meta, [onerror], [onload]").count() == 0
    assert tab.page.evaluate("window.ran") is None and spy.requests == []
    # The frame's policy stopped the one address that was left in a style.
    assert tab.errors and all(spy.url("/set") in error for error in tab.errors)
    tab.errors.clear()
    tab.requests[:] = [url for url in tab.requests if url != spy.url("/set")]


def test_the_canvas_follows_other_processes_and_keeps_its_places(tab, server, site):
    with Project(server.project) as other:
        other.add(["hub.example", "far.example"])
        other.link("n1", "n2", "hosts")
        x, y = tab.place_of("n2")
        tab.page.mouse.move(x, y)
        tab.page.mouse.down()
        tab.page.mouse.move(x - 40, y + 120, steps=3)
        tab.page.mouse.up()
        dragged = tab.drawn()
        assert tab.place_of("n2") == pytest.approx((x - 40, y + 120), abs=2)
        for leaf in other.add([f"leaf{number}@hub.example" for number in range(45)]).nodes:
            other.link("n1", leaf.id, "has")
    wait_until(lambda: [shape["label"] for shape in tab.drawn().values()][2:] == ["45 × E-mail"])
    assert {node: tab.drawn()[node] for node in dragged} == dragged
    tab.page.reload()
    wait_until(lambda: len(tab.drawn()) == 3)
    assert tab.drawn()["n2"] == pytest.approx(dragged["n2"])

    keys = tab.page.keyboard
    keys.press("/")
    keys.type("leaf44")
    keys.press("Enter")
    tab.details.get_by_role("heading", name="leaf44@hub.example").wait_for()
    assert "44 × E-mail" in [shape["label"] for shape in tab.drawn().values()]
    tab.press("Fit the graph")
    keys.down("Shift")
    tab.click_node("n2")
    keys.up("Shift")
    tab.press("Find a path")
    tab.page.get_by_text("The shortest path has 2 links.").wait_for()
    assert sorted(tab.page.evaluate(f"{CY}.nodes(':selected').map(node => node.id())")) == ["n1", "n2", "n47"]
    keys.press("Delete")
    wait_until(lambda: "n1" not in tab.drawn())
    keys.press("Control+z")
    wait_until(lambda: tab.page.evaluate(f"{CY}.edges().length") == 3)
    assert tab.download("Save as PNG").path().read_bytes().startswith(b"\x89PNG")


def test_a_dropped_spreadsheet_is_previewed_then_edited_by_hand(tab, server):
    tab.drop("leads.csv", "Nombre;Correo;Edad\nInés Roe;ines@a.example;41\nI. Roe;roe@a.example;9\n".encode("cp1252"))
    assert tab.dialog.get_by_label("Correo").input_value() == "Email"
    tab.dialog.get_by_label("Correo").select_option("skip")
    tab.dialog.get_by_text("New nodes: 2.").wait_for()
    assert server.call("list_nodes")["total"] == 0
    tab.press("Import", tab.dialog)

    tab.click_node("n1")
    tab.page.keyboard.press("l")
    tab.click_node("n2")
    tab.page.get_by_label("Relation").fill("sister of")
    tab.page.keyboard.press("Enter")
    wait_until(lambda: tab.page.evaluate(f"{CY}.edges().map(edge => edge.data('label'))") == ["sister of"])

    tab.press("Table")
    ages = tab.page.locator(".nodes .cited")
    tab.page.get_by_role("columnheader", name="Edad").get_by_role("button").click()
    wait_until(lambda: ages.all_inner_texts() == ["9", "41"])
    ages.last.click()
    assert tab.dialog.locator("mark").first.inner_text() == "41"
    tab.page.keyboard.press("Escape")
    tab.page.get_by_label("Select all").check()
    tab.page.get_by_role("heading", name="nodes selected").wait_for()
    tab.page.keyboard.press("m")
    tab.press("Merge", tab.dialog)
    tab.page.get_by_text("Merged with 1 other node").wait_for()
    tab.press("Add a field")
    tab.dialog.get_by_label("Name").fill("role")
    tab.dialog.get_by_label("Value").fill("director")
    tab.press("Save")
    wait_until(lambda: server.call("get_node", id="n1")["metadata"].get("role") == "director")

    tab.press("Language and appearance")
    tab.press("Español", role="menuitem")
    tab.press("Cambiar de proyecto")
    tab.press("Nuevo proyecto", role="menuitem")
    tab.dialog.get_by_label("Nombre").fill("Otra pesquisa")
    tab.press("Crear")
    tab.page.get_by_text("Empieza con una pista").wait_for()


def test_links_filters_notes_and_undo_by_keyboard(tab, server):
    def links():
        return server.call("get_node", id="n1")["link_count"]

    keys = tab.page.keyboard
    tab.paste("https://a.example/one, https://b.example/two")
    tab.details.get_by_text("2 nodes selected").wait_for()
    tab.page.get_by_role("checkbox", name="Web address").uncheck()
    tab.page.get_by_text("Nothing is selected").wait_for()
    keys.press("/")
    keys.type("n1")
    keys.press("Enter")
    tab.details.get_by_role("heading", name="a.example").wait_for()

    keys.press("n")
    keys.type("A long thought")
    keys.press("Escape")
    tab.page.get_by_text("Leave without saving?").wait_for()
    keys.press("Escape")
    tab.press("Add", tab.dialog)
    tab.details.locator(".note", has_text="A long thought").wait_for()
    tab.dialog.wait_for(state="detached")

    keys.press("l")
    wait_until(lambda: tab.page.evaluate("document.activeElement.matches('.canvas')"))
    for key in ("ArrowRight", "Enter"):
        keys.press(key)
    tab.page.get_by_label("Relation").press("Enter")
    tab.dialog.wait_for(state="detached")
    tab.details.get_by_role("button", name="Delete this link").press("Enter")
    wait_until(lambda: links() == 0)
    for _ in range(3):
        keys.press("Control+z")
    wait_until(lambda: [run["status"] for run in server.call("list_runs")["runs"]] == ["undone"] * 3 + ["finished"])


def test_in_spanish_a_later_page_is_no_change_and_a_typed_item_cites_no_page(tab, server, site):
    Path(server.project, "types.yaml").write_text(
        '- {name: Thread, match: "*/thread*", next_page: a, selectors: {posts: {css: li, many: true}}}'
    )
    site.serve("/thread2", page(f"<li>Later post</li>{PROSE}"))
    first = site.serve("/thread", page(f'<li>First post</li>{PROSE}<a href="/thread2">Next</a>'))
    server.run("extract_dom_data", first, site.url("/missing"), plain_first=True)
    tab.press("Language and appearance")
    tab.press("Español", role="menuitem")
    for said in ("Campos leídos: 1 de 1, en 2 páginas", "respondió 404 Not Found. Comprueba la dirección."):
        tab.page.locator(".task").get_by_text(said).wait_for()
    tab.click_node("n1")
    tab.press("Qué cambió")
    tab.press("Entre dos capturas")
    tab.dialog.get_by_text("Captura la página otra vez").wait_for()
    tab.page.keyboard.press("Escape")

    server.call("set_fields", id="n1", fields={"posts": ["First post", "Hearsay"]})
    tab.details.get_by_text("Hearsay").click()
    tab.dialog.get_by_text("Ninguna captura lo respalda").wait_for()


def test_an_import_can_settle_its_dates_and_fails_aloud_after_its_dialog_is_closed(tab, server):
    table = b"email,born\nada@a.example,03/04/1990\n"
    tab.drop("dates.csv", table)
    tab.dialog.get_by_label("born").select_option(label="Date, day first")
    tab.press("Import", tab.dialog)
    tab.dialog.wait_for(state="detached")
    assert server.call("get_node", id="n1")["metadata"]["born"] == "1990-04-03"

    held = []
    tab.drop("more.csv", table.replace(b"ada", b"bo"))
    tab.dialog.get_by_text("New nodes: 1.").wait_for()
    tab.page.route("**/upload/import*", lambda route: held.append(route))
    tab.press("Import", tab.dialog)
    tab.press("Close", tab.dialog)
    tab.dialog.wait_for(state="detached")
    held[0].abort()
    tab.page.get_by_role("status").get_by_text("The server does not answer").wait_for()


def test_a_run_is_cancelled_and_resumed_across_a_restart_of_the_server(tab, server, site, virtual_screen):
    released = threading.Event()
    slow = site.serve("/slow", lambda _: released.wait(100) and page(PROSE, "Slow page"))
    server.call("start_run", enricher="fetch_webpage", targets=[slow])
    tab.press("Cancel")
    tab.page.get_by_role("button", name="Resume").wait_for()
    tab.press("Profiles")
    tab.press("Log in to a site")
    tab.dialog.get_by_label("Profile").fill("left-open")
    tab.dialog.get_by_label("Address").fill(Members(site).login_url)
    tab.press("In a window")
    virtual_screen.focus("Sign in")
    tab.press("Cancel", tab.dialog)
    wait_until(lambda: not virtual_screen.windows("Sign in"))
    tab.press("Log in", tab.page.get_by_role("article", name="left-open"))
    tab.press("In a window")
    virtual_screen.focus("Sign in")
    browsers = browser_processes(server.process.pid)
    server.stop()
    wait_until(lambda: browsers and all_gone(browsers))
    released.set()
    try:
        tab.page.get_by_text("The server is gone").wait_for()
    finally:
        server.start()
    tab.page.get_by_text("The server is gone").wait_for(state="detached")
    tab.press("Cancel", tab.dialog)
    tab.press("Close", tab.dialog)
    tab.press("Resume")
    wait_until(lambda: tab.drawn()["n1"]["label"] == "Slow page")


def test_a_run_that_read_only_a_part_says_so_on_its_card(tab, server, site):
    url = site.serve("/", page('<a href="/a">A</a><a href="/b">B</a>'))
    server.run("extract_links", url, limit=1)
    tab.page.locator(".run.troubled").get_by_text("1 only in part").wait_for()
    assert tab.page.get_by_role("button", name="Resume").count() == 0
