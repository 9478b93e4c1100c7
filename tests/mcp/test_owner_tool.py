def test_owners_reach_a_model_with_their_ranges_and_sources(project, tools):
    project.add(["Tern", "Birk", "Alder"], "Organization")
    project.link("n2", "n1", "owns", {"share": 60})
    project.link("n3", "n2", "owns", {"share": "25-50%", "start": "2020"})
    top = tools("find_owners", id="n1")["owners"][1]
    assert (top["share"], top["share_text"], top["list_status"]) == (None, "15–30%", "not_screened")
    assert [step["sources"] for step in top["chains"][0]] == [[{"run": "r3"}], [{"run": "r2"}]]
    assert tools("find_owners", id="n1", on="2019")["total"] == 1
