"""ISO 3166 codes for countries and their subdivisions, from names or codes as people type them."""

import re
from functools import cache, lru_cache

from graph_explorer.model.folding import fold

_LANGUAGES = ("en", "es", "fr", "de", "it", "pt", "nl", "pl", "ru")
_COMMON_NAMES = {
    "GB": "uk|great britain|britain|england|wales|england wales|scotland|northern ireland|inglaterra|gran bretana",
    "US": "usa|ee uu|eeuu|eua",
    "VG": "bvi",
    "AE": "uae",
    "NL": "holland|holanda",
    "KY": "cayman|caymans",
    "IE": "republic ireland",
    "RU": "russia",
    "TR": "turkey",
    "CI": "ivory coast",
    "MO": "macau|macau sar|macao sar",
    "HK": "hong kong sar|hksar",
    "KR": "korea south",
    "KP": "korea north",
    "XK": "xk",
    "AE-DU": "dubai",
    "AE-AZ": "abu dhabi",
    "AE-RK": "ras al khaimah",
    "AE-SH": "sharjah",
}
_FEDERATIONS = ("US", "CA", "AU")  # their states are known by name alone
_FILLER_WORDS = frozenset({"the", "of", "and", "state", "province"})
_PLACEHOLDERS = frozenset({"", "n/a", "n.a.", "none", "null", "unknown", "not known", "undetermined", "tbc", "tbd"})


@lru_cache(maxsize=4096)
def jurisdiction_code(text: str) -> str | None:
    """Returns GB for `gb`, `UK` or `Reino Unido`, and US-DE for `us_de` or `Delaware, USA`. None if it is unknown."""
    import pycountry

    code = re.sub(r"[\s_/-]+", "-", text.strip().upper())
    if len(code) == 2 and pycountry.countries.get(alpha_2=code):
        return code
    if re.fullmatch(r"[A-Z]{2}-\w{1,3}", code) and pycountry.subdivisions.get(code=code):  # type: ignore[no-untyped-call]
        return code
    words = _words(text)
    if found := _named(words):
        return found
    for cut in range(1, min(len(words), 8)):
        for country, part in ((_named(words[cut:]), words[:cut]), (_named(words[:cut]), words[cut:])):
            if country and (country == _named(part) or (country := subdivisions(country).get(" ".join(part)))):
                return country
    return None


def is_placeholder(text: str) -> bool:
    return fold(text).strip(" -–—?") in _PLACEHOLDERS


@cache
def countries_by_name() -> dict[str, str]:
    """The code for each folded name of a country, in the main European languages and in common abbreviations."""
    import pycountry
    from babel import Locale

    codes = {each.alpha_2 for each in pycountry.countries} | {"XK"}
    names = [(name, code) for each in _LANGUAGES for code, name in Locale(each).territories.items() if code in codes]
    for each in pycountry.countries:
        names += [(getattr(each, kind, each.name), each.alpha_2) for kind in ("name", "official_name", "common_name")]
    names += [(name, code) for code, listed in _COMMON_NAMES.items() for name in listed.split("|")]
    return {" ".join(_words(name)): code for name, code in names}


@cache
def subdivisions(country: str) -> dict[str, str]:
    """The code for each folded name or abbreviation of a state, province or region of the country."""
    import pycountry

    parts = pycountry.subdivisions.get(country_code=country) or ()  # type: ignore[no-untyped-call]
    return {" ".join(_words(name)): each.code for each in parts for name in (each.name, each.code[3:])}


def _named(words: list[str]) -> str | None:
    import pycountry

    name = " ".join(words)
    if found := countries_by_name().get(name):
        return found
    if len(name) <= 3:
        country = pycountry.countries.get(alpha_2=name) or pycountry.countries.get(alpha_3=name)
        return country.alpha_2 if country else None
    return next((found for each in _FEDERATIONS if (found := subdivisions(each).get(name))), None)


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=\b\w)\. ?(?=\w\b)", "", fold(name)))
    return ["st" if word == "saint" else word for word in words if word not in _FILLER_WORDS]
