"""Rich Text Format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from striprtf.striprtf import rtf_to_text

from graph_explorer.ingest.content import FileContent, remark
from graph_explorer.ingest.formats.code_pages import codec_of
from graph_explorer.ingest.formats.office.pictures import numbered, unpack_pictures
from graph_explorer.ingest.source import SourceFile
from graph_explorer.messages import message

# The library passes over these groups, or runs them into the sentence around them.
_ASIDE = r"header[lrf]?|footer[lrf]?|footnote|annotation|atnauthor|shptxt|title|author|pict|objdata|shprslt"
_TOKEN = re.compile(rf"\\bin(\d+) ?|\\[\\{{}}]|\{{\s*(?:\\\*)?\\({_ASIDE})(?![a-z]) ?|[{{}}]|\\deleted(?![a-z0]) ?")
_PICTURE = re.compile(r"(?i)[\s}](?:89504e47|ffd8ff)[0-9a-f\s]+")  # a PNG or JPEG file, in hexadecimal digits


@dataclass
class _Group:
    kind: str
    depth: int
    pieces: list[str] = field(default_factory=list)


def read_rtf(source: SourceFile, content: FileContent) -> None:
    markup = source.data.decode("latin-1")
    groups, is_whole = _groups(markup)
    texts = _texts(markup, groups)
    content.metadata.title, content.metadata.author = (
        next((text for kind, text in texts if kind == name), None) for name in ("title", "author")
    )
    if date := re.search(r"\\creatim\s*\\yr([12]\d{3})\\mo([1-9]\d?)\\dy([1-9]\d?)", markup):
        content.metadata.created = f"{date[1]}-{date[2]:0>2}-{date[3]:0>2}"
    content.add_text(*_shown(texts))
    unpack_pictures(source, content, numbered(_pictures(groups)))
    if any(group.kind == "objdata" for group in groups):
        content.add_problem("unknown", message("reading.embedded_objects"))
    if not is_whole:
        content.add_problem("damaged", message("reading.cut_short"))


def rtf_text(data: bytes) -> str:
    markup = data.decode("latin-1")
    return "\n".join(_shown(_texts(markup, _groups(markup)[0])))


def _pictures(groups: list[_Group]) -> Iterator[bytes]:
    for group in groups:
        if group.kind == "pict" and (found := _PICTURE.search("".join(group.pieces))):
            digits = "".join(found[0][1:].split())
            yield bytes.fromhex(digits[: len(digits) // 2 * 2])


def _groups(markup: str) -> tuple[list[_Group], bool]:
    """The body and then each group that stands aside from it, and whether the file has its end."""
    found = [_Group("body", 0)]
    unclosed, depth, position = found[:], 0, 0
    while token := _TOKEN.search(markup, position):
        unclosed[-1].pieces.append(markup[position : token.start()])
        position = token.end() + int(token[1] or 0)
        depth += token[0].startswith("{")
        if token[2] or token[0].startswith("\\deleted"):
            unclosed[-1].pieces.append("{" if token[2] else "")
            found.append(_Group(token[2] or "deleted", depth))
            unclosed.append(found[-1])
        elif not token[1]:
            while token[0] == "}" and len(unclosed) > 1 and unclosed[-1].depth == depth:
                unclosed.pop()
            unclosed[-1].pieces.append(token[0])
        if token[0] == "}" and not (depth := depth - 1):
            return found, True
    unclosed[-1].pieces.append(markup[position:])
    return found, False


def _texts(markup: str, groups: list[_Group]) -> list[tuple[str, str]]:
    """All groups go through the library as one document, since their encodings depend on its table of fonts."""
    code_page = re.search(r"\\ansicpg(\d+)", markup)
    groups = [each for each in groups if each.kind not in ("pict", "objdata", "shprslt")]
    body, *others = ("".join(each.pieces) for each in groups)
    whole = body[body.find("{") :].removesuffix("}") + "".join(f"{{\\uc0\\u1 }}{{{each}}}" for each in others) + "}"
    whole = re.sub(r"[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", whole)
    whole = re.sub(r"(?<!\\)\\(nest)?cell(?![a-z])", r"\\tab", whole)
    text = rtf_to_text(whole, codec_of(code_page and int(code_page[1])), "replace")  # type: ignore[no-untyped-call]
    return list(zip((each.kind for each in groups), text.split("\x01"), strict=False))


def _shown(texts: list[tuple[str, str]]) -> list[str]:
    shown, author = [], None
    for kind, text in texts:
        if kind == "atnauthor":
            author = text.strip()
        elif kind == "annotation":
            shown.append(remark("Comment", author, text))
        elif kind not in ("title", "author"):
            shown.append(remark("Deleted", None, text) if kind == "deleted" else text.strip())
    return list(dict.fromkeys(shown))
