def test_a_step_takes_the_owners_and_officers_of_an_imported_file(project, tmp_path):
    (companies := tmp_path / "companies.csv").write_text("Company,Company number,Jurisdiction\nTern Ltd,90000001,GB\n")
    (held := tmp_path / "held.csv").write_text(
        "Company,Company number,Jurisdiction,Owner,Share\nTern Ltd,90000001,GB,Birk Ltd,60\nBirk Ltd,,,Ivo Draganov,50"
    )
    (watched := tmp_path / "watched.csv").write_text("name\nIvo Draganov\n")
    (playbook := tmp_path / "own.yaml").write_text(
        "imports: true\nsteps: [{run: screen_lists, include: [owners, officers]}]"
    )
    project.lists_add(watched)
    project.import_file(held)
    tern = project.find("Tern").nodes[0].id
    project.link(project.add(["Ann Roe", "Bo Lin"], "Person").nodes[0].id, tern, "officer_of")
    run = project.playbook("own", file=playbook, from_file=companies, type="Organization")
    assert run.outcomes == {"empty": 3, "ok": 1}
    assert [each.list_status for each in project.owners(tern).owners] == ["no_match", "candidate"]
