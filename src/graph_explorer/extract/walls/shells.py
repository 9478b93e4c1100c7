"""Pages with nothing to read: a shell that scripts have yet to fill, or a blank."""

import re
from itertools import islice

from lxml.html import HtmlElement

from graph_explorer.extract.walls.outline import Outline, OutlineText, names_of, text_length

_CAPTION = 200
_FEW_WORDS = 40
_MAX_SKELETON = 300  # elements
_MAX_CONTAINERS = 300
_LOADING = re.compile(
    r"(?i)\W*(?:loading|please wait|one moment|redirecting|cargando|carregando|chargement|caricamento|wird geladen"
    r"|laden|lädt|загрузка|加载中|読み込み中|로딩 중)(?:[\W\d]*|\b.{0,30}(?:\.\.\.|…))"
)
_WANTS_SCRIPTS = re.compile(
    r"(?i)(?:enabl|activ|aktiv|habilit|turn on|requir|need|without).{0,40}javascript"
    r"|javascript.{0,40}(?:abled|activ|aktiv|habilit|requir)"
)
_MOUNT_IDS = frozenset({"root", "app", "__next", "__nuxt", "___gatsby", "react-root", "svelte", "q-app", "swagger-ui"})
_DATA = "//script[contains(@type, 'json')] | //meta[@property] | //*[@itemscope or @typeof]"
_CONTAINERS = ("div", "main", "section", "article", "ul", "ol", "tbody", "table")


def is_shell(page: Outline, *, rendered: bool, unfinished: bool) -> bool:
    """`unfinished` is the browser's own finding, after it has waited."""
    if page.length > _CAPTION:
        return False
    words = [each for each in page.content if not _is_placeholder(each, rendered=rendered)]
    if rendered and unfinished:
        words = [each for each in words if not _WANTS_SCRIPTS.search(each.text)]
    has_form = any(not each.inside.boilerplate for each in page.tagged("input", "textarea", "select"))
    nothing = not (words or page.has_pictures or has_form)
    if rendered:
        waiting = len(words) < len(page.content) or any(_is_empty_mount(each.element) for each in page.elements)
        waiting |= unfinished and page.is_all_boilerplate and _awaits_filling(page, anywhere=True)
        return nothing and waiting and all(each.inside.boilerplate for each in page.tagged("button"))
    if page.refresh_target is not None:
        return True
    if not page.scripts:
        return False
    if (nothing and not page.words) or any(_is_empty_mount(each.element) for each in page.elements):
        return True
    prose = sum(text_length(each.text) for each in words if not (each.inside.heading or each.inside.link))
    if prose > _FEW_WORDS or page.has_pictures or has_form or not (page.content or page.is_all_boilerplate):
        return False
    only_a_menu = nothing and all(each.inside.link or each.inside.control for each in page.words)
    return only_a_menu or len(words) < len(page.content) or _awaits_filling(page, anywhere=prose == 0)


def is_blank(page: Outline) -> bool:
    """No word, picture, control or data for machines, and nothing painted by styles alone."""
    if page.length or page.root.xpath(_DATA):
        return False
    if page.words or page.tagged(
        "img", "svg", "canvas", "video", "audio", "iframe", "frame", "embed", "object", "input"
    ):
        return False
    boxes = [each.element for each in page.elements if each.element.tag not in ("html", "body")]
    styles = " ".join(page.root.xpath("//style/text() | //@style"))
    return "url(" not in styles and not (
        boxes and ("background" in styles or page.root.xpath("//link[@rel='stylesheet']"))
    )


def _is_placeholder(words: OutlineText, *, rendered: bool) -> bool:
    text = words.text
    if _LOADING.fullmatch(text):
        return True
    trails_off = text_length(text) < _FEW_WORDS and text.endswith(("...", "…"))
    return not rendered and (trails_off or bool(_WANTS_SCRIPTS.search(text)))


def _is_empty(element: HtmlElement) -> bool:
    if next(islice(element.iterdescendants(), _MAX_SKELETON, None), None) is not None:
        return False
    text = " ".join(element.text_content().split())
    return (not text or bool(_LOADING.fullmatch(text))) and not element.xpath(
        ".//img | .//canvas | .//svg | .//video | .//iframe | .//input"
    )


def _is_empty_mount(element: HtmlElement) -> bool:
    """The element that a framework renders the whole application into."""
    return (element.get("id") in _MOUNT_IDS or element.tag == "app-root") and _is_empty(element)


def _awaits_filling(page: Outline, *, anywhere: bool) -> bool:
    """An empty container that a script names. Under a bare headline, any named one counts."""
    central = (each.element for each in page.tagged(*_CONTAINERS) if not each.inside.boilerplate)
    named = (each for each in central if each.tag == "main" or names_of(each).strip())
    return any(
        _is_empty(each) and (anywhere or each.get("id", "\0") in page.script_text)
        for each in islice(named, _MAX_CONTAINERS)
    )
