"""The calls to spaCy. They import nothing of ours, because the downloaded spaCy runs this file in its own Python."""

import json
import os
import sys
from functools import cache
from importlib import import_module
from typing import Any


def stop_words(language: str) -> list[str]:
    return list(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)


def entities(model: str, texts: list[str]) -> list[list[tuple[str, int, int]]] | str | None:
    """Returns the error's text for a model that cannot be loaded, and None for one that recognises no entities."""
    try:
        pipeline = _load(model)
    except (OSError, ValueError, ImportError) as error:
        return str(error)
    if not {"ner", "entity_ruler"} & set(pipeline.pipe_names):
        return None
    documents = pipeline.pipe(texts, batch_size=32)
    return [[(each.label_, each.start_char, each.end_char) for each in document.ents] for document in documents]


@cache
def _load(model: str) -> Any:
    return import_module("spacy").load(model, exclude=["parser", "lemmatizer", "tagger", "morphologizer"])


if __name__ == "__main__":
    replies, sys.stdout = sys.stdout, sys.stderr
    for request in sys.stdin:
        name, *arguments = json.loads(request)
        print(json.dumps(globals()[name](*arguments)), file=replies, flush=True)
    os._exit(0)
