"""GraphML and GEXF, which Gephi and networkx read."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from graph_explorer.exchange import flat
from graph_explorer.exchange.exports.job import ExportJob, Values, as_text

_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}
)
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_COMMON = (*flat.SOURCE_COLUMNS, flat.JSON_FIELDS)


class _Attributes:
    """The declared attributes of nodes or of edges. A field with values of several kinds is text."""

    def __init__(
        self, prefix: str, own: Iterable[str], held: Iterable[dict[str, Any]], reserved: frozenset[str]
    ) -> None:
        kinds: dict[str, str] = {}
        for fields in held:
            for name, value in fields.items():
                kind = _kind(value)
                if kinds.setdefault(name, kind) != kind:
                    kinds[name] = "double" if {kinds[name], kind} == {"long", "double"} else "string"
        self._kinds = dict.fromkeys(own, "string")
        self._kinds |= {flat.column_of(name, reserved): kind for name, kind in kinds.items()}
        self._ids = {name: f"{prefix}{number}" for number, name in enumerate(self._kinds)}

    def declared(self, template: str) -> str:
        return "".join(template.format(self._ids[name], _escaped(name), kind) for name, kind in self._kinds.items())

    def written(self, template: str, values: Values) -> str:
        texts = as_text(values, lambda name, value: flat.is_plain(value) or self._kinds[name] != "string")
        return "".join([template.format(self._ids[name], _escaped(value)) for name, value in texts.items()])


def write_graphml(job: ExportJob, path: Path) -> None:
    nodes, edges = _attributes(job, ("label",))
    data = '<data key="{}">{}</data>'
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{_DECLARATION}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        file.write(nodes.declared('<key id="{}" for="node" attr.name="{}" attr.type="{}"/>\n'))
        file.write(edges.declared('<key id="{}" for="edge" attr.name="{}" attr.type="{}"/>\n'))
        file.write('<graph edgedefault="directed">\n')
        for _, values in job.nodes():
            file.write(f'<node id="{values.pop("id")}">{nodes.written(data, values)}</node>\n')
        for link, values in job.links():
            inside = edges.written(data, {"label": values["relation"], **values})
            file.write(f'<edge id="l{link.id}" source="n{link.source}" target="n{link.target}">{inside}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def write_gexf(job: ExportJob, path: Path) -> None:
    nodes, edges = _attributes(job, ())
    declaration, value = '<attribute id="{}" title="{}" type="{}"/>\n', '<attvalue for="{}" value="{}"/>'
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{_DECLARATION}<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n')
        file.write('<meta><creator>graph_explorer</creator></meta>\n<graph defaultedgetype="directed" mode="static">\n')
        file.write(f'<attributes class="node">\n{nodes.declared(declaration)}</attributes>\n')
        file.write(f'<attributes class="edge">\n{edges.declared(declaration)}</attributes>\n<nodes>\n')
        for _, values in job.nodes():
            start = f'<node id="{values.pop("id")}" label="{_escaped(values.pop("label"))}">'
            file.write(f"{start}<attvalues>{nodes.written(value, values)}</attvalues></node>\n")
        file.write("</nodes>\n<edges>\n")
        for link, values in job.links():
            ends = f'source="n{link.source}" target="n{link.target}" label="{_escaped(values["relation"])}"'
            file.write(f'<edge id="l{link.id}" {ends}><attvalues>{edges.written(value, values)}</attvalues></edge>\n')
        file.write("</edges>\n</graph>\n</gexf>\n")


def _attributes(job: ExportJob, label: tuple[str, ...]) -> tuple[_Attributes, _Attributes]:
    of_nodes = (*label, "type", "tags", "notes", flat.KEY, *_COMMON)
    return (
        _Attributes("v", of_nodes, (node.metadata for node in job.part.nodes()), flat.NODE_COLUMNS),
        _Attributes("e", (*label, "relation", *_COMMON), (link.fields for link in job.part.links()), flat.LINK_COLUMNS),
    )


def _kind(value: Any) -> str:
    match value:
        case bool():
            return "boolean"
        case int() if abs(value) <= 2**53:
            return "long"
        case float():
            return "double"
    return "string"


def _escaped(value: Any) -> str:
    if not isinstance(value, str):
        return flat.as_json(value)
    if value.isprintable():
        return value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    return flat.NOT_XML.sub("\ufffd", value).translate(_ESCAPES)
