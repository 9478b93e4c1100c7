"""Whether the script that made a request will make it again, whatever the answer. In doubt, it will not."""

import re
from enum import Enum, auto

_REACH = 1500  # characters on each side of the call
_TEXTS = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|/\*.*?\*/|//[^\n]*""", re.DOTALL)
_FOR_EVER = re.compile(r"\b(?:while\s*\(\s*(?:true|1|!0)\s*\)|for\s*\(\s*;\s*;\s*\))\s*")
_WAY_OUT = re.compile(r"\b(?:break|return)\b")
_SOMETIMES = re.compile(
    r"\b(?:if|else|catch|for|while|switch)\b|&&|\|\||\?(?![.?])"
    r"|(?<![=\w.])(?<!= )[\w.]*?\b(?:error|on(?!load|readystatechange)\w+)\s*[=:]"  # a handler that may never run
    r"|\b(?:addEventListener|on|click)(?=\()"
)
_PAUSE = re.compile(r"(?i)setTimeout|sleep|delay|\bwait|pause")


class Loop(Enum):
    AT_ONCE = auto()  # only a server that holds each request can stand this
    AFTER_A_PAUSE = auto()  # it may as well be refreshing what the page shows


def loop_around(source: str, call: int, function: str) -> Loop | None:
    """`call` is the offset in `source` of a call that the function of that name makes."""
    own_script = source[max(0, call - _REACH) : call].rpartition("<script")[2]  # a page's prose has apostrophes
    before, after = (_TEXTS.sub("''", each) for each in (own_script, source[call : call + _REACH]))
    code, call = before + after, len(before)
    for head in _FOR_EVER.finditer(before):
        if (end := _end_of_statement(code, head.end())) > call and (end < len(code) or len(after) < _REACH // 2):
            return None if _WAY_OUT.search(code, head.end(), end) else _kind(_certain_part(code[call:end]))
    name = rf"(?<![\w$]){re.escape(function.rpartition('.')[2])}(?![\w$])"
    heads = rf"{name}\s*(?:=\s*(?:async\s*)?(?:function\s*)?)?(?:\([^()]*\)\s*(?:=>\s*|(?=\{{))|\w+\s*=>\s*)"
    for head in re.finditer(heads, before) if function else ():
        if (end := _end_of_statement(code, head.end(), ended_by=";,")) > call:
            certain = _certain_part(code[head.end() : end])
            return _kind(certain) if re.search(rf"(?:(?<!\.)|(?<=this\.)){name}", certain) else None
    return None


def _kind(code: str) -> Loop:
    return Loop.AFTER_A_PAUSE if _PAUSE.search(code) else Loop.AT_ONCE


def _certain_part(code: str) -> str:
    """Removes the branches and error handlers, and all that follows a branch which returns."""
    while branch := _SOMETIMES.search(code):
        start = branch.end() + len(code[branch.end() :]) - len(code[branch.end() :].lstrip())
        is_method = code[: branch.start()].endswith(".")
        if code[start : start + 1] == "(":
            start = _end_of_statement(code, start, closed_by=")")
        end = start if is_method else _end_of_statement(code, start)
        leaves = branch[0] == "if" and _WAY_OUT.search(code, start, end)
        code = code[: branch.start()] + ("" if leaves else code[end:])
    return code


def _end_of_statement(code: str, start: int, closed_by: str = "}", ended_by: str = ";") -> int:
    depth, is_block = 0, closed_by == ")" or code[start:].lstrip().startswith(("{", "try"))
    for index in range(start, len(code)):
        character = code[index]
        depth += (character in "([{") - (character in ")]}")
        if depth < 0 or (depth == 0 and character in ended_by):
            return index
        if depth == 0 and is_block and character == closed_by:
            return index + 1
        if depth == 0 and character == "\n" and code[start:index].strip() and code[index:].lstrip()[:1] not in ".?:":
            return index
    return len(code)
