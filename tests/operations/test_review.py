from graph_explorer.store.candidates import Entry, Proposal


def test_a_pair_keeps_its_id_and_leaves_with_the_run_that_proposed_it(project):
    edit = project.add(["Olena Marchuk"], type="Person")
    store, run = project._workspace.store, project.add(["x.example"]).run
    entry = Entry(source="un", id="X.1", type="Person", fields={"name": "Olena Marchuk"})
    hit = Proposal(kind="list", node=store.graph.node(1), entry=entry, score=0.9, reasons=["Alike."])
    first, again = (store.candidates.propose(int(run[1:]), [hit]) for _ in range(2))
    assert first == again == store.candidates.list_hits([int(edit.nodes[0].id[1:])])[1]
    project.undo(run)
    assert store.candidates.list_hits([1]) == {}
