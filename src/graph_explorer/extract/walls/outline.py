"""What a page shows, with its own content told apart from the site's furniture and from forms."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from lxml.html import HtmlElement

from graph_explorer.extract.documents import hides_itself

HEADINGS = frozenset({"h1", "h2", "h3", "h4"})
_UNSHOWN = frozenset({"script", "style", "noscript", "head", "title"})
_CONTROLS = frozenset({"button", "label", "select", "textarea", "svg", "iframe"})
_FURNITURE_TAGS = frozenset({"header", "nav", "aside", "footer"})
_FURNITURE_ROLES = frozenset({"banner", "navigation", "complementary", "contentinfo"})
_FURNITURE_NAME = re.compile(
    r"(?i)(?:^|\s)(?:(?:site|page|main|top|global)[-_]?)?"
    r"(?:header|masthead|top[-_]?bar|nav(?:bar|igation)?|menu|sidebar|footer|cookie[-_]\w+)(?:\s|$)"
)
_TYPED_INTO = frozenset({"text", "email", "tel", "password", "number", "url", "date", "file", ""})
_SEARCH_NAME = re.compile(r"(?i)q|s|query|.*search.*")
_PICTURES = frozenset({"img", "svg", "canvas", "video", "audio", "iframe", "embed", "object", "frame"})
_DECORATION = re.compile(r"(?i)spinner|load(ing|er)|splash|logo|skeleton")
_WIDE_LETTERS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_PROSE_IN_FURNITURE = 600
_PLENTY = 5000  # no wall says this much, so the rest of the page need not be read
_MOST_ELEMENTS = 20_000
_MOST_FIELDS = 200
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")


@dataclass(frozen=True)
class Ancestry:
    """What an element is inside of."""

    furniture: bool = False  # header, menu, sidebar or footer
    article: HtmlElement | None = None  # the nearest <article> or <main>
    form: HtmlElement | None = None
    link: bool = False
    control: bool = False
    heading: bool = False

    @property
    def is_content(self) -> bool:
        return not (self.furniture or self.control)

    def entering(self, element: HtmlElement) -> "Ancestry":
        tag = element.tag
        if tag in ("article", "main"):
            return replace(self, article=element, furniture=self.furniture and tag == "article")
        if tag == "form":
            return replace(self, form=element, furniture=self.furniture or _is_furniture(element))
        if tag == "a":
            return replace(self, link=True)
        if tag in _CONTROLS:
            return replace(self, control=True)
        if tag in HEADINGS:
            return replace(self, heading=True)
        heads_article = tag == "header" and self.article is not None
        return replace(self, furniture=True) if not heads_article and _is_furniture(element) else self


def _is_furniture(element: HtmlElement) -> bool:
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES:
        return True
    return element.tag not in ("html", "body") and bool(_FURNITURE_NAME.search(names_of(element)))


def names_of(element: HtmlElement) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"


def weight(text: str) -> int:
    """Length in letters. One Chinese, Japanese or Korean sign says about as much as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_WIDE_LETTERS.findall(text))


@dataclass(frozen=True)
class Shown:
    element: HtmlElement
    place: Ancestry
    order: int


@dataclass(frozen=True)
class Words:
    text: str
    place: Ancestry
    order: int


class Outline:
    def __init__(self, root: HtmlElement) -> None:
        self.root = root
        self.elements: list[Shown] = []
        self.words: list[Words] = []
        pending: list[tuple[HtmlElement | str | None, Ancestry]] = [(root, Ancestry())]
        self.amount = 0  # how much the page has to say
        while pending and self.amount < _PLENTY:  # no recursion, since pages nest deeply
            item, place = pending.pop()
            if isinstance(item, str):
                if text := " ".join(item.split()):
                    self.words.append(Words(text, place, len(self.elements)))
                    if place.is_content:  # links count for less, since walls have lists of them too
                        self.amount += weight(text) // (3 if place.link else 1)
            elif len(self.elements) == _MOST_ELEMENTS:
                self.amount = _PLENTY
            elif item is not None and _is_shown(item):
                place = place.entering(item)
                self.elements.append(Shown(item, place, len(self.elements)))
                for child in reversed(item):
                    pending += [(child.tail, place), (child, place)]
                pending.append((item.text, place))

    @cached_property
    def title(self) -> str:
        return " ".join((self.root.findtext(".//title") or "").split())

    @cached_property
    def content(self) -> list[Words]:
        """The page's own words."""
        return [each for each in self.words if each.place.is_content]

    @cached_property
    def is_all_furniture(self) -> bool:
        """Unless the furniture holds so much prose that it must be the content, as after an unclosed <header>."""
        prose = sum(weight(each.text) for each in self.words if not (each.place.link or each.place.control))
        return not self.content and prose < _PROSE_IN_FURNITURE

    @cached_property
    def headlines(self) -> list[str]:
        return [self.title, *(each.text for each in self.words if each.place.heading)]

    @cached_property
    def fields(self) -> list[Shown]:
        """What a person would type into, search boxes apart."""
        return [each for each in self.tagged("input", "textarea") if _is_typed_into(each.element)][:_MOST_FIELDS]

    @cached_property
    def has_pictures(self) -> bool:
        return any(
            not _DECORATION.search(f"{names_of(each.element)} {each.element.get('src', '')[:200]}")
            for each in self.tagged(*_PICTURES)
            if not each.place.furniture and each.element.get("width") not in ("0", "1")
        )

    @cached_property
    def scripts(self) -> list[HtmlElement]:
        return [each for each in self.root.iter("script") if each.get("type", "").lower() in _SCRIPT_TYPES]

    @cached_property
    def script_text(self) -> str:
        return "\n".join(each.text or "" for each in self.scripts)

    @cached_property
    def refresh_target(self) -> str | None:
        """Where a <meta> refresh sends a reader within a few seconds."""
        for meta in self.root.xpath("//meta[@http-equiv][not(ancestor::noscript)]"):
            found = re.fullmatch(r"(?is)\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=)?(.+)", meta.get("content", ""))
            if found and meta.get("http-equiv").lower() == "refresh":
                return found[1].strip("'\" ")
        return None

    def tagged(self, *tags: str) -> list[Shown]:
        return [each for each in self.elements if each.element.tag in tags]


def _is_shown(element: HtmlElement) -> bool:
    if element.tag == "dialog" and "open" not in element.attrib:
        return False
    return element.tag not in _UNSHOWN and not hides_itself(element)


def _is_typed_into(field: HtmlElement) -> bool:
    return field.get("type", "").lower() in _TYPED_INTO and not _SEARCH_NAME.fullmatch(field.get("name", ""))
