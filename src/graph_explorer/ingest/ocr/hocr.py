"""The words that OCR found, read from hOCR, the only output of Tesseract that names each word's language."""

import re
from collections import Counter
from dataclasses import dataclass, field

from lxml import etree


@dataclass(frozen=True)
class RecognisedWord:
    text: str
    confidence: float  # from 0 to 1
    language: str  # Tesseract's code of the model that read it
    separator: str = " "  # what stands before it


@dataclass(frozen=True)
class Recognition:
    words: list[RecognisedWord] = field(default_factory=list)
    missing_languages: tuple[str, ...] = ()  # the page seems to be in one of these, which the program lacks

    @property
    def text(self) -> str:
        return "".join(word.separator + word.text for word in self.words).strip()

    @property
    def confidence(self) -> float:
        """The mean of the words' confidences, weighted by their length."""
        length = sum(len(word.text) for word in self.words)
        return sum(word.confidence * len(word.text) for word in self.words) / length if length else 0

    @property
    def language(self) -> str:
        return Counter(word.language for word in self.words for _ in word.text).most_common(1)[0][0]

    @property
    def score(self) -> float:
        """Ranks readings of one image: more text is better only where it is more likely right than wrong."""
        return sum((word.confidence - 0.5) * len(word.text) for word in self.words if word.confidence > 0.5)


_UNSPACED_SCRIPTS = re.compile(r"(?<=[\u3000-\u30ff\u4e00-\u9fff]) (?=[\u3000-\u30ff\u4e00-\u9fff])")


def parse_hocr(hocr: bytes, usual_language: str) -> Recognition:
    page = etree.fromstring(hocr, etree.HTMLParser(encoding="utf-8"))
    words: list[RecognisedWord] = []
    last_line = None
    for span in page.iterfind(".//span[@class='ocrx_word']") if page is not None else ():
        line, paragraph, *_ = span.iterancestors()
        confidence = re.search(r"x_wconf (\d+)", span.get("title", ""))
        if not (text := str(span.xpath("string()")).strip()) or not confidence:
            continue
        separator = " " if line is last_line else "\n"
        if words and _UNSPACED_SCRIPTS.search(words[-1].text[-1] + separator + text[0]):
            separator = ""
        language = span.get("lang") or paragraph.get("lang") or usual_language
        text = text.replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}") if language == "ell" else text
        words.append(RecognisedWord(text, int(confidence[1]) / 100, language, separator))
        last_line = line
    return Recognition(words)
