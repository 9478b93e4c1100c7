"""Bringing a name into Latin letters, and the keys under which different romanisations of a word are equal."""

import re
import unicodedata
from enum import IntEnum

from anyascii import anyascii

from graph_explorer.model.folding import fold


class Script(IntEnum):
    """How much of a word's sound is lost when it is put into Latin letters."""

    ALPHABET = 0
    CONSONANTS = 1  # Arabic and Hebrew leave out vowels, and Indic scripts leave out some
    SYLLABLES = 2  # Chinese, Japanese and Korean have other consonants, and add vowels to foreign names


_PLAIN = re.compile("[A-Za-z0-9 -]*")
_REPEATED = re.compile(r"(.)(?=\1)")
_CONSONANTAL = re.compile("[\u0590-\u06ff\u0750-\u077f\u0900-\u0eff\u1200-\u137f]")
_SYLLABIC = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_ARABIC_ARTICLE = re.compile(r"(?:(?<=\bعبد)|\b)ال(?!له\b)(?=\w\w)")
_ARABIC_LETTERS = str.maketrans("اأإآىةعגו", "aaiaaaagv")
_LOOKALIKES = str.maketrans("аеорсухіАВЕКМНОРСТХІ", "aeopcyxiABEKMHOPCTXI")
# In order. Each line undoes one way in which English, French, German, Polish or Turkish spell the same sound.
_ROMANISATIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^abd(?:[aeiou]+l(?!l?ah?$)|[aeu](?=[rs])(?:([rs])(?=\1))?)", "abd"),
        (r"schtsch|shch|szcz|tsch|tch|sch|[cs]z|sh|ch|^hs(?=[iu])|^x(?=[iu])", "C"),
        (r"dzh|dsch|dj|zh", "J"),
        (r"x", "ks"),
        (r"ph", "f"),
        (r"(?<=[kgtd])h", ""),
        (r"c(?=[eiy])|t[sz]|z", "s"),
        (r"ck|[cq]", "k"),
        (r"(?<=[oe])ff$|w", "v"),
        (r"ou|oo|ue", "u"),
        (r"oe|eo(?=ng|n$|l$|k$)", "o"),
        (r"ee|[yj]", "i"),
        (r"^ie|(?<=[aeiou])ie|ae", "e"),
        (r"(?<=[aeiou])h$", ""),
        (r"(.)(?=\1)", ""),
    ]
]
_ALIKE_CONSONANTS = {
    Script.ALPHABET: str.maketrans("g", "k", "aeiou"),
    Script.CONSONANTS: str.maketrans("gpfCJ", "kbbss", "aeiouvh"),
    Script.SYLLABLES: str.maketrans("gpfvdlmCJ", "kbbbtrnss", "aeiouh"),
}

# How a consonantal script's vowel letters are romanised. Its `a` is also a letter that only carries a vowel.
_READINGS = {"a": "aeiou", "e": "aei", "i": "ei", "o": "aouv", "u": "aouv", "v": "ouv", "h": "h"}


def latin_words(name: str) -> list[tuple[str, Script]]:
    """The name's words in lower-case ASCII. Letters that dots divide, as in S.A., become one word."""
    if _PLAIN.fullmatch(name):
        return [(each, Script.ALPHABET) for each in name.lower().replace("-", " ").split()]
    text = unicodedata.normalize("NFC", fold(unicodedata.normalize("NFKC", name))).replace("&", " and ")
    text = re.sub("^이", "리", _ARABIC_ARTICLE.sub(" al ", text))  # the Korean surname that is written Lee or Ri
    text = re.sub(r"(?<=\b[^\W\d])[./](?=[^\W\d]\b)", "", text)
    words = []
    for word in re.split(r"[\s·・]+", text):
        script = Script.SYLLABLES if _SYLLABIC.search(word) else Script(bool(_CONSONANTAL.search(word)))
        if len(re.findall("[a-z]", word)) * 2 >= len(word):  # a Cyrillic letter that was typed for a Latin one
            word = word.translate(_LOOKALIKES)
        latin = anyascii(word.translate(_ARABIC_LETTERS))
        if script is Script.SYLLABLES and len(word) <= 4 and "·" not in name:  # each syllable may be a word
            latin = re.sub(r"(?=[A-Z])", " ", latin)
        words += [(each, script) for each in re.findall(r"[a-z0-9]+", re.sub("['`]", "", latin.lower()))]
    return words


def sound_key(word: str) -> str:
    """The same for Yevgeniy, Evgenij and Jewgeni."""
    for pattern, replacement in _ROMANISATIONS:
        word = pattern.sub(replacement, word)
    return word


def consonants(key: str, script: Script) -> str:
    """What is left of a `sound_key` without the vowels, and without the differences that `script` cannot show."""
    return _REPEATED.sub("", key.translate(_ALIKE_CONSONANTS[script]))


def consonant_count(word: str) -> int:
    return len(word.replace("y", "").translate(_ALIKE_CONSONANTS[Script.CONSONANTS]))


def vowels_fit(written: str, spoken: str) -> bool:
    """Whether a word of a consonantal script can be read as a Latin one that has its consonants. Both are sound keys.

    Such a script writes its long vowels, its h and its w, and it marks a vowel that begins a word.
    """
    gaps = list(zip(_between_consonants(written), _between_consonants(spoken), strict=False))
    for at, (own, other) in enumerate(gaps):
        sounded = own.replace("h", "") if at == len(gaps) - 1 else own  # a closing h is often silent
        if any(set(other).isdisjoint(_READINGS[letter]) for letter in sounded):
            return False
        if "v" in other and set(own).isdisjoint("vuo"):
            return False
        if not at and other and not own and len(spoken) < 6:
            return False
    return True


def _between_consonants(key: str) -> list[str]:
    gaps, last = [""], ""
    for letter in key:
        if not (consonant := letter.translate(_ALIKE_CONSONANTS[Script.CONSONANTS])):
            gaps[-1] += letter
        elif consonant == last:
            gaps[-1] = ""
        else:
            gaps.append("")
            last = consonant
    return gaps
