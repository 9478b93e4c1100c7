"""What a person chooses for a watch: how often it runs, and which changes matter."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.folding import fold
from graph_explorer.operations.views import View

_SECONDS = {"w": 604_800, "d": 86_400, "h": 3_600, "m": 60, "s": 1}
_NAMED = {"hourly": "1h", "daily": "1d", "nightly": "1d", "weekly": "1w"}
_SPAN = re.compile(r"(\d{1,9}(?:\.\d{1,9})?) ?(weeks?|days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|[wdhms]) ?")
_LONGEST_S = 366 * 86_400

Every = Annotated[str, Field(description="How often, such as 30m, 6h, 1d or 1w")]
Words = Annotated[list[str] | None, Field(description="Report only changes that hold one of these words or phrases")]
Fields = Annotated[list[str] | None, Field(description="Report only changes of these fields")]
Mute = Annotated[list[str] | None, Field(description="CSS or XPath of parts of the page to ignore, or names of fields")]


class WatchOptions(View):
    words: list[str] = Field(default_factory=list)
    fields: list[str] = Field(default_factory=list)
    mute: list[str] = Field(default_factory=list)
    content: bool = Field(default=False, description="Whether notifications quote what changed")

    def has_words(self, texts: Iterable[str]) -> bool:
        """A word also matches the longer words that it begins, so that `bridge` finds `bridges`."""
        text = " ".join(fold(" ".join(texts)).split())
        starts = (rf"(?<![a-z\d]){re.escape(' '.join(fold(word).split()))}" for word in self.words)
        return not self.words or any(re.search(each, text) for each in starts)

    def has_fields(self, names: Iterable[str]) -> bool:
        return not self.fields or not set(map(fold, names)).isdisjoint(map(fold, self.fields))


def cleaned(values: list[str]) -> list[str]:
    return list(dict.fromkeys(each.strip() for each in values if each.strip()))


def checked_selectors(selectors: list[str]) -> list[str]:
    from graph_explorer.extract.selectors import SelectorError, check_css, check_xpath, is_xpath

    for selector in cleaned(selectors):
        try:
            (check_xpath if is_xpath(selector) else check_css)(selector)
        except SelectorError as error:
            raise InputError(message("watch.bad_selector", selector=selector, reason=str(error))) from error
    return cleaned(selectors)


def seconds_in(every: str) -> int:
    text = _NAMED.get(every.strip().lower(), every.strip().lower())
    seconds = round(sum(float(count) * _SECONDS[unit[0]] for count, unit in _SPAN.findall(text)))
    if _SPAN.sub("", text) or not 1 <= seconds <= _LONGEST_S:
        raise InputError(message("watch.bad_interval", value=every))
    return seconds


def as_interval(seconds: int) -> str:
    return next(f"{seconds // size}{unit}" for unit, size in _SECONDS.items() if seconds % size == 0)
