"""Projects for import and export tests, and a way to compare their graphs."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from graph_explorer.operations.files.importing import import_file
from graph_explorer.operations.workspace import Workspace


@contextmanager
def scratch_project():
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder) / "project") as workspace:
        workspace.store.db.execute("PRAGMA synchronous = OFF")
        yield workspace


def load(workspace, content, name="leads.csv", **options):
    """Imports text or bytes as a file of this name."""
    file = workspace.folder.parent / name
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return import_file(workspace, file, **options)


def in_order(values):
    return sorted(values, key=lambda each: json.dumps(each, sort_keys=True, default=str))


def graph_of(workspace):
    """The nodes and links, without their ids."""
    graph = workspace.store.graph
    nodes = {each.id: [each.type, each.label, each.metadata, each.tags, each.notes] for each in graph.select()}
    links = [[nodes[each.source][:2], each.relation, nodes[each.target][:2], each.fields] for each in graph.links()]
    return in_order(nodes.values()), in_order(links)


def labels(workspace, node_type):
    return sorted(each.label for each in workspace.store.graph.select([node_type]))


def node_named(workspace, label):
    (node,) = (each for each in workspace.store.graph.select() if each.label == label)
    return node


def links_of(workspace):
    return {(source[1], relation, target[1]) for source, relation, target, _ in graph_of(workspace)[1]}


def stored_rows(workspace):
    tables = ("runs", "nodes", "links", "facts", "captures")
    counts = [workspace.store.db.value(f"SELECT count(*) FROM {table}") for table in tables]
    return counts, sorted(workspace.store.evidence.folder.rglob("*")), workspace.types_file.read_bytes()
