"""Putting the parts of a report together as one HTML document."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from graph_explorer.exchange.archive.package import SOFTWARE
from graph_explorer.exchange.report import layout, wording
from graph_explorer.exchange.report.exhibits import Exhibitor
from graph_explorer.exchange.report.findings import chapters_of, count_by_type, notes_of
from graph_explorer.exchange.report.gaps import gaps_of
from graph_explorer.exchange.report.material import Material
from graph_explorer.exchange.report.picture import draw_graph
from graph_explorer.exchange.report.ties import RARE, rare_ties
from graph_explorer.model.clock import now
from graph_explorer.model.outcomes import SUCCEEDED


@dataclass(frozen=True)
class Document:
    html: bytes
    sources: int
    failures: int


def compose(material: Material, exhibitor: Exhibitor, title: str, private_folders: Sequence[Path]) -> Document:
    # In the order of the document, since sources are numbered as they are cited.
    notes = notes_of(material)
    ties, more_ties = rare_ties(material)
    chapters = chapters_of(material)
    gaps, made_good = gaps_of(material, private_folders)
    sources = material.bibliography.sources
    exhibits = [exhibitor.exhibit(source) for source in sources]
    times = sorted(source.time[:10] for source in sources if source.visit)
    failures = sum(len(group.tries) for group in gaps if group.outcome not in SUCCEEDED)
    html = (
        _environment()
        .get_template("report.html")
        .render(
            title=material.outgoing.text(title),
            scope=material.part.description,
            made=wording.moment(now()),
            software=SOFTWARE,
            period=" to ".join(dict.fromkeys(times[:1] + times[-1:])),
            labels=material.labels,
            shared_labels=material.shared_labels,
            nodes=material.nodes,
            link_count=len(material.links),
            types=count_by_type(material),
            drawing=draw_graph(material),
            box=(layout.BOX_WIDTH, layout.BOX_HEIGHT),
            notes=notes,
            ties=ties,
            more_ties=more_ties,
            rare=RARE,
            chapters=chapters,
            gaps=gaps,
            failures=failures,
            made_good=made_good,
            exhibits=exhibits,
            logged_in=sum(source.visit.logged_in for source in sources if source.visit),
            is_redacted=material.outgoing.redaction is not None,
        )
    )
    return Document(html.encode(), len(sources), failures)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("graph_explorer.exchange.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: wording.printable(value) if type(value) is str else value,
    )
    environment.filters |= {"counted": wording.counted, "thousands": "{:,}".format, "css_string": _css_string}
    return environment


def _css_string(text: str) -> Markup:
    escaped = "".join(sign if sign.isalnum() else f"\\{ord(sign):06x}" for sign in wording.shortened(text, 80))
    return Markup(f'"{escaped}"')
