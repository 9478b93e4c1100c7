"""Saying in words what a run did.

A stored title names nodes by id. Their labels are looked up when it is read, so that a purge leaves no name behind.
"""

import re
from typing import Any

from graph_explorer.home.database import Database
from graph_explorer.messages import Message, message
from graph_explorer.messages.coded import MessagePart
from graph_explorer.store.queries import run_subjects
from graph_explorer.store.runs import RunRow

_NAMED = 3
_LABEL_CHARS = 60
_ID = re.compile(r"\b[nlc][0-9]{1,18}\b(?!…)")
_ID_PARAMS = frozenset({"node", "nodes", "source", "target", "ids", "candidates"})


def describe_run(db: Database, run: RunRow) -> str:
    if run.kind in ("enricher", "playbook"):
        targets, total = run_subjects.first_targets(db, run.id, _NAMED)
        named = _listed([_node(db, each) for each in targets], total)
        return message("title.on_targets", title=run.title, targets=named) if total else run.title
    if run.kind != "edit":
        return run.title
    if not isinstance(run.title, Message):  # release 0.1.0 stored only the English text
        return run.title if run.title.startswith("add ") else _ID.sub(lambda id: _named(db, id[0]), run.title)
    return Message(
        MessagePart(part.code, {name: _param(db, run.id, name, value) for name, value in part.params.items()})
        for part in run.title.parts
    )


def _param(db: Database, run: int, name: str, value: Any) -> Any:
    if name == "values" and len(values := value.split(", ")) > _NAMED + 1:
        total = run_subjects.count_edited(db, run)
        if total == len(values) or value.endswith("…"):  # otherwise the values hold commas of their own
            return _listed(values[:_NAMED], total)
    if name not in _ID_PARAMS or not (ids := _ID.findall(str(value))):
        return value
    is_cut = isinstance(value, str) and value.endswith("…")
    total = run_subjects.count_edited(db, run) if is_cut else len(ids)
    return _listed([_named(db, each) for each in ids[:_NAMED]], total)


def _listed(names: list[str], total: int) -> str | list[str]:
    return message("title.and_more", names=names, count=total - len(names)) if total > len(names) else names


def _named(db: Database, id: str) -> str:
    letter, number = id[0], int(id[1:])
    if letter == "l" and (ends := run_subjects.link_ends(db, number)):
        return message("title.a_link", source=_node(db, ends[0]), target=_node(db, ends[1]))
    if letter == "c" and (sides := run_subjects.candidate_sides(db, number)):
        entry = _quoted(sides[2]) if sides[1] is None else _node(db, sides[1])
        return message("title.a_candidate", node=_node(db, sides[0]), entry=entry)
    return _node(db, number) if letter == "n" else id


def _node(db: Database, node: int) -> str:
    label = run_subjects.own_label(db, node)
    return f"n{node}" if label is None else _quoted(label)


def _quoted(name: str) -> str:
    return message("title.quoted", name=name if len(name) <= _LABEL_CHARS else name[: _LABEL_CHARS - 1] + "…")
