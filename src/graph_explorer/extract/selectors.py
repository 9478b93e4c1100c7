"""CSS and XPath over a parsed page or one of its records."""

import re
from functools import lru_cache
from typing import Any, TypeAlias

import regex
from cssselect import SelectorError as CssError
from lxml import etree
from lxml.html import HtmlElement

from graph_explorer.extract.css import EXTENSIONS, css_to_xpath
from graph_explorer.extract.documents import FRAME
from graph_explorer.extract.xpath_regex import FUNCTIONS, NAMESPACE, REGEX_S
from graph_explorer.messages import message

_NAMESPACES = {"re": NAMESPACE}
_BESIDE_A_WRAPPER = etree.XPath("boolean(../*[1]/@shadowrootmode | ../@shadowrootmode)")
_STRING = r"\"[^\"]*\"|'[^']*'"
_XPATH_FUNCTIONS = frozenset(
    "last position count id local-name namespace-uri name string concat starts-with contains substring-before "  # noqa: SIM905
    "substring-after substring string-length normalize-space translate boolean not true false lang number sum floor "
    "ceiling round text node comment processing-instruction and or div mod test match replace".split()
)

Match: TypeAlias = HtmlElement | str | float | bool


class SelectorError(ValueError):
    """Its text gives only the reason. The caller adds which selector failed."""


class SlowRegexError(SelectorError):
    def __init__(self) -> None:
        super().__init__(message("conversion.slow_regex", seconds=REGEX_S))


def is_xpath(selector: str) -> bool:
    return selector.startswith(("/", "./", "(", "..", "@")) or selector == "."


def check_css(css: str) -> None:
    try:
        _compiled_css(css, "descendant::")(etree.Element("html"))
    except (CssError, etree.XPathError, ValueError, RecursionError) as error:
        raise SelectorError(str(error).rstrip(".")) from error


def check_xpath(xpath: str) -> None:
    # libxml2 notices an unknown function only when it reaches the call.
    for name in re.findall(r"([a-zA-Z][\w-]*)\s*\(", re.sub(_STRING, "", xpath)):
        if name not in _XPATH_FUNCTIONS:
            raise SelectorError(message("conversion.unknown_function", name=name))
    try:
        _compiled_xpath(xpath)(etree.Element("html"))
    except (etree.XPathError, ValueError, regex.error, TypeError, TimeoutError) as error:
        raise SelectorError(str(error).rstrip(".")) from error


def select_css(element: HtmlElement, css: str, *, or_self: bool = True) -> list[Match]:
    """The matches inside `element`; when there is none, `element` itself may match."""
    wrappers = _has_wrappers(element)
    if element.getparent() is None or ":scope" in css or css.startswith((">", "+", "~")):
        return _run(_compiled_css(css, "descendant-or-self::", wrappers), element)
    inside = _run(_compiled_css(css, "descendant::", wrappers), element)
    return _run(_compiled_css(css, "self::", wrappers), element) if or_self and not inside else inside


def _has_wrappers(element: HtmlElement) -> bool:
    """Whether a shadow root or a frame is inside it, or it is a child of a shadow host."""
    return next(element.iter("template", FRAME), None) is not None or bool(_BESIDE_A_WRAPPER(element))


def select_xpath(element: HtmlElement, xpath: str) -> list[Match]:
    """Inside a record, // means within that record, so that no record takes another's value."""
    if element.getparent() is not None:
        xpath = re.sub(rf"({_STRING})|(^|[(|,])\s*//", lambda found: found[1] or f"{found[2]}.//", xpath)
    return _run(_compiled_xpath(xpath), element)


def _run(path: etree.XPath, element: HtmlElement) -> list[Match]:
    try:
        result: Any = path(element)
    except TimeoutError as error:
        raise SlowRegexError from error
    except (etree.XPathError, regex.error, TypeError) as error:
        raise SelectorError(str(error)) from error
    return result if isinstance(result, list) else [result]


@lru_cache(maxsize=1024)
def _compiled_css(css: str, axis: str, has_wrappers: bool = False) -> etree.XPath:
    scoped = f":scope {css}" if css.startswith((">", "+", "~")) else css
    return _compiled_xpath(css_to_xpath(scoped, axis, has_wrappers=has_wrappers))


@lru_cache(maxsize=1024)
def _compiled_xpath(xpath: str) -> etree.XPath:
    return etree.XPath(xpath, namespaces=_NAMESPACES, extensions=EXTENSIONS | FUNCTIONS, regexp=False)
