from graph_explorer import Project


def test_the_demo_goes_from_a_page_and_a_spreadsheet_to_a_report(gx, tmp_path):
    output = gx("demo", "--port", 0).stdout
    assert all(text in output for text in ("Director at Tern Freight", "1 bad", "gx serve"))
    assert not (tmp_path / "project").exists()
    with Project(tmp_path / "home" / "projects" / "demo") as project:
        assert (project.path / "report.pdf").read_bytes().startswith(b"%PDF")
        assert project.nodes(type="Organization").total == project.nodes(type="Person").total == 3
        [tie] = project.shared(via="Identifier").ties
        assert {tie.a.label, tie.b.label} == {"Tern Freight", "Lantern Holdings"}
        assert "2018 to 2021" in [tie.overlap for tie in project.shared(overlap=True).ties]
    assert "possible list match, not reviewed" in output
    assert not list((tmp_path / "home").glob("lists/*"))
    with Project(tmp_path / "home" / "projects" / "demo" / "suppliers") as project:
        people = [each for each in project.owners("n1").owners if each.ultimate]
        assert [(each.node.label, each.share_text, each.list_status) for each in people] == [
            ("Viktor Draganov", "28.125–75%", "candidate"),
            ("Inés Varga", "25–50%", "no_match"),
        ]


def test_the_demo_keeps_out_of_a_real_investigation(gx, project):
    project.add(["ada@a.example"])
    assert "holds an investigation" in gx("demo", "--port", 0, "--project", project.path, expect=2).stderr
    assert project.nodes().total == 1
