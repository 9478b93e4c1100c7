import pytest

from graph_explorer import InputError, PossibleMatch
from graph_explorer.resolution.matching import blocking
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


def pairs(project):
    return {(each.node.label, each.entry.name) for each in project.review().candidates}


def search(observe, node, **changes):
    fields = {"name": "NORVIK OIL LIMITED", "registry_number": "01234567", "jurisdiction": "GB"} | changes.pop(
        "fields", {}
    )
    hit = {"source": "register", "entry_id": "E1", "fields": fields, "type": "Organization"} | changes
    return observe([node], lambda node, ctx, cite: [PossibleMatch(citation=cite, **hit)])


def test_compare_takes_ids_names_and_fields(project):
    project.add(["Yevgeniy Marchuk"], type="Person", fields={"birth_date": "1971-03-02"})
    assert project.compare("n1", "Евгений Марчук").match
    assert not project.compare("n1", {"name": "Evgenij Marchuk", "birth_date": 1950}).match
    assert project.compare({"type": "Person", "name": "Zed", "aliases": "Z; Marchuk, Evgeny"}, "n1").match
    assert not project.compare("Alder Fund II", "Alder Fund III", type="Organization").match
    with pytest.raises(InputError, match="needs a name"):
        project.compare(" ", "n1")


def test_duplicates_use_aliases_scripts_and_birth_dates(project, monkeypatch):
    monkeypatch.setattr(blocking, "_MOST_LOOSE_PAIRS", 0)  # as in a large project
    same = [
        ("Yevgeniy Marchuk", "Марчук Евгений"),
        ("William Okonkwo", "Bill Okonkwo"),
        ("Ingrid Halvorsen", "Ingrid Marie Halvorsne"),
        ("Tobias Wrzesniak", "T. Wrzesniak"),
        ("Abdul Rahman Qaderi", "Abdulrahman Qaderi"),
    ]
    project.add([name for pair in same for name in pair], type="Person")
    project.add(["Nadia Fenwick"], type="Person", fields={"aliases": ["Nadia Brandt"]})
    project.add(["Nadia Brandt"], type="Person")
    for born in ("1950-04-05", "1988-11-23"):
        project.add(["Oskar Lindqvist"], type="Person", fields={"birth_date": born})
    project.add(["Alder Fund II", "Alder Fund III"], type="Organization")
    found = {(pair.a.label, pair.b.label) for pair in project.duplicates().pairs}
    assert found == pairs(project) == {*same, ("Nadia Fenwick", "Nadia Brandt")}


def test_a_rejection_lasts_until_it_is_undone_or_the_data_changes(project):
    project.add(["Olena Marchuk", "Marchuk, Olena"], type="Person")
    [candidate] = project.review().candidates
    rejection = project.review_reject([candidate.id])
    project.tag(["n1"], ["seen"])
    assert not pairs(project) and not project.duplicates().pairs
    assert [each.id for each in project.review(status="rejected").candidates] == [candidate.id]
    project.undo(rejection.run)
    assert project.review().candidates[0].id == candidate.id
    project.review_reject([candidate.id])
    project.set("n2", {"birth_date": "1971"})
    assert project.review().candidates[0].id == candidate.id
    project.review_accept([candidate.id])
    assert project.nodes().total == 1 and not pairs(project)
    with pytest.raises(InputError, match="already accepted"):
        project.review_reject([candidate.id])
    project.unmerge("n2")
    assert pairs(project)


def test_accepting_three_namesakes_at_once_makes_one_node(project):
    project.add(["Olena Marchuk", "Marchuk, Olena", "Dr Olena Marchuk"], type="Person")
    with pytest.raises(InputError, match="c9"):
        project.review_accept([project.review().candidates[0].id, "c9"])
    project.review_accept([each.id for each in project.review().candidates])
    assert [node.id for node in project.nodes().nodes] == ["n1"]


def test_a_register_hit_is_no_fact_until_it_is_accepted(project, observe, tmp_path):
    project.add(["Norvik Oil Ltd"], type="Organization")
    assert search(observe, "n1").tasks[0].outcome == "ok"
    [candidate] = project.review().candidates
    assert (candidate.kind, candidate.entry.id, project.show("n1").metadata) == (
        "register",
        "E1",
        {"name": "Norvik Oil Ltd"},
    )
    project.review_reject([candidate.id])
    search(observe, "n1")
    assert not pairs(project)
    search(observe, "n1", fields={"aliases": ["Norvik"]})
    assert pairs(project)
    decision = project.review_accept([candidate.id])
    [source] = [each for each in project.show("n1").sources if each.field == "registry_number"]
    assert (source.value, source.run, project.nodes().total) == ("01234567", decision.run, 1) and source.capture
    known = project.add(["Norvik"], type="Organization", fields={"registry_number": "1234567", "jurisdiction": "GB"})
    assert known.nodes[0].id == "n1"
    project.undo(known.run)
    project.report(tmp_path / "report.html")
    project.history("n1")
    project.undo(decision.run)
    assert project.show("n1").metadata == {"name": "Norvik Oil Ltd"} and pairs(project)


def test_an_accepted_list_hit_is_a_cited_link_and_purge_erases_the_candidate(project, observe):
    project.add(["Norvik Oil Ltd", "Other"], type="Organization")
    search(observe, "n1", listed=True)
    [link] = project.review_accept(["c1"]).links
    listing = project.show(link.target)
    assert (link.relation, listing.type, listing.metadata["reference"]) == ("listed_as", "WatchlistEntry", "E1")
    assert all(each.capture for each in listing.sources) and not pairs(project)
    project.purge("n1")
    db = project._workspace.store.db
    assert [db.value(f"SELECT count(*) FROM {table}") for table in ("candidates", "proposals", "decisions")] == [0] * 3


def test_the_commands(project, gx):
    project.add(["Olena Marchuk", "Marchuk, Olena"], type="Person")
    assert gx.json("compare", "n1", "Олена Марчук")["match"] is True
    assert "No match" in gx("compare", "Alder Fund II", "Alder Fund III", "--type", "Organization").stdout
    assert "Marchuk, Olena" in gx("review").stdout
    gx("review", "accept", expect=2)
    gx("review", "reject", "c1")
    assert gx.json("review")["candidates"] == []
    assert gx.json("review", "accept", "c1")["nodes"][0]["id"] == "n1"


def test_one_accepted_entry_rules_out_the_other_companies_of_its_register(project, observe):
    project.add(["Norvik Oil Ltd"], type="Organization")
    search(observe, "n1")
    search(observe, "n1", entry_id="E2", fields={"registry_number": "07654321"})
    assert "owners.entries_wait" in {each.code for each in project.owners("n1").messages}
    with pytest.raises(InputError, match="only one of them"):
        project.review_accept(["c1", "c2"])
    decision = project.review_accept(["c1"])
    assert "1 other entry has left" in decision.warnings[0] and not pairs(project)
    with pytest.raises(InputError, match="only one of them"):
        project.review_accept(["c2"])
    assert project.show("n1").metadata["registry_number"] == "01234567"
    project.undo(decision.run)
    assert project.review().total == 2


def test_the_reasons_follow_what_is_known_of_the_node_now(project, observe):
    project.add(["Norvik Oil Ltd"], type="Organization")
    search(observe, "n1")
    project.set("n1", {"registry_number": "07654321", "jurisdiction": "GB"})
    [candidate] = project.review().candidates
    assert candidate.score < 0.7 and any("register numbers differ" in each for each in candidate.reasons)
