"""The state of one import: what a file's reader is given, and where it leaves its warnings and column layouts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from graph_explorer.exchange.imports.input_file import InputFile
from graph_explorer.exchange.imports.items import ImportNotes, ImportOptions, Item
from graph_explorer.exchange.imports.lineage import Lineage
from graph_explorer.exchange.imports.own import OwnNodes
from graph_explorer.exchange.imports.tabular.layout import Layout
from graph_explorer.model.types import Types


@dataclass(kw_only=True)
class ImportContext:
    file: InputFile
    format: str
    types: Types
    choices: ImportOptions
    lineage: Lineage
    local_key: Callable[[str, str], str] = lambda family, key: key
    earlier_keys: Callable[[str, str], list[str]] = lambda family, prefix: []
    remarks: ImportNotes = field(default_factory=ImportNotes)
    layouts: list[Layout] = field(default_factory=list)
    passed_over: list[Layout] = field(default_factory=list)  # the sheets that give no node
    first_rows: list[list[Item]] = field(default_factory=list)  # what each gave, for a preview
    is_ours: bool = False  # one of our own exports, which may be a part whose links lead outside it

    @cached_property
    def own_nodes(self) -> OwnNodes:
        return OwnNodes(self.types, self.local_key, self.file.sha256[:20], self.remarks)
