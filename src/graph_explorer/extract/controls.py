"""What form controls show and hold. A `dom` capture has their state in their attributes."""

from lxml.html import HtmlElement

_SHOWS_NO_VALUE = frozenset(
    {"hidden", "password", "checkbox", "radio", "submit", "reset", "button", "image", "file", "range", "color"}
)


def shown_in(control: HtmlElement) -> list[HtmlElement | str] | None:
    """The text in a box, or the chosen option of a drop-down list. None for a list that shows all of its options."""
    if control.tag == "input":
        return [] if control.get("type", "").lower() in _SHOWS_NO_VALUE else [control.get("value", "")]
    if "multiple" in control.attrib or control.get("size", "1").strip() not in ("", "0", "1"):
        return None
    return [*_chosen(control)]


def value_of(element: HtmlElement) -> str | None:
    """As the `value` property gives it, also for the controls that have no such attribute."""
    if element.tag == "select":
        return next(map(value_of, _chosen(element)), None)
    if element.tag == "textarea" or (element.tag == "option" and "value" not in element.attrib):
        return str(element.text_content())
    value: str | None = element.get("value")
    return value


def _chosen(select: HtmlElement) -> list[HtmlElement]:
    marked = list(select.xpath(".//option[@selected]"))
    return marked if "multiple" in select.attrib else marked[-1:] or select.xpath("(.//option[not(@disabled)])[1]")
