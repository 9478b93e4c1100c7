"""Recognising a record or a line that was edited, where no key says which one it was."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from graph_explorer.model.folding import fold

_MOST_SHARERS = 50  # a word that more candidates share tells none of them apart, and comparing them all is slow


def pair_edits(removed: Sequence[Any], added: Sequence[Any], unchanged: Sequence[Any] = ()) -> dict[int, int]:
    """Maps the index of a removed value to that of the added one which shares most of its content.

    What the `unchanged` values of the same list have too, such as a currency or a status, counts for less.
    """
    old, new = [_features(each) for each in removed], [_features(each) for each in added]
    holders: defaultdict[Any, list[int]] = defaultdict(list)
    for index, features in enumerate(new):
        for feature in features:
            holders[feature].append(index)
    common = Counter(feature for each in unchanged for feature in _features(each))

    def weight(features: dict[Any, float], among: Any) -> float:
        return sum(size / (1 + common[feature]) for feature, size in features.items() if feature in among)

    scored = []
    for i, features in enumerate(old):
        for j in {j for feature in features if len(holders[feature]) <= _MOST_SHARERS for j in holders[feature]}:
            shares = [weight(one, other) / weight(one, one) for one, other in ((features, new[j]), (new[j], features))]
            differing = {name for name, _ in features.keys() ^ new[j].keys()}
            is_named_alike = any(name not in differing and not common[name, word] for name, word in features)
            if sum(shares) > 1 or max(shares) > 0.9 or (len(differing) == 1 and is_named_alike):
                scored.append((-sum(shares), i, j))
    pairs: dict[int, int] = {}
    taken: set[int] = set()
    for _, i, j in sorted(scored):
        if i not in pairs and j not in taken:
            pairs[i] = j
            taken.add(j)
    return pairs


def _features(value: Any) -> dict[Any, float]:
    """The words of a value. Each field of a record weighs the same, however long it is."""
    features: dict[Any, float] = {}
    for name, part in value.items() if isinstance(value, dict) else [("", value)]:
        words = set(_words(part))
        features |= {(name, word): 1 / len(words) for word in words}
    return features


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _words(each)
    elif value is not None:
        for word in fold(str(value)).split():
            is_unspaced = any("\u0e00" <= letter <= "\u0eff" or "\u3040" <= letter <= "\u9fff" for letter in word)
            yield from word if is_unspaced else [word.strip(".,;:!?")]
