"""A model can draft and write a report, but cannot change the person's words or pass its own off as theirs."""

from pathlib import Path


def test_a_model_drafts_and_writes_a_report(tools, project):
    project.draft_write("The person's words.")
    tools("add_nodes", values=["Tern Ltd"], type="Organization")
    assert tools("add_findings", ids=["n1"])["added"] == ["d2"]
    tools("add_draft_text", text="First try.")
    tools("edit_draft_item", id="d3", text="A summary.", position=1)
    for change in ({"text": "Other words.", "position": 3}, {"remove": True}):
        assert "only they can" in tools.error("edit_draft_item", id="d1", **change)
    assert [each.get("text") for each in tools("get_draft")["items"]] == ["A summary.", "The person's words.", None]
    first, second = (Path(tools("write_report", format="html")["file"]) for _ in range(2))
    assert first != second and first.parent == project.path / "reports"
    assert first.read_text("utf-8").count("written by an AI model") == 1
    assert "Entered by an AI model" in first.read_text("utf-8")
