"""Choosing the model for a language, and downloading it and spaCy where they are not installed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from graph_explorer.home.components.installing import Component, install
from graph_explorer.home.folder import Home
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.runs.names import spacy_calls
from graph_explorer.runs.names.spacy_process import SPACY, spacy_process

_FAMILIES = {"en": "en_core_web", "es": "es_core_news"}
_PUBLISHED_MODEL = re.compile(r"[a-z]{2}_core_(web|news)_(sm|md|lg)")


@dataclass(frozen=True)
class SpacyModels:
    """`setting` is empty, one model for every language, or `en=MODEL,fr=MODEL`. A model is a package or a folder."""

    setting: str
    home: Home
    notify: Callable[[str], None]

    def model_for(self, language: str) -> str | None:
        pairs = (each.rpartition("=") for each in self.setting.split(",") if each.strip())
        chosen = {name.strip(): model.strip() for name, _, model in pairs}
        if (model := chosen.get(language) or chosen.get("")) or language not in _FAMILIES:
            return model
        sizes = (f"{_FAMILIES[language]}_{size}" for size in ("lg", "md", "sm"))
        return next(filter(_is_installed, sizes), f"{_FAMILIES[language]}_md")

    def stop_words(self, language: str) -> frozenset[str]:
        return frozenset(self._call("stop_words", language))

    def entities(self, model: str, texts: list[str]) -> list[list[tuple[str, int, int]]]:
        found = self._call("entities", self._place_of(model), texts)
        if found is None:
            raise InputError(message("entities.model_without_entities", model=model))
        if isinstance(found, str):
            raise InputError(message("entities.bad_model", model=model, error=found))
        return list(found)

    def _place_of(self, model: str) -> str:
        if not _PUBLISHED_MODEL.fullmatch(model) or _is_installed(model) or Path(model).exists():
            return model
        title, package = message("component.names_model", model=model), f"spacy-model-{model} 3.8.*"
        folder = install(Component(f"{model}-3.8", title, (package,), is_data=True), self.home, self.notify)
        return str(next(folder.rglob("config.cfg"), folder / "config.cfg").parent)

    def _call(self, name: str, *arguments: Any) -> Any:
        if find_spec("spacy"):
            return getattr(spacy_calls, name)(*arguments)
        return spacy_process(install(SPACY, self.home, self.notify)).call(name, *arguments)


def _is_installed(model: str) -> bool:
    return bool(find_spec("spacy") and find_spec(model))
