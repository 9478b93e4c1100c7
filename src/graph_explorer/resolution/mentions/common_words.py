"""Telling an ordinary word, such as shell or total, from a word that is only a name."""

from functools import cache

from graph_explorer.model.folding import fold

_UNSEEN = 50  # the count that the word lists give to a word that their corpus hardly has


def is_common_word(folded: str) -> bool:
    return folded in _common_words()


@cache
def _common_words() -> frozenset[str]:
    from spellchecker import SpellChecker

    counts = (SpellChecker(language).word_frequency.items() for language in ("en", "es"))
    return frozenset(fold(word) for each in counts for word, count in each if count > _UNSEEN)
