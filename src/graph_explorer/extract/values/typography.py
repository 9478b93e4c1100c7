"""Reading a value's text so that raised cents, footnote marks and struck-out prices do not run into it."""

import re
import unicodedata
from copy import deepcopy

from lxml.html import HtmlElement

from graph_explorer.extract.documents import RAISE, RAISED_DIGITS, element_text, hides_itself
from graph_explorer.model.recipe import Conversion

_CENTS = re.compile(rf"([$€£] ?\d+(?:,\d{{3}})*)([{RAISED_DIGITS}]{{2}})(?![{RAISED_DIGITS}])")
_RAISED_STYLE = re.compile(r"(?i)vertical-align\s*:\s*(super|top|text-top)")
_RAISED_CLASS = re.compile(r"(?i)(?<![a-z])(sup|superscript|cents?|fraction|decimals?)(?![a-z])")
_NOTE_CLASS = re.compile(r"(?i)footnote|noteref|(?<![a-z])(fn|fnref|ref|reference)(?![a-z])")
_NOTE_MARK = re.compile(r"\[[^\]]{1,30}\]|\(\w{1,2}\)|\w{1,2}\)|[a-j]|[*†‡§]+")
_NUMBERED_NOTES = re.compile(r"\d{1,3}([,–] ?\d{1,3})*")
_EDGE = "\ue000"  # stands for the start or the end of an element


def value_text(element: HtmlElement, conversion: Conversion, *, visible: bool) -> str:
    """Raised digits in a number become superscript characters, since they can be cents, a power or a footnote."""
    if len(element) == 0:
        return element_text(element, visible=visible)
    copy = deepcopy(element)
    for inner in list(copy.iterdescendants()):
        if copy not in inner.iterancestors() or (visible and hides_itself(inner)):  # gone with a note, or not read
            continue
        text = element_text(inner, visible=visible)
        if _is_struck(inner) or _is_note(inner, text, conversion):
            inner.clear(keep_tail=True)
        elif conversion == "number" and _is_raised(inner) and re.fullmatch(r"[^\w\s]?\d{1,3}", text):
            inner.clear(keep_tail=True)
            inner.text = text.translate(RAISE)
        elif conversion == "number":
            inner.text, inner.tail = _EDGE + (inner.text or ""), _EDGE + (inner.tail or "")
    marked = element_text(copy, visible=visible)
    # Digits in different elements are different numbers, except on a counter, which has an element for each digit.
    parted = re.sub(rf"(?<=\d\d){_EDGE}+(?=\d)|(?<=\d){_EDGE}+(?=\d\d)", " ", marked).replace(_EDGE, "")
    # A rule's regex reads this text before it is converted, and would stop at raised cents.
    parted = _CENTS.sub(lambda found: f"{found[1]}.{unicodedata.normalize('NFKC', found[2])}", parted)
    if conversion == "number" and not re.search(r"\d", parted):
        return element_text(element, visible=visible)
    return " ".join(parted.split()) or element_text(element, visible=visible)


def _is_struck(element: HtmlElement) -> bool:
    return element.tag in ("del", "s", "strike") or "line-through" in element.get("style", "")


def _is_raised(element: HtmlElement) -> bool:
    return (
        element.tag in ("sup", "sub", "small")
        or bool(_RAISED_STYLE.search(element.get("style", "")))
        or bool(_RAISED_CLASS.search(element.get("class", "")))
    )


def _is_note(element: HtmlElement, text: str, conversion: Conversion) -> bool:
    is_raised = element.tag in ("sup", "sub") or bool(_RAISED_STYLE.search(element.get("style", "")))
    if _NOTE_MARK.fullmatch(text):
        return is_raised or (text.startswith("[") and element.tag == "a")
    if not _NUMBERED_NOTES.fullmatch(text):
        return False
    if is_raised and (conversion != "number" or not text.isdigit() or element.find(".//a") is not None):
        return True
    is_named = bool(_NOTE_CLASS.search(f"{element.get('class', '')} {element.get('role', '')}"))
    links_to_note = element.tag == "a" and "#" in element.get("href", "")
    previous = element.getprevious()
    before = (element.getparent().text if previous is None else previous.tail) or ""
    return is_named or (links_to_note and (before[-1:].isdigit() or element.find(".//sup") is not None))
