"""The text of a saved e-mail, whose headers and parts are often in Base64 or quoted-printable."""

from email import message_from_bytes, policy

from graph_explorer.extract.documents import parse_html, text_lines
from graph_explorer.model.decoding import decode


def mail_text(data: bytes) -> tuple[str, list[str]]:
    """Returns the headers and the text of each part, and the names of the attachments that are not text."""
    lines, unread = [], []
    for part in message_from_bytes(data, policy=policy.default).walk():
        lines += [f"{name}: {value}" for name, value in part.items() if not name.lower().startswith("content-")]
        lines.append(part.get_filename(""))
        if not isinstance(body := part.get_payload(decode=True), bytes):
            continue
        if part.get_content_maintype() != "text":
            unread.append(part.get_filename() or part.get_content_type())
            continue
        text = decode(body, part.get_content_charset()).text
        lines += text_lines(parse_html(text.encode())) if part.get_content_subtype() == "html" else [text.strip()]
    return "\n".join(filter(None, lines)).encode(errors="replace").decode(), unread
