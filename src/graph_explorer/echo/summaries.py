"""One line about a tool's reply, for the person, who need not take the model's word for what happened."""

from typing import Any

from graph_explorer.messages import joined, message


def summary(reply: dict[str, Any]) -> str:
    if "error" in reply:
        return str(reply["error"])
    if "outcomes" in reply:
        return _of_run(reply)
    if "message" in reply:
        return str(reply["message"])
    if "run" in reply:
        return f"{reply['run']}: {reply.get('type') or ', '.join(node['id'] for node in reply.get('nodes', ()))}"
    if "matched" in reply:
        found = [message("echo.field_found", name=each["name"], count=each["count"]) for each in reply["fields"]]
        return message("echo.fields_found", fields=found)
    if "parts" in reply:
        return message("echo.read_part", part=reply["part"], parts=reply["parts"])
    if "label" in reply:
        return f"{reply['id']} {reply['label']}"
    if "total_chars" in reply:
        return message("echo.read_characters", count=len(reply["untrusted_text"]), total=reply["total_chars"])
    items = next((each for each in reply.values() if isinstance(each, list)), None)
    return message("echo.call_done") if items is None else message("echo.results", count=reply.get("total", len(items)))


def _of_run(reply: dict[str, Any]) -> str:
    counts = [_state(outcome, count) for outcome, count in reply["outcomes"].items()]
    if "incomplete" in reply:
        counts[-1] = message("echo.with_incomplete", outcomes=counts[-1], count=reply["incomplete"])
    tasks = reply.get("tasks", ())
    failures = [task["message"] for task in tasks if task["outcome"] != "ok" and "message" in task]
    gaps = [warning for task in tasks if not task["complete"] for warning in task.get("warnings", ())]
    head = message("echo.run", run=reply["id"], status=message(f"state.{reply['status']}"))
    head = message("echo.run_outcomes", run=head, outcomes=counts) if counts else head
    causes = failures + gaps
    return joined(message("echo.sentence", text=head), causes[0]) if causes else head


def _state(outcome: str, count: int) -> str:
    return message("echo.outcome_count", count=count, outcome=message(f"state.{outcome}"))
