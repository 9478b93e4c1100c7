"""The explorer shows messages in its own language, with buttons in place of commands."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

from graph_explorer.messages.templates import entries
from tests.support.members import Members
from tests.support.provider import call, say

SPANISH = {"X-Gx-Language": "es"}


def test_only_a_caller_that_sends_the_header_gets_the_explorers_wording(server):
    plain, english, spanish = (
        server.request("POST", "/api/get_run", json={"id": "r7"}, headers=headers).json()
        for headers in ({"Accept-Language": "es"}, {"X-Gx-Language": "en"}, SPANISH)
    )
    assert plain["error"] == "There is no run r7 in this project. `gx runs` lists them."
    assert english["error"] == "There is no run r7 in this project."
    assert spanish["error"] == "No hay ninguna ejecución r7 en este proyecto."
    assert [each["messages"][0]["code"] for each in (plain, english, spanish)] == ["run.unknown"] * 3
    assert server.http.get("/api/pulse", headers=SPANISH).json()["error"].startswith("El token falta")


def test_a_downloads_warnings_are_worded_too(server):
    def warnings(headers):
        reply = server.request("POST", "/api/download/export", {"extension": "graphml"}, json={}, headers=headers)
        return json.loads(unquote(reply.headers["X-Gx-Warnings"]))

    assert len(warnings({})) == len(warnings(SPANISH)) > 0
    assert not set(warnings({})) & set(warnings(SPANISH))


def test_echos_events_are_worded_when_they_happen_and_when_they_are_read_again(server, provider):
    provider.script(call("get_run", id="r7"), say("Done."))
    reply = server.request("POST", "/api/echo/turn", json={"prompt": "Mira r7"}, headers=SPANISH)
    stored = server.request("POST", "/api/read_conversation", json={"id": "c1"}, headers=SPANISH).json()["events"]
    for events in map(json.loads, reply.text.splitlines()), stored:
        summaries = [each["summary"] for each in events if each["kind"] == "tool_result"]
        assert summaries == ["No hay ninguna ejecución r7 en este proyecto."]


def test_a_tasks_button_comes_from_its_message_and_follows_the_language(tab, server, site):
    [task] = server.run("fetch_webpage", Members(site).url())["tasks"]
    [offer] = [each for each in task["messages"] if each["action"] == "log_in"]
    row = tab.page.locator(".task")
    row.get_by_role("button", name="Log in").wait_for()
    english = row.locator("small.value").inner_text()
    assert "gx profile login" in task["message"] and "gx " not in english

    tab.press("Language and appearance")
    tab.press("Español", role="menuitem")
    tab.press("Iniciar sesión", row)
    assert row.locator("small.value").inner_text() != english
    assert tab.dialog.get_by_label("Dirección").input_value() == offer["params"]["url"]


def test_the_explorer_handles_every_action_that_has_a_label():
    source = Path(__file__).parents[2] / "ui" / "src"
    handled = re.findall(r'\.set\(\s*"(\w+)"', (source / "shell" / "actions.tsx").read_text("utf-8"))
    handled += re.findall(r"(?m)^    (\w+): \[[A-Z]", (source / "running" / "TaskRow.tsx").read_text("utf-8"))
    assert {name for name, entry in entries("action").items() if "en" in entry} == set(handled)
