"""Choosing the pairs of entities that are worth comparing, so that the work grows with their number, not its square."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, pairwise

from graph_explorer.resolution.matching.entity import Entity
from graph_explorer.resolution.matching.matcher import parse_name
from graph_explorer.resolution.matching.names import Name, Word
from graph_explorer.resolution.matching.spelling import Script, consonants
from graph_explorer.resolution.matching.word_pairs import forms_of_given_name

ALL_PAIRS_UP_TO = 20
_MOST_LOOSE_PAIRS = 10_000
_MOST_WORDS = 6


def pairs_in(block: Sequence[int]) -> Iterator[tuple[int, int]]:
    """All pairs of a small block. In a large one, each is paired with the next."""
    return combinations(block, 2) if len(block) <= ALL_PAIRS_UP_TO else pairwise(block)


def pairs_to_compare(entities: Mapping[int, Entity]) -> set[tuple[int, int]]:
    """The entities are of one family. Each pair has its lower id first."""
    names = {id: [parse_name(text, each.family or "Person") for text in each.names] for id, each in entities.items()}
    # In this order, the neighbours in a large block are the most alike.
    order = sorted(names, key=lambda id: ([name.sorted_keys for name in names[id]], sorted(entities[id].birth_dates)))
    blocks: defaultdict[int, list[int]] = defaultdict(list)
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    for id in order:
        for key in set(map(hash, _keys(entities[id], names[id]))):
            blocks[key].append(id)
        for sound in {_sound(word) for name in names[id] if not _has_digits(name) for word in _words(name)}:
            by_word[sound].append(id)
    pairs = {pair for block in blocks.values() if len(block) > 1 for pair in pairs_in(block)}
    # Two long names that shorten to one are not alike for that, so short forms only look for whole names.
    for id in order:
        for key in {hash(key) for name in names[id] for key in _shortened_keys(name, entities[id].family == "Person")}:
            pairs.update((id, other) for other in blocks.get(key, ())[:ALL_PAIRS_UP_TO] if other != id)
    # Names that differ in several ways share only a word. The rarest words are tried, as far as a budget goes.
    budget = _MOST_LOOSE_PAIRS
    for block in sorted(by_word.values(), key=len):
        if (budget := budget - len(block) * (len(block) - 1) // 2) < 0:
            break
        pairs.update(combinations(block, 2))
    return {(min(pair), max(pair)) for pair in pairs}


def _keys(entity: Entity, names: list[Name]) -> Iterator[object]:
    yield from entity.identifiers
    for name in names:
        words, numbers = _words(name), name.numbers if entity.family == "Organization" else ()
        sounds = [_sound(word) for word in words]
        yield numbers, *sorted(sounds)
        if not _has_digits(name):
            yield "joined", consonants("".join(word.key for word in name.words), Script.ALPHABET)
        yield from ((date, sound) for date in entity.birth_dates if len(date) > 4 for sound in sounds)
        for at, word in enumerate(words):
            rest = numbers, *sorted(sounds[:at] + sounds[at + 1 :])
            yield from ((rest, spelling) for spelling in _near_spellings(word))


def _shortened_keys(name: Name, is_person: bool) -> Iterator[object]:
    """The keys that the name would have with words left out, or with a given name as an initial."""
    words, numbers = _words(name), () if is_person else name.numbers
    sounds = sorted(map(_sound, words))
    for length in range(max(2, len(words) - 2) if is_person else max(1, len(words) - 1), len(words)):
        yield from ((numbers, *kept) for kept in combinations(sounds, length))
    if is_person and len(words) > 1:
        first, last = words[0], words[-1]
        for given, surname in ((first, last), (last, first)):
            spellings = _near_spellings(given) if len(words) > 2 else ()
            yield from ((((), _sound(surname)), each) for each in (given.text[0], *spellings))


def _words(name: Name) -> list[Word]:
    return ([word for word in name.words if not word.is_optional] or list(name.words))[:_MOST_WORDS]


def _has_digits(name: Name) -> bool:
    return bool(name.numbers) or not all(word.text.isalpha() for word in name.words)


def _sound(word: Word) -> str:
    """The consonants that every script can show. A word with fewer than two stands for itself."""
    if not word.text.isalpha():
        return word.text
    skeleton = word.skeletons[Script.CONSONANTS]
    return skeleton if len(skeleton) > 1 else word.key


@lru_cache(maxsize=200_000)
def _near_spellings(word: Word) -> frozenset[str]:
    """Two words that are one letter apart, or are forms of one given name, have one of these in common."""
    text = word.text
    shorter = (text[:at] + text[at + 1 :] for at in range(len(text))) if len(text) > 3 and text.isalpha() else ()
    return frozenset({text, *shorter, *forms_of_given_name(word)})
