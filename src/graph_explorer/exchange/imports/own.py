"""Reading back the nodes that our own tables and graph files hold."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from graph_explorer.exchange import flat
from graph_explorer.exchange.imports.items import ImportedLink, ImportedNode, ImportNotes, Item
from graph_explorer.exchange.imports.tabular.table import ParsedTable
from graph_explorer.messages import message
from graph_explorer.model.claims import Ref
from graph_explorer.model.errors import InputError
from graph_explorer.model.identity import Identity, identify, shorten_label
from graph_explorer.model.types import NodeType, Types
from graph_explorer.model.url_keys import url_key
from graph_explorer.store.facts import NOTE, TAG


class OwnNodes:
    """`local_key(family, key)` gives this project's key for an exported one."""

    def __init__(self, types: Types, local_key: Callable[[str, str], str], scope: str, remarks: ImportNotes) -> None:
        self._types, self._local_key, self._scope, self._remarks = types, local_key, scope, remarks

    def entity(self, handle: str, values: dict[str, Any], locator: str) -> ImportedNode:
        """Raises InputError when the values name no node."""
        values = flat.with_json_read(values)
        family, _, key = str(values.get(flat.KEY, "")).partition(":")
        node_type, label = self._type(str(values.get("type", family)), family), str(values.get("label", ""))
        fields = {flat.field_of(name): each for name, each in values.items() if name not in flat.NODE_COLUMNS}
        identity = self._identity(node_type, key if family == node_type.family else "", label, fields)
        stated = [(name, value) for name, value in fields.items() if identity.fields.get(name) != value]
        for name, column in ((TAG, "tags"), (NOTE, "notes")):
            if listed := values.get(column):
                stated.append((name, list(map(str, listed)) if isinstance(listed, list) else [str(listed)]))
        located = [(name if name in (TAG, NOTE) else name.lstrip("@"), value, locator) for name, value in stated]
        shown = shorten_label(label) if label and label != identity.label else None
        return ImportedNode(identity, locator, located, handle or None, whole_lists=True, label=shown)

    def table_items(self, table: ParsedTable) -> Iterator[Item]:
        is_text = table.sheet.name is None
        names = [flat.unguarded(each.heading) if is_text else each.heading for each in table.columns]
        for line, cells in table.raw_rows():
            self._remarks.rows += 1
            row = f"row {line}" if is_text else f"sheet {table.sheet.name}, row {line}"
            texts = map(flat.unguarded, cells) if is_text else cells
            values = {name: text for name, text in zip(names, texts, strict=False) if text}
            try:
                yield (entity := self.entity(values.get("id", ""), values, row))
            except InputError as error:
                self._remarks.leave_out(line, error, table.sheet.name)
                continue
            for relation, target, fields in flat.outgoing_links(str(values.get("links", ""))):
                yield ImportedLink(entity, relation, target, fields, row, line)

    def _type(self, name: str, family: str) -> NodeType:
        if name in self._types:
            return self._types[name]
        instead = self._types[family if family in self._types else "Concept"]
        self._remarks.warn(message("import.unknown_type", type=name, instead=instead.name))
        return instead

    def _identity(self, node_type: NodeType, key: str, label: str, fields: dict[str, Any]) -> Identity:
        value = str(fields.get(node_type.value_field) or label)
        if node_type.natural_key is None or (node_type.family == "Concept" and key.startswith(("in:", "key:"))):
            identity = identify(Ref(node_type.name, value), replace(node_type, natural_key=None), self._scope)
            return replace(identity, key=self._local_key(node_type.family, key)) if key else identity
        is_account = node_type.natural_key == "account"
        identity = identify(Ref(node_type.name, key or label if is_account else value), node_type, self._scope)
        if node_type.natural_key == "url" and url_key(key) == identity.key:
            return replace(identity, key=key)  # an older project can hold two spellings as two nodes
        if is_account:
            return replace(identity, fields={name: fields[name] for name in identity.fields if name in fields})
        return identity
