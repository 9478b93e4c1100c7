"""The vocabulary of the facts table."""

import json
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, Literal

Origin = Literal["person", "model", "import", "enricher"]
EDITORS = ("person", "model")  # their facts outrank those of an enricher or an import

# Fields that start with @ belong to the store, so no page or type can collide with them.
MENTION = "@node"  # [rank, type, label, fields] and perhaps a title: the node exists
VISIT = "@visit"
LABEL = "@label"
TAG = "@tag"
NOTE = "@note"
LINK = "@link"
SAME_AS = "same_as"
BY_HASH = "SHA-256"  # the locator of a link between two copies of one file


class TypeRank(IntEnum):
    """How much a mention knows of the node's type. The highest that stands decides it."""

    SUPPORT = 0  # something was said about the node, which keeps it visible
    FAMILY = 1
    SUBTYPE = 2
    CAPTURED = 3
    CHOSEN = 4


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def _chunk_maker() -> Callable[[Any, int], Iterable[str]]:
    """`_ENCODER.encode` builds this anew for each value, which takes longer than encoding a short one."""
    if (make := getattr(json.encoder, "c_make_encoder", None)) is None:
        return lambda value, _: _ENCODER.iterencode(value)
    made: Callable[[Any, int], Iterable[str]] = make(
        None, _ENCODER.default, json.encoder.encode_basestring, None, ":", ",", False, False, False
    )
    return made


_chunks = _chunk_maker()


def encode(value: Any) -> str:
    """JSON that SQLite can hold: half of a surrogate pair, which pages do send, becomes a question mark."""
    text = "".join(_chunks(value, 0))
    return text if text.isascii() else text.encode(errors="replace").decode()
