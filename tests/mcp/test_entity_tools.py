def test_a_model_sees_conflicts_link_dates_and_shared_addresses(tools, project):
    for name, founded, address in (("A", 1990, "1 Quay Street"), ("A", 1991, "1 quay st"), ("B", 2000, "1, QUAY ST.")):
        project.add([name], type="Organization", fields={"founded": founded, "address": address})
    project.merge(["n1", "n2"])
    project.link("n1", "n3", "owns", {"since": "March 2019"})
    node = tools("get_node", id="n1")
    assert {name: [each["value"] for each in values] for name, values in node["conflicts"].items()} == {
        "founded": [1991, 1990]
    }
    assert node["links"][0]["start"] == "2019-03"
    assert "not among" in tools.error("choose_value", id="n1", field="founded", value="1800")
    tools("choose_value", id="n1", field="founded", value="1990")
    assert project.show("n1").metadata["founded"] == 1990
    assert [(tie["a"]["id"], tie["b"]["id"]) for tie in tools("find_shared")["ties"]] == [("n1", "n3")]
