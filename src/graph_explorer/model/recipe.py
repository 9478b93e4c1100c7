"""The part of a type that says how to read its pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from graph_explorer.model.lookup import Lookup
from graph_explorer.model.requests import Step

Conversion = Literal["date", "number", "url", "email", "phone"]

ABOUT = "about"  # the relation from a page to the entity that it describes
AUTO_KEY = "auto"
FOLLOW_FILE = "file"
DEFAULT_MAX_PAGES = 200


@dataclass(frozen=True, kw_only=True)
class Rule:
    """One way to read a field: where its values are, how they are cleaned, and what they become."""

    css: str | None = None
    xpath: str | None = None
    attr: str | None = None
    visible: bool = False
    without: str | None = None  # CSS for the inner elements whose text is left out
    response: str | None = None  # an address pattern
    json: str | None = None  # JMESPath
    structured: str | None = None  # a dotted path
    many: bool = False
    optional: bool = False  # no warning when nothing matches
    required: bool = False  # a record with no value for this field is left out

    mask: str | None = None  # a regex for text that the site shows in place of a value
    regex: str | None = None
    template: str | None = None  # the value, written with the regex's groups
    convert: Conversion | None = None
    locale: str | None = None  # how the site writes dates, numbers and phones, such as "en-GB"
    volatile: bool = False

    fields: "tuple[Field, ...]" = ()
    key: tuple[str, ...] = ()
    auto_key: bool = False
    node: str | None = None
    relation: str | None = None
    reverse: bool = False  # the link runs from the record's node, as from a shareholder to the company
    platform: str | None = None
    follow: str | None = None  # a type's name, or FOLLOW_FILE

    @property
    def selector(self) -> str | None:
        """As steps spell it: XPath starts with / ./ or (."""
        if self.xpath is None:
            return self.css
        return self.xpath if self.xpath.startswith(("/", "./", "(")) else f"({self.xpath})"


@dataclass(frozen=True)
class Field:
    """The first of `rules` that gives a value is used."""

    name: str
    rules: tuple[Rule, ...]

    @property
    def many(self) -> bool:
        return self.rules[0].many

    @property
    def optional(self) -> bool:
        return any(rule.optional for rule in self.rules)


@dataclass(frozen=True)
class Gap:
    """A sign that a page does not show everything: `field` gives a value, or it gives none."""

    field: Field
    when_present: bool
    reason: str


@dataclass(frozen=True)
class About:
    """The entity that a page describes. `name` and `key` are fields of the page, and `url` is its address."""

    node: str
    name: str
    key: tuple[str, ...] = ()
    fields: tuple[tuple[str, str], ...] = ()  # each field of the entity, with the field of the page that fills it
    address_regex: str | None = None  # cuts the key out of the page's address
    address_template: str | None = None


@dataclass(frozen=True, kw_only=True)
class Recipe:
    about: About | None = None
    match: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    fields: tuple[Field, ...] = ()
    incomplete_if: tuple[Gap, ...] = ()
    next_page: Field | None = None
    max_pages: int = DEFAULT_MAX_PAGES
    lookups: tuple[Lookup, ...] = ()


def all_rules(fields: tuple[Field, ...]) -> Iterator[Rule]:
    """Those of the fields of records too."""
    for field in fields:
        for rule in field.rules:
            yield rule
            yield from all_rules(rule.fields)


def address_matches(pattern: str, url: str) -> bool:
    """Only * is special, since ? and [ are common in addresses."""
    first, *pieces = pattern.split("*")
    if not pieces:
        return url == first
    last = pieces.pop()
    position, end = len(first), len(url) - len(last)
    if position > end or not url.startswith(first) or not url.endswith(last):
        return False
    for piece in pieces:
        position = url.find(piece, position, end)
        if position < 0:
            return False
        position += len(piece)
    return True
