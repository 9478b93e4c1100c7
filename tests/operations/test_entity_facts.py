"""Disagreement, dated links, registers, aliases and shared addresses, through `Project`."""

import json
from itertools import count

import apsw
import pytest

from graph_explorer import Project
from graph_explorer.store.schema import MIGRATIONS


@pytest.fixture
def load(project, tmp_path):
    numbers = count()

    def load(text, suffix="csv"):
        file = tmp_path / f"file{next(numbers)}.{suffix}"
        file.write_text(text, encoding="utf-8")
        return project.import_file(str(file))

    return load


def add(project, type, name, **fields):
    return project.add([name], type=type, fields=fields).nodes[0].id


def found(project, text):
    return [node.id for node in project.find(text).nodes]


def rivals(project, node):
    return {name: [each.value for each in values] for name, values in project.show(node).conflicts.items()}


def test_a_merge_shows_both_values_and_choosing_one_loses_none(project):
    one = add(project, "Person", "Ann Poe", birth_date="1970-02-03", job_title="Pilot", aliases="Nan")
    other = add(project, "Person", "A. Poe", birth_date="1971-05-06", job_title="PILOT", aliases=["Annie"])
    project.merge([one, other])
    assert rivals(project, one) == {"birth_date": ["1971-05-06", "1970-02-03"]}
    assert not any(each.chosen for each in project.show(one).conflicts["birth_date"])
    assert sorted(project.show(one).metadata["aliases"]) == ["Annie", "Nan"]
    project.set(one, {"birth_date": "1970-02-03"})
    values = project.show(one).conflicts["birth_date"]
    assert [(each.value, each.shown, each.chosen, len(each.sources)) for each in values] == [
        ("1970-02-03", True, True, 1),
        ("1971-05-06", False, False, 1),
    ]
    assert found(project, "1970-02-03") == found(project, "1971-05-06") == found(project, "Nan") == [one]
    project.unmerge(other)
    assert project.show(other).metadata["birth_date"] == "1971-05-06"
    project.set(one, {"birth_date": "1980"})
    assert (rivals(project, one), found(project, "1970-02-03")) == ({}, [])


def test_two_imports_disagree_only_where_they_mean_different_things(project, load):
    head = "Company,Company No,Jurisdiction,Status,Address,Aliases\n"
    load(head + "Tern Ltd,01234567,United Kingdom,active,1 High Street,Tern; Sterna\n")
    second = load(head + "Petrel Ltd,1234567,gb,dissolved,1 HIGH ST.,Fulmar\n")
    assert rivals(project, "n1") == {"name": ["Tern Ltd", "Petrel Ltd"], "status": ["dissolved", "active"]}
    node = project.show("n1")
    assert (node.metadata["jurisdiction"], node.metadata["aliases"]) == ("GB", ["Tern", "Sterna", "Fulmar"])
    assert node.conflicts["status"][1].sources[0].locator == "row 2, column Status"
    assert found(project, "active") == found(project, "Petrel") == ["n1"]
    project.undo(second.id)
    assert (rivals(project, "n1"), found(project, "Petrel")) == ({}, [])


def test_a_number_identifies_a_company_within_its_register(project, load):
    rows = "Tern,01234567,GB\nTiir,01234567,Estonia\nTern,1234567,UK\nTERN LTD,1234567,\nOther,01234567,\n"
    assert load("Company,Company No,Country of incorporation\n" + rows).types == {"Organization": 3}
    assert project.show("n1").metadata["registry_number"] == "1234567"
    assert add(project, "Organization", "T", registry_number="1234567", jurisdiction="England") == "n1"
    load("Name,Company,Company No,Jurisdiction\nAnn Poe,Tiir OÜ,01234567,EE\n")
    assert [link.node.label for link in project.show("n2").links] == ["Ann Poe"]
    edit = project.add(["X"], type="Organization", fields={"registry_number": "01234567", "jurisdiction": "Narnia"})
    assert (edit.nodes[0].id, edit.messages[0].code) == ("n5", "entity.unknown_jurisdiction")


def test_a_project_from_before_jurisdictions_keeps_its_nodes(tmp_path):
    file, folder = tmp_path / "companies.csv", tmp_path / "old"
    file.write_text("Company,Company No,Jurisdiction\nTern,01234567,gb\nTiir,10000001,EE\n")
    with Project(folder) as project:
        project.import_file(str(file))
        project.set("n1", {"status": "active"})
        project.merge([add(project, "Person", "Ann", born="1970"), add(project, "Person", "Ann", born="1971")])
    db = apsw.Connection(str(folder / "graph.db"))
    db.execute(
        """DROP INDEX nodes_by_register_number; PRAGMA user_version = 3; UPDATE runs SET spec = '{}';
            UPDATE nodes SET key = 'registry:' || (metadata ->> 'registry_number') WHERE id < 3;
            INSERT OR REPLACE INTO node_words (rowid, label, metadata) VALUES (3, 'ann', '1971')"""
    )
    db.close()
    assert "nodes_by_register_number" in MIGRATIONS[3]
    with Project(folder) as project:
        assert found(project, "1970") == ["n3"]
        assert project.import_file(str(file)).new_nodes == 0
        assert add(project, "Organization", "Renamed", registry_number="1234567", jurisdiction="UK") == "n1"
        assert add(project, "Organization", "Tern", registry_number="01234567", jurisdiction="EE") == "n5"


def test_links_are_dated_by_imports_and_edits(project, load):
    load("Name,Email,Company,Appointed on,Resigned on\nAnn Poe,a@example.org,Tern,2015-03-01,2019-06-30\n"
         "Ann Poe,a@example.org,Tern,2022-01-05,\n")  # fmt: skip
    jobs = [link for link in project.show("n1").links if link.node.type == "Organization"]
    assert [(link.start, link.end) for link in jobs] == [("2015-03-01", "2019-06-30"), ("2022-01-05", None)]
    link = project.link(add(project, "Person", "Bo"), jobs[0].target, "works_at", {"since": "May 2018"}).links[0]
    assert link.start == "2018-05"
    assert project.set(link.id, {"start": "2017", "end": "2018"}).links[0].fields == {"start": "2017", "end": "2018"}
    assert [tie.overlap for tie in project.shared(overlap=True).ties] == ["2017 to 2018"]
    assert project.set(link.id, {"end": "2001"}).messages[0].code == "entity.ends_before_start"
    assert project.set(link.id, {"end": "soon"}).messages[0].code == "entity.unreadable_date"


def test_companies_at_one_address_have_one_tie(project, load, tmp_path):
    load("Company,Registered address,City\nA,12 High Street,York\nB,12 HIGH ST.,York\nC,14 High St,York\n"
         "D,12 High Street,Bath\nE,unknown,York\nF,unknown,York\n")  # fmt: skip
    (tie,) = project.shared().ties
    assert (tie.a.label, tie.b.label, tie.shared.label, tie.shared_by) == ("A", "B", "12 High Street", 2)
    assert tie.b_link.sources[0].locator == "row 3, column Registered address"
    project.report(str(tmp_path / "report.html"))
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("The address of 2 nodes") == 1
    assert project.shared(via="Person").ties == project.shared(overlap=True).ties == []
    for node, spelling in (("n5", "Mill Rd 4, Ely"), ("n6", "4 Mill Road, Ely"), ("n6", "4 mill road ely")):
        project.link(node, add(project, "Location", spelling), "located_at")
    project.set("n3", {"address": "4 Mill Rd., Ely"})
    ties = project.shared(["n3", "n5", "n6"]).ties
    assert [(each.a.id, each.b.id, each.shared.id) for each in ties] == [
        ("n3", "n5", "n7"),
        ("n3", "n6", "n7"),
        ("n5", "n6", "n7"),
    ]


def test_follow_the_money_gives_aliases_and_jurisdictions(project, load):
    properties = {"name": ["Tern"], "alias": ["Sterna"], "jurisdiction": ["us-de"]}
    load(json.dumps({"id": "company-1", "schema": "Company", "properties": properties}), "ijson")
    metadata = project.show("n1").metadata
    assert (metadata["aliases"], metadata["jurisdiction"]) == (["Sterna"], "US-DE")


def test_exports_and_the_report_carry_dates_aliases_and_every_rival(project, tmp_path):
    people = [add(project, "Person", "Ann", birth_date=f"197{n}", aliases="Nan") for n in range(6)]
    project.merge(people)
    project.link("n1", add(project, "Organization", "Tern", jurisdiction="Delaware"), "works_at", {"dates": "2015-19"})
    project.export(str(tmp_path / "out.ijson"), format="ftm")
    ann, tern, job = (json.loads(line)["properties"] for line in (tmp_path / "out.ijson").read_text().splitlines())
    assert (ann["alias"], tern["jurisdiction"]) == (["Nan"], ["us-de"])
    assert (job["startDate"], job["endDate"]) == (["2015"], ["2019"])
    project.report(str(tmp_path / "report.html"), appendix=False)
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("another source says") == 5


def test_two_pages_about_one_company_show_where_they_disagree(project, site):
    (project.path / "types.yaml").write_text(
        """
- name: Filing
  match: ["*/filing/*"]
  about: {node: Organization, name: company}
  selectors: {company: h1, registry_number: .no, jurisdiction: .where, address: .at, aliases: .aka}
"""
    )
    page = "<h1>Tern</h1><p class=no>{}<p class=where>{}<p class=at>{}<p class=aka>{}"
    rows = [("01234567", "England", "1 Quay St", "Sterna"), ("1234567", "GB", "9 Mill Rd", "Tiir")]
    urls = [site.serve(f"/filing/{n}", page.format(*row)) for n, row in enumerate(rows)]
    for url in urls:
        project.run("fetch_webpage", [url], delay_s=0)
    task = project.run("extract_dom_data", urls).tasks[0]
    assert task.outcome == "ok", task.message
    (company,) = project.nodes(type="Organization").nodes
    assert (company.metadata["jurisdiction"], sorted(company.metadata["aliases"])) == ("GB", ["Sterna", "Tiir"])
    conflicts = project.show(company.id).conflicts
    assert conflicts.keys() <= {"address", "url"}
    assert [each.sources[0].capture.url for each in conflicts["address"]] in (urls, urls[::-1])
    assert company.id in found(project, "Quay")
