import pytest

from graph_explorer import InputError, TaskError, Value
from tests.support.scripted import graph_of


def add(project, node_type, *names, **fields):
    return [node.id for node in project.add(list(names), node_type, fields).nodes]


def test_the_shortest_path_ignores_direction_and_deleted_nodes(project, gx):
    a, b, c, d, e, alone = add(project, "Concept", *"abcdef")
    for source, target in [(a, b), (c, b), (c, d), (a, e), (d, e)]:
        project.link(source, target)
    assert [node.id for node in project.find_path(a, d).nodes] == [a, e, d]
    project.delete([e])
    assert [node["id"] for node in gx.json("path", a, d)["nodes"]] == [a, b, c, d]
    assert not project.find_path(a, alone).found
    assert not project.find_path(a, d, max_links=2).found


def test_a_rare_tie_ranks_above_a_common_one(project, gx):
    sites = add(project, "Domain", *(f"site{number}.example" for number in range(5)))
    [host], [tracker] = add(project, "IPAddress", "192.0.2.1"), add(project, "Identifier", "G-1")
    for each in sites:
        project.link(each, host)
    for each in sites[3:]:
        project.link(each, tracker)
    ties = project.shared().ties
    assert (ties[0].a.id, ties[0].b.id, ties[0].shared.id, ties[0].shared_by) == (*sites[3:], tracker, 2)
    assert [tie.shared_by for tie in ties[1:]] == [5] * 10
    assert ties[0].a_link.sources[0].run != ties[0].b_link.sources[0].run
    assert [tie.shared.id for tie in project.shared(sites[3:]).ties] == [tracker, host]
    assert "shared by 2" in gx("shared").stdout


def test_overlap_finds_who_worked_together(project):
    people, [firm] = add(project, "Person", "Ann", "Bo", "Cy", "Di"), add(project, "Organization", "Firm")
    jobs = [{"start": "2010", "end": "2014-03"}, {"start": "2013-05"}, {"start": "2014-04", "end": "2016"}, {}]
    for person, job in zip(people, jobs, strict=True):
        project.link(person, firm, "worked_at", job)
    result = project.shared(overlap=True)
    assert [(tie.a.label, tie.b.label, tie.overlap) for tie in result.ties] == [
        ("Ann", "Bo", "2013-05 to 2014-03"),
        ("Bo", "Cy", "2014-04 to 2016"),
    ]
    assert "no start date" in result.warnings[0]


def test_duplicates_come_with_reasons(project):
    add(project, "Person", "José Núñez", "Nunez, Jose", "Jane Smith", "John Smith")
    add(project, "Organization", "Acme S.L.", "ACME Ltd", email="a@acme.example")
    add(project, "Organization", "Twin", registry_number="1")
    add(project, "Organization", "Twin", registry_number="2")
    add(project, "Url", "http://www.a.example/x/", "https://a.example/x", "https://a.example/y")
    found = {(pair.a.label, pair.b.label): pair.reasons for pair in project.duplicates().pairs}
    assert list(found) == [
        ("Acme S.L.", "ACME Ltd"),
        ("José Núñez", "Nunez, Jose"),
        ("http://www.a.example/x/", "https://a.example/x"),
    ]
    assert found["Acme S.L.", "ACME Ltd"][0] == "same email"


@pytest.mark.parametrize("how", ["unmerge the duplicate", "unmerge the kept", "undo"])
def test_a_merge_joins_facts_and_links_and_can_be_taken_back(project, how):
    [kept], [other] = add(project, "Person", "Ada", born="1815"), add(project, "Person", "A. Lovelace", city="London")
    [firm] = add(project, "Organization", "Engines")
    project.link(other, firm, "worked_at")
    before = graph_of(project)
    merge = project.merge([kept, other])
    merged = project.show(other)
    fields = {"name": "Ada", "born": "1815", "city": "London", "merged_names": ["A. Lovelace"]}
    assert (merged.id, merged.metadata) == (kept, fields)
    assert [link.node.id for link in project.show(firm).links] == [kept]
    assert [node.id for node in project.find("London").nodes] == [kept]
    project.undo(merge.run) if how == "undo" else project.unmerge(other if "duplicate" in how else kept)
    assert graph_of(project) == before


def test_a_rerun_on_a_merged_address_replaces_its_own_facts(project, observe):
    observe(["https://a.example", "https://b.example"], lambda node, ctx, cite: [Value("n", 1, cite)])
    project.merge(["n1", "n2"])
    assert observe(["https://b.example"], lambda node, ctx, cite: [Value("n", 2, cite)]).tasks[0].target.id == "n1"
    assert (project.nodes().total, project.show("n2").metadata["n"]) == (1, 2)
    with pytest.raises(InputError, match="gx link"):
        project.merge(["n1", *add(project, "Person", "Ada")])


def test_a_merged_node_keeps_its_name_and_is_found_by_the_others(project):
    kept, other = add(project, "Person", "Robert Smith", "Bobby Zed")
    project.set(other, {"name": "Bob Zed"})
    [merged] = project.merge([kept, other]).nodes
    assert (merged.label, merged.metadata["name"]) == ("Robert Smith", "Robert Smith")
    assert [node.id for node in project.find("Zed").nodes] == [kept]
    project.unmerge(other)
    assert [node.id for node in project.find("Zed").nodes] == [other]


def test_one_thing_is_one_node_however_it_was_pasted(project):
    assert add(project, "Account", "https://x.com/Alice?s=20") == add(project, "Account", "twitter:alice")
    assert add(project, None, "\u202a+34 612 345 678\u202c") == add(project, "Phone", "+34612345678")


def test_a_run_says_when_it_takes_another_node_than_the_one_named(project, gx):
    project.merge(add(project, "Email", "ada@one.example", "ada@two.example"))
    assert "n2 is merged into n1" in gx("run", "extract_domain", "ada@two.example").stderr


def test_a_task_resumed_after_a_merge_writes_to_the_node_that_it_read(project, observe):
    def script(node, ctx, cite):
        if node.url.startswith("https://b"):
            raise TaskError("failed", "It is down.")
        return [Value("read", node.url, cite)]

    observe(["https://a.example", "https://b.example"], script)
    project.merge(["n1", "n2"])
    assert project.history("n1").history[-1].changes[0].after["node"] == "n2"
    assert project.resume("r1").outcomes == {"ok": 2}
    project.unmerge("n2")
    assert project.show("n2").metadata == {"url": "https://b.example"}


def test_a_tie_from_a_spreadsheet_shows_its_rows(project, tmp_path, gx):
    (file := tmp_path / "my leads.csv").write_text("Name,Company\nAnn Poe,Alder\nBo Li,Alder\n")
    project.import_file(file)
    assert "affiliated_with: my leads.csv, row 3" in gx("path", "n1", "n3").stdout
