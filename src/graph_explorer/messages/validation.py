"""Pydantic's reasons for refusing a value, as messages, since its own are only in English."""

from collections.abc import Mapping
from typing import Any

from graph_explorer.messages.coded import message
from graph_explorer.messages.templates import entries


def reason_of(problem: Mapping[str, Any]) -> str:
    """`problem` is one of a ValidationError's `errors()`. The reason has no full stop of its own."""
    details, kind = problem.get("ctx", {}), problem["type"]
    if isinstance(details.get("error"), Exception):  # raised by a validator of ours
        return str(details["error"])
    return message(f"validation.{kind}", **details) if kind in entries("validation") else problem["msg"].rstrip(".")
