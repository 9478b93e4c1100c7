"""Working out what is to be masked, and warning of what is not."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from graph_explorer.exchange.redaction import elements
from graph_explorer.exchange.redaction.copies import Original, Redaction, decoded
from graph_explorer.exchange.redaction.masker import MASK, Masker
from graph_explorer.extract.documents import parse_html
from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import message
from graph_explorer.model.captures import Visit
from graph_explorer.model.errors import InputError
from graph_explorer.model.network_log import read_network_log
from graph_explorer.store.evidence import Evidence
from graph_explorer.store.queries.evidence_queries import (
    has_logged_in_captures,
    merged_labels,
    profiles_used,
    visits_behind,
)
from graph_explorer.store.queries.parts import GraphPart

# Sites also store addresses and whole messages, and masking those would erase the findings themselves.
_NO_SECRET = re.compile(r"https?://[^?#]*|(text|image|application)/[\w.+-]+|(\S+\s+){4,}\S*")
_TOKEN = re.compile(r"(?=[\w.~+/=-]*\d)[\w.~+/=-]{16,}", re.ASCII)


def redaction_for(
    home: Home,
    part: GraphPart,
    redact: bool,
    selectors: Sequence[str] | None = None,
    texts: Sequence[str] | None = None,
) -> Redaction | None:
    """None when nothing is to be masked. A selector or a text implies `redact`."""
    selectors, texts = [each.strip() for each in selectors or ()], [each.strip() for each in texts or ()]
    if not (redact or selectors or texts):
        return None
    for selector in selectors:
        elements.check_selector(selector)
    if any(len(text) < 2 for text in texts):
        raise InputError(message("redaction.text_too_short"))
    evidence, profiles, visits = part.store.evidence, Profiles(home), visits_behind(part)
    originals = dict(_originals(evidence, visits))
    found = _PageSecrets(selectors)
    for sha256, original in originals.items():
        is_page = original.kind == "dom" or "html" in original.content_type
        if is_page and (selectors or original.visit.logged_in):
            found.read(decoded(evidence.read(sha256), original)[1], original)
    used = {visit.profile for visit in visits if visit.profile}
    secrets = {each for name in used for stored in profiles.secrets(name) for each in _secrets_in(stored)}
    warnings: list[str] = [message("redaction.selector_unmatched", selector=each) for each in found.unmatched]
    warnings += [
        message("redaction.secrets_unknown", profile=name)
        for name in sorted({visit.profile for visit in visits if visit.profile and visit.logged_in})
        if not profiles.secrets(name)
    ]
    mask = Masker(secrets | found.tokens, {*texts, *found.texts, *_merged_names(part, texts)})
    if not selectors and not texts and any(visit.logged_in for visit in visits):
        warnings.append(message("redaction.only_secrets"))
    names = {*profiles.names(), *profiles_used(part.store)}
    return Redaction(evidence, originals, mask, selectors, found.pictures, warnings, chosen_texts=texts, profiles=names)


def login_warnings(part: GraphPart) -> list[str]:
    """Warns of logged-in pages in a file that is written without redaction."""
    count = has_logged_in_captures(part.store) and sum(visit.logged_in for visit in visits_behind(part))
    return [message("redaction.logged_in", count=count)] if count else []


def _merged_names(part: GraphPart, texts: Sequence[str]) -> set[str]:
    """The other names of a node that a text names in full, and that was merged with others."""
    mask = Masker([], texts)
    return {label for labels in merged_labels(part.store) if MASK in map(mask, labels) for label in labels}


class _PageSecrets:
    """What the pages themselves add to the things to mask."""

    def __init__(self, selectors: Sequence[str]) -> None:
        self._selectors = selectors
        self.unmatched = dict.fromkeys(selectors)
        self.texts: set[str] = set()
        self.tokens: set[str] = set()
        self.pictures: set[str] = set()

    def read(self, html: str, original: Original) -> None:
        root = parse_html(html.encode(errors="replace"))
        if original.visit.logged_in:
            self.tokens.update(elements.form_tokens(root))
        for selector in self._selectors:
            for element in elements.chosen_elements(root, selector):
                self.unmatched.pop(selector, None)
                self.texts |= elements.texts_of(element)
                self.pictures.update(elements.pictures_of(element, original.url))


def _originals(evidence: Evidence, visits: Sequence[Visit]) -> Iterator[tuple[str, Original]]:
    """Later entries win, since the log knows a response's charset."""
    for visit in visits:
        for capture in visit.captures:
            yield capture.sha256, Original(capture.kind, capture.url, capture.media_type, visit)
        if log := visit.capture("network"):
            kinds = {capture.sha256: capture.kind for capture in reversed(visit.captures)}
            for each in read_network_log(evidence.read(log.sha256)):
                if each.sha256:
                    content_type = each.headers.get("content-type", "")
                    yield each.sha256, Original(kinds.get(each.sha256, "response"), each.url, content_type, visit)


def _secrets_in(stored: str) -> Iterator[str]:
    """The value itself, and the tokens inside it: storage often holds JSON, and a header starts with "Bearer"."""
    if not _NO_SECRET.fullmatch(stored):
        yield stored
    yield from re.findall(r"^(?:Bearer|Token|Basic) (\S{8,})$", stored)
    if stored.startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError):
            yield from _tokens_in(json.loads(stored))


def _tokens_in(value: Any, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _tokens_in(each, key)
    elif isinstance(value, list):
        for each in value:
            yield from _tokens_in(each, name)
    elif isinstance(value, str):
        is_named = len(value) >= 8 and re.search(r"(?i)token|secret|session|auth(?!or)|jwt|password", name)
        if is_named or _TOKEN.fullmatch(value):
            yield value.removeprefix("Bearer ")
