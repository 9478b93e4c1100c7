"""Splitting the name of a person or an organisation into the parts that are compared."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from graph_explorer.resolution.matching.spelling import Script, consonants, latin_words, sound_key
from graph_explorer.resolution.matching.vocabulary import groups, standard_forms

MAX_WORDS = 24  # a longer text is no name, and comparing takes the square of this
_LONGEST_JOIN = 4
_FORM_KINDS = ("private", "stock", "partnership", "any")
# Chinese, Japanese and Korean write the legal form with no space around it.
_UNSPACED_FORMS = {
    r"株式会社|주식회사|股份有限公司|[(（][株주][)）]|㈱": " kk ",
    r"有限会社|合同会社|有限[责責]任公司|有限公司|유한회사|[(（]有[)）]|ذ\.? ?م\.? ?م": " ltd ",
    r"公司$|شركة": " company ",
}
_LOOKALIKE_DIGITS = str.maketrans("01345789", "oieastbg")
_ROMAN = re.compile(r"(x{0,3})(ix|iv|v?i{0,3})")
_ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


@dataclass(frozen=True, eq=False)
class Word:
    """Made by `shared_word`, so that it can be hashed by identity and its keys are worked out once."""

    text: str
    script: Script = Script.ALPHABET
    is_optional: bool = False  # a title, a particle or a stop word, which the other name need not have

    @cached_property
    def key(self) -> str:
        return sound_key(self.text)

    @cached_property
    def letters(self) -> str:
        """The text, with digits read as the letters that they look like."""
        return self.text.translate(_LOOKALIKE_DIGITS)

    @cached_property
    def skeletons(self) -> dict[Script, str]:
        return {script: consonants(self.key, script) for script in Script}


@dataclass(frozen=True)
class Name:
    text: str
    words: tuple[Word, ...]
    numbers: tuple[str, ...] = ()  # of a fund, a vessel or a generation
    legal_forms: tuple[str, ...] = ()

    @cached_property
    def sorted_keys(self) -> str:
        return " ".join(sorted(word.key for word in self.words if not word.is_optional))

    @cached_property
    def spans(self) -> list[tuple[range, Word]]:
        """Each word, and each run of words written as one, since spaces in names come and go."""
        spans = [(range(at, at + 1), word) for at, word in enumerate(self.words)]
        for length in range(2, _LONGEST_JOIN + 1):
            for at in range(len(self.words) - length + 1):
                run = self.words[at : at + length]
                text, script = "".join(each.text for each in run), max(each.script for each in run)
                joined = shared_word(text, script, all(each.is_optional for each in run))
                spans.append((range(at, at + length), joined))
        return spans


@lru_cache(maxsize=50_000)
def person_name(text: str) -> Name:
    """`Surname, Given` is put in the usual order."""
    surname, comma, given = text.partition(",")
    generations, titles, particles = map(standard_forms, ("generations", "titles", "particles"))
    found = latin_words(f"{given} {surname}" if comma else text)[:MAX_WORDS]
    numbers = [generations[word] for word, _ in found if word in generations]
    found = [each for each in found if each[0] not in generations] or found
    required = [word for word, _ in found if word not in titles and word not in particles]
    # In a name such as Ben Okri or Wei An, the word that looks like a particle is the given name.
    optional = {*titles, *particles} if len(required) > 1 else titles.keys() - {word for word, _ in found[-1:]}
    return Name(text, tuple(shared_word(word, script, word in optional) for word, script in found), tuple(numbers))


@lru_cache(maxsize=50_000)
def organization_name(text: str) -> Name:
    spaced = text
    for pattern, form in _UNSPACED_FORMS.items():
        spaced = re.sub(pattern, form, spaced)
    found = latin_words(re.sub(r"(?i)\b(?:no|nr|n[°º])\.? ?(?=\d)|№", " ", spaced))[:MAX_WORDS]
    found, forms = _without_legal_forms(found)
    found = [
        (each, script) for word, script in found for each in standard_forms("of_a_country").get(word, word).split()
    ]
    abbreviations, stop_words = standard_forms("abbreviations"), standard_forms("stop_words")
    numbers = [_number(word, is_first=not at) for at, (word, _) in enumerate(found)]
    words = (each for each, number in zip(found, numbers, strict=True) if not number or all(numbers))
    parsed = tuple(shared_word(abbreviations.get(word, word), script, word in stop_words) for word, script in words)
    return Name(text, parsed, tuple(sorted(filter(None, numbers))), forms)


def legal_form_kind(form: str) -> str:
    return next(kind for kind in _FORM_KINDS if form in standard_forms(f"legal_forms.{kind}"))


@lru_cache(maxsize=200_000)
def shared_word(text: str, script: Script, is_optional: bool) -> Word:
    return Word(text, script, is_optional)


def _number(word: str, *, is_first: bool) -> str | None:
    if word.isdecimal():
        return word.lstrip("0") or "0"
    if (roman := _ROMAN.fullmatch(word)) and not is_first:
        return str(10 * len(roman[1]) + _ROMAN_UNITS.index(roman[2]))
    if ordinal := re.fullmatch(r"(\d+)(?:st|nd|rd|th)", word):
        return ordinal[1]
    return standard_forms("numbers").get(word)


def _without_legal_forms(words: list[tuple[str, Script]]) -> tuple[list[tuple[str, Script]], tuple[str, ...]]:
    """Takes the longest forms from either end. A name that is nothing but a legal form keeps it."""
    forms: list[str] = []
    for at_end in (True, False):
        while True:
            for length in range(min(len(words) - 1, 6), 0, -1):
                text = " ".join(word for word, _ in (words[-length:] if at_end else words[:length]))
                if (form := _legal_form(text)) and (at_end or text not in standard_forms("legal_forms.at_the_end")):
                    forms.append(form)
                    words = words[:-length] if at_end else words[length:]
                    break
            else:
                break
    return words, tuple(forms)


def _legal_form(text: str) -> str | None:
    if text in _forms() or len(text) < 12:
        return _forms().get(text)
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    misspelt = process.extractOne(text, _forms().keys(), scorer=OSA.distance, score_cutoff=len(text) // 12)
    return _forms()[misspelt[0]] if misspelt else None


@cache
def _forms() -> dict[str, str]:
    return {each: group[0] for kind in _FORM_KINDS for group in groups(f"legal_forms.{kind}") for each in group}
