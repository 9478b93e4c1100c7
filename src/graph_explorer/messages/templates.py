"""Reading the catalogue, and filling in its templates.

The code `run.unknown` is the entry `unknown` of catalogue/run.toml. An entry has these keys:

- `en` and `es` say what happened, and name no command, option, tool or button.
- `command` is what a person at a terminal can do next, and `tool` is what a model can do.
- `action` names an entry of action.toml, for a next step that many messages share. That entry has `command` and `tool`
  too, and its `en` and `es` are the label of the explorer's button.
- `button` names such an entry too, but takes only its button, where the message words the command and tool itself.
  Beside an `action`, it replaces that action's button.

A template is a `str.format` string. `{url:q}` quotes for the shell, `{count:file|files}` counts, and a list is joined.
"""

import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

from graph_explorer.messages.shell import quote

CATALOGUE = Path(__file__).with_name("catalogue")
_SPANISH_SEPARATORS = str.maketrans(",.", ".,")


def entry(code: str) -> dict[str, str]:
    topic, _, name = code.partition(".")
    return entries(topic)[name]


@cache
def entries(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((CATALOGUE / f"{topic}.toml").read_text(encoding="utf-8"))


class TemplateFormatter(Formatter):
    """`word_text` words a parameter that is itself a message."""

    def __init__(self, language: str, word_text: Callable[[str], str]) -> None:
        self._language, self._word_text = language, word_text

    def fill(self, template: str, params: Mapping[str, Any]) -> str:
        return self.vformat(template, (), params)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return ", ".join(self.format_field(each, format_spec) for each in value)
        if "|" in format_spec:
            return f"{self.format_field(value, ',')} {format_spec.split('|')[value != 1]}"
        if format_spec == "q":
            return quote(str(value))
        if isinstance(value, str):
            return format(self._word_text(value), format_spec)
        text = format(value, format_spec)
        return text.translate(_SPANISH_SEPARATORS) if self._language == "es" else text
