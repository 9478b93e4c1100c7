"""What stands after re-runs, partial readings, edits and undo."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_explorer import Found, InputError, Link, Project, Ref, TaskError, Value
from graph_explorer.store.store import Store
from graph_explorer.store.writing.current import rebuild
from tests.support.scripted import graph_of, run_script

A, B = "https://a.example/", "https://b.example/"
REFS = st.sampled_from(
    [Ref("Email", "x@a.example"), Ref("Person", "Ada"), Ref("Organization", "Acme", key="1"), Ref("Webpage", B)]
)
WORDS = st.sampled_from("pqr")
CLAIMS = st.lists(
    st.builds(
        Value, st.sampled_from(["one", "two"]), WORDS, st.none(), st.none() | REFS, topic=st.sampled_from(["", "t"])
    )
    | st.builds(Value, st.just("list"), WORDS, st.none(), many=st.just(True))
    | st.builds(Link, st.none(), WORDS, REFS, st.none(), st.dictionaries(WORDS, WORDS, max_size=1)),
    max_size=5,
)
READINGS = st.tuples(st.sampled_from([A, B]), CLAIMS, st.booleans(), st.sampled_from(["default", "other"]))


def read(project, reading):
    url, claims, complete, profile = reading

    def script(node, ctx, cite):
        if not complete:
            ctx.cut_short("A cap.")
        return claims

    return run_script(project, [url], script, params={"browser_profile": profile})


def listing(*items, partial=False):
    def script(node, ctx, cite):
        if partial:
            ctx.cut_short("A cap.")
        return [Value("posts", item, cite, many=True) for item in items]

    return script


@settings(max_examples=25)
@given(earlier=st.lists(READINGS, max_size=3), last=READINGS)
def test_a_rerun_adds_nothing_and_undo_restores_the_graph(observe, tmp_path_factory, earlier, last):
    with Project(tmp_path_factory.mktemp("project")) as project:
        for reading in earlier:
            read(project, reading)
        before = graph_of(project)
        first = read(project, last)
        after = graph_of(project)
        second = read(project, last)
        assert graph_of(project) == after
        store = Store(project.path)
        with store.db.transaction():
            rebuild(store.db)
        assert graph_of(project) == after
        project.undo(second.id)
        assert graph_of(project) == after
        project.undo(first.id)
        assert graph_of(project) == before


def test_a_complete_reading_replaces_and_undo_brings_back(observe, project):
    ada = Ref("Person", "Ada")
    observe([A], lambda node, ctx, cite: [Value("role", "clerk", cite), Value("age", 30, cite), Found(ada, cite)])
    run = observe([A], lambda node, ctx, cite: [Value("role", "chair", cite)])
    assert [node.metadata for node in project.nodes().nodes] == [{"url": A, "role": "chair"}]
    project.undo(run.id)
    assert [node.metadata for node in project.nodes().nodes] == [
        {"url": A, "role": "clerk", "age": 30},
        {"name": "Ada"},
    ]
    assert project.find("chair").total == 0


def test_a_partial_reading_only_adds_and_keeps_the_order(observe):
    observe([A], listing(3, 4, 5))
    assert observe([A], listing(1, 2, 3, partial=True)).tasks[0].target.metadata["posts"] == [1, 2, 3, 4, 5]
    assert observe([A], listing(5, 6, partial=True)).tasks[0].target.metadata["posts"] == [1, 2, 3, 4, 5, 6]
    assert observe([A], listing(2, 2, 6)).tasks[0].target.metadata["posts"] == [2, 2, 6]


def test_what_one_profile_cannot_see_is_not_dropped(observe):
    observe([A], listing("public", "private"), params={"browser_profile": "member"})
    assert observe([A], listing("public")).tasks[0].target.metadata["posts"] == ["public", "private"]


def test_a_failed_task_changes_nothing(observe):
    def failing(node, ctx, cite):
        yield Value("posts", "half", cite, many=True)
        raise TaskError("blocked", "A challenge.")

    observe([A], listing("whole"))
    task = observe([A], failing).tasks[0]
    assert (task.outcome, task.complete, task.target.metadata["posts"]) == ("blocked", False, ["whole"])


def test_a_persons_edits_and_deletions_outrank_a_rerun(observe, project):
    def script(node, ctx, cite):
        yield from (Value(name, "found", cite) for name in ("role", "age"))
        yield from (Link(None, "names", Ref("Person", name), cite) for name in ("Ada", "Bob"))

    observe([A], script)
    project.set("n1", {"role": "corrected", "age": None})
    deletion = project.delete(["n2", project.show("n1").links[1].id])
    observe([A], script)
    page = project.show("n1")
    assert (page.metadata, page.links) == ({"url": A, "role": "corrected"}, [])
    assert [node.label for node in project.nodes(type="Person").nodes] == ["Bob"]
    project.undo(deletion.run)
    assert len(project.show("n1").links) == 2


def test_namesakes_stay_apart_but_keys_and_registry_numbers_join(observe, project):
    def script(node, ctx, cite):
        company = Ref("Organization", f"Acme as {node.label} calls it")
        yield Found(Ref("Person", "John Smith"), cite)
        yield Found(Ref("Email", "J@Acme.example" if node.url == A else "j@acme.example"), cite)
        yield Value("registry_number", "B-123" if node.url == A else "b123", cite, company)

    observe([A, B], script)
    assert [project.nodes(type=name).total for name in ("Person", "Email", "Organization")] == [2, 1, 1]


def test_each_value_and_link_has_its_source(observe, project):
    run = observe([A], lambda node, ctx, cite: [Value("role", "x", cite), Link(None, "to", Ref("Url", B), cite)])
    cited = [source for source in project.show("n1").sources if source.capture]
    assert [(each.field, each.run, each.task, each.locator) for each in cited] == [
        ("role", run.id, "t1", "here"),
        ("@link", run.id, "t1", "here"),
    ]


def test_a_claim_that_cannot_be_stored_costs_only_itself(observe):
    task = observe([A], lambda node, ctx, cite: [Found(Ref("Email", "nope"), cite), Value("t", "a\ud800", cite)]).tasks[
        0
    ]
    assert task.target.metadata["t"] == "a?"
    assert "'nope' is not an e-mail address" in task.warnings[0]
    assert observe([B], lambda node, ctx, cite: [Value("t", object(), cite)]).tasks[0].outcome == "failed"


def test_an_undone_run_is_neither_undone_again_nor_resumed(observe, project):
    run = observe([A], listing(1))
    assert project.undo(run.id).status == "undone"
    for action in (project.undo, project.resume):
        with pytest.raises(InputError, match="undone"):
            action(run.id)
    assert project.add([B]).nodes[0].id == "n2"
