"""The options of OCR, and the codes of its languages."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from graph_explorer.home.folder import Home
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

DEFAULT_LANGUAGES = ("eng", "spa")
_TESSERACT_SPELLINGS = {"zho": "chi_sim", "nob": "nor", "nno": "nor", "kur": "kmr", "tgl": "fil"}


@dataclass(frozen=True)
class OcrOptions:
    home: Path  # the app folder
    languages: tuple[str, ...] = ()  # Tesseract's codes; with none, each page's language is worked out
    is_on: bool = True

    @classmethod
    def from_settings(cls, home: Home | None = None, languages: Iterable[str] = ()) -> "OcrOptions":
        """`languages` replaces the setting `ocr_languages`."""
        home = home or Home()
        names = re.findall(r"[^\s,;+]+", ",".join(languages) or home.settings.ocr_languages)
        return cls(home.path, tuple(dict.fromkeys(map(_known_code, names))), home.settings.ocr)

    @property
    def needed_languages(self) -> tuple[str, ...]:
        return self.languages or DEFAULT_LANGUAGES


def tesseract_code(name: str) -> str | None:
    """Takes `de`, `deu`, `ger`, `de-AT` or `German`, or one of Tesseract's own variants such as `chi_tra`."""
    import pycountry

    name = name.lower()
    if re.fullmatch(r"[a-z]{3}_[a-z_]{3,}", name):
        return name
    name = re.split("[-_]", name)[0]
    found = (pycountry.languages.get(**{key: name}) for key in ("alpha_2", "alpha_3", "bibliographic", "name"))
    language = next(filter(None, found), None)
    return _TESSERACT_SPELLINGS.get(language.alpha_3, language.alpha_3) if language else None


def short_code(code: str) -> str:
    """The code that web pages use for one of Tesseract's languages: `es` for `spa`."""
    from babel.core import get_global

    code = code.split("_")[0]
    return str(get_global("language_aliases").get(code, code)).split("_")[0]


def _known_code(name: str) -> str:
    if code := tesseract_code(name):
        return code
    raise InputError(message("ocr.unknown_language", name=name))
