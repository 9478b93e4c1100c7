"""Deciding which node a value or a record names."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from graph_explorer.model.claims import Ref
from graph_explorer.model.recipe import About
from graph_explorer.model.types import NodeType, Types
from graph_explorer.recipes.reading.auto_keys import AutoKeys
from graph_explorer.recipes.reading.results import FieldItem, FieldResult, with_followed_fields
from graph_explorer.resolution.namesakes import Namesakes


class NodeRefs:
    """Serves one reading of one page."""

    def __init__(self, types: Types, page_url: str) -> None:
        self._types, self._page_url, self._namesakes = types, page_url, Namesakes()
        self._entity_field: tuple[FieldResult, Ref] | None = None

    def entity(self, about: About, naming: FieldResult, name: str, key: str) -> Ref | None:
        """The node that the page describes. `naming` is the field that gives its name."""
        node_type = self._types[about.node]
        if not name:
            return None
        entity = self._natural(node_type, {node_type.value_field: name}) or Ref(about.node, name, key=key)
        # That field may make such a node itself, as types did before `about` existed. The two are one node.
        for made in self.of(naming):
            if made and self._types[made.type].family == node_type.family:
                entity = entity if about.key or about.address_regex else replace(made, type=about.node)
                self._entity_field = naming, entity
        return entity

    def of(self, result: FieldResult) -> list[Ref | None]:
        """The node of each item of a field, or None for an item that is no node."""
        if self._entity_field and self._entity_field[0] is result:
            return [self._entity_field[1]]
        if not result.items or not (type_name := result.items[0].rule.node):
            return [None] * len(result.items)
        node_type = self._types[type_name]
        rows = [(item, _data(item, node_type)) for item in result.items]
        if node_type.natural_key:
            return [self._natural(node_type, data, item.key, item.rule.platform) for item, data in rows]
        keys = AutoKeys([(_label(item, data, node_type), item.links) for item, data in rows], self._page_url)
        return [self._named(node_type, item, data, keys) for item, data in rows]

    def _named(self, node_type: NodeType, item: FieldItem, data: dict[str, Any], keys: AutoKeys) -> Ref | None:
        if not (label := _label(item, data, node_type)):
            return None
        if key := item.key or (item.value if item.rule.follow else None):
            return Ref(node_type.name, label, key=key)
        declared = {name: data[name] for name in node_type.fields if name in data and name not in item.volatile}
        automatic = item.rule.auto_key and keys.ref(node_type, label, item.links, declared, item.lasting)
        return automatic or self._namesakes.ref(node_type.name, label, declared)

    def _natural(
        self, node_type: NodeType, data: dict[str, Any], key: str | None = None, platform: str | None = None
    ) -> Ref | None:
        value = _text(data.get(node_type.value_field)) or key or ""
        if node_type.natural_key == "account":
            url, name = _text(data.get("url")), _text(data.get("name"))
            url_names_it = not re.search(r"\?|/\d+/?$", url)
            handle = value or (url if url_names_it else "") or name or url
            value = handle and self._account(handle, _text(data.get("platform")) or platform)
        elif node_type.natural_key == "url" and re.match(r"/(?!/)|[?#.]", value):
            value = urljoin(self._page_url, value)
        return Ref(node_type.name, value) if value and node_type.natural_key else None

    def _account(self, handle: str, platform: str | None) -> str:
        host = urlsplit(self._page_url).hostname
        if re.match(r"https?://[\w.-]|/\w", handle):  # the address of a profile
            address = urlsplit(urljoin(self._page_url, handle))
            host, handle = address.hostname, unquote(address.query or address.path.rstrip("/").rpartition("/")[2])
        return f"{(platform or host or '').removeprefix('www.').replace(':', '-')}:{handle}"


def _data(item: FieldItem, node_type: NodeType) -> dict[str, Any]:
    data = {name: each.data for name, each in with_followed_fields(item.fields or item.followed).items()}
    if not item.rule.fields and not data.get(node_type.value_field):
        data[node_type.value_field] = item.value
    return data


def _label(item: FieldItem, data: dict[str, Any], node_type: NodeType) -> str:
    others = (
        _text(data.get(each)) for each in ("title", "label", *node_type.fields, *data) if each not in item.volatile
    )
    return _text(data.get(node_type.value_field)) or next(filter(None, others), "")[:200] or item.key or ""


def _text(value: Any) -> str:
    return "" if value is None or isinstance(value, list | dict) else str(value)
