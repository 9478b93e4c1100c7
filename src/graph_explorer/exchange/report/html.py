"""A report as one HTML file that runs no script and loads nothing. The PDF is this file, printed."""

from base64 import b64encode
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from graph_explorer.exchange.report.document import Diagram, Document, Line, Span
from graph_explorer.exchange.report.wording import is_right_to_left, printable, shortened


def to_html(document: Document) -> str:
    anchors = document.anchors

    def spans(line: Line) -> Markup:
        return Markup("".join(_span(each, anchors) for each in line))

    return _environment().get_template("report.html").render(document=document, spans=spans)


def diagram_page(diagram: Diagram) -> str:
    """Returns a page that the diagram fills from side to side."""
    svg = _environment().get_template("diagram.svg").render(diagram=diagram, label="")
    return f'<!DOCTYPE html><body style="margin:0;line-height:0">{svg}'


def _span(span: Span, anchors: set[str]) -> str:
    text: str = escape(printable(span.text))
    text = f"<bdi>{text}</bdi>" if is_right_to_left(span.text) else text
    text = f'<a href="#{span.target}">{text}</a>' if span.target in anchors else text
    return f'<span class="{span.style}">{text}</span>' if span.style else text


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("graph_explorer.exchange.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "css_string": _css_string,
        "kind": lambda block: type(block).__name__,
        "base64": lambda data: b64encode(data).decode(),
    }
    return environment


def _css_string(text: str) -> Markup:
    escaped = "".join(sign if sign.isalnum() else f"\\{ord(sign):06x}" for sign in shortened(text, 80))
    return Markup(f'"{escaped}"')
