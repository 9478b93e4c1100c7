"""Main text against WCXB, a benchmark of seven kinds of page, by its own measure: F1 over lower-cased words."""

import json
import re
from collections import Counter
from hashlib import sha256
from urllib.parse import urlsplit

from tests.support.shared_data import SHARED_DATA, read_sample

PAGES = SHARED_DATA / "pages"


def pages():
    """(id, page, annotation)"""
    truth = json.loads(read_sample(PAGES / "ground-truth.json.gz"))
    return [(id, read_sample(PAGES / "html" / f"{id}.html.gz"), each) for id, each in truth.items()]


def site_of(url):
    return (urlsplit(url).hostname or url).removeprefix("www.")


def is_held_out(url):
    """Half of all sites are kept for scoring. Nothing may be tuned on their pages."""
    return sha256(site_of(url).encode()).digest()[0] % 2 == 1


def words(text):
    return re.findall(r"\w+", text.lower())


def word_f1(found, expected):
    found, expected = Counter(words(found)), Counter(words(expected))
    return 2 * (found & expected).total() / (found.total() + expected.total()) if found or expected else 1.0
