"""Reading one image, whichever way up it is and whichever language it is in."""

import re
from functools import cache

from PIL.Image import Image

from graph_explorer.ingest.ocr.hocr import Recognition
from graph_explorer.ingest.ocr.options import DEFAULT_LANGUAGES, OcrOptions, tesseract_code
from graph_explorer.ingest.ocr.preparing import is_blank, prepared
from graph_explorer.ingest.ocr.tesseract import Tesseract

SURE = 0.8  # clean print scores about 0.95, and the same page upside down about 0.5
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
        image, best = _best_way_up(image, best, tesseract, options)
    if not options.languages and (other := other_language(best.text)) and other in tesseract.languages:
        best = max(tesseract.read(image, (other,)), best, key=lambda each: each.score)
    # The leaves and bricks of a photo give stray letters, but hardly a whole word that Tesseract is sure of.
    has_word = any(word.confidence >= SURE and re.search(r"\w{3}", word.text) for word in best.words)
    return best if has_word or (best.confidence >= SURE and len(best.words) > 3) else Recognition()


def other_language(text: str) -> str | None:
    """The code of a language, other than English and Spanish, whose common words clearly lead in the text."""
    words = set(re.findall(r"[^\W\d_]{2,}", text.lower()))
    counts = {name: len(words & _common_words(name)) for name in _LATIN_LANGUAGES}
    leader = max(counts, key=counts.__getitem__)
    if counts[leader] < max(5, 1.5 * counts["English"], 1.5 * counts["Spanish"]):
        return None
    return None if (code := tesseract_code(leader)) in DEFAULT_LANGUAGES else code


def _best_way_up(
    image: Image, first: Recognition, tesseract: Tesseract, options: OcrOptions
) -> tuple[Image, Recognition]:
    detected = tesseract.orientation_and_script(image)
    turn, script = detected or (0, "")
    of_script = () if options.languages else _LANGUAGES_OF_SCRIPT.get(script, ())
    attempts = [(turn, (*of_script, "eng"))] if of_script and tesseract.languages.issuperset(of_script) else []
    # The detector often errs on a few lines of text, where trying every turn costs little.
    turns = [turn] if detected and len(first.words) > 60 else [turn, 180, 90, 270]
    attempts += [(each, options.first_languages) for each in dict.fromkeys(turns) if each]
    best = image, first
    for turn, languages in attempts:
        turned = image.rotate(-turn, expand=True)
        if (reading := tesseract.read(turned, languages)).score > best[1].score:
            best = turned, reading
        if best[1].confidence >= SURE:
            break
    return best


@cache
def _common_words(language: str) -> frozenset[str]:
    from justext import get_stoplist

    return frozenset(get_stoplist(language))
