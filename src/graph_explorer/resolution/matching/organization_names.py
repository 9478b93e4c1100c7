"""The features of two organisations' names."""

import re
from collections.abc import Iterator
from functools import lru_cache

from graph_explorer.resolution.jurisdictions import countries_by_name
from graph_explorer.resolution.matching.feature import Feature
from graph_explorer.resolution.matching.names import Name, Word, legal_form_kind
from graph_explorer.resolution.matching.vocabulary import standard_forms
from graph_explorer.resolution.matching.word_pairs import Similarity, align, misspelling


def organization_name_features(one: Name, other: Name) -> Iterator[Feature]:
    aligned = align(one, other, _alike)
    yield from (pair.feature for pair in aligned.pairs if pair.feature.weight)
    shared = [one.words[at] for pair in aligned.pairs for at in pair.one if not one.words[at].is_optional]
    own, others = aligned.only_in_one, aligned.only_in_other
    if acronym := _acronym(own, others) or _acronym(others, own):
        yield Feature("acronym", -0.15 if shared else -0.28, acronym)
    elif not shared:
        yield Feature("nothing_shared", -1)
    elif country := _home_country(one, own, others, shared) or _home_country(other, others, own, shared):
        yield Feature("extra_words", -0.2, [country])
    else:
        yield from _unpaired_words(own, others, shared)
    if len(shared) == 1 and any(pair.feature.name == "one_letter_of_few" for pair in aligned.pairs):
        yield Feature("one_word_only", -0.15, shared[0].text)
    places = [pair.other.start for pair in aligned.pairs if not one.words[pair.one.start].is_optional]
    if places != sorted(places):
        yield Feature("word_order", -0.08)
    if one.numbers != other.numbers:
        yield Feature("different_number", -0.4, one.numbers or "-", other.numbers or "-")
    yield from _legal_forms(one, other)


@lru_cache(maxsize=200_000)
def _alike(one: Word, other: Word) -> Similarity | None:
    if re.findall(r"\d+$|^\d+", one.text) != re.findall(r"\d+$|^\d+", other.text):
        return None  # a code, such as the series of a fund
    if (country := _country(one)) and _country(other):
        return ("same_country", -0.05) if country == _country(other) else None
    if one.is_optional or other.is_optional:
        return None
    short, long = sorted((one.text, other.text), key=len)
    is_shortened = len(short) >= 4 and long.startswith(short)
    return misspelling(one, other) or (("short_form", -0.2) if is_shortened else None)


def _acronym(short: list[Word], long: list[Word]) -> str | None:
    initials = "".join(word.text[0] for word in long)
    return initials.upper() if len(long) >= 3 and [word.text for word in short] == [initials] else None


def _home_country(name: Name, own: list[Word], others: list[Word], shared: list[Word]) -> str | None:
    """A closing "of Portugal" is part of a formal name, and is left out wherever the rest is distinctive."""
    if others or len(own) != 1 or [word.text for word in name.words[-2:]] != ["of", own[0].text]:
        return None
    ordinary = standard_forms("generic_words").keys() | standard_forms("abbreviations").keys()
    is_distinctive = len(shared) == 1 and shared[0].text not in ordinary
    return own[0].text if is_distinctive and _country(own[0]) else None


def _unpaired_words(one: list[Word], other: list[Word], shared: list[Word]) -> Iterator[Feature]:
    """A country or a line of business marks another company of the same group. A word such as Group does not."""
    generic = standard_forms("generic_words")
    own, others = ([word for word in words if word.text not in generic] for words in (one, other))
    if fillers := [word.text for word in (*one, *other) if word.text in generic]:
        yield Feature("extra_words", -0.12 * len(fillers), fillers)
    texts = [[word.text for word in words] for words in (own, others)]
    if own and others:
        yield Feature("different_words", -0.3 - 0.15 * min(len(own), len(others)), *texts)
    elif extra := own or others:
        is_other_company = any(map(_country, extra)) or sum(word.text not in generic for word in shared) < 2
        yield Feature("extra_words", -(0.35 if is_other_company else 0.22) * len(extra), texts[0] or texts[1])


def _legal_forms(one: Name, other: Name) -> Iterator[Feature]:
    first, second = ([form for form in name.legal_forms if legal_form_kind(form) != "any"] for name in (one, other))
    if first and second and not any(_may_be_one_form(each, another) for each in first for another in second):
        yield Feature("different_legal_form", -0.33, first[0].upper(), second[0].upper())
    elif set(one.legal_forms) != set(other.legal_forms):
        yield Feature("legal_form_ignored", -0.02)


def _may_be_one_form(one: str, other: str) -> bool:
    """A Russian OOO is called LLC in English, while a GmbH and a Ltd of one name are two companies."""
    english, translated = standard_forms("legal_forms.english"), standard_forms("legal_forms.translations")
    if one == other or {one, other} in ({"kk", "ltd"}, {"ltd", "llc"}):
        return True
    is_translation = (one in translated or other in translated) and {one, other} <= english.keys() | translated.keys()
    return is_translation and legal_form_kind(one) == legal_form_kind(other)


def _country(word: Word) -> str | None:
    return countries_by_name().get(word.text) if len(word.text) > 3 or word.text in ("uk", "usa", "uae") else None
