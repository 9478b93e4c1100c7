from tests.support.site import page
from tests.support.waiting import wait_until


def test_a_run_becomes_a_watch_whose_alert_opens_its_evidence(tab, server, site):
    url = site.serve("/", page("<h1>Ferry</h1><p>A ticket costs 4 EUR.</p>"))
    server.call(
        "wait_for_run", id=server.call("start_run", enricher="fetch_webpage", targets=[url])["id"], timeout_s=60
    )
    tab.page.get_by_role("button", name="Watch", exact=True).click()
    tab.dialog.get_by_label("Name", exact=True).fill("fares")
    tab.dialog.get_by_role("button", name="Save").click()
    tab.page.get_by_text("The watch fares is saved.").wait_for()
    site.serve("/", page("<h1>Ferry</h1><p>A ticket costs 6 EUR.</p>"))
    tab.page.get_by_label("Watches and alerts").click()
    tab.dialog.get_by_text("Run now").click()
    tab.dialog.get_by_text("fares: 0 added, 1 edited, 0 removed.").wait_for()
    tab.dialog.get_by_text("Alerts", exact=True).click()
    assert tab.dialog.locator("ins").inner_text() == "A ticket costs 6 EUR."
    tab.dialog.get_by_role("button", name="Before").click()
    tab.page.get_by_text("The file matches its hash").wait_for()


def test_a_watch_of_another_project_runs_after_a_restart(server, site):
    url = site.serve("/", page("<p>A ticket costs 4 EUR.</p>"))
    server.call("add_watch", name="fares", run=server.run("fetch_webpage", url)["id"], every="1s")
    server.stop()
    site.serve("/", page("<p>A ticket costs 6 EUR.</p>"))
    visits = len(site.requests)
    server.start()
    wait_until(lambda: len(site.requests) > visits)
    wait_until(lambda: any(each["kind"] == "changed" for each in server.call("list_alerts")["alerts"]))
    server.call("remove_watch", name="fares")
