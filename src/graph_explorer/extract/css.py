"""CSS as XPath, with two forms that browsers take and the library does not: `.a:first-of-type` and `:not(a, b)`."""

import re
from collections.abc import Callable
from typing import Any

from cssselect.parser import Element
from cssselect.xpath import XPathExpr
from parsel.csstranslator import HTMLTranslator

_OWN_TAG = "gx-own-tag"
_SIBLING_COUNT = re.compile(rf"count\((preceding|following)-sibling::{_OWN_TAG}\)")
_NEGATION = re.compile(r"""("[^"]*"|'[^']*')|:not\(((?:"[^"]*"|'[^']*'|[^()"'])*)\)""")
_ALTERNATIVE = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,])+""")
# What a `dom` capture adds among an element's children, and a browser does not count.
WRAPPER = "@shadowrootmode or @data-gx-adopted or self::gx-frame"
_SIBLINGS = re.compile(r"""("[^"]*"|'[^']*')|(?:preceding|following)-sibling::\*""")
_HOST_AND_ROOT = "*[1]/ancestor-or-self::*[position() = 2 or (position() = 1 and @shadowrootmode)]"


def _like_siblings(context: Any, side: str) -> int:
    element = context.context_node
    return sum(1 for _ in element.itersiblings(element.tag, preceding=side == "preceding"))


EXTENSIONS: Any = {(None, "like-siblings"): _like_siblings}


def _for_any_tag(translate: Callable[..., XPathExpr]) -> Callable[..., XPathExpr]:
    def translated(translator: HTMLTranslator, xpath: XPathExpr, *arguments: Any) -> XPathExpr:
        if xpath.element != "*":
            return translate(translator, xpath, *arguments)
        xpath.element = _OWN_TAG
        xpath = translate(translator, xpath, *arguments)
        xpath.element, xpath.condition = "*", _SIBLING_COUNT.sub(r"like-siblings('\1')", xpath.condition)
        return xpath

    return translated


class _Translator(HTMLTranslator):
    xpath_first_of_type_pseudo = _for_any_tag(HTMLTranslator.xpath_first_of_type_pseudo)
    xpath_last_of_type_pseudo = _for_any_tag(HTMLTranslator.xpath_last_of_type_pseudo)
    xpath_only_of_type_pseudo = _for_any_tag(HTMLTranslator.xpath_only_of_type_pseudo)
    xpath_nth_of_type_function = _for_any_tag(HTMLTranslator.xpath_nth_of_type_function)
    xpath_nth_last_of_type_function = _for_any_tag(HTMLTranslator.xpath_nth_last_of_type_function)


class _ShadowTranslator(_Translator):
    """The elements at the top of a shadow root are children of its host too."""

    def xpath_element(self, selector: Element) -> Any:
        xpath = super().xpath_element(selector)
        return xpath.add_condition("not(@shadowrootmode)") if xpath.element == "*" else xpath

    def xpath_child_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        return left.join(f"/{_HOST_AND_ROOT}/", right)

    def xpath_relation_child_combinator(self, right: XPathExpr) -> str:
        return f"{_HOST_AND_ROOT}/{right}"


def css_to_xpath(css: str, axis: str, *, has_wrappers: bool = False) -> str:
    """`has_wrappers` gives a slower path that sees through the elements that a `dom` capture adds."""
    css = _NEGATION.sub(_one_negation_each, css)
    if not has_wrappers:
        return _Translator().css_to_xpath(css, prefix=axis)
    xpath = _ShadowTranslator().css_to_xpath(css, prefix=axis)
    return _SIBLINGS.sub(lambda found: found[1] or f"{found[0]}[not({WRAPPER})]", xpath)


def _one_negation_each(found: re.Match[str]) -> str:
    alternatives = _ALTERNATIVE.findall(found[2] or "")
    return "".join(f":not({each.strip()})" for each in alternatives) or found[0]
