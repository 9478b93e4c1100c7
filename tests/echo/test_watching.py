"""A model reads alerts freely, but adds, runs or removes a watch only with the person's approval."""

from tests.support.provider import call
from tests.support.site import page


def test_a_model_watches_a_page_once_the_person_approves(assistant, project, site):
    run = project.run("fetch_webpage", [site.serve("/", page("<p>A ticket costs 4 EUR.</p>"))])
    add = call("add_watch", name="fares", run=run.id, every="6h")
    assistant.turn("Watch it", add)
    assert assistant.results == [False] and project.watch().watches == []
    site.serve("/", page("<p>A ticket costs 6 EUR.</p>"))
    calls = add, call("run_watch", name="fares"), call("list_watches"), call("list_alerts")
    assistant.turn("Go on", *calls, call("remove_watch", name="fares"), approve=True)
    assert assistant.results[-5:] == [True] * 5 and len(assistant.of_kind("approval")) >= 3
    assert project.alerts().alerts[0].changes[0].after == "A ticket costs 6 EUR." and project.watch().watches == []
