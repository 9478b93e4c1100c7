"""What the word after a number multiplies it by: the K of 1.2K, or the millones of 3 millones."""

import re
from functools import cache
from math import prod

from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.messages import message

# Pages often declare no language, or the wrong one. Of these languages, the first that has a word gives its meaning.
_COMMON_LANGUAGES = ("en", "es", "pt", "fr", "de", "it", "ru", "uk", "pl")
_NOT_IN_CLDR = {
    "hundred": 10**2,
    "tsd": 10**3,
    **dict.fromkeys(("lakh", "lakhs"), 10**5),
    **dict.fromkeys(("mill", "mn", "mm"), 10**6),
    **dict.fromkeys(("crore", "crores"), 10**7),
    **dict.fromkeys(("bn", "bln", "mil millones"), 10**9),
    **dict.fromkeys(("tn", "trn"), 10**12),
}
_SIGNS = {
    sign: 10**power
    for power, signs in {2: "百", 3: "千천", 4: "万萬만", 8: "亿億억", 12: "兆조"}.items()
    for sign in signs
}
_ALSO_UNITS = ("m", "mm", "mn", "b", "t", "tn", "B", "T")


def multiple_of(after: str, context: ValueContext, *, is_money: bool) -> int:
    """`after` is all the text that follows the digits."""
    if signs := re.match(f" ?([{''.join(_SIGNS)}]+)", after):
        return prod(_SIGNS[each] for each in signs[1])
    usual, own = _usual_words(), _words_of(context.language_code)
    two_words, word = (re.match(shape, after.strip()) for shape in (r"\w+ \w+", r"[\w\u0900-\u0dff]+"))
    written = next((each[0] for each in (two_words, word) if each and each[0].lower() in own | usual), None)
    if written is None:
        return 1
    if written in _ALSO_UNITS and not is_money and not (context.locale and written.isupper()):
        is_spaced, counts_things = after.startswith(" "), re.match(r" ?\w+ [^\W\d]{5,}", after)
        if written == "mm" or (is_spaced and written.islower()):
            return 1
        if not counts_things and (is_spaced or written != "B"):
            raise ConversionError(message("conversion.unit_or_multiple", word=written))
    name = written.lower()
    if name in own and own[name] != usual.get(name, own[name]) and len(name) < 3 and not context.locale:
        raise ConversionError(message("conversion.multiple_language", word=written))
    if name == "mil" and is_money and context.language_code == "en":
        raise ConversionError(message("conversion.thousands_or_millions"))
    return own.get(name) or usual[name]


@cache
def _usual_words() -> dict[str, int]:
    foreign = (each for language in reversed(_COMMON_LANGUAGES) for each in _words_of(language).items())
    return {word: size for word, size in foreign if len(word) > 2} | _words_of("en") | _NOT_IN_CLDR


@cache
def _words_of(language: str) -> dict[str, int]:
    """From CLDR's compact forms, in which 1000 has a pattern such as `0 mil`."""
    from babel import Locale, UnknownLocaleError

    try:
        lengths = Locale.parse(language).compact_decimal_formats
    except (ValueError, UnknownLocaleError):
        return {}
    words = {}
    for patterns in (each for plurals in lengths.values() for each in plurals.values()):
        for size, form in patterns.items():
            if found := re.fullmatch(r"(0+)\s?(\D+)", form.pattern):
                word = " ".join(re.sub("['.]", "", found[2]).lower().split())
                words[word] = int(size) // 10 ** (len(found[1]) - 1)
    return words
