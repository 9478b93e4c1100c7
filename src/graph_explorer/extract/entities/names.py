"""People, organisations and places, as the names model recognises them."""

import re
from collections import defaultdict
from dataclasses import dataclass

from graph_explorer.extract.entities.mention import Mention
from graph_explorer.messages import joined, message
from graph_explorer.model.errors import ComponentError
from graph_explorer.model.names_models import NamesModels

MAX_CHARS = 1_000_000
_TYPES = {"PERSON": "Person", "PER": "Person", "ORG": "Organization"} | dict.fromkeys(("GPE", "LOC", "FAC"), "Location")
# A line, or one field of it: the models take "Contacto: Juan Pérez" for a single name.
_PASSAGE = re.compile(r"[^\n]{1,5000}?(?:[:|·•] |\t|\n|$)|[^\n]{1,5000}\s|[^\n]{1,5000}")
_LEGAL_FORM = re.compile(r",? (?:S\.? ?[AL](?:\.?U)?|Ltd|LLC|Inc|GmbH|PLC|Corp)\b\.?")
_INSTITUTION = re.compile(
    r"(?:El |La )?(?:Agencia|Asociación|Ayuntamiento|Banco|Fundación|Grupo|Ministerio|Universidad) \w"
)


@dataclass(frozen=True)
class Names:
    mentions: list[Mention]
    models: list[str]  # those that ran
    gaps: list[str]  # a sentence for each reason why some of the text was not read


def find_names(text: str, declared_language: str, models: NamesModels) -> Names:
    """`models` is what `ctx.names_models()` gives."""
    names = Names([], [], [])
    try:
        passages_by_language = _by_language(text[:MAX_CHARS], declared_language, models)
    except ComponentError as error:
        return Names([], [], [joined(message("entities.no_library"), str(error))])
    for language, passages in passages_by_language.items():
        if not (model := models.model_for(language)):
            names.gaps.append(message("entities.other_language", language=language))
            continue
        try:
            found = models.entities(model, [each[0].rstrip() for each in passages])
        except ComponentError as error:
            names.gaps.append(joined(message("entities.no_model", language=language), str(error)))
            continue
        names.models.append(model)
        for passage, entities in zip(passages, found, strict=True):
            names.mentions.extend(filter(None, (_mention(passage, *each) for each in entities)))
    if len(text) > MAX_CHARS:
        names.gaps.append(message("entities.too_long", limit=MAX_CHARS))
    return names


def _by_language(text: str, declared: str, models: NamesModels) -> dict[str, list[re.Match[str]]]:
    """Templates often declare English whatever they hold, so between the two languages the words decide."""
    declared = re.split("[-_]", declared.lower())[0]
    stop_words = models.stop_words("en"), models.stop_words("es")
    usual = _language_of(text, *stop_words, margin=1) or declared or "en"
    passages = defaultdict(list)
    for passage in _PASSAGE.finditer(text):
        is_other = declared and declared not in ("en", "es")
        passages[declared if is_other else _language_of(passage[0], *stop_words, margin=2) or usual].append(passage)
    return passages


def _language_of(text: str, english: frozenset[str], spanish: frozenset[str], margin: int) -> str | None:
    words = re.findall(r"\w+", text.lower())
    lead = sum((word in english) - (word in spanish) for word in words)
    return None if abs(lead) < margin else "en" if lead > 0 else "es"


def _mention(passage: re.Match[str], label: str, start: int, end: int) -> Mention | None:
    """The Spanish model takes many organisations for places and stops before "S.L.". Their own words correct both."""
    text, node_type = passage[0][start:end], _TYPES.get(label)
    if legal_form := _LEGAL_FORM.match(passage[0], end):
        text += legal_form[0]
    if _LEGAL_FORM.search(text) or _INSTITUTION.match(text):
        node_type = "Organization"
    name = re.search(r"(?:the )?(\w.*?)(?:['’]s)?[\s,;:(\"“”«»'’—–-]*$", text)
    if not (name and node_type) or len(name[1]) < 2 or name[1] == name[1].lower():
        return None
    start += passage.start()
    return Mention(node_type, name[1], start + name.start(1), start + name.end(1))
