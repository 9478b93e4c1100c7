"""From the text of a cell to the nodes that it names."""

import re
from urllib.parse import urlsplit

from graph_explorer.exchange.imports.tabular.headings import suggested
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity, identify_value
from graph_explorer.model.normalise import normalise_url
from graph_explorer.model.recognise import recognise
from graph_explorer.model.social import account_at
from graph_explorer.model.types import NodeType, Types

_BETWEEN_NAMES = re.compile(r"(?<!&amp);\s*")
_BETWEEN_VALUES = {
    **dict.fromkeys(("email", "domain", "ip"), re.compile(r"[\s;,|]+(?:(?:/|or|and)\s+)?")),
    "phone": re.compile(r"\s*(?:[;,|\n]| / )\s*"),
    "url": re.compile(r"\s*\n\s*|[\s;,|]*\s(?=https?://|www\.)|[;|](?=https?://)|[;,|]\s+"),
}
_LEGAL_FORM = re.compile(
    r"[\s,](ltd|limited|llc|llp|inc|corp|corporation|plc|gmbh|holdings?|group|(?-i:AG|SA|SL|BV|NV)|"
    r"s\.\s?[al]\.?(u\.?)?|s\.?r\.?l|s\.p\.a|b\.v|e\.v|& co)\.?$",
    re.IGNORECASE,
)


def is_company_name(name: str) -> bool:
    return _LEGAL_FORM.search(name[-20:]) is not None


def type_named(word: str, types: Types) -> NodeType | None:
    """The type that a file's own word for one means, such as `person`, `Company` or `e-mail`."""
    if word in types:
        return types[word]
    exact = next((each for each in types if each.name.casefold() == word.casefold()), None)
    meant = suggested(word) if len(word) < 30 else None
    return exact or (types[meant] if meant is not None and meant in types else None)


def split_values(text: str, node_type: NodeType) -> list[str]:
    """A cell may hold several addresses or numbers."""
    if node_type.natural_key == "email" and "<" in text:
        text = re.sub(r'(?:"[^"]*"|[^<>;,"])*<([^<>]*)>', r" \1 ", text[:2000])
    between = _BETWEEN_VALUES.get(node_type.natural_key or "")
    if between is None or not between.search(text):
        return [text]
    parts = [each for each in between.split(text) if each]
    is_one = len(parts) > 1 and node_type.natural_key != "phone" and not all("." in p or ":" in p for p in parts)
    return [text] if is_one or not parts else parts


def split_names(text: str) -> list[str]:
    """Only at semicolons: a comma may stand between a surname and a first name."""
    return [name for each in _BETWEEN_NAMES.split(text) if (name := each.strip())]


def natural_identity(value: str, node_type: NodeType, platform: str = "") -> Identity:
    """Raises InputError when the value is not one of this type."""
    match node_type.natural_key:
        case "url" if not value.startswith(("https://", "http://")) and recognise(value) in ("text", "Email", "Phone"):
            raise InputError(message("table.not_url", value=value))
        case "domain" if "/" in value:
            value = urlsplit(normalise_url(value)).hostname or value
        case "phone":
            value = value.removeprefix("'")
        case "account" if value.lower().startswith(("https://", "http://")):
            value = account_at(normalise_url(value)) or value
        case "account" if platform and ":" not in value:
            value = f"{'twitter' if platform == 'x' else platform}:{value}"
    return identify_value(value, node_type)


def fits(text: str, node_type: NodeType) -> bool:
    try:
        natural_identity(split_values(text, node_type)[0], node_type)
    except InputError:
        return False
    return True
