from tests.support.redesigned_site import *
from tests.support.explorer import Tab
def test_shots(server, site, browser):
    def read(layout):
        urls = [site.serve(f"/m/{each[1]}", page(layout.format(*each) + FILLER)) for each in MEMBERS]
        server.run("extract_dom_data", *urls, refresh=True, plain_first=True)
    server.call("save_type", name="Member", selectors={"name": "h1.name", "fax": ".fax", "rooms": ".rooms", "foot":"footer", "posts": {"css": "tbody tr", "many": True, "fields": {"role": "td:nth-child(1)", "firm": "td:nth-child(2)"}}}, match="*/m/*")
    read(OLD+"Rooms <p class=rooms>3</p>"); read(NEW+"Page <i class=page>3</i> of 9<hr>")
    for name, o, label in (("light", {}, "Repair the selectors"), ("dark", {"color_scheme":"dark","locale":"es-ES"}, "Reparar los selectores")):
        tab = Tab(browser, server.url, **o)
        tab.page.get_by_role("button", name=label).first.wait_for()
        tab.page.screenshot(path=f"/tmp/repair-shots/task-{name}.png")
        tab.press(label); tab.dialog.locator(".repaired").first.wait_for()
        tab.page.screenshot(path=f"/tmp/repair-shots/repair-{name}.png"); tab.page.close()
