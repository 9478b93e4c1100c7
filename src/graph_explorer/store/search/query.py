"""The language of a search. What the user types reaches FTS5 only as quoted letters and digits."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.folding import UNSPACED_SCRIPTS, fold
from graph_explorer.model.snippets import FoldedPage, Span
from graph_explorer.store.search.words import WORD, folded_words

SHORTEST_PREFIX = 3  # in a text, one or two letters start a word on every page
MOST_SPELLINGS = 256  # of one word or phrase
_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"') | {"\0": " "})
_TERM = re.compile(r'(-(?=["\w]))?(?:"([^"]+)"([~*]?)|(\S+))')
_LETTER = rf"[^\W_{UNSPACED_SCRIPTS}]"


@dataclass(frozen=True)
class Term:
    """A word or a phrase."""

    spellings: tuple[str, ...]  # each is folded words with a space between them
    is_prefix: bool = False  # in a text, its last word may be unfinished
    is_bare: bool = False  # it has no quotes, so in a name it may be the start of a word

    def expression(self, *, as_prefix: bool) -> str:
        return "(" + " OR ".join(f'"{each}"' + "*" * as_prefix for each in self.spellings) + ")"

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches what the index matches, in the text of a `FoldedPage`."""
        return re.compile("|".join(_pattern(each, self.is_prefix) for each in sorted(self.spellings, key=len)[::-1]))


@dataclass(frozen=True)
class Query:
    wanted: tuple[Term, ...]
    excluded: tuple[Term, ...]

    def spans(self, text: str, most: int | None = None) -> list[list[Span]]:
        """Returns where each wanted term is in the text, or its first `most` places."""
        page = FoldedPage(text)
        return [
            [page.span(*found.span()) for found in islice(term.pattern.finditer(page.text), most)]
            for term in self.wanted
        ]


def parse_query(text: str, near_words: Callable[[str], list[str]], *, near: bool = False) -> Query:
    """Quotes make a phrase, `-` excludes, `~` allows near spellings and `*` any ending. Nothing else is syntax."""
    typed = [each for each in _TERM.findall(text.translate(_QUOTES)) if WORD.search(folded_words(each[1] or each[3]))]
    if not typed:
        raise InputError(message("value.nothing_to_find"))
    if all(minus for minus, *_ in typed):
        if not all(word[:1].isdigit() for *_, word in typed):
            raise InputError(message("find.only_exclusions"))
        typed = [("", *rest) for _, *rest in typed]  # a negative amount
    last = max(index for index, (minus, *_) in enumerate(typed) if not minus)
    wanted: list[Term] = []
    excluded: list[Term] = []
    for index, (minus, phrase, ending, word) in enumerate(typed):
        folded, ending = folded_words(phrase or word), ending or word[-1:]
        readings = [WORD.findall(each) for each in dict.fromkeys([folded, folded.replace("'", "")])]
        spellings = [" ".join(words) for words in readings]
        if ending == "~" or (near and not minus):
            spellings += _near_phrases(readings[-1], near_words)
            term = Term(tuple(dict.fromkeys(spellings)))
        else:
            is_unfinished = index == last and not phrase and len(readings[-1][-1]) >= SHORTEST_PREFIX
            term = Term(tuple(spellings), is_prefix=ending == "*" or is_unfinished, is_bare=not phrase)
        (excluded if minus else wanted).append(term)
    return Query(tuple(dict.fromkeys(wanted)), tuple(dict.fromkeys(excluded)))


def _near_phrases(words: list[str], near_words: Callable[[str], list[str]]) -> list[str]:
    """FTS5 has no alternatives inside a phrase, so each mix of spellings is a phrase of its own."""
    choices = [list(dict.fromkeys([word, *near_words(word)])) for word in words]
    each = round(MOST_SPELLINGS ** (1 / len(words)))
    mixes = islice(product(*(choice[:each] for choice in choices)), MOST_SPELLINGS)
    one_changed = (
        (*words[:index], other, *words[index + 1 :])
        for index, choice in enumerate(choices)
        for other in choice[: MOST_SPELLINGS // len(words)]
    )
    return [" ".join(mix) for mix in (*mixes, *one_changed)]


def _pattern(spelling: str, is_prefix: bool) -> str:
    words = [fold(word) for word in spelling.split()]
    pattern = r"[\W_]*".join("'?".join(map(re.escape, word)) + _word_end(word) for word in words[:-1])
    pattern += r"[\W_]*" * bool(pattern) + "'?".join(map(re.escape, words[-1]))
    pattern += f"{_LETTER}*" if is_prefix else _word_end(words[-1])
    # The check for the start of a word comes after the first letter, which lets `re` skip ahead to that letter.
    return f"{pattern[0]}(?<!{_LETTER}.){pattern[1:]}" if re.match(_LETTER, words[0]) else pattern


def _word_end(word: str) -> str:
    return f"(?!{_LETTER})" if re.match(_LETTER, word[-1:]) else ""
