"""JSON as pages carry it."""

import json
import math
import re
from typing import Any

from graph_explorer.messages import message

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def parse_json(text: str) -> Any:
    """Raises ValueError. The result can always be stored: no NaN, no infinity, no half of a surrogate pair."""
    try:
        return _storable(_decoder().decode(text), text)
    except RecursionError as error:
        raise ValueError(message("conversion.too_deep")) from error


def embedded_json(text: str) -> Any:
    """Also the object in `window.state = {...};`, or after a guard such as `for (;;);`."""
    try:
        return parse_json(text)
    except ValueError:
        for start, _ in zip(re.finditer(r"""\{\s*"|(?<![\w\])])\[\s*[{\["\d]""", text), range(20), strict=False):
            if not re.search(r"(^|[=(;'\n])\s*$", text[max(0, start.start() - 200) : start.start()]):
                continue  # the inside of something that is not JSON
            try:
                return _storable(_decoder().raw_decode(text, start.start())[0], text)
            except (ValueError, RecursionError):
                break
        raise


def _decoder() -> json.JSONDecoder:
    return json.JSONDecoder(strict=False, parse_constant=lambda _: None, parse_float=_finite)


def _finite(text: str) -> float | None:
    return number if math.isfinite(number := float(text)) else None


def _storable(data: Any, text: str) -> Any:
    if not _SURROGATE.search(text):
        return data
    return json.loads(json.dumps(data, ensure_ascii=False).encode("utf-8", "replace"))
