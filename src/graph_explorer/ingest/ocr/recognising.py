"""Reading one image, whichever way up it is and whichever language it is in."""

import re
from collections.abc import Iterable
from functools import cache

from PIL.Image import Image

from graph_explorer.ingest.ocr.hocr import Recognition
from graph_explorer.ingest.ocr.options import OcrOptions, tesseract_code
from graph_explorer.ingest.ocr.preparing import is_blank, prepared
from graph_explorer.ingest.ocr.tesseract import Tesseract

SURE = 0.8  # clean print scores about 0.95, and the same page upside down about 0.5
_FEW_WORDS = 60
_LANGUAGES_OF_SCRIPT = {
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
_LATIN_LANGUAGES = (
    *("English", "Spanish", "Portuguese", "French", "German", "Italian", "Dutch", "Catalan", "Polish", "Czech"),
    *("Romanian", "Hungarian", "Turkish", "Swedish", "Danish", "Finnish", "Croatian", "Indonesian", "Vietnamese"),
)


def recognise(image: Image, tesseract: Tesseract, options: OcrOptions) -> Recognition | None:
    """Returns None for a blank image, and no words for one in which none can be made out."""
    image = prepared(image)
    if is_blank(image):
        return None
    best = tesseract.read(image, options.first_languages)
    if not best.words:
        scattered = tesseract.read(image, options.first_languages, sparse=True)
        best = Recognition([word for word in scattered.words if word.confidence >= SURE])
    elif best.confidence < SURE:
        turn, script = tesseract.orientation_and_script(image) or (0, "")
        # The detector often errs on a few lines of text, where trying every turn costs little.
        turns = [turn] if script and len(best.words) > _FEW_WORDS else [turn, 180, 90, 270]
        if script in _LANGUAGES_OF_SCRIPT and not options.languages:
            likely = _LANGUAGES_OF_SCRIPT[script]
            if tesseract.languages.issuperset(likely):
                image, best = _best_turn(image, best, [turn], tesseract, (*likely, "eng"))
            elif len(best.words) > _FEW_WORDS / 3:
                return Recognition(best.words, likely)
        image, best = _best_turn(image, best, filter(None, turns), tesseract, options.first_languages)
    if not options.languages and (other := _other_latin_language(best.text)):
        if other not in tesseract.languages:
            return Recognition(best.words, (other,))
        if (again := tesseract.read(image, (other,))).score > 0.95 * best.score:
            best = again
    # The leaves and bricks of a photo give stray letters, but hardly a whole word that Tesseract is sure of.
    has_word = any(word.confidence >= SURE and re.search(r"\w{3}", word.text) for word in best.words)
    return best if has_word or (best.confidence >= SURE and len(best.words) > 3) else Recognition()


def _other_latin_language(text: str) -> str | None:
    """The code of a language, other than English and Spanish, whose common words clearly lead in the text."""
    words = set(re.findall(r"[^\W\d_]{2,}", text.lower()))
    counts = {name: len(words & _common_words(name)) for name in _LATIN_LANGUAGES}
    leader = max(counts, key=counts.__getitem__)
    if counts[leader] < max(5, 1.5 * counts["English"], 1.5 * counts["Spanish"]):
        return None
    return tesseract_code(leader)


def _best_turn(
    image: Image, first: Recognition, turns: Iterable[int], tesseract: Tesseract, languages: tuple[str, ...]
) -> tuple[Image, Recognition]:
    best = image, first
    for turn in dict.fromkeys(turns):
        if best[1].confidence >= SURE:
            break
        turned = image.rotate(-turn, expand=True)
        if (reading := tesseract.read(turned, languages)).score > best[1].score:
            best = turned, reading
    return best


@cache
def _common_words(language: str) -> frozenset[str]:
    from justext import get_stoplist

    return frozenset(get_stoplist(language))
