"""Checks of the small languages inside types.yaml: CSS, XPath, regular expressions, JMESPath and dotted paths."""

import re
from typing import Any

import jmespath
import regex as timed_re
from jmespath.exceptions import JMESPathError

from graph_explorer.extract.json_paths import TextFunctions
from graph_explorer.extract.selectors import SelectorError, check_css, check_xpath, is_xpath
from graph_explorer.messages import message
from graph_explorer.model.errors import suggestion
from graph_explorer.recipes.language.entries import YamlEntry


def css(entry: YamlEntry) -> str:
    text = entry.selector()
    if text[0] in "“”‘’":
        entry.fail(message("selector.typographic_quotes", text=text))
    try:
        check_css(text)
    except SelectorError as error:
        entry.fail(message("selector.invalid_css", text=text, reason=error))
    return text


def xpath(entry: YamlEntry) -> str:
    text = entry.selector()
    try:
        check_xpath(text)
    except SelectorError as error:
        entry.fail(message("selector.invalid_xpath", text=text, reason=error))
    return text


def selector(entry: YamlEntry) -> str:
    return xpath(entry) if is_xpath(entry.selector()) else css(entry)


def regex(entry: YamlEntry) -> str:
    text = entry.text()
    if "\b" in text:
        entry.fail(message("selector.backspace_in_regex"))
    try:
        re.compile(text)  # the documented syntax
        timed_re.compile(text)
    except (re.error, timed_re.error, OverflowError) as error:
        entry.fail(message("selector.invalid_regex", text=text, reason=error))
    return text


def template(entry: YamlEntry, pattern: str) -> str:
    try:
        re.compile(pattern).sub(entry.text(), "")
    except (re.error, IndexError) as error:
        entry.fail(message("selector.invalid_template", text=entry.text(), reason=error))
    return entry.text()


def json_path(entry: YamlEntry) -> str:
    text = entry.text().strip()
    try:
        tree = jmespath.compile(text).parsed
    except JMESPathError as error:
        reason = str(error).splitlines()[0].rstrip(":.")
        entry.fail(message("selector.invalid_jmespath", text=text, reason=reason))
    _check_functions(entry, tree)
    return text


def _check_functions(entry: YamlEntry, tree: Any) -> None:
    known = TextFunctions.FUNCTION_TABLE
    if isinstance(tree, dict):
        if tree["type"] == "function_expression" and tree["value"] not in known:
            entry.fail(message("selector.unknown_function", name=tree["value"]), suggestion(tree["value"], known))
        for child in tree["children"]:
            _check_functions(entry, child)


def dotted_path(entry: YamlEntry) -> str:
    text = entry.text().strip()
    if not re.fullmatch(r"[^.\s\[\]]+(\.[^.\s\[\]]+)*", text):
        entry.fail(message("selector.invalid_path", text=text))
    return text


def locale(entry: YamlEntry) -> str:
    text = entry.text().replace("_", "-")
    if not re.fullmatch(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,4}){0,2}", text):
        entry.fail(message("types.invalid_locale", text=text))
    return text
