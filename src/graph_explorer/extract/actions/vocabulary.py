"""The words of vocabulary.toml, as patterns over folded text."""

import re
import tomllib
from functools import cache
from pathlib import Path

from graph_explorer.model.folding import fold

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"  # scripts that do not part all words by spaces


def plain_words(text: str) -> str:
    """The folded words of a text, parted by single spaces."""
    return " ".join(re.findall(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+", fold(text)))


@cache
def any_of(section: str, name: str) -> str:
    """A pattern that matches any entry of one list."""
    lists = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
    return f"(?:{'|'.join(sorted({plain_words(each) for each in lists[section][name].split(',')}))})"


@cache
def command(section: str, name: str) -> re.Pattern[str]:
    """Matches a verb of one list among the section's objects and numbers, in either order."""
    other = rf"(?:{any_of(section, 'objects')}|\d+k?)"
    return re.compile(rf"(?:{other} ){{0,5}}{any_of(section, name)}(?: {other}){{0,6}}")
