"""Analytics and advertising ids. Two sites that share one are likely to share an owner."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from graph_explorer.extract.documents import FRAME, parse_html

_Q = r"""\\?["']"""
_AFTER_A_QUOTE_OR_NAME = r"""(?:(?<=["'=/])|^)"""
# Kind, scheme, what goes before an id that is only a number, and the id in its setting.
_PATTERNS = (
    ("analytics_id", "google_analytics", "", r"\b(UA-\d{4,10}-\d{1,4})\b"),
    ("analytics_id", "google_analytics_account", "", r"\b(UA-\d{4,10})-\d{1,4}\b"),
    ("analytics_id", "google_analytics", "", rf"{_AFTER_A_QUOTE_OR_NAME}(G-[A-Z0-9]{{8,12}})(?![\w-])"),
    ("analytics_id", "google_tag", "", rf"{_AFTER_A_QUOTE_OR_NAME}(GTM?-[A-Z0-9]{{4,10}})(?![\w-])"),
    ("advertising_id", "google_ads", "", r"\b(AW-\d{8,12})\b"),
    ("advertising_id", "google_adsense", "", r"(?<!host-)\b(pub-\d{16})\b"),
    ("advertising_id", "meta_pixel", "meta-pixel:", rf"fbq\(\s*{_Q}init{_Q}\s*,\s*(?:{_Q})?(\d{{10,17}})"),
    ("advertising_id", "meta_pixel", "meta-pixel:", r"facebook\.com/tr/?\?(?:[^\s\"']{0,500}&)?id=(\d{10,17})"),
    ("advertising_id", "meta_pixel", "meta-pixel:", r"connect\.facebook\.net/signals/config/(\d{10,17})"),
    ("advertising_id", "tiktok_pixel", "tiktok-pixel:", rf"(?:ttq\.load\(\s*{_Q}|events\.js\?sdkid=)([A-Z0-9]{{20}})"),
    ("advertising_id", "linkedin_insight", "linkedin-insight:", rf"_linkedin_partner_id\s*=\s*{_Q}(\d+)"),
    ("analytics_id", "yandex_metrica", "yandex-metrica:", r"(?:\bym\(\s*|mc\.yandex\.\w+/watch/)(\d{5,10})\b"),
    ("analytics_id", "hotjar", "hotjar:", r"(?:\bhjid\s*:\s*|hotjar\.com/c/hotjar-)(\d{4,10})"),
    (
        "analytics_id",
        "clarity",
        "clarity:",
        rf"(?:clarity\.ms/tag/|{_Q}clarity{_Q},\s*{_Q}script{_Q},\s*{_Q})(\w{{8,12}})",
    ),
)
_PLACEHOLDER = re.compile(r"(?:^|[-:])(?:X{4,}|0{4,})(?:-\w+)?$")
_CODE = (
    "//script[not(contains(@type, 'ld+json'))] | //noscript | //*[@src or @data-src or @data-ad-client] | //link[@href]"
    " | //meta[contains(@name, 'adsense-account')]"
)


@dataclass(frozen=True)
class Tracker:
    value: str
    kind: str
    scheme: str


@dataclass(frozen=True)
class AdsTxt:
    """Each entry comes with its line number."""

    sellers: list[tuple[int, Tracker, str]]  # and the relationship: DIRECT or RESELLER
    variables: list[tuple[int, str, str]]


def trackers_in(code: str) -> Iterator[Tracker]:
    """The tracker ids in a script or an address."""
    code = unquote(code)
    for kind, scheme, prefix, pattern in _PATTERNS:
        for found in re.finditer(pattern, code, re.MULTILINE):
            if not _PLACEHOLDER.search(found[1]):
                yield Tracker(prefix + found[1], kind, scheme)


def trackers_of_page(html: bytes, url: str) -> Iterator[tuple[Tracker, str]]:
    """The page's tracker ids with their locators. Ids in its prose or in an embedded page are left out."""
    root = parse_html(html, url)
    for element in root.xpath(_CODE):
        if next(element.iterancestors(FRAME), None) is None:
            for tracker in trackers_in("\n".join([*element.attrib.values(), element.text or ""])):
                yield tracker, root.getroottree().getpath(element)


def read_ads_txt(text: str) -> AdsTxt:
    read = AdsTxt([], [])
    for number, line in enumerate(text.splitlines(), 1):
        content = line.partition("#")[0].partition(";")[0].strip()
        system, account, relationship, *_ = [*(each.strip() for each in content.split(",")), "", ""]
        system, relationship = system.lower(), relationship.upper()
        if variable := re.fullmatch(r"(\w+)\s*=\s*(.+)", content):
            read.variables.append((number, variable[1].upper(), variable[2]))
        elif account and relationship in ("DIRECT", "RESELLER") and system != "placeholder.example.com":
            # Google's id is spelt as on a page, so that the two meet in one node.
            adsense = next(trackers_in(account.lower()), None) if system == "google.com" else None
            seller = adsense or Tracker(f"{system}:{unquote(account)}", "advertising_id", "ads_txt")
            read.sellers.append((number, seller, relationship))
    return read
