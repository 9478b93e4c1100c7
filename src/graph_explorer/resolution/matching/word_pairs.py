"""Pairing the words of two names, and saying how the words of each pair differ."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from graph_explorer.resolution.matching.feature import Feature
from graph_explorer.resolution.matching.names import Name, Word
from graph_explorer.resolution.matching.spelling import Script, consonant_count, sound_key, vowels_fit
from graph_explorer.resolution.matching.vocabulary import groups

# How two words can be the same word, and what that costs.
Similarity = tuple[str, float]
WordRule = Callable[[Word, Word], Similarity | None]
_SHORTEST_JOINED_TYPO = 8


class WordPair(NamedTuple):
    one: range
    other: range
    feature: Feature


class Alignment(NamedTuple):
    pairs: list[WordPair]
    only_in_one: list[Word]
    only_in_other: list[Word]


def align(one: Name, other: Name, rule: WordRule) -> Alignment:
    """Pairs the most alike words first. `rule` adds what is particular to people or to organisations."""
    candidates = []
    for place, word in one.spans:
        for other_place, other_word in other.spans:
            if word.is_optional and other_word.is_optional:
                continue  # unpaired they cost nothing, and each stays free to join its neighbour
            if len(place) == len(other_place) == 1:
                found = same_word(word, other_word) or rule(word, other_word)
            elif word.script != other_word.script or _are_near(word, other_word):
                found = _same_when_joined(word, other_word, min(len(place), len(other_place)))
            else:
                continue
            if found:
                candidates.append(WordPair(place, other_place, Feature(*found, word.text, other_word.text)))
    pairs: list[WordPair] = []
    left, right = set(range(len(one.words))), set(range(len(other.words)))
    for pair in sorted(candidates, key=lambda each: (-each.feature.weight, -len(each.feature.one))):
        if left.issuperset(pair.one) and right.issuperset(pair.other):
            pairs.append(pair)
            left.difference_update(pair.one)
            right.difference_update(pair.other)
    return Alignment(
        sorted(pairs, key=lambda each: each.one.start),
        [one.words[at] for at in sorted(left) if not one.words[at].is_optional],
        [other.words[at] for at in sorted(right) if not other.words[at].is_optional],
    )


def same_word(one: Word, other: Word) -> Similarity | None:
    if one.text == other.text:
        return "same_word", 0
    if one.key == other.key and min(len(one.text), len(other.text)) > 1:
        return "transliteration", -0.03
    return _across_scripts(one, other) if one.script != other.script else None


def _across_scripts(one: Word, other: Word) -> Similarity | None:
    """A few consonants are often alike by chance, so the rest of what is written has to agree too."""
    spoken, written = (one, other) if one.script < other.script else (other, one)
    first, second = one.skeletons[written.script], other.skeletons[written.script]
    if first == second and (len(first) > 1 or OSA.distance(one.key, other.key) <= 2):
        # The key of the written word has lost the second of two like consonants, which its text still has.
        is_complete = consonant_count(written.key) <= consonant_count(spoken.key) <= consonant_count(written.text)
        if written.script is Script.SYLLABLES or (is_complete and vowels_fit(written.key, spoken.key)):
            return "other_script", -0.05
        return ("other_script", -0.14) if len(first) >= 4 else None
    if max(len(first), len(second)) >= 4 and OSA.distance(first, second) == 1:
        is_alike = written.script is Script.SYLLABLES or OSA.normalized_distance(one.key, other.key) <= 0.5
        return ("other_script", -0.14) if is_alike else None
    return None


def misspelling(one: Word, other: Word) -> Similarity | None:
    """Longer words can differ by more, since two of them are less often alike by chance."""
    longest, shortest = max(len(one.text), len(other.text)), min(len(one.text), len(other.text))
    if shortest < 2 or longest - shortest > 3:
        return None
    edits = OSA.distance(one.letters, other.letters, score_cutoff=3)
    if edits <= 1:
        return ("one_letter", -0.12) if longest >= 4 else ("one_letter_of_few", -0.26)
    if one.text == other.text[::-1] and longest >= 4:  # as text that is copied from a right-to-left document can be
        return "reversed", -0.12
    key_edits = OSA.distance(one.key, other.key, score_cutoff=3)
    if key_edits == 1 and longest >= 5:
        return "similar_sound", -0.15
    if key_edits == 2 and shortest >= 5 and _differ_only_in_vowels(one, other):
        return "similar_sound", -0.2
    if (edits == 2 and longest >= 7) or (edits == 3 and shortest >= 12):
        return "several_letters", -0.24
    return None


def forms_of_given_name(word: Word) -> frozenset[str]:
    """Two words are forms of one given name if these sets overlap."""
    return _given_names().get(word.key, frozenset())


def _are_near(one: Word, other: Word) -> bool:
    """A quick test that spares most runs of words a full comparison."""
    return OSA.distance(one.key, other.key, score_cutoff=1) <= 1 or OSA.distance(one.text, other.text) <= 1


def _same_when_joined(one: Word, other: Word, fewest_words: int) -> Similarity | None:
    if found := same_word(one, other):
        if found[0] != "other_script":
            return "spacing", found[1] - 0.02
        # The consonants of several words are often alike by chance, so half of all the letters must agree too.
        is_alike = OSA.normalized_distance(one.key, other.key) <= 0.5
        return ("other_script", found[1] - 0.02) if is_alike and len(one.skeletons[Script.SYLLABLES]) > 1 else None
    is_long = min(len(one.text), len(other.text)) >= _SHORTEST_JOINED_TYPO
    if fewest_words == 1 and is_long and 1 in (OSA.distance(one.text, other.text), OSA.distance(one.key, other.key)):
        return "one_letter", -0.16
    return None


def _differ_only_in_vowels(one: Word, other: Word) -> bool:
    """Arabic and Persian names are romanised with any vowels, but those stay in the same places."""
    first, second = (re.sub("[aeiou]+", "a", each.key).replace("g", "k") for each in (one, other))
    return first == second


@cache
def _given_names() -> dict[str, frozenset[str]]:
    from nicknames import NickNamer

    english = ([name, *nicknames] for name, nicknames in NickNamer().nickname_lookup.items())
    forms: dict[str, set[str]] = {}
    for group in (*groups("given_names"), *english):
        for name in group:
            forms.setdefault(sound_key(name), set()).add(group[0])
    return {key: frozenset(names) for key, names in forms.items()}
