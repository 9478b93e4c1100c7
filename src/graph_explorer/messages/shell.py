"""Quoting for the commands that messages suggest, so that they can be pasted into this system's shell."""

import re
import shlex
import sys


def quote(word: str) -> str:
    """On Windows the result suits both PowerShell and the Command Prompt, which knows no single quotes.

    No spelling of `$` suits both. It is escaped for PowerShell, which would otherwise run what follows it.
    """
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    escaped = re.sub("[$`“”„]", r"`\g<0>", word)
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", escaped)  # a backslash before a quotation mark would escape it
    return '"' + escaped.replace('"', '""') + '"'


def command_line(*words: str) -> str:
    return " ".join(map(quote, words))
