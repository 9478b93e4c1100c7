"""Telling a page's language, and joining its readings by the English model and by another."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache

from graph_explorer.ingest.ocr.hocr import RecognisedWord, Recognition

LANGUAGES_OF_SCRIPT = {
    "Arabic": ("ara", "fas"),
    "Cyrillic": ("rus", "ukr"),
    "Devanagari": ("hin",),
    "Greek": ("ell",),
    "Han": ("chi_sim", "chi_tra"),
    "Hangul": ("kor",),
    "Hebrew": ("heb",),
    "Japanese": ("jpn",),
    "Korean": ("kor",),
    "Thai": ("tha",),
}
_WORD_LISTS = {
    "eng": "English",
    "spa": "Spanish",
    "por": "Portuguese",
    "fra": "French",
    "deu": "German",
    "ita": "Italian",
    "nld": "Dutch",
    "cat": "Catalan",
    "pol": "Polish",
    "ces": "Czech",
    "ron": "Romanian",
    "hun": "Hungarian",
    "tur": "Turkish",
    "swe": "Swedish",
    "dan": "Danish",
    "fin": "Finnish",
    "hrv": "Croatian",
    "ind": "Indonesian",
}
_EMAIL = re.compile(r"\w@[\w-]+\.\w")
_SIGNS = re.compile(r"@|^&$|£")  # the Spanish model and others do not know them
_LONGEST_DISPUTE = 4  # in words


def language_by_words(text: str) -> str | None:
    """The language whose common words clearly lead in the text. Those besides English and Spanish need more proof."""
    words = set(re.findall(r"[^\W\d_]{2,}", text.lower()))
    counts = {code: len(words & _common_words(code)) for code in _WORD_LISTS}
    leader, (fewer, more) = max(counts, key=counts.__getitem__), sorted(("eng", "spa"), key=counts.__getitem__)
    if counts[leader] >= max(5, 1.5 * counts[more]):
        return leader
    return more if counts[more] >= counts[fewer] + 2 else None


def combined(english: Recognition, other: Recognition) -> Recognition:
    """Given two languages at once, Tesseract keeps to one while that is fairly sure, and loses accents or an @."""
    if not (english.words and other.words):
        return english if english.words else other
    by_words = language_by_words(other.text)
    # On a few plain words the two models differ only by chance, so the other needs a clear lead.
    lead = 0.9 if other.text.isascii() else 1.1
    is_english = by_words == "eng" if by_words else english.score >= other.score * lead
    words: list[RecognisedWord] = []
    in_english, in_other = ([word.text for word in each.words] for each in (english, other))
    matcher = SequenceMatcher(None, in_english, in_other, autojunk=False)
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        ours, theirs = english.words[start:end], other.words[other_start:other_end]
        if len(ours) == len(theirs):
            words += [_likelier([one], [another])[0] for one, another in zip(ours, theirs, strict=True)]
        elif ours and theirs and max(len(ours), len(theirs)) <= _LONGEST_DISPUTE:
            words += _likelier(ours, theirs)
        else:
            words += ours if is_english else theirs
    language = "eng" if is_english else other.language
    return Recognition([replace(word, language=language) for word in words])


def _likelier(english: list[RecognisedWord], other: list[RecognisedWord]) -> list[RecognisedWord]:
    """A model that lacks a letter is often sure of its substitute, so the reading with that letter is favoured."""
    if any(_EMAIL.search(word.text) or (_SIGNS.search(word.text) and word.confidence > 0.5) for word in english):
        return english
    has_own_letter = any(each.isalpha() and not each.isascii() for word in other for each in word.text)
    lead = Recognition(other).confidence - Recognition(english).confidence
    return other if lead > (-0.15 if has_own_letter else 0) else english


@cache
def _common_words(code: str) -> frozenset[str]:
    from justext import get_stoplist

    return frozenset(get_stoplist(_WORD_LISTS[code]))
