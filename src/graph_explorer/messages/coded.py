"""A message: text that remembers its code and parameters, and can be worded again for another reader."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from graph_explorer.messages.templates import TemplateFormatter, entry

PLAIN_TEXT = "general.text"  # the code of words that have no entry, such as a plug-in's


@dataclass(frozen=True)
class Audience:
    """The command line shows commands and a model is told of tools. The explorer and reports show neither."""

    advice: Literal["command", "tool"] | None = "command"
    language: Literal["en", "es"] = "en"


@dataclass(frozen=True)
class MessagePart:
    code: str
    params: dict[str, Any] = field(default_factory=dict)

    @property
    def action(self) -> str | None:
        return entry(self.code).get("button") or entry(self.code).get("action")

    def fill(self, template: str, language: str) -> str:
        def word_text(text: str) -> str:
            return " ".join(each.text(language) for each in text.parts) if isinstance(text, Message) else text

        return TemplateFormatter(language, word_text).fill(template, self.params)

    def text(self, language: str = "en") -> str:
        return self.fill(entry(self.code).get(language, ""), language)

    def advice(self, kind: str) -> list[str]:
        """With no tool for a step, a model is given the command, which it can pass on to the person."""
        own = entry(self.code)
        entries = [own, *([entry(f"action.{own['action']}")] if "action" in own else [])]
        return [self.fill(each.get(kind, each.get("command", "")), "en") for each in entries]


class Message(str):
    """Make one with `message` or `joined`. An f-string makes plain text of it, which loses the code."""

    parts: tuple[MessagePart, ...]

    def __new__(cls, parts: Iterable[MessagePart]) -> Self:
        parts = tuple(parts)
        made = super().__new__(cls, _sentences(parts, Audience()))
        made.parts = parts
        return made

    @property
    def code(self) -> str:
        return self.parts[0].code

    def __str__(self) -> Self:
        """So that `str(error)` keeps the code."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.parts,)


def message(code: str, /, **params: Any) -> Message:
    """A parameter that is another message is shown without its advice. Use `joined` to keep that."""
    return Message([MessagePart(code, {name: _as_data(value) for name, value in params.items()})])


def joined(*texts: str | None) -> Message:
    """Several sentences as one message, with all advice at its end. Empty ones are left out."""
    return Message(part for text in texts for part in parts_of(text or ""))


def parts_of(text: str) -> tuple[MessagePart, ...]:
    if isinstance(text, Message):
        return text.parts
    return (MessagePart(PLAIN_TEXT, {"text": text}),) if text else ()


def worded(value: Any, audience: Audience) -> Any:
    """Words a message, or all those inside lists and dicts. Other values stay as they are."""
    return _mapped(value, lambda text: _sentences(text.parts, audience) if isinstance(text, Message) else text)


def rewritten(text: str, change: Callable[[str], str]) -> str:
    """Applies `change`, such as masking, to a plain text or to a message's parameters."""
    if not isinstance(text, Message):
        return change(text)
    return Message(MessagePart(each.code, _mapped(each.params, lambda x: rewritten(x, change))) for each in text.parts)


def to_json(value: Any) -> Any:
    """JSON data in which every message keeps its code, for storing. `from_json` reads it back."""

    def stored(text: str) -> Any:
        if not isinstance(text, Message):
            return text
        return {"@message": [[each.code, to_json(each.params)] for each in text.parts], "text": text[:]}

    return _mapped(value, stored)


def from_json(data: Any) -> Any:
    if isinstance(data, list):
        return list(map(from_json, data))
    if not isinstance(data, dict):
        return data
    if "@message" not in data:
        return {name: from_json(each) for name, each in data.items()}
    try:
        return Message(MessagePart(code, from_json(params)) for code, params in data["@message"])
    except (LookupError, OSError, ValueError):  # the catalogue has changed since it was stored
        return data["text"]


def _sentences(parts: tuple[MessagePart, ...], audience: Audience) -> str:
    advice = [each for part in parts for each in part.advice(audience.advice)] if audience.advice else []
    return " ".join(filter(None, [*(part.text(audience.language) for part in parts), *dict.fromkeys(advice)]))


def _mapped(value: Any, change: Callable[[str], Any]) -> Any:
    if isinstance(value, dict):
        return {name: _mapped(each, change) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_mapped(each, change) for each in value]
    return change(value) if isinstance(value, str) else value


def _as_data(value: Any) -> Any:
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(_as_data, value))
    return str(value)
