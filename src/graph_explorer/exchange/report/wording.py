"""Words, names, values and times as a reader should see them: in the report's language, and masked."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

from graph_explorer.exchange.outgoing import Outgoing
from graph_explorer.messages import Audience, message, rewritten, worded
from graph_explorer.resolution.periods import Period

Language = Literal["en", "es"]
MAX_VALUE_CHARACTERS = 1200
# Control signs, what XML cannot hold, and the signs that would turn the rest of a line around.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ROOTS = "home|Users|root|tmp|var|private|usr|opt|etc|mnt|media|srv|snap|nix|Volumes|Applications|Library"
_LOCAL_PATH = rf"(?<![\w/:.\]-])(?:file://|~[/\\]|/(?:{_ROOTS})/|[A-Za-z]:[/\\]|\\\\\w)"
_REST_OF_PATH = r"""(?:[^\s'"`]| (?=[^\s/\\:]+[/\\]))*?(?=[.,:;)]*(?:[\s'"`](?![^\s/\\:]+[/\\])|['"`]|$))"""
# Tasks that were stored before messages had codes hold their advice as plain text.
_ADVICE = re.compile(r"(?<=[.!?] )(?:(?![.!?] )[^`])*`gx [^`]*`.*", re.DOTALL)


class Wording:
    """Whatever comes from the project is masked here, before it is shortened, which could cut a secret in two."""

    def __init__(self, language: Language, outgoing: Outgoing, private_folders: Sequence[Path]) -> None:
        self.language, self._outgoing, self._folders = language, outgoing, private_folders
        self._audience, self._terms = Audience(None, language), _terms(language)
        self.term = cache(self._term)

    def say(self, code: str, /, **params: Any) -> str:
        """Words an entry of catalogue/report_text.toml. Its parameters must be masked already."""
        return str(worded(message(f"report_text.{code}", **params), self._audience))

    def text(self, text: str, limit: int | None = None) -> str:
        masked = self._outgoing.text(text)
        return masked if limit is None else shortened(masked, limit)

    def message(self, text: str, limit: int = 900) -> str:
        """Words one of the product's messages, without the advice that is meant for the researcher."""
        plain = worded(rewritten(text, lambda each: _ADVICE.sub("", each).strip()), self._audience)
        return shortened(without_local_paths(self._outgoing.message(plain), self._folders, self.say("local")), limit)

    def value(self, value: Any, name: str | None = None, limit: int = MAX_VALUE_CHARACTERS) -> str:
        return self._displayed(self._outgoing.value(value, name), limit)

    def period(self, period: Period) -> str:
        start, end = (each and self.text(each) for each in period)
        if start and end:
            return start if start == end else f"{start} – {end}"
        return self.say("since", date=start) if start else self.say("until", date=end)

    def _term(self, name: str) -> str:
        """The name of a type, a field or a relation."""
        masked = self.text(name)
        return self._terms.get(masked) or masked.replace("_", " ").strip() or masked

    def _displayed(self, value: Any, limit: int) -> str:
        if isinstance(value, dict):
            given = {name: each for name, each in value.items() if each not in (None, "", [])}
            pairs = (f"{self.term(name)}: {self._displayed(each, limit)}" for name, each in given.items())
            return shortened("; ".join(pairs), 2 * limit)
        if isinstance(value, list):
            return shortened(", ".join(self._displayed(each, limit) for each in value), limit)
        if isinstance(value, bool):
            return self.say("yes" if value else "no")
        return shortened(str(value), limit)


@cache
def _terms(language: Language) -> dict[str, str]:
    terms: dict[str, str] = tomllib.loads(Path(__file__).with_name("terms.toml").read_text("utf-8"))[language]
    return terms


def without_local_paths(text: str, folders: Sequence[Path], stand_in: str) -> str:
    own = (re.escape(str(each)) for each in sorted(folders, key=lambda each: -len(str(each))) if each.name)
    return re.sub(rf"(?:(?<![\w/.-])(?:{'|'.join(own)})|{_LOCAL_PATH}){_REST_OF_PATH}", stand_in, text)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def is_right_to_left(text: str) -> bool:
    """Whether any of it is. Such a text is isolated, lest it reorder the citation that follows it."""
    return not text.isascii() and any(unicodedata.bidirectional(sign) in ("R", "AL") for sign in text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def moment(stamp: str) -> str:
    return f"{stamp[:10]} {stamp[11:19]} UTC"
