import ast
import pickle
from pathlib import Path
from string import Formatter

import pytest

import graph_explorer
from graph_explorer import InputError, TaskError
from graph_explorer.messages import Audience, joined, message, rewritten, worded
from graph_explorer.messages.templates import CATALOGUE, entries, entry
from graph_explorer.operations.teaching.type_trials import try_selectors
from graph_explorer.operations.workspace import Workspace
from tests.support.members import Members, write_profile
from tests.support.site import page

CODES = [f"{file.stem}.{name}" for file in sorted(CATALOGUE.glob("*.toml")) for name in entries(file.stem)]
SOURCES = {file: ast.parse(file.read_text("utf-8")) for file in Path(graph_explorer.__file__).parent.rglob("*.py")}


def names_in(*templates):
    return {name for template in templates for _, name, _, _ in Formatter().parse(template) if name}


def params_of(code):
    action = entry(code).get("action") or entry(code).get("button")
    return names_in(*entry(code).values()) | (params_of(f"action.{action}") if action else set())


def test_every_entry_is_in_both_languages_and_leaves_commands_to_the_command_line():
    faults = []
    for code in CODES:
        english, spanish = (entry(code).get(language, "") for language in ("en", "es"))
        if bool(english) != bool(spanish) or names_in(english) != names_in(spanish) or "`gx " in english + spanish:
            faults.append(code)
        assert entry(code).keys() <= {"en", "es", "command", "tool", "action", "button"}, code
    assert faults == []


def test_every_use_gives_the_parameters_that_its_entry_needs():
    faults = [
        f"{file.name}:{call.lineno}"
        for file, tree in SOURCES.items()
        for call in ast.walk(tree)
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "message"
        for code in ast.walk(call.args[0])
        if isinstance(code, ast.Constant) and not isinstance(call.args[0], ast.JoinedStr) and "." in str(code.value)
        if code.value not in CODES
        or (all(each.arg for each in call.keywords) and params_of(code.value) - {each.arg for each in call.keywords})
    ]
    assert faults == []


def test_each_front_end_words_a_message_for_its_own_reader():
    text = joined(message("run.still_running", run="r3"), "A plug-in said this.")
    assert text == "The run r3 is still running. A plug-in said this. Wait for it, or stop it: `gx cancel r3`."
    assert worded(text, Audience("tool")).endswith("or stop it with cancel_run.")
    assert worded([text], Audience(None, "es")) == ["La ejecución r3 sigue en marcha. A plug-in said this."]
    assert str(InputError(text)).code == pickle.loads(pickle.dumps(text)).code == "run.still_running"
    assert rewritten(text, str.upper).parts[0].params == {"run": "R3"}


def test_a_tasks_messages_keep_their_codes_in_the_project(project, observe):
    def script(node, ctx, citation):
        ctx.warn("Plain words.")
        raise TaskError("failed", message("run.still_running", run="r9"))

    [task] = project.show_run(observe(["a.example"], script).id).tasks
    coded = task.model_dump(context=Audience(None, "es"))["messages"]
    assert [(each["field"], each["code"], each["text"], each["action"], each["label"]) for each in coded] == [
        ("message", "run.still_running", "La ejecución r9 sigue en marcha.", "cancel_run", "Detener"),
        ("warnings", "general.text", "Plain words.", None, None),
    ]
    assert task.model_dump(mode="json")["message"].endswith("`gx cancel r9`.")


def test_a_stored_visit_keeps_the_codes_of_its_messages(project, site, tmp_path):
    members = Members(site)
    site.serve("/open", page(f"<h1>Open</h1><p>{'To all. ' * 40}</p>"))
    write_profile("Work", [members.cookie()])
    project.run("fetch_webpage", [site.url("/open")])
    with Workspace(project.path) as workspace:
        tried = try_selectors(workspace, id="n1", selectors={"heading": "h1"})
    [warning] = tried.model_dump(context=Audience(None, "es"))["warnings"]
    assert warning == "127.0.0.1 se leyó sin sesión, aunque el perfil 'Work' tiene una."
    project.export(tmp_path / "all.json")
    assert "_coded" not in (tmp_path / "all.json").read_text("utf-8")


def test_a_failed_command_gives_its_code(gx):
    refusal = gx.json("undo", "r7", expect=2)
    assert refusal["error"] == "There is no run r7 in this project. `gx runs` lists them."
    assert [(each["code"], each["params"]) for each in refusal["messages"]] == [("run.unknown", {"run": "r7"})]
    with pytest.raises(KeyError):
        message("run.no_such_code")
