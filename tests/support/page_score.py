"""The pages of both main-text benchmarks in two halves, and WCXB's measure: F1 over lower-cased words."""

import json
import re
from collections import Counter
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.support.article_score import ARTICLES
from tests.support.shared_data import SHARED_DATA, read_sample

PAGES = SHARED_DATA / "pages"
NEWS = "news"  # the kind of the pages of Zyte's benchmark; the other seven kinds are WCXB's


class Sample(NamedTuple):
    id: str
    url: str
    kind: str
    page: bytes
    expected: str
    phrases: list  # those that WCXB marks as essential


def samples(*, held_out):
    """Half of all sites are held out for scoring. Nothing may be tuned on their pages."""
    return [
        Sample(
            id,
            each["url"],
            _kind(each.get("page_type", NEWS)),
            read_sample(truth.with_name("html") / f"{id}.html.gz"),
            each.get("main_content") or each.get("articleBody") or "",
            each.get("with") or [],
        )
        for truth in (PAGES / "ground-truth.json.gz", ARTICLES / "ground-truth.json")
        for id, each in json.loads(read_sample(truth)).items()
        if sha256(site_of(each["url"]).encode()).digest()[0] % 2 == held_out
    ]


def _kind(stated):
    return stated["primary"] if isinstance(stated, dict) else stated


def site_of(url):
    return (urlsplit(url).hostname or url).removeprefix("www.")


def words(text):
    return re.findall(r"\w+", text.lower())


def word_f1(found, expected):
    found, expected = Counter(words(found)), Counter(words(expected))
    return 2 * (found & expected).total() / (found.total() + expected.total()) if found or expected else 1.0
