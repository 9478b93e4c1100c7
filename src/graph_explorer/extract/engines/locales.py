"""How a language and a region are spelled for one engine."""

from dataclasses import dataclass, field

from graph_explorer.extract.engines.description import PLACEHOLDER, NamedEngine
from graph_explorer.messages import message

# DuckDuckGo's menu of regions, as language-region with its own code. A region's first entry is its usual one.
_DDG_REGULAR = (
    "es-ar en-au de-at nl-be fr-be pt-br bg-bg en-ca fr-ca es-cl zh-cn es-co hr-hr cs-cz da-dk et-ee fi-fi fr-fr de-de "
    "el-gr hu-hu is-is en-in en-id en-ie en-il it-it lv-lv lt-lt en-my es-mx nl-nl en-nz no-no en-pk es-pe en-ph pl-pl "
    "pt-pt ro-ro ru-ru en-sg sk-sk en-za es-es ca-es sv-se de-ch fr-ch en-th tr-tr en-us es-us uk-ua en-vn"
)
_DDG_MARKETS = {each: f"{each[3:]}-{each[:2]}" for each in _DDG_REGULAR.split()} | {
    "en-gb": "uk-en",
    "ja-jp": "jp-jp",
    "ko-kr": "kr-kr",
    "zh-tw": "tw-tzh",
    "zh-hk": "hk-tzh",
    "ar-sa": "xa-ar",
    "sl-si": "sl-sl",
    "nb-no": "no-no",
}


@dataclass(frozen=True)
class Locale:
    params: dict[str, str] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()  # what the engine cannot be told, such as "the region VE"


def locale_for(engine: NamedEngine, language: str | None, region: str | None) -> Locale:
    """Fills those of the engine's parameters and cookies for which every placeholder has a value."""
    if not language and not region:
        return Locale()
    spoken, _, dialect = (language or "").lower().replace("_", "-").partition("-")
    dialect, asked_region = (each.replace("uk", "gb") for each in (dialect, (region or dialect).lower()))
    country = asked_region if not engine.regions or asked_region.upper() in engine.regions else ""
    values = {
        "language": engine.languages.get(f"{spoken}-{(dialect or asked_region).upper()}")
        or engine.languages.get(spoken, spoken),
        "region": country,
        "REGION": country.upper(),
        **_pairs(spoken, country),
    }
    if not country and not spoken:
        values = {}
    values["ddg_market"], ddg_has_language = _ddg_market(spoken, country)

    def usable(templates: dict[str, str]) -> dict[str, str]:
        return {name: each for name, each in templates.items() if all(map(values.get, PLACEHOLDER.findall(each)))}

    params, cookies = usable(engine.locale), usable(engine.locale_cookies)
    used = set(PLACEHOLDER.findall("".join([*params.values(), *cookies.values()])))
    ignored = []
    if spoken and not used - {"region", "REGION"} - (set() if ddg_has_language else {"ddg_market"}):
        ignored.append(message("search.language", language=language))
    if region and not (country and used - {"language"}):
        ignored.append(message("search.region", region=region.upper()))
    return Locale(
        {name: each.format_map(values) for name, each in params.items()},
        {name: each.format_map(values) for name, each in cookies.items()},
        tuple(ignored),
    )


def _pairs(language: str, region: str) -> dict[str, str]:
    spoken, country = _likeliest_pair(language, region)
    market = f"{spoken}-{country.upper()}" if spoken and country else ""
    return {"market": market, "lower_market": market.lower(), "tag": market if region else language}


def _ddg_market(language: str, region: str) -> tuple[str, bool]:
    """Also says whether that market is in `language`. A region that lacks the language is searched in its own."""
    if not language and not region:
        return "", False
    spoken, country = _likeliest_pair(language, region)
    if exact := _DDG_MARKETS.get(f"{spoken}-{country}"):
        return exact, True
    fitting = (code for pair, code in _DDG_MARKETS.items() if (pair[3:] == region if region else pair[:2] == language))
    return next(fitting, ""), not region


def _likeliest_pair(language: str, region: str) -> tuple[str, str]:
    """Some engines take only a pair, so the missing half is the likeliest one."""
    from babel.core import get_global

    likely = get_global("likely_subtags").get(language or f"und_{region.upper()}")
    if likely is None:
        return language or "en", region  # the table leaves out the regions whose likeliest language is English
    return language or likely.split("_")[0], region or likely.split("_")[-1].lower()
