"""Names, values and times as a reader should see them."""

import re
from typing import Any

MAX_VALUE_CHARACTERS = 1200
# Control signs, and those that would turn the rest of a line around.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def words(name: str) -> str:
    return name.replace("_", " ").strip() or name


def display_text(value: Any, limit: int = MAX_VALUE_CHARACTERS) -> str:
    if isinstance(value, dict):
        pairs = (
            f"{words(name)}: {display_text(each, limit)}" for name, each in value.items() if each not in (None, "", [])
        )
        return shortened("; ".join(pairs), 2 * limit)
    if isinstance(value, list):
        return shortened(", ".join(display_text(each, limit) for each in value), limit)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return shortened(str(value), limit)


def moment(stamp: str) -> str:
    return f"{stamp[:10]} {stamp[11:19]} UTC"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
