"""The keys under which a list's index files names, so that only likely entries are compared in full.

A *term* stands for all names that have a word, an initial, a run of words, a birth date or a number. A word's
*spelling keys* lead to the other words that it may be a misspelling or a transliteration of.
"""

from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from graph_explorer.resolution.matching.entity import Entity, Family
from graph_explorer.resolution.matching.names import Name, Word, shared_word
from graph_explorer.resolution.matching.spelling import Script
from graph_explorer.resolution.matching.vocabulary import standard_forms
from graph_explorer.resolution.matching.word_pairs import forms_of_given_name, misspelling, same_word
from graph_explorer.resolution.register_numbers import significant_part, split_key

_LONGEST_WORD = 40  # a longer one is found only as it is written
_SHORTEST_JOINED_TYPO = 8
_SCRIPTS = {str(each.value): each for each in Script}


def telling_places(name: Name, family: Family) -> list[int]:
    """The places of the words that another spelling of the name must have too, unlike a title or `Group`."""
    generic = standard_forms("generic_words") if family == "Organization" else {}
    places = [at for at, word in enumerate(name.words) if not word.is_optional and word.text not in generic]
    return places or list(range(len(name.words)))


def word_term(word: Word) -> str:
    return f"{int(word.script)}{word.text}"


def word_of(term: str) -> Word:
    return shared_word(term[1:], _SCRIPTS[term[0]], False)


def initial_term(word: Word) -> str:
    return f"^{word.text[0]}"


def joined_term(key: str) -> str:
    return f"={key}"


def joined_words(name: Name) -> Iterator[tuple[range, Word]]:
    """Each two neighbouring words, and a name of three words as a whole, written with no space."""
    for length in (2, 3) if len(name.words) == 3 else (2,):
        for at in range(len(name.words) - length + 1):
            run = name.words[at : at + length]
            if not all(each.is_optional for each in run):
                text, script = "".join([each.text for each in run]), max([each.script for each in run])
                yield range(at, at + length), shared_word(text, script, False)


def misspelt_joined_terms(word: Word) -> list[str]:
    """The terms of the runs of words that `word` could be, with one letter wrong."""
    key = word.key
    if not _SHORTEST_JOINED_TYPO <= len(word.text) <= _LONGEST_WORD:
        return []
    cuts = [(key[:at], key[at:]) for at in range(len(key) + 1)]
    changed = {start + letter + end[skip:] for start, end in cuts for letter in ascii_lowercase for skip in (0, 1)}
    swapped = {start + end[1::-1] + end[2:] for start, end in cuts}
    return list(map(joined_term, changed | swapped | _with_deletions(key, 0)))


def birth_terms(entity: Entity, length: int) -> set[str]:
    """`length` is 4 for the year, and 10 for the whole date."""
    return {f"*{date[:length]}" for date in entity.birth_dates if len(date) >= length}


def number_terms(entity: Entity) -> set[str]:
    registered = (significant_part(split_key(key)[0]) for key in entity.registry_keys)
    return {f"#{number}" for number in (*registered, *entity.identifiers)}


def spelling_keys(word: Word, *, asking: bool) -> set[str]:
    """Two words that are one edit apart are equal once a letter is deleted from one or both.

    Consonants alone are compared only across scripts, so a word asks for those of the scripts that are not its own.
    """
    if len(word.text) > _LONGEST_WORD:
        return {word.text}
    keys = _with_deletions(word.text, 3) | sound_keys(word)
    keys |= {f"n{name}:" for name in forms_of_given_name(word)}
    if len(word.key) >= 5:
        keys.add(f"v:{word.skeletons[Script.ALPHABET]}")
    for other in _SCRIPTS.values():
        if other != word.script:
            owner, asker = (other, word.script) if asking else (word.script, other)
            skeleton = word.skeletons[max(other, word.script)]
            prefix = f"{int(owner)}{int(asker)}:"
            keys |= {prefix + each for each in _with_deletions(skeleton, 4)}
    return keys


def sound_keys(word: Word) -> set[str]:
    return _with_deletions(word.key[:_LONGEST_WORD], 4)


@lru_cache(maxsize=100_000)
def may_be_same(one: Word, other: Word) -> bool:
    is_alike = same_word(one, other) or misspelling(one, other)
    return bool(is_alike) or not forms_of_given_name(one).isdisjoint(forms_of_given_name(other))


def _with_deletions(text: str, shortest: int) -> set[str]:
    return {text[:at] + text[at + 1 :] for at in range(len(text) + 1)} if len(text) >= shortest else {text}
