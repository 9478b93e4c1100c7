"""A model is told of tools where the command line shows commands, and gets each message's code."""

from graph_explorer.mcp.replies import for_model, within
from graph_explorer.messages import message


def test_an_error_names_no_command_and_carries_its_code(tools):
    result = tools.raw("undo_run", id="r7")
    assert result.is_error and result.content[0].text == "There is no run r7 in this project."
    assert result.structured_content["codes"] == ["run.unknown"]


def test_messages_anywhere_in_a_reply_name_tools_and_get_codes():
    text = message("run.still_running", run="r3")
    advice = "The run r3 is still running. Wait for it with get_run, or stop it with cancel_run."
    reply = for_model({"tasks": [{"warnings": within([text, "Plain."], 700)}], "total": 1})
    assert reply == {"tasks": [{"warnings": [advice, "Plain."], "codes": ["run.still_running"]}], "total": 1}
    assert "gx" not in within(message("run.still_running", run="r" * 300), 500)
