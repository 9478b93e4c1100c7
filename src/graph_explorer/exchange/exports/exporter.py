"""An export from start to end. The file appears whole, or not at all."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from graph_explorer.exchange.exports.delimited import write_delimited
from graph_explorer.exchange.exports.ftm import write_ftm
from graph_explorer.exchange.exports.job import ExportJob
from graph_explorer.exchange.exports.lossless import write_lossless
from graph_explorer.exchange.exports.workbook import write_workbook
from graph_explorer.exchange.exports.xml_graphs import write_gexf, write_graphml
from graph_explorer.exchange.outgoing import replacing
from graph_explorer.messages import message
from graph_explorer.model.errors import InputError

_WRITERS: dict[str, Callable[[ExportJob, Path], None]] = {
    "csv": partial(write_delimited, separator=","),
    "tsv": partial(write_delimited, separator="\t"),
    "xlsx": write_workbook,
    "graphml": write_graphml,
    "gexf": write_gexf,
    "ftm": write_ftm,
    "json": write_lossless,
}


def write_export(job: ExportJob, file: Path, format: str) -> None:
    with replacing(file) as unfinished:
        _WRITERS[format](job, unfinished)


def checked_destination(file: Path, project: Path) -> Path:
    file = file.expanduser().resolve()
    if file.exists() and not file.is_file():
        raise InputError(message("export.not_a_file", file=file))
    is_own = file.parent == project and file.name.startswith(("graph.db", "types.yaml"))
    if is_own or file.is_relative_to(project / "evidence"):
        raise InputError(message("export.project_file", file=file))
    return file
