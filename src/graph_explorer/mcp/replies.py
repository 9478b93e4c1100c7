"""Keeping a reply small: long values are cut and say so, and long lists go on under a cursor."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import Field

from graph_explorer.messages import Audience, Message, worded
from graph_explorer.model.errors import InputError

T = TypeVar("T")
Reply = dict[str, Any]
Cursor = Annotated[str | None, Field(description="The `next_cursor` of the previous reply, for more")]

MAX_REPLY_CHARS = 15_000  # with room for the protocol's own envelope, under 16,000
PAGE_CHARS = 10_000
ITEM_CHARS = 6_000
MODEL = Audience("tool")


@dataclass(frozen=True)
class ImageReply:
    about: Reply
    jpeg: bytes


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def for_model(value: Any) -> Any:
    """Words each message for a model. An object that holds messages also gets their `codes`."""
    if isinstance(value, list):
        return list(map(for_model, value))
    if not isinstance(value, dict):
        return worded(value, MODEL)
    texts = (text for each in value.values() for text in (each if isinstance(each, list) else [each]))
    codes = list(dict.fromkeys(part.code for text in texts if isinstance(text, Message) for part in text.parts))
    return {name: for_model(each) for name, each in value.items()} | ({"codes": codes} if codes else {})


def size(value: Any) -> int:
    """The length of a value as it is sent, which is JSON inside a JSON string."""
    return len(as_text(as_text(value)))


def cursor_offset(cursor: str | None) -> int:
    if cursor and not (cursor.isascii() and cursor.isdigit() and len(cursor) < 10):
        raise InputError("That is not a cursor. Give the `next_cursor` of an earlier reply, or none to start.")
    return int(cursor or 0)


def next_cursor(start: int, length: int, total: int) -> Reply:
    """The cursor that follows a page. An empty page past the end would look like "nothing there"."""
    if start and start >= total:
        raise InputError("That cursor is past the end. Give the `next_cursor` of the same call, or none to start.")
    return {"next_cursor": str(start + length)} if 0 < length < total - start else {}


def first_that_fit(items: Iterable[T], room: int = PAGE_CHARS) -> list[T]:
    """Returns at least one item, so that a cursor always advances."""
    kept: list[T] = []
    for item in items:
        room -= size(item)
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def page_of(name: str, items: Iterable[Any], start: int, total: int) -> Reply:
    """`items` begin at `start` of a list of `total`."""
    kept = first_that_fit(within(item, ITEM_CHARS) for item in items)
    return {name: kept, "total": total, **next_cursor(start, len(kept), total)}


def page_of_text(name: str, text: str, start: int) -> Reply:
    length = PAGE_CHARS
    while size(text[start : start + length]) > PAGE_CHARS + 2_000:
        length = length * 3 // 4
    return {name: text[start : start + length], "total_chars": len(text), **next_cursor(start, length, len(text))}


def within(value: Any, room: int) -> Any:
    """`value`, with its longest strings and lists cut until it fits."""
    kept, chars = value, room
    while size(kept) > room:
        if chars < 16:
            return f"[{size(value):,} characters left out]"
        chars = chars * 2 // 3
        kept = _cut(value, chars, max(1, chars // 40))
    return kept


def _cut(value: Any, chars: int, items: int) -> Any:
    if isinstance(value, str) and len(value) > chars + 30:
        value = worded(value, MODEL)
        return f"{value[:chars]}… [{len(value) - chars:,} more characters]" if len(value) > chars else value
    if isinstance(value, list):
        rest = [f"… [{len(value) - items:,} more items]"] if len(value) > items else []
        return [_cut(each, chars, items) for each in value[:items]] + rest
    if isinstance(value, dict):
        pairs = list(value.items())
        most = items + 12  # a record's keys say more than a list's items
        left_out = {"…": f"[{len(pairs) - most:,} more fields]"} if len(pairs) > most else {}
        return {_cut(name, chars, items): _cut(each, chars, items) for name, each in pairs[:most]} | left_out
    return value
