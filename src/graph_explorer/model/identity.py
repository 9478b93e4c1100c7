"""Working out which node a `Ref` names."""

from dataclasses import dataclass

from graph_explorer.messages import message
from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.normalise import (
    MAX_VALUE_CHARS,
    NORMALISERS,
    absolute_url,
    normalise_text,
    split_account,
    trim_pasted,
)
from graph_explorer.model.types import NodeType
from graph_explorer.model.url_keys import url_key

MAX_LABEL_CHARS = 300


@dataclass(slots=True)  # a frozen one takes four times as long to make
class Identity:
    """Two mentions are one node when `family` and `key` are equal."""

    family: str
    key: str
    type: str
    label: str
    fields: dict[str, str]  # the value that was mentioned, as metadata


def identify(ref: Ref, node_type: NodeType, scope: str) -> Identity:
    """`scope` says where the node was found. It keeps namesakes from different places apart."""
    return identify_value(ref.value, node_type, scope, ref.local_key, ref.key)


def identify_value(
    value: str, node_type: NodeType, scope: str = "", local_key: str | None = None, own_key: str | None = None
) -> Identity:
    """Takes the parts of a `Ref`, which is slow to make for each cell of a table."""
    if len(value) > MAX_VALUE_CHARS:
        raise InputError(message("value.too_long", length=len(value), limit=MAX_VALUE_CHARS))
    if node_type.natural_key is None:
        label = normalise_text(value)
        local = f"in:{scope}:{label.casefold() if local_key is None else local_key}"
        key, fields = local if own_key is None else f"key:{own_key}", {node_type.value_field: label}
    else:
        key, label, fields = _natural_identity(trim_pasted(value), node_type)
    return Identity(node_type.family, key, node_type.name, shorten_label(label), fields)


def shorten_label(label: str) -> str:
    return label if len(label) <= MAX_LABEL_CHARS else label[: MAX_LABEL_CHARS - 1] + "…"


def _natural_identity(value: str, node_type: NodeType) -> tuple[str, str, dict[str, str]]:
    assert node_type.natural_key is not None
    key = NORMALISERS[node_type.natural_key](value)
    match node_type.natural_key:
        case "url":  # the key drops tracking parameters and session ids, but the address is fetched as given
            key = url_key(key)
            return key, key, {node_type.value_field: absolute_url(value)}
        case "text":
            return key.casefold(), key, {node_type.value_field: value.strip()}
        case "account":
            platform, handle = split_account(value)
            fields = {"platform": platform, node_type.value_field: handle, "url": value if "://" in value else ""}
            label = f"{platform}:{handle}" if platform and handle else platform or f"@{handle}"
            return key, label, {name: text for name, text in fields.items() if text}
    return key, key, {node_type.value_field: key}
