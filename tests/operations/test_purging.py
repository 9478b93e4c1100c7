from tests.support.scripted import graph_of
from tests.support.site import page


def files_holding(folder, word):
    return [file.name for file in folder.rglob("*") if file.is_file() and word in file.read_bytes().lower()]


def test_nothing_of_a_purged_page_is_left_in_the_folder(project, site, gx):
    secret = site.serve("/zanzibar", page("<p>Quokka is the source, and this page names her.</p>", "Quokka"))
    other = site.serve("/other", page("<p>An ordinary page about the harbour and its berths.</p>"))
    project.run("fetch_webpage", [secret, other])
    project.undo(project.run("fetch_webpage", [secret]).id)
    project.note("n1", "Quokka lives at Wombat Street")
    project.link("n2", "n1", "cites", {"why": "wombat"})
    (project.path / "graph.db.v0.bak").write_text("quokka")
    (project.path / "conversations").mkdir()
    (project.path / "conversations" / "c1.json").write_text('{"events": ["see\\\\nn1, the quokka"]}')
    (project.path / "conversations" / "c2.json").write_text('{"events": ["see n12"]}')
    before = graph_of(project)

    assert "Would erase n1" in gx("purge", "n1", input="", expect=2).stdout
    assert graph_of(project) == before
    assert files_holding(project.path, b"zanzibar")
    assert "Erased n1" in gx("purge", "n1", input="y\n").stdout

    assert [files_holding(project.path, word) for word in (b"quokka", b"zanzibar", b"wombat")] == [[], [], []]
    assert [node.id for node in project.find("harbour").nodes] == ["n2"]
    assert (project.path / "conversations" / "c2.json").exists()
    assert project.verify().ok
    assert [task.target.id for task in project.show_run("r1").tasks] == ["n2"]
    assert project.add([secret]).nodes[0].id == "n3"


def test_pages_captured_in_the_same_millisecond_are_purged_apart(project, site, monkeypatch):
    monkeypatch.setattr("graph_explorer.net.http_client.now", lambda: "2020-01-01T00:00:00.000Z")
    urls = [site.serve(f"/{name}", page(f"<p>A page about the {name} of the harbour.</p>")) for name in ("quokka", "x")]
    tasks = project.run("fetch_webpage", urls).tasks
    assert len({capture.captured_at for task in tasks for capture in task.captures}) == 1
    project.purge("n1")
    assert (files_holding(project.path, b"quokka"), project.verify().ok) == ([], True)


def test_evidence_that_others_cite_stays_and_is_named(project, site):
    url = site.serve("/", page('<p>Write to <a href="mailto:quokka@a.example">the press office</a> today.</p>'))
    project.run("extract_links", [url])
    assert {capture.url for capture in project.preview_purge("n1").kept_captures} == {url}
    assert project.preview_purge("n2").evidence_files == 0
    everything = project.preview_purge("n1", with_findings=True)
    assert (everything.nodes, everything.kept_captures) == (["n1", "n2"], [])

    project.purge("n1")
    [source] = project.show("n2").sources
    assert b"quokka" in (project.path / source.capture.path).read_bytes()
    project.delete(["n2"])
    project.purge("n2")
    assert files_holding(project.path, b"quokka") == []


def test_purging_a_namesake_of_a_setting_leaves_other_runs_resumable(project):
    (project.path / "playbooks" / "own.yaml").write_text("steps: [extract_domain]")
    run = project.playbook("own", ["ada@mail.example"])
    project.purge(project.add(["Domain"], "Organization").nodes[0].id)
    assert project.resume(run.id).outcomes == {"ok": 1}


def test_what_an_undone_import_said_of_the_node_goes_too(project, tmp_path):
    (file := tmp_path / "leads.csv").write_text(
        "Name,Town,Knows\nQuokka Roe,Wombat,\nBo Li,York,Quokka Roe\nCy,Lima,\n"
    )
    project.undo(project.import_file(file).id)
    [node] = project.add(["Quokka Roe"], "Person").nodes
    assert [each.url for each in project.purge(node.id).kept_captures] == ["file:leads.csv"]
    stored = (project.path / "graph.db").read_bytes().lower()
    assert (b"quokka" in stored, b"wombat" in stored, b"lima" in stored) == (False, False, True)


def test_a_note_that_puts_the_surname_first_is_listed(project):
    project.add(["Søren Đurić", "Bo Li"], "Person")
    project.note("n2", "Met Duric, Soren in May")
    assert [node.id for node in project.purge("n1").still_named_in] == ["n2"]
