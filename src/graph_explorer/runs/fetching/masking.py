"""Keeping a profile's secrets out of what is written about a visit. The bytes of pages are never altered."""

import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import quote, unquote

from graph_explorer.home.profiles import Profiles
from graph_explorer.messages import rewritten
from graph_explorer.model.captures import RawVisit

MASK = "REDACTED"
# Sites also store things that are no secret, and masking those would falsify addresses and headers.
_WORD = re.compile(r"[A-Za-z][a-z]{0,14}")
_ORDINARY = re.compile(r"(https?:/)?/[^?#]*|(text|image|application)/[\w.+-]+")


def secrets_of(profiles: Profiles, name: str) -> set[str]:
    """Cookie values, and those in storage that look like tokens: storage is full of words such as "dashboard"."""
    cookies = {cookie["value"].strip('"') for cookie in profiles.last_saved(name).cookies}
    return {each for each in profiles.secrets(name) if each in cookies or not _WORD.fullmatch(each)}


class Mask:
    def __init__(self, secrets: Iterable[str], asked_for: str) -> None:
        """What the requested address itself holds is in the project already, so it is left alone."""
        self._secrets = [each for each in secrets if each not in asked_for and not _ORDINARY.fullmatch(each)]

    def text(self, text: str) -> str:
        return rewritten(text, lambda each: _masked(each, self._found_in([each])))

    def visit(self, visit: RawVisit) -> RawVisit:
        found = self._found_in(_texts(visit))
        if not found:
            return visit

        def mask(text: str) -> str:
            return rewritten(text, lambda each: _masked(each, found))

        def headers(each: dict[str, str]) -> dict[str, str]:
            return {name: mask(value) for name, value in each.items()}

        return replace(
            visit,
            final_url=mask(visit.final_url),
            headers=headers(visit.headers),
            redirects=tuple(map(mask, visit.redirects)),
            filename=visit.filename and mask(visit.filename),
            cut_short=visit.cut_short and mask(visit.cut_short),
            declined=visit.declined and mask(visit.declined),
            warnings=tuple(map(mask, visit.warnings)),
            failed_requests={mask(text): kind for text, kind in visit.failed_requests.items()},
            parts=tuple(replace(each, url=mask(each.url)) for each in visit.parts),
            exchanges=tuple(
                replace(each, url=mask(each.url), headers=headers(each.headers)) for each in visit.exchanges
            ),
        )

    def _found_in(self, texts: Iterable[str]) -> re.Pattern[str] | None:
        """One pass over everything finds the few secrets, of thousands, that need replacing."""
        written = "\n".join(set(texts))
        decoded = _decoded(written)
        present = [each for each in self._secrets if each in written or _decoded(each) in decoded]
        spellings = sorted({unquote(each) for each in present} | set(present), key=len, reverse=True)
        return re.compile("|".join(map(_in_any_encoding, spellings))) if present else None


def _decoded(text: str) -> str:
    return unquote(unquote(unquote(text))).replace("+", " ")


def _in_any_encoding(secret: str) -> str:
    """Each character as it is, or percent-encoded once or twice, as in an address inside an address."""

    def spellings(character: str) -> str:
        escaped = quote(character, safe="") if not character.isascii() else f"%{ord(character):02X}"
        plus = r"|\+" if character == " " else ""
        return f"(?:{re.escape(character)}{plus}|(?i:{escaped.replace('%', '%(?:25)?')}))"

    return "".join(each if each.isascii() and each.isalnum() else spellings(each) for each in secret)


def _masked(text: str, found: re.Pattern[str] | None) -> str:
    return text if found is None else found.sub(MASK, text)


def _texts(visit: RawVisit) -> Iterable[str]:
    yield from filter(None, (visit.final_url, visit.filename, visit.cut_short, visit.declined, *visit.failed_requests))
    yield from (*visit.headers.values(), *visit.redirects, *visit.warnings, *(each.url for each in visit.parts))
    for exchange in visit.exchanges:
        yield from (exchange.url, *exchange.headers.values())
