"""What a node says about where to look it up."""

from collections.abc import Iterable
from typing import Any

from graph_explorer import Context, Subject, parsers


def family(node: Subject, ctx: Context) -> str:
    return ctx.types[node.type].family


def field_values(node: Subject, *fields: str) -> list[str]:
    held: list[Any] = [node.metadata.get(field) for field in fields]
    values = [each for value in held for each in (value if isinstance(value, list) else [value])]
    return [text for each in values if each is not None and (text := str(each).strip())]


def field_text(node: Subject, *fields: str) -> str:
    return next(iter(field_values(node, *fields)), "")


def country_of(node: Subject) -> str:
    """The ISO 3166 code of the country of registration, the text itself if it names no known place, or ""."""
    return parsers.register_of(field_text(node, "jurisdiction")).partition("-")[0]


def register_number(node: Subject, ctx: Context, country: str) -> str:
    """The node's number without padding or labels, unless the node is registered in another country."""
    written = field_text(node, ctx.types[node.type].registry_field or "registry_number").removesuffix(".0")
    is_here = country_of(node) in (country, "")
    return parsers.number_in_register(parsers.plain_number(written), country) if is_here else ""


def is_surely(node: Subject, names: Iterable[str]) -> bool:
    """A number with no jurisdiction could be that of another country's register, so a name has to agree too."""
    if country_of(node) or not any(map(str.isalpha, node.label)):
        return True
    own = [
        set(parsers.organization_name(each).sorted_keys.split())
        for each in (node.label, *field_values(node, "aliases"))
    ]
    registered = [set(parsers.organization_name(each).sorted_keys.split()) for each in names]
    return any(a and b and (a <= b or b <= a) for a in own for b in registered)
