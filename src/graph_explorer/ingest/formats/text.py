"""Plain text, CSV and HTML."""

from graph_explorer.ingest.content import FileContent, UnreadableError
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message
from graph_explorer.model.decoding import decode, decode_served


def read_text(source: SourceFile, content: FileContent) -> None:
    content.add_text(decoded_text(source, content).replace("\r\n", "\n").replace("\r", "\n"))


def read_html(source: SourceFile, content: FileContent) -> None:
    content.metadata.title, text = html_title_and_text(decoded_text(source, content))
    content.add_text(content.metadata.title, text)


def decoded_text(source: SourceFile, content: FileContent) -> str:
    may_declare = not source.charset and b"<" in source.data[:1024]
    decoded = decode_served(source.data) if may_declare else decode(source.data, source.charset)
    if decoded.encoding is None:
        raise UnreadableError("damaged", message("content.undecodable"))
    content.warning = decoded.doubt
    return decoded.text


def html_title_and_text(markup: str) -> tuple[str | None, str]:
    """All the text, hidden or not: a saved file has no style sheets or scripts to say what was shown."""
    from graph_explorer.extract.documents import LINE_END, parse_html, text_pieces

    root = parse_html(markup.encode(errors="replace"))
    blocks = "".join(text for text, _ in text_pieces(root, visible=False)).split(LINE_END)
    return root.findtext("head/title"), "\n".join(filter(None, (" ".join(each.split()) for each in blocks)))
