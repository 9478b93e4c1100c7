"""Public ids are a letter and a number that is never used again: n12, l4, r3, t7, c9."""

import re
from typing import Literal

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

Letter = Literal["n", "l", "r", "t", "c"]
_ERRORS = {
    "n": "value.not_node_id",
    "l": "value.not_link_id",
    "r": "value.not_run_id",
    "t": "value.not_task_id",
    "c": "review.not_candidate_id",
}


def is_id(letter: Letter, text: str) -> bool:
    return re.fullmatch(rf"{letter}[0-9]{{1,18}}", text) is not None


def parse_id(letter: Letter, text: str) -> int:
    if not is_id(letter, text):
        raise InputError(message(_ERRORS[letter], value=text))
    return int(text[1:])
