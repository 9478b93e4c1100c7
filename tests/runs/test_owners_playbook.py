from graph_explorer.demo.site import practice_site


def test_from_a_spreadsheet_to_a_listed_owner(project, tmp_path, monkeypatch):
    (suppliers := tmp_path / "suppliers.csv").write_text("Name,Company number,Jurisdiction\nTern Freight,90000001,GB\n")
    (watched := tmp_path / "watched.csv").write_text("name,birth date\nViktor Draganov,1961-09-12\n")
    project.lists_add(watched)

    def statuses():
        return {each.node.label: each.list_status for each in project.owners("n1").owners if each.ultimate}

    with practice_site(0) as origin:
        for name in ("GX_GLEIF_URL", "GX_COMPANIES_HOUSE_URL"):
            monkeypatch.setenv(name, f"{origin}/register")
        without_key = project.playbook("owners", from_file=suppliers)
        assert "lookup_companies_house did not run" in " ".join(without_key.notices)
        monkeypatch.setenv("GX_COMPANIES_HOUSE_API_KEY", "practice-key")
        run = project.playbook("owners", from_file=suppliers)
    assert (set(run.outcomes), run.notices) == ({"ok", "empty"}, [])
    assert statuses() == {"Viktor Draganov": "candidate", "Inés Varga": "no_match"}
    assert [each.node.label for each in project.owners("n1", "2019-06").owners][-1] == "Viktor Draganov"

    owners = {each.node.label: each for each in project.owners("n1").owners}
    project.review_accept([owners["Viktor Draganov"].list_hits[0].id])
    project.set(owners["Inés Varga"].node.id, {"label": "Inés Roe"})
    assert statuses() == {"Viktor Draganov": "listed", "Inés Roe": "not_screened"}
