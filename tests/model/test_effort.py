from graph_explorer import Click, PageRequest, Scroll
from graph_explorer.model.effort import effort_covers

STEPS = (Click(selector="a[title='it\"s (é)']", repeat=True), Scroll(max_items=50))
REQUEST = PageRequest("https://a.example", wait_for="h1", steps=STEPS, responses=("Click(*",))
RELEASED = (
    "WaitFor(selector='h1')",
    "Click(selector='a[title=\\'it\"s (é)\\']', repeat=True, optional=False, submit=False)",
    "Scroll(direction='down', pane=None, max_items=50, until_known=False)",
    "Click(*",
)


def test_the_stored_form_is_fixed():
    assert REQUEST.effort[2] == '["scroll", {"direction": "down", "max_items": 50}]'


def test_a_visit_stored_by_the_first_release_is_reused_only_where_it_was():
    assert effort_covers(RELEASED, REQUEST.effort) and effort_covers(REQUEST.effort, RELEASED)
    assert not effort_covers(RELEASED[1:], REQUEST.effort)
    assert not effort_covers(RELEASED, PageRequest("https://a.example", steps=(Scroll(max_items=51),)).effort)
