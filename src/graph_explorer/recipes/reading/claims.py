"""Turning what selectors gave into claims: the page's values, the entity that it describes, and linked nodes."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from graph_explorer.model.claims import Citation, Claim, Link, MovedLink, Ref, Value
from graph_explorer.model.recipe import ABOUT, FOLLOW_FILE, About
from graph_explorer.model.subject import Subject
from graph_explorer.model.types import Types
from graph_explorer.recipes.reading.about import name_and_key
from graph_explorer.recipes.reading.node_refs import NodeRefs
from graph_explorer.recipes.reading.results import (
    FieldItem,
    FieldResult,
    FieldResults,
    all_field_items,
    with_followed_fields,
)

FIELD_TOPIC = "field:"


def field_claims(
    results: FieldResults, types: Types, page_url: str, about: About | None = None, page: Subject | None = None
) -> list[Claim]:
    """Each field's values, nodes and links share one topic, so that a later reading replaces them together."""
    fields, refs = with_followed_fields(results), NodeRefs(types, page_url)
    claims: list[Claim] = []
    entity = None
    if about and page:
        entity = refs.entity(about, fields[about.name], *name_and_key(about, fields, page, page_url))
        claims += _entity_claims(about, entity, fields) if entity else ()
    for name, result in fields.items():
        builder = _ClaimBuilder(types, refs, FIELD_TOPIC + name, entity)
        claims += [*_values(name, result, None, builder.topic), *builder.links(name, result, None, None)]
    return claims


def _entity_claims(about: About, entity: Ref, fields: FieldResults) -> Iterator[Claim]:
    naming = next(iter(fields[about.name].items), None) or next(all_field_items(fields), None)
    if naming is not None:
        citation = naming.citation if fields[about.name].items else Citation(naming.citation.capture)
        yield Link(None, ABOUT, entity, citation, topic=FIELD_TOPIC + about.name)
    for own_name, selected_name in about.fields:
        yield from _values(own_name, fields[selected_name], entity, FIELD_TOPIC + selected_name)


def _values(name: str, result: FieldResult, node: Ref | None, topic: str) -> Iterator[Value]:
    seen: Counter[str | None] = Counter()
    for item in result.items:
        seen[item.key] += 1  # several records can be about one node
        key = item.key if item.key is None or seen[item.key] == 1 else f"{item.key} #{seen[item.key]}"
        yield Value(name, item.data, item.citation, node, result.field.many, key, item.volatile, topic)


@dataclass(frozen=True)
class _ClaimBuilder:
    types: Types
    refs: NodeRefs
    topic: str
    entity: Ref | None

    def links(self, name: str, result: FieldResult, source: Ref | None, record_key: str | None) -> Iterator[Claim]:
        """`source` is the nearest record that is a node, or None outside any."""
        for item, node in zip(result.items, self.refs.of(result), strict=True):
            relation = item.rule.relation or name
            if node is not None:
                yield from self._node_claims(item, source, relation, node)
            elif item.rule.follow == FOLLOW_FILE:
                fields = {} if record_key is None else {"record": record_key}
                yield Link(source, relation, Ref("Url", item.value), item.citation, fields, topic=self.topic)
            for inner_name, inner in with_followed_fields(item.fields).items():
                yield from self.links(inner_name, inner, node or source, None if node else item.key or record_key)

    def _node_claims(self, item: FieldItem, source: Ref | None, relation: str, node: Ref) -> Iterator[Claim]:
        node_type = self.types[node.type]
        fields = with_followed_fields(item.fields) or with_followed_fields(item.followed)
        declared = {node_type.value_field, *node_type.fields}
        rest = {name: each for name, each in fields.items() if name not in declared and each.items}
        stable = {name: each.data for name, each in rest.items() if not each.volatile}
        key = json.dumps(stable, sort_keys=True, ensure_ascii=False) if len(stable) < len(rest) else None
        on_link = {name: each.data for name, each in rest.items()}
        is_of_entity = source is None and self.entity not in (None, node)
        if item.rule.reverse:
            yield Link(node, relation, self.entity if is_of_entity else source, item.citation, on_link, key, self.topic)
        elif is_of_entity:
            yield MovedLink(self.entity, relation, node, item.citation, on_link, key, self.topic)
        else:
            yield Link(source, relation, node, item.citation, on_link, key, self.topic)
        # The store spells the value that a natural key is made from.
        spelled_by_store = {node_type.value_field, "platform"} if node_type.natural_key else set()
        for name in (name for name in fields if name in declared - spelled_by_store):
            yield from _values(name, fields[name], node, self.topic)
