"""The pictures in an office document that could be a scan or a screenshot. Each becomes a file of its own, for OCR."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.formats.office import xls
from graph_explorer.ingest.source import SourceFile
from graph_explorer.ingest.unpacking import Unpacker

_FEWEST_PIXELS = 200_000  # a logo has fewer
_FORMATS = ["JPEG", "PNG", "GIF", "TIFF", "WEBP", "BMP"]
_EXTENSIONS = {b"\x89PN": ".png", b"\xff\xd8\xff": ".jpg"}
# A picture's record in MS-ODRAW: its kind, its size, one or two ids, a tag, and the file.
_RECORD = re.compile(rb"[\x1d\x1e\x2a]\xf0(....)(?:.{16}){1,2}?.(?=\x89PNG\r\n|\xff\xd8\xff)", re.DOTALL)


def unpack_pictures(source: SourceFile, content: FileContent, pictures: Iterable[tuple[str, bytes]]) -> None:
    """Takes names and bytes. In a document with no text, which is most likely a scan, even small pictures count."""
    has_text = bool(content.text.strip())
    for name, data in pictures:
        if not has_text or _is_large(data):
            Unpacker(source, content).add_bytes(name, data)


def numbered(pictures: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    """Names the pictures of a format that keeps no names."""
    for number, data in enumerate(dict.fromkeys(pictures), 1):
        yield f"picture-{number}{_EXTENSIONS.get(data[:3], '')}", data


def compound_pictures(ole: Any) -> Iterator[bytes]:
    """The JPEG and PNG pictures of a doc, xls or ppt file."""
    for name in filter(ole.exists, ("WordDocument", "Data", "Pictures", "Workbook")):
        stream = ole.openstream(name).read()
        stream = xls.drawings(stream) if name == "Workbook" else stream
        for record in _RECORD.finditer(stream):
            if data := stream[record.end() : record.end(1) + int.from_bytes(record[1], "little")]:
                yield data


def _is_large(data: bytes) -> bool:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            return image.width * image.height >= _FEWEST_PIXELS
    except Image.DecompressionBombError:
        return True  # its own reader then says that it is too large
    except (OSError, ValueError):  # such as a drawing
        return False
