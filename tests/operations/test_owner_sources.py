"""Owners, paths and screenings when the sources or the graph change under them."""

import pytest

from graph_explorer import InputError


def table(project, name, text, **options):
    (file := project.path / name).write_text(text, encoding="utf-8")
    return project.import_file(file, **options)


def load_list(project, *names):
    (file := project.path / "own.txt").write_text("\n".join(names), encoding="utf-8")
    project.lists_add(file, date="2020-02-03")


def test_a_path_prefers_links_that_hold_today_and_takes_names(project):
    project.add(["Ann Roe"], "Person")
    project.add(["Tern Freight Ltd", "Old Holdings", "New Holdings", "Gull Ltd", "Gull GmbH"], "Organization")
    ended = {"share": 10, "end": "2015"}
    for owner, owned, fields in [("n1", "n3", ended), ("n3", "n2", {}), ("n1", "n4", ended), ("n4", "n2", {})]:
        project.link(owner, owned, "owns", fields)
    project.link("n1", "n4", "owns", {"share": 60, "start": "2016"})
    project.link("n2", "n5", "owns", ended)
    project.link("n2", "n5", "owns", {"share": 20, "end": "2019"})
    assert [each.fields.get("share") for each in project.find_path("ann roe", "Tern Freight").links] == [60, None]
    assert [each.fields.get("share") for each in project.find_path("n4", "Gull Limited").links] == [None, 20]
    assert project.owners("Tern Freight").node.id == project.owner_summary(["TERN FREIGHT LTD"]).companies[0].node.id
    with pytest.raises(InputError, match=r"2 nodes are called 'Gull'.*n5 Gull Ltd.*n6 Gull GmbH"):
        project.owners("Gull")
    with pytest.raises(InputError, match="no node has that name"):
        project.find_path("Tern", "n1")


def test_an_owner_that_two_sources_report_counts_once(project):
    heading = "Company,Company number,Jurisdiction,Shareholder,Shareholder DOB,Share\n"
    tern = "Tern Ltd,90000001,GB"
    sons = f"{tern},Bo Lindqvist,1950,10\n{tern},Bo Lindqvist,1980,10\n"
    table(project, "a.csv", f"{heading}{tern},Lantern Holdings Ltd,,60\nLantern Holdings Ltd,,,Ann Roe,,50\n{sons}")
    second = f"{tern},LANTERN HOLDINGS LIMITED,,50-75%\nLANTERN HOLDINGS LIMITED,,,Ms Ann Roe,,50\n{tern},Al Roe,,5\n"
    table(project, "b.csv", heading + second)
    result = project.owners("Tern")
    assert [(each.node.label, each.share) for each in result.owners] == [
        ("Lantern Holdings Ltd", 60),
        ("Ann Roe", 30),
        ("Bo Lindqvist", 10),
        ("Bo Lindqvist", 10),
        ("Al Roe", 5),
    ]
    assert len(result.owners[0].chains[0].steps[0].links) == 2
    assert "owners.twins" in {each.code for each in result.messages}


def test_no_match_says_what_has_changed_since(project):
    project.add(["Tern Ltd"], "Organization")
    project.add(["Ann Roe"], "Person")
    project.link("n2", "n1", "owns")
    load_list(project, "Dmitry Vorkunov")
    runs = [project.screen(["n2"]).id, project.run("screen_lists", ["n2", "n1"]).id]

    def said():
        [owner] = project.owners("n1").owners
        recorded = [[each.code for each in project.show_run(run).tasks[0].warnings] for run in runs]
        assert recorded[0] == recorded[1] and all(
            each in owner.screening for each in project.show_run(runs[0]).tasks[0].warnings
        )
        return recorded[0]

    assert [each.code for each in project.show_run(runs[1]).notices] == ["lists.old"]
    load_list(project, "Dmitry Vorkunov")
    project.set("n2", {"hobby": "sailing"})
    assert said() == []
    project.set("n2", {"birth_date": "1970"})
    assert said() == ["lists.node_changed"]
    load_list(project, "Dmitry Vorkunov", "Ann Roe")
    assert said() == ["lists.node_changed", "lists.not_searched"]
    assert "owners.screening_outdated" in {each.code for each in project.owners("n1").messages}


def test_after_a_merge_a_list_entry_is_one_candidate(project):
    project.add(["Dmitry Vorkunov", "Vorkunov Dmitri", "Ilse Marrowby", "Marrowby Ilse"], "Person")
    load_list(project, "Dmitry Vorkunov", "Ilse Marrowby")
    first = {each.node.id: each.id for each in project.screen().candidates}
    project.review_accept([first["n4"]])
    project.merge(["n1", "n2"])
    project.merge(["n3", "n4"])
    [waiting] = project.review(kind="list").candidates
    project.review_reject([waiting.id])
    assert project.review(kind="list").total == 0
    assert [each.status for each in project.screen().candidates] == ["accepted"]
