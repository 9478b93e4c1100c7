"""Reads one file in this process. `ReaderPool` does the same where a crash or a hang does no harm."""

import mimetypes

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.files import read_file
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message


def read_source(source: SourceFile) -> FileContent:
    """Whatever is wrong with the file becomes the result's `problem`."""
    content = FileContent(media_type=mimetypes.guess_type(source.name)[0] or "application/octet-stream")
    try:
        read = read_file(source.data, content.media_type, source.name)
    except UnreadableError as error:
        content.problem = error.problem
        return content
    content.add_text(read.text)
    content.metadata.title, content.metadata.author, content.metadata.created = read.title, read.author, read.date
    content.warning = read.warning
    if read.problem:
        content.add_problem("damaged", read.problem)
    elif not read.text and source.size:
        content.add_problem("unknown", message("reading.unknown"))
    return content
