"""People, organisations and places, by spaCy's models. Nothing is downloaded: the person installs them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from graph_explorer.extract.entities.mention import Mention
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

MAX_CHARS = 1_000_000
_FAMILIES = {"en": "en_core_web", "es": "es_core_news"}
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


def find_names(text: str, declared_language: str, setting: str) -> Names:
    """`setting` is empty, one model for every language, or `en=MODEL,fr=MODEL`. A model is a package or a folder."""
    if find_spec("spacy") is None:
        return Names([], [], [message("entities.no_library")])
    chosen = {language.strip(): model.strip() for language, _, model in _pairs(setting)}
    names = Names([], [], [])
    for language, passages in _by_language(text[:MAX_CHARS], declared_language).items():
        if model := chosen.get(language) or chosen.get("") or _installed(language):
            names.models.append(model)
            names.mentions.extend(_recognise(model, passages))
        elif language in _FAMILIES:
            names.gaps.append(message("entities.no_model", language=language, model=f"{_FAMILIES[language]}_md"))
        else:
            names.gaps.append(message("entities.other_language", language=language))
    if len(text) > MAX_CHARS:
        names.gaps.append(message("entities.too_long", limit=MAX_CHARS))
    return names


def _pairs(setting: str) -> list[tuple[str, str, str]]:
    return [each.rpartition("=") for each in setting.split(",") if each.strip()]


def _installed(language: str) -> str | None:
    sizes = ("lg", "md", "sm") if language in _FAMILIES else ()
    return next((name for size in sizes if find_spec(name := f"{_FAMILIES[language]}_{size}")), None)


def _by_language(text: str, declared: str) -> dict[str, list[re.Match[str]]]:
    """Templates often declare English whatever they hold, so between the two languages the words decide."""
    declared = re.split("[-_]", declared.lower())[0]
    usual = _language_of(text, margin=1) or declared or "en"
    passages = defaultdict(list)
    for passage in _PASSAGE.finditer(text):
        is_other = declared and declared not in _FAMILIES
        passages[declared if is_other else _language_of(passage[0], margin=2) or usual].append(passage)
    return passages


def _language_of(text: str, margin: int) -> str | None:
    words = re.findall(r"\w+", text.lower())
    english, spanish = (import_module(f"spacy.lang.{each}.stop_words").STOP_WORDS for each in ("en", "es"))
    lead = sum((word in english) - (word in spanish) for word in words)
    return None if abs(lead) < margin else "en" if lead > 0 else "es"


def _recognise(model: str, passages: list[re.Match[str]]) -> Iterator[Mention]:
    documents = _load(model).pipe((each[0].rstrip() for each in passages), batch_size=32)
    for passage, document in zip(passages, documents, strict=True):
        for entity in document.ents:
            if mention := _mention(entity, passage):
                yield mention


def _mention(entity: Any, passage: re.Match[str]) -> Mention | None:
    """The Spanish model takes many organisations for places and stops before "S.L.". Their own words correct both."""
    text, node_type = entity.text, _TYPES.get(entity.label_)
    if legal_form := _LEGAL_FORM.match(passage[0], entity.end_char):
        text += legal_form[0]
    if _LEGAL_FORM.search(text) or _INSTITUTION.match(text):
        node_type = "Organization"
    name = re.search(r"(?:the )?(\w.*?)(?:['’]s)?[\s,;:(\"“”«»'’—–-]*$", text)
    if not (name and node_type) or len(name[1]) < 2 or name[1] == name[1].lower():
        return None
    start = passage.start() + entity.start_char
    return Mention(node_type, name[1], start + name.start(1), start + name.end(1))


@cache
def _load(model: str) -> Any:
    try:
        pipeline = import_module("spacy").load(model, exclude=["parser", "lemmatizer", "tagger", "morphologizer"])
    except (OSError, ValueError, ImportError) as error:
        raise InputError(message("entities.bad_model", model=model, error=error)) from error
    if not {"ner", "entity_ruler"} & set(pipeline.pipe_names):
        raise InputError(message("entities.model_without_entities", model=model))
    return pipeline
