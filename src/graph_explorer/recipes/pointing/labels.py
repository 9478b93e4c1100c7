"""Finding a value by the label beside it, such as "Born", wherever a page puts that line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text, text_lines
from graph_explorer.recipes.pointing.headings import lasting_words, names_the_page, varies
from graph_explorer.recipes.pointing.marks import Basis, Candidate, ancestors_within, select, tag_of

_MAX_CHARS = 40
_LABEL_TAGS = frozenset({"dt", "th", "label"})
_LABEL_CLASS = re.compile(r"(?i)label\b")
HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_BOLD = frozenset({"b", "strong"})
_INLINE = _BOLD | {"span", "em", "i", "label"}
_COLONS = (":", "：")
_STARTS_WITH_LABEL = re.compile(r'[^\W\d_][^:："\d]{0,38}(?::(?=\s|$)|：)')
_NO_BREAK = "\xa0"


class LabelledLine(NamedTuple):
    """A value that has no element of its own, as in `<b>City:</b> Madrid`."""

    label: str
    value: str
    selector: str
    regex: str | None  # removes the label from what the selector gives
    after: HtmlElement  # the element that the value's text follows, or the one that it opens
    is_whole: bool = False  # the line is all of its element


def by_label(element: HtmlElement, scope: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[Candidate]:
    """XPaths that reach the element from its label. `peers` are other pages, which show what is a label."""
    values = [element, *ancestors_within(element, scope)[:3]]
    for depth, value in enumerate(values):
        if "*" in map(tag_of, values[: depth + 1]) or value.getparent() is None:
            return
        inside = "".join(f"/{each.tag}" for each in reversed(values[:depth]))
        if scope.tag == "tr" and value.getparent() is scope:  # the cell before it is that row's data
            yield from (Candidate(cell + inside, Basis.NAME) for cell in _by_column_heading(value))
            return
        label = value.getprevious()
        if before := _plain(value.getparent().text if label is None else label.tail):
            if before.endswith(_COLONS) and _is_quotable(before):
                step = f'//text()[normalize-space()="{before}"]/following-sibling::*[1][self::{value.tag}]'
                yield Candidate(step + inside, Basis.NAME)
            if before not in _COLONS:
                continue
        for label in _labels_before(value):
            if tag_of(label) == "*" or _repeats(label, element):
                continue
            # The value is looked for only as far as the next label, so a page that lacks it gives nothing.
            steps = [f"{value.tag}[1]" if label.tag == value.tag else _before_next(label, value)]
            if not depth and label.tag in _INLINE and value.tag in ("a", "span", "time"):
                steps.insert(0, _rest_of_line(label))  # another page may have plain text where this one has a link
            for found, basis in _label_steps(label, peers if scope.getparent() is None else ()):
                yield from (Candidate(f"{found}/following-sibling::{step}{inside}", basis) for step in steps)


def _labels_before(value: HtmlElement) -> list[HtmlElement]:
    """The element before the value, and the heading of a section whose first lines come between."""
    before = list(islice(value.itersiblings(preceding=True), 3))
    return (
        before[:1]
        if not before or before[0].tag in HEADINGS
        else [before[0], *[each for each in before if each.tag in HEADINGS][:1]]
    )


def _before_next(label: HtmlElement, value: HtmlElement) -> str:
    return f"*[self::{value.tag} or self::{label.tag}][1][self::{value.tag}]"


def _rest_of_line(label: HtmlElement) -> str:
    return f"node()[{_text_of(label.getparent())} or self::br][1][not({_another_label(label)})]"


def _another_label(label: HtmlElement) -> str:
    """A `span` is also what many values are in, so there only its colon makes it a label."""
    return 'self::span[contains(., ":")]' if label.tag == "span" else f"self::{label.tag}"


def label_of(element: HtmlElement) -> str:
    """The words of the element's label or of its column's heading, if it clearly has one."""
    for value in [element, *element.iterancestors()][:4]:
        if (heading := _column_heading(value)) is not None:
            return bare(element_text(heading))
        label, parent = value.getprevious(), value.getparent()
        before = "" if parent is None else _plain(parent.text if label is None else label.tail)
        if before and before not in _COLONS:
            return bare(before) if before.endswith(_COLONS) and _is_quotable(before) else ""
        if label is not None and (text := element_text(label)):
            return bare(text) if len(text) <= _MAX_CHARS and _is_label(label) else ""
    return ""


def bare(label: str) -> str:
    return " ".join(label.split()).rstrip(":： ")


def labelled_lines(element: HtmlElement, *, bold_too: bool = False) -> list[LabelledLine]:
    """The values in the element's own text that follow a label. `bold_too` takes bold words with no colon for one."""
    if tag_of(element) == "*":
        return []
    labels = [each for each in element if _is_inline_label(each) or (bold_too and _opens_line_in_bold(each))]
    lines = [*filter(None, map(_after_label, labels)), *_in_plain_text(element)]
    if len(lines) != 1 or labels[1:] or len(text_lines(element)) > 1 or element.find("br") is not None:
        return lines
    whole, (line,) = element_text(element), lines
    if not (start := re.match(rf"{re.escape(line.label)}\s*[:：]?", whole)):
        return lines
    # The element is one line, so all of it after the label is the value, with any links in it.
    spelled, tag = start[0].strip(), element.tag
    if labels and not spelled.endswith(_COLONS):  # else "Name" would also find "Name of agent"
        selector = f'//{tag}[{labels[0].tag}[1][{_text_of(labels[0])}="{spelled}"]]'
    else:
        test = f'[starts-with({_text_of(element)}, "{spelled}")]'
        selector = f"//{tag}{test}" + ("" if tag == "p" else f"[not(.//{tag}{test})]")
    return [
        LabelledLine(line.label, whole[len(spelled) :].strip(), selector, _without_label(spelled), line.after, True)
    ]


def _is_inline_label(element: HtmlElement) -> bool:
    return tag_of(element) != "*" and _is_label(element) and _is_quotable(element_text(element))


def _opens_line_in_bold(element: HtmlElement) -> bool:
    if element.tag not in _BOLD or not _is_quotable(text := element_text(element)) or re.search(r"\d", text):
        return False
    before = element.getprevious()
    return not _plain(element.getparent().text) if before is None else before.tag == "br" and not _plain(before.tail)


def _after_label(label: HtmlElement) -> LabelledLine | None:
    text, value = element_text(label), _plain(label.tail)
    if not value.strip(":： "):
        return None
    selector = f'//{label.tag}[{_text_of(label)}="{text}"]/following-sibling::{_rest_of_line(label)}'
    regex = r"^[:：\s]*(.+)" if value[0] in _COLONS else None
    return LabelledLine(bare(text), value.lstrip(":： "), selector, regex, label)


def _in_plain_text(element: HtmlElement) -> Iterator[LabelledLine]:
    for after in (element, *element.iterchildren("br")):
        text = _plain(element.text if after is element else after.tail)
        if (start := _STARTS_WITH_LABEL.match(text)) and start[0] != text and len(start[0].split()) <= 4:
            selector = f'//{element.tag}/text()[starts-with({_text_of(element)}, "{start[0]}")]'
            yield LabelledLine(bare(start[0]), text[start.end() :].strip(), selector, _without_label(start[0]), after)


def _without_label(label: str) -> str:
    return "^" + re.escape(label).replace("\\ ", " ") + r"\s*(.+)"


def _label_steps(label: HtmlElement, peers: Sequence[HtmlElement]) -> Iterator[tuple[str, Basis]]:
    text, is_clear = element_text(label), _is_label(label)
    if not text or '"' in text or not (is_clear or label.tag in HEADINGS or len(label.getparent()) == 2):
        return
    exact, is_short = f'//{label.tag}[{_text_of(label)}="{text}"]', len(text) <= _MAX_CHARS
    is_heading = label.tag in HEADINGS or (label.tag not in _LABEL_TAGS and names_the_page(label))
    if (
        is_short
        and any(select(peer, exact) for peer in peers)
        and (not is_heading or _is_on_most(exact, peers) or not varies(label))
    ):
        yield exact, Basis.NAME if is_clear or _is_on_most(exact, peers) else Basis.GUESS
    elif is_heading and (words := lasting_words(label, peers)):
        test = "starts-with" if text.startswith(words) else "contains"
        yield f'//{label.tag}[{test}({_text_of(label)}, "{words}")]', Basis.NAME if peers else Basis.GUESS
    elif is_short and is_clear and not is_heading:
        yield exact, Basis.NAME
    elif is_short and _is_one_of_several(label) and not (is_heading and (peers or varies(label))):
        yield exact, Basis.GUESS


def _repeats(label: HtmlElement, value: HtmlElement) -> bool:
    """A text that repeats the value changes with it."""
    return len(text := element_text(value)) > 3 and text in element_text(label)


def _is_on_most(selector: str, peers: Sequence[HtmlElement]) -> bool:
    return 2 * sum(bool(select(peer, selector)) for peer in peers) >= len(peers)


def _is_one_of_several(label: HtmlElement) -> bool:
    """Whether it looks like a label because the page repeats the pattern: a short text, and then its value."""
    parent = label.getparent()
    if re.search(r"\d", element_text(label)):
        return False
    if label.tag in HEADINGS:
        return len(parent.findall(label.tag)) > 1 or len(parent) == 2
    shape = [each.tag for each in parent]
    return any(
        [part.tag for part in each] == shape
        for each in parent.xpath("preceding-sibling::*[1] | following-sibling::*[1]")
    )


def _column_heading(cell: HtmlElement) -> HtmlElement | None:
    if cell.tag not in ("td", "th") or (row := cell.getparent()) is None:
        return None
    headings = row.xpath("(ancestor::table[1]/*/tr[not(td) or parent::thead])[1][not(*[@colspan > 1])]/*")
    return headings[row.index(cell)] if len(headings) == len(row) > 1 and cell not in headings else None


def _by_column_heading(cell: HtmlElement) -> Iterator[str]:
    heading = _column_heading(cell)
    if heading is not None and _is_quotable(text := element_text(heading)):
        found = f'../*/tr[1]/{heading.tag}[{_text_of(heading)}="{text}"]'
        yield f"./*[count(../{found}/preceding-sibling::*) + 1][self::{cell.tag}][../{found}]"


def _is_label(element: HtmlElement) -> bool:
    has_colon = element_text(element).endswith(_COLONS) or _plain(element.tail).startswith(_COLONS)
    return element.tag in _LABEL_TAGS or has_colon or bool(_LABEL_CLASS.search(element.get("class", "")))


def _is_quotable(text: str) -> bool:
    return 0 < len(text) <= _MAX_CHARS and '"' not in text


def _text_of(element: HtmlElement) -> str:
    """XPath for a node's text. XPath does not count a no-break space as white space."""
    has_no_break = _NO_BREAK in element.text_content()
    return f'normalize-space(translate(., "{_NO_BREAK}", " "))' if has_no_break else "normalize-space()"


def _plain(text: str | None) -> str:
    return " ".join((text or "").split())
