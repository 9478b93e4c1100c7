"""The addresses and words that the person wrote in a conversation. Echo may send these out without asking."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from graph_explorer.model.domains import site_of
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import absolute_url, normalise_url
from graph_explorer.model.recognise import recognise

_PUNCTUATION = "\"'`“”‘’«»<>()[]{}*_,.;:!?¿¡…"
_AFTER_AN_ADDRESS = re.compile(r"[\"'`“”‘’«»<>(){}\[\]*,.;:!?…]+$")
_WRITTEN_ADDRESS = re.compile(r"(?i)https?://[^\s<>\"`“”«»，。、）]+")
_OPERATOR = re.compile(r"^-?(?:(?:site|intitle|inurl|intext|filetype):)?")
_CONNECTIVES = frozenset({"or", "and", "|", ""})


class UserInput:
    def __init__(self, messages: Iterable[str]) -> None:
        self.addresses: set[str] = set()  # every spelling that adds nothing to what was written
        self._words: set[str] = set()
        for message in messages:
            words = list(map(_folded, message.split()))
            self._words.update(words, (re.sub("['’]s$", "", word) for word in words))
            for address in _addresses_in(message):
                with suppress(InputError):
                    self._add(address)

    def has_address(self, url: str) -> bool:
        return absolute_url(url) in self.addresses

    def has_words(self, text: str) -> bool:
        """Whether `text` is made only of the person's words, and of search operators."""
        words = (_folded(_OPERATOR.sub("", word.strip(_PUNCTUATION))) for word in text.split())
        return all(word in self._words or word in _CONNECTIVES for word in words)

    def _add(self, written: str) -> None:
        plain = normalise_url(written)
        parts = urlsplit(plain)
        spellings = {absolute_url(written), plain, plain.removesuffix("/") if parts.path == "/" else plain}
        if "://" not in written:
            spellings |= {each.replace("https://", "http://", 1) for each in spellings}
        self.addresses |= spellings
        self._words |= {parts.hostname or "", site_of(plain)}


def _folded(word: str) -> str:
    """Case can carry data in a path, so there it counts."""
    word = word.strip(_PUNCTUATION)
    return word if "/" in word else word.casefold()


def _addresses_in(message: str) -> Iterator[str]:
    for written in _WRITTEN_ADDRESS.findall(message.replace("](", " ")):
        # The end of a sentence is no part of the address, but the bracket of /wiki/Tern_(bird) is.
        bare = _AFTER_AN_ADDRESS.sub("", written)
        yield from (written[:end] for end in range(len(bare), min(len(written), len(bare) + 3) + 1))
    for word in message.split():
        bare = word.strip(_PUNCTUATION)
        if "://" not in bare and len(bare) < 2_000 and recognise(bare) in ("Url", "Domain", "IPAddress"):
            yield bare
