"""The record of what a visit did beyond loading its page. It is stored with the visit, and decides about reuse."""

import ast
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

# Version 0.1 stored each step as a Python call, such as `WaitFor(selector='h1')`.
_FIRST_ACTIONS = {"Click": "click", "Scroll": "scroll", "WaitFor": "wait_for"}


def step_key(action: str, options: Mapping[str, Any]) -> str:
    """Options that are off are left out, so a later release can add one and still reuse today's visits."""
    return json.dumps([action, {name: value for name, value in options.items() if value}], sort_keys=True)


def effort_covers(done: Iterable[str], wanted: Iterable[str]) -> bool:
    """Whether a visit whose effort is `done` can stand in for one whose effort is `wanted`."""
    return set(map(_upgraded, wanted)) <= set(map(_upgraded, done))


def _upgraded(entry: str) -> str:
    if action := _FIRST_ACTIONS.get(entry.partition("(")[0]):
        with suppress(SyntaxError, ValueError):  # an entry can also be an address pattern, which can be any text
            if isinstance(call := ast.parse(entry, mode="eval").body, ast.Call):
                return step_key(action, {str(each.arg): ast.literal_eval(each.value) for each in call.keywords})
    return entry
