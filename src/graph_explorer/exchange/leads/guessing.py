"""Guessing what a short piece of text is, where its form does not prove it."""

import re

from graph_explorer.exchange.imports.tabular.headings import is_known
from graph_explorer.exchange.imports.tabular.ownership_rows import is_organization_name
from graph_explorer.model.folding import fold
from graph_explorer.model.recognise import recognise
from graph_explorer.resolution.matching.names import organization_name

_MOST_WORDS = {"Person": 6, "Organization": 12}
_STREET = re.compile(
    r"\b(?:st|street|rd|road|lane|ave?|avenue|blvd|boulevard|drive|square|place|court|way|quay|terrace|close|suite|flat"
    r"|floor|p\.? ?o\.? box|calle|avda|avenida|plaza|paseo|carrer|carretera|camino|ronda|poligono|rua|praca|rue|quai"
    r"|chemin|via|viale|piazza|corso|ul|ulica|ул|улица)\b|\bc/|(?:strasse|str|weg|platz|allee|gasse|straat|gracht|laan)\b"
)
_POSTCODE = re.compile(r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]{2} \d{5})\b|^\d{5} [^\W\da-z]")
_BODY = re.compile(
    r"&|\b(?:associat\w+|asociacion|institut\w*|agency|agencia|ministerio|department|ayuntamiento|universidad|society"
    r"|sociedad|company|services|servicios|solutions|systems|consulting|trading|shipping|logistics|industries|media"
    r"|international|construc\w+|transportes?|properties|energy|airlines|commission|committee|party|partido|club)\b"
)
_ROLE = re.compile(
    r"(?:\w+ )?(?:ceo|cfo|coo|cto|director\w?|manager|president[ae]?|chair\w*|founder|owner|secretary|officer|partner"
    r"|lawyer|accountant|gerente|administrador\w?|abogad[oa]|soci[oa])(?: general)?"
)
_PARTICLE = re.compile(r"de|del|della|der|den|des|la|las|le|los|y|e|i|d[aiou]s?|v[ao]n|bint?|ibn|ter|(?:al|el|d)\W.+")
_JOINING = re.compile(r"of|the|and|for|et|und|en|para|&")
_SUFFIX = re.compile(r"(?i)(?:jr|sr|ii|iii|esq|ph\.?d|m\.?d)\.?|(?:(?:[a-z]\.|de) ?){2,}")
_EAST_ASIAN_NAME = re.compile("[\u4e00-\u9fff]{3}|[\uac00-\ud7a3]{3}")  # a surname and a given name, with no space
_NATIONAL_PHONE = re.compile(r"\(?\d(?:[ ().-]{0,2}\d){8,11}")
_NOT_A_PHONE = re.compile(r"\d{1,3}(?:\.\d{3})+|\d+\.\d{1,2}|\d{4}-\d\d-\d\d.*|\d\d?[.-]\d\d?[.-]\d{4}.*")


def guess_type(text: str) -> str | None:
    """None for a figure, a remark, or one word that could be anything."""
    if (recognised := recognise(text)) != "text":
        return recognised
    if _NATIONAL_PHONE.fullmatch(text) and not _NOT_A_PHONE.fullmatch(text):
        return "Phone"
    words = text.split()
    if not any(map(str.isalpha, text)) or len(text) > 300:
        return None
    if is_address(text) and not organization_name(text).legal_forms:
        return "Location"
    is_titled = all(_is_capitalised(each) or _PARTICLE.fullmatch(each) or _JOINING.fullmatch(each) for each in words)
    if _EAST_ASIAN_NAME.fullmatch(text):
        return "Person"
    if len(words) < 2 or _ROLE.fullmatch(fold(text)):
        return None
    if len(words) <= _MOST_WORDS["Organization"] and (is_organization_name(text) or _BODY.search(fold(text))):
        plain = [each for each in words[:-1] if not (_is_capitalised(each) or _PARTICLE.fullmatch(each))]
        return "Organization" if is_titled or (len(plain) <= 2 and organization_name(text).legal_forms) else None
    if not is_titled or any(map(str.isdigit, text)):
        return None
    return "Organization" if len(words) > _MOST_WORDS["Person"] or any(map(_JOINING.fullmatch, words)) else "Person"


def is_address(text: str) -> bool:
    words = text.split()
    is_prose = sum(each.islower() and len(each) > 3 for each in words) > 2 and not text.islower()
    has_street = any(map(str.isdigit, text)) and _STREET.search(fold(text))
    return bool(has_street or _POSTCODE.search(text)) and not is_prose


def is_lone_name(text: str) -> bool:
    """One word such as `Repsol`, which could name a company, a person or a place."""
    is_word = " " not in text and text[0].isalpha() and _is_capitalised(text)
    return is_word and not _ROLE.fullmatch(fold(text)) and not is_known(text)


def ends_a_name(text: str) -> bool:
    """Whether this belongs to the name before the comma, as `Inc.` and `Jr.` do."""
    with_name = organization_name(f"Name {text}")
    return bool(_SUFFIX.fullmatch(text) or (with_name.legal_forms and len(with_name.words) == 1))


def _is_capitalised(word: str) -> bool:
    """A word in a script with no capitals counts, and so does `eBay`."""
    return not word.islower()
