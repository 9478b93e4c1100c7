"""The text that a reader came for, from a page or a file."""

from w3lib.encoding import http_content_type_encoding

from graph_explorer.extract.content.page import page_text
from graph_explorer.extract.documents import parse_html
from graph_explorer.ingest.content import FileContent, TextPage
from graph_explorer.ingest.files import read_file
from graph_explorer.model.captures import Part


def main_text(part: Part, content_type: str = "") -> FileContent:
    """The text of a `dom` or `file` part; empty when it has none."""
    if part.kind == "file":
        return read_file(part.data, part.media_type, part.url, charset=http_content_type_encoding(content_type))
    return FileContent(pages=[TextPage(page_text(parse_html(part.data, part.url)))])
