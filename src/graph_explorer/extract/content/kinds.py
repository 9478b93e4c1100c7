"""What a page says that it is, in the metadata that it offers to search engines."""

import re

from lxml.html import HtmlElement

_MARKS = {
    "article": r"[Aa]rticle\b|BlogPosting",
    "thread": r"DiscussionForumPosting|QAPage",
    "product": r"\b[Pp]roduct\b",
    "list": r"CollectionPage|ItemList",
    "profile": r"\bprofile\b|ProfilePage",
}


def declared_kinds(root: HtmlElement) -> set[str]:
    """Any page that describes itself is "published". Apps and members' pages seldom do."""
    data = " ".join(root.xpath("//script[@type='application/ld+json']/text()"))
    stated = root.xpath("//@itemtype | //meta[@property='og:type' or @name='og:type']/@content")
    marks = " ".join([*stated, *re.findall(r'"@type"\s*:\s*(\[[^\]]{0,200}|"[^"]*")', data)])
    kinds = {kind for kind, pattern in _MARKS.items() if re.search(pattern, marks)}
    is_described = marks or root.xpath("//meta[@name='description' or starts-with(@property, 'og:')]")
    return kinds | {"published"} if is_described else kinds
