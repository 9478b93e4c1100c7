"""Small PDFs written by hand, and scans made by drawing them."""

import zlib
from dataclasses import dataclass

import pypdfium2


@dataclass
class PdfPage:
    """`operators` may use the font /Sound, the font /Garbled and the picture /Scan."""

    operators: bytes = b""
    scan: object = None  # a grey Pillow image
    size: tuple = (400, 200)
    entries: bytes = b""


def text(lines, left=20, top=150, size=12, font="Sound", mode=0):
    shown = b" ".join(b"<%s> Tj T*" % line.encode("cp1252").hex().encode() for line in lines.splitlines())
    return b"BT /%s %d Tf %d Tr %d TL %d %d Td %s ET\n" % (font.encode(), size, mode, size * 1.4, left, top, shown)


def scanned(image, operators=b"", size=(400, 200), entries=b""):
    return PdfPage(b"q %d 0 0 %d 0 0 cm /Scan Do Q\n" % size + operators, image, size, entries)


def scan_of(lines, size=(400, 200), dpi=150, **place):
    with pypdfium2.PdfDocument(pdf(PdfPage(text(lines, **place), size=size))) as document:
        return document[0].render(dpi / 72).to_pil().convert("L")


def pdf(*pages):
    def stream(data, entries=b""):
        return b"<<%s/Length %d>> stream\n%s\nendstream" % (entries, len(data), data)

    helvetica = b"/Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"
    private_letters = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <ff> <e021> endbfrange"
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", stream(private_letters)]
    fonts, kids = b"/Font<</Sound<<%s>>/Garbled<<%s/ToUnicode 3 0 R>>>>" % (helvetica, helvetica), b""
    for page in pages:
        resources = fonts
        if page.scan:
            kind = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
            objects.append(stream(zlib.compress(page.scan.tobytes(), 1), kind % page.scan.size))
            resources += b"/XObject<</Scan %d 0 R>>" % len(objects)
        objects.append(stream(page.operators))
        entries = b"/MediaBox[0 0 %d %d]/Contents %d 0 R%s" % (*page.size, len(objects), page.entries)
        objects.append(b"<</Type/Page/Parent 2 0 R/Resources<<%s>>%s>>" % (resources, entries))
        kids += b"%d 0 R " % len(objects)
    objects[1] = b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))
    body = b"".join(b"%d 0 obj %s endobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer <</Root 1 0 R>>\n%%EOF\n"
