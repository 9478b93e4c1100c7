"""Reading one image, whichever way up it is and whichever language it is in."""

import re
from collections.abc import Iterable

from PIL.Image import Image

from graph_explorer.ingest.ocr.hocr import Recognition
from graph_explorer.ingest.ocr.languages import LANGUAGES_OF_SCRIPT, combined, language_by_words
from graph_explorer.ingest.ocr.preparing import is_blank, prepared
from graph_explorer.ingest.ocr.tesseract import Tesseract

_SURE = 0.8  # clean print scores about 0.95, and the same page upside down about 0.5
_FEW_WORDS = 60
_ENGLISH = ("eng",)


def recognise(image: Image, tesseract: Tesseract, languages: tuple[str, ...]) -> Recognition | None:
    """With no `languages`, the page's is worked out. Returns None for a blank image."""
    image = prepared(image)
    if is_blank(image):
        return None
    found = _ImageReading(image, tesseract, languages).result()
    # The leaves and bricks of a photo give stray letters, but hardly a whole word that Tesseract is sure of.
    has_word = any(word.confidence >= _SURE and re.search(r"\w{3}", word.text) for word in found.words)
    is_text = has_word or found.missing_languages or (found.confidence >= _SURE and len(found.words) > 3)
    return found if is_text else Recognition()


class _ImageReading:
    """Keeps the best reading so far, and the image turned as it was for that reading."""

    def __init__(self, image: Image, tesseract: Tesseract, languages: tuple[str, ...]) -> None:
        self._image, self._tesseract, self._is_chosen = image, tesseract, bool(languages)
        self._languages = tuple(each for each in languages if each != "eng") or _ENGLISH
        self._best = tesseract.read(image, self._languages)

    def result(self) -> Recognition:
        if not self._best.words:
            scattered = self._tesseract.read(self._image, self._languages, sparse=True)
            return Recognition([word for word in scattered.words if word.confidence >= _SURE])
        if self._best.confidence < _SURE:
            turn, script = self._tesseract.orientation_and_script(self._image) or (0, "")
            of_script = () if self._is_chosen else LANGUAGES_OF_SCRIPT.get(script, ())
            # The detector often errs on a few lines of text, where trying every turn costs little.
            is_reliable = script and len(self._best.words) > _FEW_WORDS
            has_script = self._tesseract.languages.issuperset(of_script)
            if of_script and has_script:
                self._try([turn], (*of_script, "eng"))
            if has_script or not is_reliable:
                self._try(filter(None, [turn] if is_reliable else [turn, 180, 90, 270]), self._languages)
            if not has_script and self._best.confidence < _SURE and len(self._best.words) > _FEW_WORDS / 4:
                return Recognition(self._best.words, of_script)
        return self._with_second_model()

    def _try(self, turns: Iterable[int], languages: tuple[str, ...]) -> None:
        image = self._image
        for turn in dict.fromkeys(turns):
            if self._best.confidence >= _SURE:
                return
            turned = image.rotate(-turn, expand=True)
            if (reading := self._tesseract.read(turned, languages)).score > self._best.score:
                self._image, self._best, self._languages = turned, reading, languages

    def _with_second_model(self) -> Recognition:
        best, available = self._best, self._tesseract.languages
        if "eng" not in self._languages and "eng" in available:
            return combined(self._tesseract.read(self._image, _ENGLISH), best)
        if self._is_chosen or self._languages != _ENGLISH:
            return best
        language = language_by_words(best.text)
        # An English page can hold Spanish names, which show as capitalised words that were hard to read.
        if language == "eng" and all(word.confidence >= 0.9 for word in best.words if word.text.istitle()):
            return best
        wanted = language if language and language != "eng" else "spa"
        both = combined(best, self._tesseract.read(self._image, (wanted if wanted in available else "spa",)))
        return both if wanted in available else Recognition(both.words, (wanted,))
