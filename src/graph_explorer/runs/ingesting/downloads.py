"""Downloaded files: what lies inside them, and making them one document with the same bytes on a disk."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from graph_explorer.model.captures import Capture
from graph_explorer.model.claims import Citation, Claim, Reading
from graph_explorer.store.documents import Documents
from graph_explorer.store.facts import BY_HASH, SAME_AS
from graph_explorer.store.store import Store
from graph_explorer.store.writing.observation import FactSource, Observer

SAME_BYTES = "same_bytes_as"
_OFFICE_PACKAGE = re.compile(rb"\[Content_Types\]\.xml|mimetype|_rels/|docProps/|word/|xl/|ppt/")
_FIRST_NAME_AT = 30  # in a ZIP file


def downloaded_files(claims: Iterable[Claim]) -> list[tuple[Capture, str]]:
    """Returns each file with its name."""
    visits = (each.visit for each in claims if isinstance(each, Reading) and not each.visit.capture("dom"))
    files = ((file, visit.filename) for visit in visits if (file := visit.capture("file")))
    return [(file, name or unquote(urlsplit(file.url).path).rpartition("/")[2] or "download") for file, name in files]


def has_parts(path: Path, name: str) -> bool:
    """Whether a file is of a kind that gives nodes of its own: an archive, mail, contacts, or a photo with Exif."""
    from graph_explorer.ingest.recognition import HEAD_BYTES, recognise
    from graph_explorer.ingest.source import SourceFile

    reader = recognise(SourceFile(path, name)).reader or ""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    match reader.partition(".")[0]:
        case "zip":
            return not _OFFICE_PACKAGE.match(head, _FIRST_NAME_AT)
        case "compound":
            return name.lower().endswith(".msg") or "__substg1.0_".encode("utf-16-le") in head
        case "image":
            return b"Exif" in head
        case kind:
            return kind in ("mail", "cards", "tar", "seven_zip")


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
        source = FactSource(Citation(file, BY_HASH), download.topic)
        with store.observe(observer) as observation:
            observation.support(download.node, source)
            observation.link(ends, relation, {}, source)
