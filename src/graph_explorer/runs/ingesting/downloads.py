"""Downloaded files: what lies inside them, and making them one document with the same bytes on a disk."""

from collections.abc import Iterable

from graph_explorer.model.captures import Capture, Visit
from graph_explorer.model.claims import Citation, Claim, Reading
from graph_explorer.store.documents import Documents
from graph_explorer.store.facts import SAME_AS
from graph_explorer.store.store import Store
from graph_explorer.store.writing.observation import FactSource, Observer

SAME_BYTES = "same_bytes_as"


def downloaded_files(claims: Iterable[Claim]) -> list[tuple[Visit, Capture]]:
    visits = (each.visit for each in claims if isinstance(each, Reading) and not each.visit.capture("dom"))
    return [(visit, file) for visit in visits if (file := visit.capture("file"))]


def join_copies(store: Store, run: int, task: int, file: Capture) -> None:
    """Merges the document that these bytes name into the first address that serves them, and links other addresses.

    Two addresses are never merged, because each can be fetched again and change by itself. Each link is written in the
    name of the enricher that fetched the address, so it lasts only until that address is fetched again.
    """
    documents = Documents(store.db)
    downloads, document = documents.downloads(file.sha256), documents.with_hash(file.sha256)
    if not downloads:
        return
    first, *others = downloads
    links = [(each, (each.node, first.node), SAME_BYTES) for each in others]
    if document is not None and documents.is_shown_alone(document):
        links.append((first, (document, first.node), SAME_AS))
    for download, ends, relation in links:
        if documents.are_linked(ends, relation):
            continue
        observer = Observer(
            run=run,
            origin="enricher",
            task=task,
            node=download.target,
            enricher=download.enricher,
            profile=download.profile,
        )
        source = FactSource(Citation(file, "SHA-256"), download.topic)
        with store.observe(observer) as observation:
            observation.support(download.node, source)
            observation.link(ends, relation, {}, source)
