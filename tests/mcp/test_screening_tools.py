def test_a_model_screens_names_and_is_told_the_lists(tools, project, tmp_path):
    project.add(["Vorkunov Dmitri", "Ilse Marrowby"], type="Person")
    assert "No watchlist is loaded" in tools.error("screen_nodes")
    (tmp_path / "own.txt").write_text("Dmitry Vorkunov\n")
    project.lists_add(tmp_path / "own.txt", date="2020-02-03")
    reply = tools("screen_nodes", all="Person")
    assert (reply["screened"], reply["lists"]) == (2, [{"name": "own", "date": "2020-02-03"}])
    assert [(each["node"], each["entry"]["name"]) for each in reply["candidates"]] == [("n1", "Dmitry Vorkunov")]
