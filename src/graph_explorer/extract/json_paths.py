"""JMESPath, with functions for the JSON and HTML that sites keep inside strings."""

import html
from typing import Any

import jmespath
from jmespath.functions import Functions, signature
from lxml.html import HtmlElement

from graph_explorer.extract.documents import element_text, parse_html
from graph_explorer.extract.json_text import parse_json
from graph_explorer.extract.selectors import check_css, select_css


class TextFunctions(Functions):
    """Each gives null for what is not text, as a missing key does."""

    @signature({"types": []})
    def _func_from_json(self, text: Any) -> Any:
        try:
            return parse_json(text) if isinstance(text, str) else None
        except ValueError:
            return None

    @signature({"types": []}, {"types": ["string"]})
    def _func_from_html(self, text: Any, css: str) -> list[str] | None:
        if not isinstance(text, str):
            return None
        check_css(css)
        matches = select_css(parse_html(f"<body>{text}".encode()), css)
        return [element_text(each) if isinstance(each, HtmlElement) else str(each) for each in matches]

    @signature({"types": []})
    def _func_unescape(self, text: Any) -> str | None:
        return html.unescape(text) if isinstance(text, str) else None


_OPTIONS = jmespath.Options(custom_functions=TextFunctions())


def search_json(path: str, data: Any) -> Any:
    return jmespath.search(path, data, _OPTIONS)
