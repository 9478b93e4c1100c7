from graph_explorer.operations.review import duplicates


def test_duplicates_are_searched_for_again_only_when_the_graph_has_changed(project, monkeypatch):
    searches, search = [], duplicates.duplicate_pairs
    monkeypatch.setattr(duplicates, "duplicate_pairs", lambda workspace: searches.append(1) or search(workspace))
    project.add(["Tobias Wrzesniak", "T. Wrzesniak", "Ann Roe"], "Person")
    [pair] = project.review().candidates
    decision = project.review_reject([pair.id])
    assert (project.review().total, project.review().total, len(searches)) == (0, 0, 1)
    project.set("n3", {"aliases": ["Wrzesniak Tobias"]})
    assert project.review().total == 2
    project.undo(decision.run)
    assert project.review().total == 3
