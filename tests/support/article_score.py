"""Main text against Zyte's article extraction benchmark, by its own measure: F1 over shingles of four words."""

import re
from collections import Counter
from statistics import harmonic_mean, mean

from tests.support.shared_data import SHARED_DATA

ARTICLES = SHARED_DATA / "articles"


def score(pairs):
    """Precision, recall and F1 of (found, expected) texts. Finding nothing counts as 0 for both."""
    shingled = [(_shingles(found), _shingles(expected)) for found, expected in pairs]
    precision = mean((found & expected).total() / found.total() for found, expected in shingled)
    recall = mean((found & expected).total() / expected.total() for found, expected in shingled)
    return precision, recall, harmonic_mean([precision, recall])


def _shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))
