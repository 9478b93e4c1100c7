"""Comparing postal addresses, whatever their case, punctuation and common abbreviations."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from graph_explorer.model.folding import fold
from graph_explorer.resolution.jurisdictions import countries_by_name, subdivisions

# Each group holds the spellings of one word, and the first stands for all. Where one abbreviation serves several
# words, as St does, those words are in one group.
_SPELLINGS = """
st street str strasse straat strada saint sankt sint strt|ste suite sainte|rd road|ln lane|dr drive doctor doktor
|av ave avenue avenida avda avd avinguda aven|bd blvd boulevard boul bld bvd bulevar bulevardul|ct court crt
|pl place plaza pza plz placa platz plein plac|sq square|ter terrace terr tce|cres crescent cresc|cl close calle c cll
|gdns gardens|gr grove|pk park|pkwy parkway|hwy highway|cir circle|hse house ho|bldg building|ctr centre center
|fl floor flr|apt apartment appt app appartement apto|rm room|ind industrial|est estate|mt mount|gt great|upr upper
|lwr lower|n north|s south san|e east|w west|ne northeast|nw northwest|se southeast|sw southwest
|paseo pso po passeig pg|ctra carretera|pje pasaje|gta glorieta|urb urbanizacion|pol poligono|edif edificio
|izq izquierda izda izqda|dcha derecha dcho|sta santa|gen general gral generala|prof professor profesor
|r rue rua|ch chemin chem|rte route|imp impasse|fbg faubourg fg|al allee all aleja aleje alameda|bat batiment
|v via|vle viale|pzza piazza|ple piazzale|cso corso|lgo largo|pc praca|tv travessa trav|estr estrada
|ul ulica ulice ulitsa|os osiedle|nam namesti|lok lokal|mnt maantee|pst puiestee|u utca|krt korut|burg burgemeester
|geb gebaude gebaeude|ул улица|пр проспект просп|пер переулок|д дом|г город|оф офис|вул вулиця"""
_STANDARD = {word: group.split()[0] for group in _SPELLINGS.split("|") for word in group.split()}
_ORDINAL_WORDS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_STANDARD |= {word: str(number) for number, word in enumerate(_ORDINAL_WORDS.split(), 1)}
_STANDARD |= dict.fromkeys(("the", "of", "and", "de", "del", "la", "du", "des", "da", "do", "di", "tn"), "")
_BRITAIN = "england|wales|scotland|northern ireland|united kingdom|great britain|uk|gb"
_BRITISH_POSTCODE = r"([a-z]{1,2}\d[a-z\d]?)\s*(\d[a-z]{2})\b"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\b(?:(?:{_BRITAIN})\W+)+{_BRITISH_POSTCODE}", r"\1 \2 uk"),  # as Companies House writes it
        (rf"\W+{_BRITISH_POSTCODE}", r" \1 \2"),
        (r"\b(?:p\W*o\W*|post office )?box\b|\bpostfach\b|\bboite postale\b|\bb\.?p\b", " box "),
        (r"\b([pvcl])\.(zza|za|le|so|go)\b", lambda found: "pzza" if found[2] == "za" else found[1] + found[2]),
        (r"\b(?:n\.?[o°]|nr|num|numero|number)\W*(?=\d)", " "),
        (r"(?<=[a-z,] )n\.? ?(?=\d{1,3}\b)", ""),
        (r"(?<=\d)(?:st|nd|rd|th|er|eme|\.?o)\b", ""),
        (r"\b(north|south|[ns])[ .-]+(east|west|[ew])\b", lambda found: found[1][0] + found[2][0]),
        (r"(?<=[a-z]{3})(strasse|straat|str|platz|plein|pl)(?![a-z])", r" \1"),  # Hauptstraße
        (r"(?<=[a-z]{3})(?:laan|ln)(?![a-z])", " ln"),
        (r"\b(?:[dfl]|ch|de|se|lv|lt|fi)-(?=\d{3})", ""),  # the country before a postcode
        (r"\b(\d{2})-(\d{3})\b", r"\1\2"),  # Polish postcodes
        (r"(?<=\d)(\w?,? +\d{3}) (\d{2})\b", r"\1\2"),  # Swedish and Czech postcodes
    )
]
_PLACEHOLDER = re.compile(r"\b(?:unknown|as above|not (?:available|known|provided|given)|no fixed)\b")
_UNITS = frozenset({"ste", "apt", "flat", "unit", "rm", "office", "оф"})
_LONGEST = 500


class Address(NamedTuple):
    key: str
    country: str | None


@lru_cache(maxsize=4096)
def parse_address(text: str) -> Address | None:
    """Returns None for a text that is too vague to be a postal address, such as the name of a town.

    The key holds the numbers and the words, each in their order, so a house number may stand before or after the
    street. A country at the end is returned apart, since one source may give it and another not.
    """
    folded = fold(text[:_LONGEST].replace("º", "o"))
    if _PLACEHOLDER.search(folded):
        return None
    folded = re.sub(r"(?<=\b[a-z])\.(?=[a-z]\b)", "", folded)
    for pattern, replacement in _REWRITES:
        folded = pattern.sub(replacement, folded)
    folded = _us_state().sub(lambda found: subdivisions("US")[found[0]][3:].lower(), folded)
    tokens, country = _without_country(re.findall(r"\d+|[^\W\d_]+", folded))
    tokens = _units_last([standard for each in tokens if (standard := _STANDARD.get(each, each))])
    numbers, words = [each for each in tokens if each.isdigit()], [each for each in tokens if not each.isdigit()]
    if not words or (len(words) < 4 and not numbers):
        return None
    return Address(f"{' '.join(numbers)} {re.sub('(?<=[aou])e', '', ''.join(words))}", country)  # ü is also spelled ue


def _units_last(tokens: list[str]) -> list[str]:
    """A suite or a flat may stand before or after the street. Its label tells its number from the house number."""
    labels = [index for index, each in enumerate(tokens[:-1]) if each in _UNITS and tokens[index + 1].isdigit()]
    units = [place for index in labels for place in (index, index + 1)]
    return [each for index, each in enumerate(tokens) if index not in units] + [tokens[index] for index in units]


def _without_country(tokens: list[str]) -> tuple[list[str], str | None]:
    for length in range(min(4, len(tokens) - 2), 0, -1):
        name = " ".join(each for each in tokens[-length:] if each not in ("the", "of", "and"))
        if country := countries_by_name().get(name) or {"gb": "GB", "us": "US"}.get(name):
            if "-" in country:  # a city such as Dubai
                break
            return _without_country(tokens[:-length])[0], country  # as in "London, England, UK"
    return tokens, None


@cache
def _us_state() -> re.Pattern[str]:
    names = sorted((name for name in subdivisions("US") if len(name) > 2), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(names)})\b")
