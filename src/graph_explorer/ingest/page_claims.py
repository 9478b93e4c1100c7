"""What any capture says about its node: its type, title, status, language, author and date."""

from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from lxml.html import HtmlElement

from graph_explorer.extract.byline import byline
from graph_explorer.extract.documents import FRAME, element_text, parse_html
from graph_explorer.ingest.files import file_metadata
from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation, Claim, Reading, Ref, Value
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.page_fields import PAGE_TOPIC, page_field_name
from graph_explorer.model.recipe import address_matches
from graph_explorer.model.types import Types

_MAX_LABEL_CHARS = 300

Facts = dict[str, tuple[object, Citation]]


def page_claims(
    visit: Visit, read: Callable[[Capture], bytes], types: Types, node: Ref | None = None, *, chosen: str | None = None
) -> list[Claim]:
    """`chosen` is the type that a person gave the node."""
    type_name = chosen or type_of(visit, types)
    facts: Facts = {}
    if served := visit.capture("file", "response", "dom"):
        facts["status"] = visit.status, Citation(served, "HTTP status")
        facts["final_url"] = visit.final_url, Citation(served, "address after redirects")
    if dom := visit.capture("dom"):
        facts |= _page_facts(parse_html(read(dom), visit.final_url), dom)
    elif file := visit.capture("file"):
        facts |= _file_facts(visit, file, read(file))
    if dom and visit.consent and not visit.consent.endswith("no banner"):
        facts["consent"] = visit.consent, Citation(dom, "cookie banner")
    label = next((str(facts[name][0]) for name in ("title", "filename") if name in facts and facts[name][0]), "")
    claims: list[Claim] = [Reading(visit, node, type_name, label[:_MAX_LABEL_CHARS] or None, PAGE_TOPIC)]
    for name, (value, citation) in facts.items():
        field = page_field_name(name, type_name, types)
        is_news = name == "status" or field == name != "consent"  # a `page_title` changes along with the `title`
        if value not in (None, ""):
            claims.append(Value(field, value, citation, node, volatile=() if is_news else ("*",), topic=PAGE_TOPIC))
    return claims


def type_of(visit: Visit, types: Types) -> str:
    by_content = "Document" if visit.capture("file") and not visit.capture("dom") else "Webpage"
    return matching_type(visit.url, types) or matching_type(visit.final_url, types) or by_content


def matching_type(url: str, types: Types) -> str | None:
    """The type whose `match` says the most about the address; of equals, the one declared first."""
    try:
        spellings = {url, normalise_url(url)}
    except InputError:
        return None
    spellings |= {each.partition("://")[2] for each in spellings}  # for a pattern typed without a scheme
    matching = [
        (len(pattern.replace("*", "")), node_type.name)
        for node_type in types
        for pattern in node_type.recipe.match
        if any(address_matches(pattern, each) for each in spellings)
    ]
    return max(matching, key=lambda each: each[0])[1] if matching else None


def _file_facts(visit: Visit, file: Capture, data: bytes) -> Facts:
    filename = visit.filename or unquote(urlsplit(visit.final_url).path.rpartition("/")[2])
    metadata = file_metadata(data, file.media_type, filename)
    served, properties = Citation(file, "HTTP response"), Citation(file, "document properties")
    return {
        "filename": (filename, served),
        "media_type": (file.media_type, served),
        "size": (file.size, served),
        "title": (metadata.title, properties),
        "author": (metadata.author, properties),
        "date": (metadata.created and metadata.created[:10], properties),
    }


def _page_facts(root: HtmlElement, dom: Capture) -> Facts:
    for frame in root.xpath(f"//{FRAME}"):
        frame.drop_tree()  # an embedded page's title and author are not this page's
    places = {
        "title": ("//title[not(ancestor::svg)]", "//meta[@property='og:title']/@content", "//h1"),
        "language": (
            "/html/@lang",
            "//meta[translate(@http-equiv, 'CL', 'cl')='content-language']/@content",
            "//meta[@property='og:locale']/@content",
        ),
    }
    facts: Facts = {}
    for name, paths in places.items():
        texts = ((_text(each), path) for path in paths for each in root.xpath(path)[:1])
        if found := next((each for each in texts if each[0]), None):
            facts[name] = found[0], Citation(dom, found[1])
    return facts | {name: (value, Citation(dom, "page metadata")) for name, value in byline(root).items()}


def _text(found: HtmlElement | str) -> str:
    return " ".join(found.split()) if isinstance(found, str) else element_text(found)
