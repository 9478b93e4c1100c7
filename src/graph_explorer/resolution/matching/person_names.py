"""The features of two people's names."""

from collections.abc import Iterator
from functools import cache, lru_cache

from graph_explorer.resolution.matching.feature import Feature
from graph_explorer.resolution.matching.names import Name, Word
from graph_explorer.resolution.matching.spelling import sound_key
from graph_explorer.resolution.matching.vocabulary import standard_forms
from graph_explorer.resolution.matching.word_pairs import Alignment, Similarity, align, forms_of_given_name, misspelling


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
    if found and found[1] > -0.13:
        return found
    if not forms_of_given_name(one).isdisjoint(forms_of_given_name(other)):
        return "given_name", -0.13
    if len(short.text) >= 4 and long.key.startswith(short.key) and forms_of_given_name(long):
        return "short_form", -0.2
    return found


def _unpaired_words(aligned: Alignment) -> Iterator[Feature]:
    """A middle name or a patronymic is often left out. When each name has a word of its own, they disagree."""
    one, other = ([word.text for word in words] for words in (aligned.only_in_one, aligned.only_in_other))
    if one and other:
        yield Feature("different_words", -0.3 - 0.15 * min(len(one), len(other)), one, other)
    elif extra := one or other:
        yield Feature("extra_words", -min(0.02 + 0.05 * len(extra), 0.22), extra)


def _too_little_in_common(one: Name, other: Name, aligned: Alignment) -> Iterator[Feature]:
    shared = [one.words[at] for pair in aligned.pairs if pair.feature.name != "initial" for at in pair.one]
    shared = [word for word in shared if not word.is_optional and len(word.text) > 1]
    required = [sum(not word.is_optional for word in name.words) for name in (one, other)]
    if not shared:
        yield Feature("nothing_shared", -1)
    elif min(required) == 1 and (aligned.only_in_one or aligned.only_in_other):
        yield Feature("one_word_only", -0.3, shared[0].text)
    elif len(shared) < 4 and all(word.key in _common_keys() for word in shared):
        yield Feature("common_name", -0.15 if len(shared) < 3 else -0.08, [word.text for word in shared])


@cache
def _common_keys() -> frozenset[str]:
    return frozenset(map(sound_key, standard_forms("common_names")))
