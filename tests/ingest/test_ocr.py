import io
import shutil
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from graph_explorer.home.folder import Home
from graph_explorer.ingest.content import FileContent
from graph_explorer.ingest.ocr.images import add_image_text
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.ingest.ocr.tesseract import find_tesseract
from graph_explorer.ingest.pdf.pages import add_pages
from graph_explorer.ingest.source import ReadOptions, SourceFile
from graph_explorer.model.errors import InputError
from tests.support.scans import PdfPage, pdf, scan_of, scanned, text

needs_tesseract = pytest.mark.skipif(
    not shutil.which("tesseract") or not find_tesseract(OcrOptions(Path("absent"))),
    reason="Tesseract is not installed with English and Spanish",
)
ENGLISH = "The council paid Harbour Holdings in March\nand nobody has checked the accounts."
SPANISH = "El ayuntamiento adjudicó la obra a Muñoz\ny nadie escribió después a info@acme.com"


def read(data, **options):
    source, content = SourceFile(data, options=ReadOptions(**options)), FileContent()
    if data.startswith(b"%PDF"):
        with pypdfium2.PdfDocument(data) as document:
            add_pages(source, content, document)
    else:
        add_image_text(source, content, Image.open(io.BytesIO(data)))
    return content


def saved(image, kind, **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


@needs_tesseract
def test_each_page_of_a_pdf_gets_its_own_text_or_that_of_ocr():
    english, spanish = scan_of(ENGLISH), scan_of(SPANISH)
    content = read(
        pdf(
            PdfPage(text("Typed")),
            scanned(spanish, text("EXHIBIT 17", top=185) + text("COPY", top=125, left=60, size=50)),
            PdfPage(text(ENGLISH, font="Garbled")),
            scanned(english.rotate(180)),
            scanned(english, text("An earlier reading", mode=3)),
            scanned(Image.new("L", (400, 200), 240)),
        )
    )
    assert [(page.number, page.text, page.ocr_language) for page in content.pages] == [
        (1, "Typed", None),
        (2, f"{SPANISH}\nEXHIBIT 17\nCOPY", "es"),
        (3, ENGLISH, "en"),
        (4, ENGLISH, "en"),
        (5, "An earlier reading", None),
        (6, "", None),
    ]
    assert all(0.8 < page.ocr_confidence <= 1 for page in content.pages[1:4])
    assert (content.problem, content.warning) == (None, None)


@needs_tesseract
def test_images_are_read_as_they_are_shown():
    english = scan_of(ENGLISH)
    askew = scan_of(SPANISH).rotate(5, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    deep = english.convert("I").point(lambda shade: shade * 200 + 5000).convert("I;16")
    tiff = read(saved(askew, "TIFF", save_all=True, append_images=[deep]))
    assert [(page.number, page.text) for page in tiff.pages] == [(1, SPANISH), (2, ENGLISH)]
    exif = Image.Exif()
    exif[0x0112] = 2  # mirrored, which no turning would put right
    photo = read(saved(english.transpose(Image.Transpose.FLIP_LEFT_RIGHT), "JPEG", exif=exif))
    assert [(page.number, page.text, page.ocr_language) for page in photo.pages] == [(None, ENGLISH, "en")]


def test_pages_that_need_ocr_are_named_when_it_cannot_be_done(monkeypatch):
    scan, letter = scan_of(ENGLISH), "\n".join([ENGLISH] * 6)
    outlines = b"20 20 m 22 28 l 24 20 l f\n" * 120
    pages = [
        scanned(scan),
        scanned(scan, text("Filed 3 March", top=188)),
        PdfPage(outlines),
        PdfPage(text("Wkh frxqflo sdlg Kduerxu Kroglqjv lq Pdufk\ndqg qrergb kdv fkhfnhg wkh dffrxqwv vlqfh wkhq.")),
        scanned(scan, text(letter, top=165, left=70, size=8)),  # a letter on headed paper
        PdfPage(b"q 40 0 0 20 340 170 cm /Scan Do Q\n" + text("A short note under a logo", left=80), scan),
        PdfPage(b"10 10 380 180 re S\n"),
        PdfPage(b"q 400 0 0 90 0 0 cm /Scan Do Q\n" + text(letter, top=190, size=5), scan),
    ]
    monkeypatch.setenv("GX_OCR", "false")
    content = read(pdf(*pages))
    assert content.problem.kind == "unavailable"
    assert "pages 1-4, 8 needs OCR and was not read. OCR is turned off." in content.problem.message
    assert content.pages[1].text == "Filed 3 March"
    assert "the image needs OCR" in read(saved(scan, "PNG")).problem.message
    assert read(saved(scan.resize((16, 16)), "PNG")).problem is None


def test_languages_are_named_in_any_usual_way(monkeypatch):
    monkeypatch.setenv("GX_OCR_LANGUAGES", "de, FR+ger pt-BR,Russian;zh chi_tra")
    assert OcrOptions.from_settings().languages == ("deu", "fra", "por", "rus", "chi_sim", "chi_tra")
    with pytest.raises(InputError, match="'\\.\\./x' is not a language"):
        OcrOptions.from_settings(Home(), ["../x"])
