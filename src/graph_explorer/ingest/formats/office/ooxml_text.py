"""The text of one XML part of a Word, Excel or PowerPoint file."""

from typing import Any

from lxml import etree

from graph_explorer.ingest.content import remark
from graph_explorer.ingest.formats.office.markup import take_paragraphs

_CHARACTERS = {"{*}tab": " ", "{*}ptab": " ", "{*}br": "\n", "{*}cr": "\n", "{*}noBreakHyphen": "-"}
_TEXT = ("{*}t", "{*}delText", "{*}text", *_CHARACTERS)
_PARAGRAPHS = ("{*}p", "{*}text")


def part_text(root: Any, authors: dict[str, str]) -> str:
    """The text as it stands, then what tracked changes deleted from it. `authors` names those who commented, by id."""
    # A fallback repeats its neighbour for older programs, and a paragraph's properties list its tab stops.
    etree.strip_elements(root, "{*}Fallback", "{*}pPr", "{*}moveFrom", "{*}rPh")
    for tag, character in _CHARACTERS.items():
        for element in root.iter(tag):
            element.text = character
    authors = authors | {str(number): each.text for number, each in enumerate(root.iterfind("{*}authors/*"))}
    remarks = _take_deletions(root)
    remarks += dict.fromkeys(each.text for each in root.iterfind(".//{*}strCache/{*}pt/{*}v"))  # a chart's labels
    if etree.QName(root).localname in ("sldLayout", "sldMaster"):
        for shape in root.xpath("//*[local-name() = 'sp'][.//*[local-name() = 'ph'][not(@type = 'ftr')]]"):
            shape.clear()  # a prompt such as "Click to edit the title"
    for comment in list(root.iter("{*}comment", "{*}cm")):
        author = _attribute(comment, "author") or authors.get(comment.get("authorId"))
        remarks.append(remark("Comment", author, take_paragraphs(comment, _paragraph_text, _PARAGRAPHS)))
    return "\n".join(filter(None, [take_paragraphs(root, _paragraph_text, _PARAGRAPHS), *remarks]))


def _take_deletions(root: Any) -> list[str]:
    deletions: list[tuple[str | None, list[str]]] = []
    previous = None
    for element in list(root.iter("{*}del")):
        if previous is None or element.getprevious() is not previous:  # Word cuts a deletion up, even within a word
            deletions.append((_attribute(element, "author"), []))
        deletions[-1][1].append(_paragraph_text(element))
        element.clear()
        previous = element
    return [remark("Deleted", author, "".join(texts)) for author, texts in deletions]


def _paragraph_text(paragraph: Any) -> str:
    return "".join(each.text or "" for each in paragraph.iter("{*}p", *_TEXT))


def _attribute(element: Any, name: str) -> str | None:
    return next((value for key, value in element.items() if key.endswith("}" + name)), None)
