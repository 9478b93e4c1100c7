"""XPath's re:test, re:match and re:replace. Those that come with lxml cannot be stopped once they run."""

import time
from collections.abc import Callable
from typing import Any

import regex
from lxml import etree

NAMESPACE = "http://exslt.org/regular-expressions"
REGEX_S = 3


def _string(value: Any) -> str:
    if isinstance(value, list):
        value = value[0] if value else ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value.xpath("string()") if etree.iselement(value) else value)


def _timed(function: Callable[..., Any]) -> Callable[..., Any]:
    """All the calls of one evaluation share the time limit, since a predicate is tried on every element."""

    def call(context: Any, *arguments: Any) -> Any:
        spent, started = context.eval_context.get("regex_s", 0), time.thread_time()
        if spent >= REGEX_S:
            raise TimeoutError
        result = function(*map(_string, arguments), timeout=REGEX_S - spent, concurrent=True)
        context.eval_context["regex_s"] = spent + time.thread_time() - started
        return result

    return call


def _flags(letters: str) -> int:
    return regex.IGNORECASE if "i" in letters else 0


def _test(text: str, pattern: str, flags: str = "", **limit: Any) -> bool:
    return regex.search(pattern, text, _flags(flags), **limit) is not None


def _match(text: str, pattern: str, flags: str = "", **limit: Any) -> list[Any]:
    """With the flag `g`, every match. Otherwise the first match, followed by its groups."""
    if "g" in flags:
        texts = ["".join(each) for each in regex.findall(pattern, text, _flags(flags), **limit)]
    else:
        found = regex.search(pattern, text, _flags(flags), **limit)
        texts = [found[0], *found.groups("")] if found else []
    matches = etree.Element("matches")
    for each in texts:
        etree.SubElement(matches, "match").text = each
    return list(matches)


def _replace(text: str, pattern: str, flags: str, replacement: str, **limit: Any) -> str:
    return regex.sub(pattern, replacement, text, count=0 if "g" in flags else 1, flags=_flags(flags), **limit)


FUNCTIONS: Any = {
    (NAMESPACE, "test"): _timed(_test),
    (NAMESPACE, "match"): _timed(_match),
    (NAMESPACE, "replace"): _timed(_replace),
}
