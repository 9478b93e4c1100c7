"""Drawing one page of a PDF or an image, with the place of each piece of its text.

It is done in a process of its own, as reading is, so that a file that crashes the library cannot end the app.
"""

import io
import os
import pickle
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from graph_explorer.messages import message
from graph_explorer.model.errors import GxError

if TYPE_CHECKING:
    from PIL.Image import Image

    from graph_explorer.ingest.ocr.options import OcrOptions

Box = tuple[float, float, float, float]  # left, top, right and bottom, as fractions of the picture
Piece = tuple[str, Box | None]
LONGEST_SIDE = 2000
_TIMEOUT_S = 90
_GRID = 100_000


class PagePicture(NamedTuple):
    jpeg: bytes
    pieces: list[Piece]  # joined, they are the page's text


def can_draw(media_type: str) -> bool:
    return media_type == "application/pdf" or (media_type.startswith("image/") and "svg" not in media_type)


def draw_page(file: Path, media_type: str, page: int, ocr: "OcrOptions | None" = None) -> PagePicture:
    """With `ocr`, the picture is read again to find where its words are."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps((file, media_type, page, ocr)),
            capture_output=True,
            check=True,
            timeout=_TIMEOUT_S,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (subprocess.SubprocessError, OSError) as error:
        raise GxError(message("find.not_drawn")) from error
    return PagePicture(*pickle.loads(done.stdout))


def _pdf_page(file: Path, number: int) -> tuple["Image", list[Piece]]:
    import pypdfium2

    document = pypdfium2.PdfDocument(file)
    document.init_forms()
    page = document[number - 1]
    bitmap, text = page.render(scale=LONGEST_SIDE / max(page.get_size())), page.get_textpage()
    to_grid = pypdfium2.PdfPosConv(page, (0, 0, _GRID, _GRID, 0)).to_bitmap  # it knows the page's turn and crop
    pieces: list[Piece] = []
    for index in range(text.count_chars()):
        character = chr(pypdfium2.raw.FPDFText_GetUnicode(text, index))
        left, bottom, right, top = text.get_charbox(index, loose=True)
        xs, ys = zip(to_grid(left, top), to_grid(right, bottom), strict=True)
        box = min(xs) / _GRID, min(ys) / _GRID, max(xs) / _GRID, max(ys) / _GRID
        # The library marks a hyphen that breaks a word at the end of a line.
        pieces.append(("" if character in "\x02\ufffe" else character, None if character.isspace() else box))
    return bitmap.to_pil(), pieces


def _image_page(file: Path, number: int) -> tuple["Image", list[Piece]]:
    from PIL import Image, ImageOps

    from graph_explorer.ingest.ocr.preparing import prepared

    with suppress(ImportError):  # the library has no build for some systems
        from pi_heif import register_heif_opener

        register_heif_opener()
    image = Image.open(file)
    image.seek(number - 1)
    upright = ImageOps.exif_transpose(image)
    upright = (prepared(upright) if upright.mode[0] in "IF" else upright).convert("RGBA")  # 16 bits would turn white
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright), []


def _recognised(image: "Image", options: "OcrOptions") -> list[Piece]:
    from lxml import etree

    from graph_explorer.ingest.ocr.tesseract import TesseractError, find_tesseract

    pieces: list[Piece] = []
    with suppress(TesseractError):  # the viewer then says that the hit is marked only in the text
        if tesseract := find_tesseract(options):
            # The text was also read in English, which gives the Latin names on a page in another alphabet.
            languages = "+".join(dict.fromkeys([*options.needed_languages, *tesseract.languages & {"eng"}]))
            arguments = ("-l", languages, "--psm", "1", "-c", "tessedit_create_hocr=1")  # 1 tries each way up
            hocr = tesseract.run("-", "-", *arguments, image=image.convert("L"))
            for word in etree.fromstring(hocr, etree.HTMLParser(encoding="utf-8")).iterfind(".//*[@class='ocrx_word']"):
                left, top, right, bottom = map(int, re.findall(r"\d+", word.get("title", ""))[:4])
                box = left / image.width, top / image.height, right / image.width, bottom / image.height
                pieces += [(str(word.xpath("string()")).strip(), box), (" ", None)]
    return pieces


def _main() -> None:
    file, media_type, page, ocr = pickle.load(sys.stdin.buffer)
    image, pieces = (_pdf_page if media_type == "application/pdf" else _image_page)(file, page)
    jpeg = io.BytesIO()
    image.convert("RGB").save(jpeg, "JPEG", quality=80)
    pickle.dump((jpeg.getvalue(), (ocr and _recognised(image, ocr)) or pieces), sys.stdout.buffer)


if __name__ == "__main__":
    _main()
