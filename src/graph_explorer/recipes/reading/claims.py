"""What selectors gave, as values of the page, linked nodes and links."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from graph_explorer.model.claims import Claim, Link, Ref, Value
from graph_explorer.model.recipe import FOLLOW_FILE
from graph_explorer.model.types import NodeType, Types
from graph_explorer.recipes.reading.results import FieldResult, Item, Results, joined
from graph_explorer.resolution.namesakes import Namesakes

FIELD_TOPIC = "field:"


def field_claims(results: Results, types: Types, page_url: str) -> list[Claim]:
    """Each field's values, nodes and links share one topic, so that a later reading replaces them together."""
    claims: list[Claim] = []
    namesakes = Namesakes()
    for name, result in joined(results).items():
        writer = _ClaimBuilder(types, page_url, FIELD_TOPIC + name, namesakes)
        claims += [*writer.values(name, result, None), *writer.links(name, result, None, None)]
    return claims


@dataclass(frozen=True)
class _ClaimBuilder:
    types: Types
    page_url: str
    topic: str
    namesakes: Namesakes

    def values(self, name: str, result: FieldResult, node: Ref | None) -> Iterator[Value]:
        seen: Counter[str | None] = Counter()
        for item in result.items:
            seen[item.key] += 1  # several records can be about one node
            key = item.key if item.key is None or seen[item.key] == 1 else f"{item.key} #{seen[item.key]}"
            yield Value(name, item.data, item.citation, node, result.field.many, key, item.volatile, self.topic)

    def links(self, name: str, result: FieldResult, source: Ref | None, record_key: str | None) -> Iterator[Claim]:
        """From `source`: the nearest record that is a node, or else the page."""
        for item in result.items:
            relation = item.rule.relation or name
            node = self._ref(item, self.types[item.rule.node]) if item.rule.node else None
            if node is not None:
                yield from self._node_claims(item, source, relation, node)
            elif item.rule.follow == FOLLOW_FILE:
                fields = {} if record_key is None else {"record": record_key}
                yield Link(source, relation, Ref("Url", item.value), item.citation, fields, topic=self.topic)
            for inner_name, inner in joined(item.fields).items():
                yield from self.links(inner_name, inner, node or source, None if node else item.key or record_key)

    def _node_claims(self, item: Item, source: Ref | None, relation: str, node: Ref) -> Iterator[Claim]:
        node_type = self.types[node.type]
        fields = joined(item.fields) or joined(item.followed)
        declared = {node_type.value_field, *node_type.fields}
        rest = {name: each for name, each in fields.items() if name not in declared and each.items}
        lasting = {name: each.data for name, each in rest.items() if not each.volatile}
        key = json.dumps(lasting, sort_keys=True, ensure_ascii=False) if len(lasting) < len(rest) else None
        on_link = {name: each.data for name, each in rest.items()}
        yield Link(source, relation, node, item.citation, on_link, key, self.topic)
        # The store spells the value that a natural key is made from.
        own = {node_type.value_field, "platform"} if node_type.natural_key else set()
        for name in (name for name in fields if name in declared - own):
            yield from self.values(name, fields[name], node)

    def _ref(self, item: Item, node_type: NodeType) -> Ref | None:
        data = item.data if item.rule.fields else {name: each.data for name, each in joined(item.followed).items()}
        if not item.rule.fields and not data.get(node_type.value_field):
            data[node_type.value_field] = item.value
        value = _text(data.get(node_type.value_field))
        if node_type.natural_key == "account":
            url, name = _text(data.get("url")), _text(data.get("name"))
            url_names_it = not re.search(r"\?|/\d+/?$", url)
            handle = value or item.key or (url if url_names_it else "") or name or url
            platform = _text(data.get("platform")) or item.rule.platform
            return Ref(node_type.name, self._account(handle, platform)) if handle else None
        if node_type.natural_key:
            value = value or item.key or ""
            if node_type.natural_key == "url" and re.match(r"/(?!/)|[?#.]", value):
                value = urljoin(self.page_url, value)
            return Ref(node_type.name, value) if value else None
        texts = (
            _text(data.get(name)) for name in ("title", "label", *node_type.fields, *data) if name not in item.volatile
        )
        label = value or next(filter(None, texts), "")[:200] or item.key
        if not label:
            return None
        if key := item.key or (item.value if item.rule.follow else None):
            return Ref(node_type.name, label, key=key)
        declared = {name: data[name] for name in node_type.fields if name in data and name not in item.volatile}
        return self.namesakes.ref(node_type.name, label, declared)

    def _account(self, handle: str, platform: str | None) -> str:
        host = urlsplit(self.page_url).hostname
        if re.match(r"https?://[\w.-]|/\w", handle):  # the address of a profile
            address = urlsplit(urljoin(self.page_url, handle))
            host, handle = address.hostname, unquote(address.query or address.path.rstrip("/").rpartition("/")[2])
        return f"{(platform or host or '').removeprefix('www.').replace(':', '-')}:{handle}"


def _text(value: Any) -> str:
    return "" if value is None or isinstance(value, list | dict) else str(value)
