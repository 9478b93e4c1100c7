"""CSV and TSV: one row for each node."""

import csv
from pathlib import Path

from graph_explorer.exchange import flat
from graph_explorer.exchange.exports.job import ExportJob, as_text, node_header


def write_delimited(job: ExportJob, path: Path, separator: str) -> None:
    header = node_header(list({name: None for node in job.part.nodes() for name in node.metadata}))
    # Without the byte-order mark, Excel reads accents wrongly.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(flat.guarded, header))
        for _, values in job.nodes(for_table=True):
            numbers = {name for name, value in values.items() if isinstance(value, int | float)}
            cells = {name: text if name in numbers else flat.guarded(text) for name, text in as_text(values).items()}
            writer.writerow(map(cells.get, header))
    job.link_count = job.part.link_count
