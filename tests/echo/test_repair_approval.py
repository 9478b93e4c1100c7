"""A model may look at a repair freely, and the person is asked before it is written."""

from tests.support.extracting import declare
from tests.support.provider import call
from tests.support.redesigned_site import NEW, OLD, TYPES, capture


def test_a_repair_is_shown_and_not_written_unasked(assistant, provider, project, site):
    declare(project, TYPES)
    for layout in (OLD, NEW):
        capture(project, site, layout)
    assistant.turn("Repair it", call("repair_type", type="Member"), call("repair_type", type="Member", apply=True))
    name = provider.tool_replies()[0]["fields"][0]
    assert (name["status"], name["new_selector"][0]) == ("repaired", "div.css-1k9z3x")
    assert name["values"][0]["old"] == name["values"][0]["new"] == "Ada Byron"
    assert assistant.results == [True, False] and assistant.asked == [["destructive"]]
    assert (project.path / "types.yaml").read_text() == TYPES
