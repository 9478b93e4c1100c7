"""The parts of a page that belong to the site around it: menus, margins, advertisements and gadgets.

The main text is no use here, because its model may choose other lines when one line changes.
"""

import re
from itertools import accumulate

from lxml.html import HtmlElement

from graph_explorer.extract.changes.moments import DEADLINE
from graph_explorer.extract.changes.noise import AMOUNT_LABEL, words_of_name
from graph_explorer.extract.content.layout import LayoutBox, Line
from graph_explorer.extract.content.selection import in_landmark
from graph_explorer.extract.documents import element_text
from graph_explorer.model.folding import fold

FILE_MARK = " <http"  # the address of a linked file follows the words of its link
_NAMED = re.compile(
    r"\b(?:nav|navbar|navigation|\w*menu|\w*crumbs?|migas|pagination|pager|toolbar|masthead|topbar|cookies?"
    r"|(?:site|page) (?:header|footer)|ads?|advert\w*|sponsor\w*|promo|publicidad|related|recommend\w*|popular|trending"
    r"|rotat\w+|random|carousel|ticker|tip of|newsletter)\b"
)
_TITLED = re.compile(
    r"(?:advertisement|sponsored|publicidad|did you know|sabias que|you (?:may|might) also|who is online|whos online"
    r"|most (?:read|viewed|popular)|lo mas (?:leido|visto)|related (?:articles|posts|topics|stories)|trending"
    r"|(?:similar|suggested) (?:threads|topics)|you are here|usted esta aqui|\w+ (?:of the day|del dia)|tip:|random )"
)
_GADGET = re.compile(
    r"\b(?:views|view ?count|hits|likes|(?:visitor|hit|view|visit)s? counter|visitors|clock|time ?ago|server time"
    r"|token|csrf|nonce)\b|^counter$"
)
_MOST_GADGET_CHARS = 60
_PAGER = re.compile(r"(?:[\W\d]|next|prev(?:ious)?|first|last|older|newer|page|siguiente|anterior)+")
_TRAIL = re.compile(r"[^>›»→]{1,60}(?: [>›»→/] [^>›»→]{1,80}){1,}")


def remove_gadgets(root: HtmlElement) -> None:
    """Empties the small elements that call themselves a counter or a clock, since these often show only a number."""
    for element in root.xpath("//body//*[@class or @id][count(.//*) < 4]"):
        if _GADGET.search(_names(element)):
            text = element_text(element)
            if len(text) <= _MOST_GADGET_CHARS and not re.search("[€$£¥]", text) and not DEADLINE.search(fold(text)):
                element.clear(keep_tail=True)


def content_lines(lines: list[Line]) -> list[Line]:
    title_headers = {line.box.roles.get("header") for line in lines if "h1" in line.box.roles}
    titles = {index for index, line in enumerate(lines) if "h1" in line.box.roles}
    ends = [0.0, *accumulate(line.size * (1 - line.link_share) for line in lines)]
    judged: dict[LayoutBox | None, bool] = {None: False}

    def is_furniture(box: LayoutBox) -> bool:
        """A wrapper can have a name such as `with-sidebar`, and a row one such as `sponsored`."""
        if box.element.tag in ("html", "body", "main", "tr", "td", "span") or box.end <= box.start:
            return False
        names = _names(box.element)
        is_named = _NAMED.search(names) or names in ("header", "footer") or box.element.get("role") == "marquee"
        if not is_named and not (box.end - box.start <= 12 and _TITLED.match(fold(lines[box.start].text))):
            return False
        return not is_page_wide(box)

    def is_page_wide(box: LayoutBox) -> bool:
        holds_title = any(box.start <= each < box.end for each in titles)
        return holds_title or (box.end - box.start > 3 and (ends[box.end] - ends[box.start]) * 3 > ends[-1] * 2)

    def in_furniture(box: LayoutBox | None) -> bool:
        pending = []
        while box is not None and box not in judged:
            pending.append(box)
            box = box.parent
        for each in reversed(pending):
            judged[each] = judged[each.parent] or is_furniture(each)
        return judged[pending[0] if pending else box]

    kept, before = [], ""
    for line in lines:
        side = line.box.roles.get("named_side")
        in_sidebar = side is not None and "sidebar" in _names(side.element) and not is_page_wide(side)
        is_margin = (in_sidebar or in_landmark(line, title_headers)) and not _is_key_fact(before, line)
        offers_a_file = FILE_MARK in f" {line.text}"  # public bodies often list their documents as a menu at the side
        if offers_a_file or not (is_margin or in_furniture(line.box) or _is_navigation(line)):
            kept.append(line)
        before = line.text
    return kept or lines


def _is_key_fact(before: str, line: Line) -> bool:
    """A page about one tender or product often has its price or deadline in a box at the side."""
    label = fold(re.split(r"\d", line.text, maxsplit=1)[0])
    labels = (each for each in (label, f"{fold(before)} {label}") if len(each.split()) <= 4)
    is_labelled = any(DEADLINE.search(each) or AMOUNT_LABEL.search(each) for each in labels)
    return bool(is_labelled and not line.link_share and re.search(r"\d", line.text))


def _is_navigation(line: Line) -> bool:
    """A breadcrumb trail or a row of page numbers that no markup names."""
    if not line.link_share or "table" in line.box.roles or line.size > 200:
        return False
    return bool(_PAGER.fullmatch(fold(line.text)) or _TRAIL.fullmatch(line.text))


def _names(element: HtmlElement) -> str:
    return words_of_name(" ".join(element.get(name, "") for name in ("class", "id", "aria-label"))[:300])
