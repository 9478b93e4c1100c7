"""The features of two people's names."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from graph_explorer.resolution.matching.feature import Feature
from graph_explorer.resolution.matching.names import Name, Word
from graph_explorer.resolution.matching.spelling import sound_key
from graph_explorer.resolution.matching.vocabulary import standard_forms
from graph_explorer.resolution.matching.word_pairs import (
    Alignment,
    Similarity,
    align,
    forms_of_given_name,
    misspelling,
)

_SLAVIC_SURNAME = re.compile(r"\w{3}[oe]v$")


def person_name_features(one: Name, other: Name) -> Iterator[Feature]:
    aligned = align(one, other, _alike)
    yield from (pair.feature for pair in aligned.pairs if pair.feature.weight)
    yield from _unpaired_words(aligned)
    yield from _too_little_in_common(one, other, aligned)
    places = [pair.other.start for pair in aligned.pairs]
    if places != sorted(places):
        yield Feature("word_order", -0.03)
    if one.numbers and other.numbers and one.numbers != other.numbers:
        yield Feature("different_number", -0.4, one.numbers, other.numbers)


@lru_cache(maxsize=200_000)
def _alike(one: Word, other: Word) -> Similarity | None:
    short, long = sorted((one, other), key=lambda word: len(word.text))
    if short.is_optional and len(short.text) < 4:
        return None
    if len(short.text) == 1:
        return ("initial", -0.18) if short.text == long.text[0] or short.key == long.key[0] else None
    found = misspelling(one, other)
    if found and _is_other_gender(short, long):
        return "gendered_ending", -0.42
    if found and found[1] > -0.13:
        return found
    if not forms_of_given_name(one).isdisjoint(forms_of_given_name(other)):
        return "given_name", -0.13
    if len(short.text) >= 4 and long.key.startswith(short.key) and forms_of_given_name(long):
        return "short_form", -0.2
    return found


def _is_other_gender(short: Word, long: Word) -> bool:
    """Paulo and Paula, Daniel and Daniela, or Orlov and Orlova are a man and a woman more often than a typo."""
    if len(short.text) == len(long.text):
        return short.text[:-1] == long.text[:-1] and {short.text[-1], long.text[-1]} == {"a", "o"}
    is_masculine = bool(_SLAVIC_SURNAME.search(short.text) or forms_of_given_name(short))
    return long.text == f"{short.text}a" and is_masculine


def _unpaired_words(aligned: Alignment) -> Iterator[Feature]:
    """A middle name or a patronymic is often left out. When each name has a word of its own, they disagree."""
    one, other = ([word.text for word in words] for words in (aligned.only_in_one, aligned.only_in_other))
    if one and other:
        fewest, most = sorted((len(one), len(other)))
        yield Feature("different_words", -0.3 - 0.15 * fewest - 0.06 * min(most - fewest, 2), one, other)
    elif extra := one or other:
        yield Feature("extra_words", -min(0.02 + 0.05 * len(extra), 0.22), extra)


def _too_little_in_common(one: Name, other: Name, aligned: Alignment) -> Iterator[Feature]:
    shared = [one.words[at] for pair in aligned.pairs if pair.feature.name != "initial" for at in pair.one]
    shared = [word for word in shared if not word.is_optional and len(word.text) > 1]
    required = [sum(not word.is_optional for word in name.words) for name in (one, other)]
    is_partial = bool(aligned.only_in_one or aligned.only_in_other)
    if not shared or (is_partial and all(word.text in standard_forms("particles") for word in shared)):
        yield Feature("nothing_shared", -1)
    elif is_partial and (min(required) == 1 or _is_one_name(one, other, aligned)):
        yield Feature("one_word_only", -0.3, shared[0].text)
    elif len(shared) < 4 and all(word.key in _common_keys() for word in shared):
        weight = -0.08 if len(shared) > 2 else -0.2 if is_partial else -0.15
        yield Feature("common_name", weight, [word.text for word in shared])
    elif is_partial and len(aligned.pairs) < 3 and _is_rough(aligned):
        yield Feature("little_in_common", -0.12)


def _is_one_name(one: Name, other: Name, aligned: Alignment) -> bool:
    """Whether the shorter side is a single name in several words, as Abdul Karim, Nur Ullah and al-Halabi are."""
    if aligned.only_in_one and aligned.only_in_other:
        return False
    pairs = [pair for pair in aligned.pairs if pair.feature.one not in standard_forms("particles")]
    if len(pairs) == 2 and one.words[pairs[0].one.start].key == "abd":
        return _follows(pairs[0].one, pairs[1].one, one) and _follows(pairs[0].other, pairs[1].other, other)
    return len(pairs) == 1


def _follows(first: range, second: range, name: Name) -> bool:
    between = name.words[first.stop : second.start]
    return first.stop <= second.start and all(word.text in standard_forms("particles") for word in between)


def _is_rough(aligned: Alignment) -> bool:
    """The more words a name has to choose from, the more often two of them are alike by chance."""
    rough = {"similar_sound", "several_letters", "short_form"}
    if len(aligned.only_in_one) + len(aligned.only_in_other) > 1:
        rough |= {"one_letter", "one_letter_of_few", "given_name"}
    return any(pair.feature.name in rough for pair in aligned.pairs)


@cache
def _common_keys() -> frozenset[str]:
    return frozenset(map(sound_key, standard_forms("common_names")))
