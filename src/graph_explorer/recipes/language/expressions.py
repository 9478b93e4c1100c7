"""Checks of the small languages inside types.yaml: CSS, XPath, regular expressions, JMESPath and dotted paths."""

import re
from typing import Any

import jmespath
import regex as timed_re
from jmespath.exceptions import JMESPathError

from graph_explorer.extract.json_paths import TextFunctions
from graph_explorer.extract.selectors import SelectorError, check_css, check_xpath, is_xpath
from graph_explorer.model.errors import did_you_mean
from graph_explorer.recipes.language.entries import Entry


def css(entry: Entry) -> str:
    text = entry.selector()
    if text[0] in "“”‘’":
        entry.fail(f'{text} is in typographic quotes. Use plain ones: ".')
    try:
        check_css(text)
    except SelectorError as error:
        entry.fail(f"{text!r} is not a valid CSS selector: {error}. XPath must start with / ./ or (.")
    return text


def xpath(entry: Entry) -> str:
    text = entry.selector()
    try:
        check_xpath(text)
    except SelectorError as error:
        entry.fail(f"{text!r} is not valid XPath 1.0: {error}.")
    return text


def selector(entry: Entry) -> str:
    return xpath(entry) if is_xpath(entry.selector()) else css(entry)


def regex(entry: Entry) -> str:
    text = entry.text()
    if "\b" in text:
        entry.fail(r"In double quotes YAML reads \b as a backspace. Put the regex in single quotes.")
    try:
        re.compile(text)  # the documented syntax
        timed_re.compile(text)
    except (re.error, timed_re.error, OverflowError) as error:
        entry.fail(f"{text!r} is not a valid regular expression: {error}.")
    return text


def template(entry: Entry, pattern: str) -> str:
    try:
        re.compile(pattern).sub(entry.text(), "")
    except (re.error, IndexError) as error:
        entry.fail(rf"{entry.text()!r} does not fit its regex: {error}. Write a group as \1, in single quotes.")
    return entry.text()


def json_path(entry: Entry) -> str:
    text = entry.text().strip()
    try:
        tree = jmespath.compile(text).parsed
    except JMESPathError as error:
        reason = str(error).splitlines()[0].rstrip(":.")
        entry.fail(f"{text!r} is not valid JMESPath: {reason}. A name with - or @ in it needs double quotes.")
    _check_functions(entry, tree)
    return text


def _check_functions(entry: Entry, tree: Any) -> None:
    known = TextFunctions.FUNCTION_TABLE
    if isinstance(tree, dict):
        if tree["type"] == "function_expression" and tree["value"] not in known:
            entry.fail(f"JMESPath has no function {tree['value']!r}.{did_you_mean(tree['value'], known)}")
        for child in tree["children"]:
            _check_functions(entry, child)


def dotted_path(entry: Entry) -> str:
    text = entry.text().strip()
    if not re.fullmatch(r"[^.\s\[\]]+(\.[^.\s\[\]]+)*", text):
        entry.fail(f"{text!r} is not a path into structured data, such as Person.worksFor.name or og:title.")
    return text


def locale(entry: Entry) -> str:
    text = entry.text().replace("_", "-")
    if not re.fullmatch(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,4}){0,2}", text):
        entry.fail(f"{text!r} is not a locale, such as en-GB or es.")
    return text
