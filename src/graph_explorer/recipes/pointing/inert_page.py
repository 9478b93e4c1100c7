"""A parsed page as a list of inert pieces, from which a viewer rebuilds the page one element at a time.

No HTML is parsed a second time, so the element that a person points at is the one that the extractor sees:
`number` is its place in `root.iter()`.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml.html import HtmlElement

from graph_explorer.extract.documents import FRAME, HIDDEN, base_url
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.recipes.pointing.resources import Resources

MAX_ELEMENTS = 150_000
TEXT = "#text"
SHADOW = "#shadow"

_DROPPED = frozenset(
    "script noscript iframe frame noframes noembed object embed applet portal fencedframe base meta title source "  # noqa: SIM905
    "track param animate animatemotion animatetransform set discard".split()
)
# A form's controls can shadow its methods, and media would try to play.
_REPLACEMENT_TAGS = {"form": "div", "video": "div", "audio": "div", "frameset": "div", "link": "style"}
_KEPT_ATTRIBUTE = re.compile(
    r"(data|aria)-[\w-]+|id|class|lang|dir|role|title|alt|slot|part|hidden|open|type|value|checked|selected|placeholder"
    r"|media|width|height|(col|row)?span|start|reversed|v?align|border|cell(padding|spacing)|bgcolor|color|size|face"
    r"|nowrap|viewbox|d|points|[cr]?[xy][12]?|r|transform|opacity|offset|(fill|stroke|stop|clip|font|text)(-[a-z]+)?"
    r"|_ng[\w-]+"
)


class Piece(NamedTuple):
    parent: int  # the number of the element that holds it; -1 for the root
    number: int  # -1 for a text
    tag: str
    attributes: dict[str, str]
    text: str


def inert_pieces(root: HtmlElement, resources: Resources) -> list[Piece]:
    numbers = {element: number for number, element in enumerate(root.iter())}
    if len(numbers) > MAX_ELEMENTS:
        raise InputError(message("pointing.page_too_large", limit=MAX_ELEMENTS))
    return list(_pieces(root, numbers, resources))


def _pieces(root: HtmlElement, numbers: dict[HtmlElement, int], resources: Resources) -> Iterator[Piece]:
    pending: list[tuple[HtmlElement | str, int, str]] = [(root, -1, base_url(root))]
    while pending:
        item, parent, base = pending.pop()
        if isinstance(item, str):
            yield Piece(parent, -1, TEXT, {}, item)
        elif (tag := _tag(item)) == "style":
            linked = item.tag == "link"
            css = resources.sheet(item.get("href", ""), base) if linked else resources.css(item.text or "", base)
            yield Piece(parent, numbers[item], tag, {"media": item.get("media", "all")}, css)
        elif tag is not None:
            yield Piece(parent, numbers[item], tag, _attributes(item, resources, base), item.text or "")
            base = base_url(item[0]) if item.tag == FRAME and len(item) else base
            content = [
                each for child in item for each in (child, child.tail or "") if not isinstance(each, str) or each
            ]
            pending += [(each, numbers[item], base) for each in reversed(content)]


def _tag(element: HtmlElement) -> str | None:
    tag = element.tag
    if not isinstance(tag, str) or tag in _DROPPED:
        return None
    if tag == "template":
        return SHADOW if element.get("shadowrootmode") else None
    if tag == "link" and element.get("rel", "").lower().split() != ["stylesheet"]:
        return None
    return _REPLACEMENT_TAGS.get(tag, tag) if re.fullmatch(r"[a-z][a-z0-9-]*", tag) else "span"


def _attributes(element: HtmlElement, resources: Resources, base: str) -> dict[str, str]:
    given = dict(element.attrib)
    kept = {name: value for name, value in given.items() if _KEPT_ATTRIBUTE.fullmatch(name) and "url(" not in value}
    if "style" in given:
        kept["style"] = resources.css(given["style"], base)
    if HIDDEN in given:
        kept["style"] = f"{kept.get('style', '')};display:none!important"
    if element.tag == "slot" and "name" in given:
        kept["name"] = given["name"]
    if element.tag == "use" and (target := given.get("href") or given.get("xlink:href", "")).startswith("#"):
        kept["href"] = target
    if element.tag == "a" and "href" in given:
        kept["href"] = "#"  # it looks like a link, and leads nowhere
    if element.tag == "img":
        embedded = (resources.data_url(address, base) for address in _image_addresses(element))
        kept |= {"src": image} if (image := next(filter(None, embedded), None)) else {}
    return kept


def _image_addresses(image: HtmlElement) -> list[str]:
    """The browser fetched one of them."""
    sets = image.xpath("@srcset | parent::picture/source/@srcset")
    listed = [choice.split()[0] for each in sets for choice in re.split(r",\s+|(?<=[wx]),", each) if choice.strip()]
    return [address for address in (*listed, image.get("src")) if address]
