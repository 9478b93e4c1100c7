"""What a page shows, with its own content told apart from the site's boilerplate and from forms."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from lxml.html import HtmlElement

from graph_explorer.extract.documents import hides_itself

HEADINGS = frozenset({"h1", "h2", "h3", "h4"})
_UNSHOWN = frozenset({"script", "style", "noscript", "head", "title"})
_CONTROLS = frozenset({"button", "label", "select", "textarea", "svg", "iframe"})
_BOILERPLATE_TAGS = frozenset({"header", "nav", "aside", "footer"})
_BOILERPLATE_ROLES = frozenset({"banner", "navigation", "complementary", "contentinfo"})
_BOILERPLATE_NAME = re.compile(
    r"(?i)(?:^|\s)(?:(?:site|page|main|top|global)[-_]?)?"
    r"(?:header|masthead|top[-_]?bar|nav(?:bar|igation)?|menu|sidebar|footer|cookie[-_]\w+)(?:\s|$)"
)
_TYPED_INTO = frozenset({"text", "email", "tel", "password", "number", "url", "date", "file", ""})
_SEARCH_NAME = re.compile(r"(?i)q|s|query|.*search.*")
_PICTURES = frozenset({"img", "svg", "canvas", "video", "audio", "iframe", "embed", "object", "frame"})
_DECORATION = re.compile(r"(?i)spinner|load(ing|er)|splash|logo|skeleton")
_WIDE_LETTERS = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_PROSE_IN_BOILERPLATE = 600
_MAX_TEXT = 5000  # no wall says this much, so the rest of the page need not be read
_MAX_ELEMENTS = 20_000
_MAX_FIELDS = 200
_SCRIPT_TYPES = ("", "module", "text/javascript", "application/javascript")


@dataclass(frozen=True)
class Ancestry:
    """What an element is inside of."""

    boilerplate: bool = False  # header, menu, sidebar or footer
    article: HtmlElement | None = None  # the nearest <article> or <main>
    form: HtmlElement | None = None
    link: bool = False
    control: bool = False
    heading: bool = False

    @property
    def is_content(self) -> bool:
        return not (self.boilerplate or self.control)

    def entering(self, element: HtmlElement) -> "Ancestry":
        tag = element.tag
        if tag in ("article", "main"):
            return replace(self, article=element, boilerplate=self.boilerplate and tag == "article")
        if tag == "form":
            return replace(self, form=element, boilerplate=self.boilerplate or _is_boilerplate(element))
        if tag == "a":
            return replace(self, link=True)
        if tag in _CONTROLS:
            return replace(self, control=True)
        if tag in HEADINGS:
            return replace(self, heading=True)
        heads_article = tag == "header" and self.article is not None
        return replace(self, boilerplate=True) if not heads_article and _is_boilerplate(element) else self


def _is_boilerplate(element: HtmlElement) -> bool:
    if element.tag in _BOILERPLATE_TAGS or element.get("role") in _BOILERPLATE_ROLES:
        return True
    return element.tag not in ("html", "body") and bool(_BOILERPLATE_NAME.search(names_of(element)))


def names_of(element: HtmlElement) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}"


def text_length(text: str) -> int:
    """Length in letters. One Chinese, Japanese or Korean sign says about as much as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_WIDE_LETTERS.findall(text))


@dataclass(frozen=True)
class OutlineNode:
    element: HtmlElement
    inside: Ancestry
    order: int


@dataclass(frozen=True)
class OutlineText:
    text: str
    inside: Ancestry
    order: int


class Outline:
    def __init__(self, root: HtmlElement) -> None:
        self.root = root
        self.elements: list[OutlineNode] = []
        self.words: list[OutlineText] = []
        pending: list[tuple[HtmlElement | str | None, Ancestry]] = [(root, Ancestry())]
        self.length = 0  # of the page's own text
        while pending and self.length < _MAX_TEXT:  # no recursion, since pages nest deeply
            item, inside = pending.pop()
            if isinstance(item, str):
                if text := " ".join(item.split()):
                    self.words.append(OutlineText(text, inside, len(self.elements)))
                    if inside.is_content:  # links count for less, since walls have lists of them too
                        self.length += text_length(text) // (3 if inside.link else 1)
            elif len(self.elements) == _MAX_ELEMENTS:
                self.length = _MAX_TEXT
            elif item is not None and _is_shown(item):
                inside = inside.entering(item)
                self.elements.append(OutlineNode(item, inside, len(self.elements)))
                for child in reversed(item):
                    pending += [(child.tail, inside), (child, inside)]
                pending.append((item.text, inside))

    @cached_property
    def title(self) -> str:
        return " ".join((self.root.findtext(".//title") or "").split())

    @cached_property
    def content(self) -> list[OutlineText]:
        """The page's own words."""
        return [each for each in self.words if each.inside.is_content]

    @cached_property
    def is_all_boilerplate(self) -> bool:
        """This is false when the boilerplate holds so much prose that it is the content, as in an unclosed <header>."""
        prose = sum(text_length(each.text) for each in self.words if not (each.inside.link or each.inside.control))
        return not self.content and prose < _PROSE_IN_BOILERPLATE

    @cached_property
    def headlines(self) -> list[str]:
        return [self.title, *(each.text for each in self.words if each.inside.heading)]

    @cached_property
    def fields(self) -> list[OutlineNode]:
        """What a person would type into, except search boxes."""
        return [each for each in self.tagged("input", "textarea") if _is_typed_into(each.element)][:_MAX_FIELDS]

    @cached_property
    def has_pictures(self) -> bool:
        return any(
            not _DECORATION.search(f"{names_of(each.element)} {each.element.get('src', '')[:200]}")
            for each in self.tagged(*_PICTURES)
            if not each.inside.boilerplate and each.element.get("width") not in ("0", "1")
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

    def tagged(self, *tags: str) -> list[OutlineNode]:
        return [each for each in self.elements if each.element.tag in tags]


def _is_shown(element: HtmlElement) -> bool:
    if element.tag == "dialog" and "open" not in element.attrib:
        return False
    return element.tag not in _UNSHOWN and not hides_itself(element)


def _is_typed_into(field: HtmlElement) -> bool:
    return field.get("type", "").lower() in _TYPED_INTO and not _SEARCH_NAME.fullmatch(field.get("name", ""))
