"""Counters, tokens and clocks in a text. A number or a date is content unless something shows that it is one of these.

The patterns are written for folded text, in English, Spanish, French, German, Portuguese and Italian.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from graph_explorer.extract.changes.moments import MOMENT, Moment
from graph_explorer.model.folding import fold
from graph_explorer.model.url_keys import url_key

_MOST_LABELLED_CHARS = 200  # in a longer text, "300 visitors" is something that its author wrote
_COUNTED = (
    r"(?:page ?)?views?|viewed|visits?|visitors?|hits|reads|readers|likes?|reactions?|followers?|subscribers?|watchers?"
    r"|watching|viewing|downloads?|downloaded|replies|reply|posts|topics|threads|comments?|messages|notifications?"
    r"|unread|online|guests?|retweets?|reposts?|upvotes?|karma|reputation|results|queries|counter|total members"
    r"|visitas?|visitantes?|vistas|visto|lecturas|descargas|respuestas|mensajes|comentarios|seguidores|me gusta"
    r"|en linea|conectados|resultados|vues|visites|visiteurs?|reponses|commentaires|telechargements|en ligne|resultats"
    r"|aufrufe|besucher|zugriffe|antworten|beitrage|kommentare|ergebnisse|visualizacoes|visualizzazioni|visite"
)
_NUMBER = (
    r"(?<![\w.,/€$£¥-])\d+(?:[.,\u202f]\d+| \d{3}\b)*(?: ?[km]\b|(?=m?s\b)|\b)\+?(?![.,]?\d| ?(?:[€$£¥%]|eur|usd|gbp))"
)
_WHO = r"(?:(?:users?|members?|people|others|usuarios|personas|registered|hidden|new|unique|total|are|is|currently) )"
_COUNTER = re.compile(
    rf"\b(?:{_COUNTED})(?: (?:count|today|now|total|number|no\.?))?\W{{0,3}}{_NUMBER}(?: (?:times?|veces|vez)\b)?"
    rf"(?= ?$| ?[^\w ]| (?:{_COUNTED})\b)"
    rf"|{_NUMBER} {_WHO}*(?:{_COUNTED})\b(?!:)"
    rf"|\b(?:generated|rendered|loaded|created|served|generada|took|time:) (?:in |en )?{_NUMBER} ?(?:m?s|se[cg]\w*)\b"
    rf"|\b(?:page|pagina|seite) \d+ ?(?:of|de|sur|von|di|/) ?\d+"
    rf"|\b(?:showing|displaying|mostrando) \d+(?: ?(?:-|–|to|a) ?\d+)?(?: (?:of|de) {_NUMBER})?"
)
_COUNTER_LABEL = re.compile(rf"\b(?:{_COUNTED})\b")
_BARE_COUNT = re.compile(rf"\W*{_NUMBER}\W*")
AMOUNT_LABEL = re.compile(r"\b(?:price|cost|fee|amount|value|budget|offer|precio|importe|monto|prix|montant|preis)")
_TOKEN_NAME = r"token|nonce|[cx]srf|(?:session|request|trace|ray|correlation|visitor)[ _-]?id|build|served by"
_TOKEN = re.compile(
    rf"\b(?:{_TOKEN_NAME})\b\W{{1,4}}(?=[\w+/=.-]*\d|[a-f]{{6}})[\w+/=.-]+"
    r"|\b(?:session|request)\b\W{1,4}(?=\w*\d)(?=\w*[a-z])\w{8,}"
)
_TOKEN_LABEL = re.compile(rf"\b(?:{_TOKEN_NAME}|session)\b")
# Upper case is left out, since account and reference numbers are written so.
_RANDOM = re.compile(r"\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=\d*[a-f])[\da-f]{12,})\b")
_MEANINGFUL_HEX = re.compile(r"(?i)sha-?\d|md5|hash|checksum|fingerprint|commit|wallet|transaction|\bkey\b")
_ADDRESS = re.compile(r"https?://[^\s<>\"]+|(?<!\S)/\S*\?\S+")
_PASSING_PARAMETER = re.compile(
    r"(?i)(?:\w*token|[cx]srf\w*|nonce|sid|sess\w*|sig|signature|expires?|x-(?:amz|goog)-.*|utm_\w+|_|ts|cb|rand\w*"
    r"|timestamp|policy|key-pair-id)=.*|(?:s|hash)=[\da-f]{8,}|[tv]=\d{9,}"
)


@dataclass(frozen=True)
class Content:
    """A text without its counters and tokens. Its moments are set apart, because only a pair shows which are clocks."""

    text: str
    moments: tuple[Moment, ...]

    @property
    def words(self) -> str:
        dates = (each.text for each in self.moments if not each.is_relative)
        return " ".join([re.sub("[\ue000\ue001]", "", self.text), *(each.replace(" ", "_") for each in dates)])

    def matches(self, later: "Content") -> bool:
        return self.text == later.text and all(map(Moment.matches, self.moments, later.moments))


def content_of(parts: Iterable[tuple[str, str]], seen_at: str) -> Content:
    """Each part is a label, such as a field's name or a column's heading, and a text."""
    texts, moments = [], list[Moment]()
    for name, written in parts:
        label, text = words_of_name(name), _ADDRESS.sub(lambda found: stable_address(found[0]), written)
        if not _MEANINGFUL_HEX.search(f"{label} {text}") and "://" not in text and not re.search(r"\b(id|key)$", label):
            text = _RANDOM.sub("\ue001", text)
        text, start = " ".join(fold(text).split()), 0
        for found in MOMENT.finditer(text):
            moments.append(Moment(found[0], f"{label} {text[start : found.start()][-45:]}", seen_at))
            start = found.end()
        texts.append(_without_counters(label, MOMENT.sub("\ue000", text)))
    return Content("\n".join(texts), tuple(moments))


def labelled_parts(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """The texts inside JSON data, each with the name of its field."""
    if isinstance(value, dict):
        for inner in sorted(value):
            yield from labelled_parts(inner, value[inner])
    elif isinstance(value, list):
        for each in value:
            yield from labelled_parts(name, each)
    else:
        yield name, "" if value is None else str(value)


def stable_address(url: str) -> str:
    """The address without the session ids, signatures and other parameters that differ at each visit."""
    page, _, query = url_key(url).partition("?")
    kept = "&".join(pair for pair in query.split("&") if not _PASSING_PARAMETER.fullmatch(pair))
    return f"{page}?{kept}" if kept else page


def words_of_name(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))))


def _without_counters(label: str, text: str) -> str:
    if len(text) > _MOST_LABELLED_CHARS:
        return text
    is_count = _COUNTER_LABEL.search(label) and not AMOUNT_LABEL.search(label) and _BARE_COUNT.fullmatch(text)
    if is_count or (_TOKEN_LABEL.search(label) and re.fullmatch(r"(?=.*\d)[\w+/=.-]{6,}", text)):
        return "\ue001"
    return _COUNTER.sub("\ue001", _TOKEN.sub("\ue001", text))
