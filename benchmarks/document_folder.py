"""Makes a folder of office documents and mail, the same at every call, with words as uneven as those of real text."""

import io
import random
import zipfile
from email.message import EmailMessage
from itertools import accumulate
from pathlib import Path

import xlsxwriter

_SYLLABLES = [first + second for first in "bcdfglmnprstv" for second in ("a", "e", "i", "o", "u", "an", "er", "os")]
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"


class Writer:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self._words = ["".join(self.random.choices(_SYLLABLES, k=2 + (rank > 300))) for rank in range(30_000)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def lines(self, count: int, words: int = 11) -> list[str]:
        return [" ".join(self.random.choices(self._words, cum_weights=self._weights, k=words)) for _ in range(count)]

    def pdf(self) -> bytes:
        pages = self.random.choice((1, 2, 3, 5, 10, 30))
        kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
        objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {pages}/Kids[{kids}]>>"]
        objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>")
        for page in range(pages):
            text = "BT /F 11 Tf 16 TL 60 780 Td " + " ".join(f"({line})'" for line in self.lines(40)) + " ET"
            layout = "/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            objects.append(f"<</Type/Page/Parent 2 0 R{layout}/Contents {5 + 2 * page} 0 R>>")
            objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream")
        body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, each in enumerate(objects, 1):
            table += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{each}\nendobj\n"
        return f"{body}{table}trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()

    def docx(self) -> bytes:
        lines = self.lines(self.random.choice((10, 30, 100)), 50)
        body = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
        kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
        role = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
        parts = {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
            f'<Relationship Id="r1" Type="{role}" Target="word/document.xml"/></Relationships>',
            "word/document.xml": f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>',
        }
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in parts.items():
                archive.writestr(name, text)
        return file.getvalue()

    def xlsx(self) -> bytes:
        with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
            sheet = book.add_worksheet()
            for row, line in enumerate(self.lines(self.random.choice((20, 100, 400)), 4)):
                sheet.write_row(row, 0, [*line.split(), self.random.randrange(10**6) / 100])
        return file.getvalue()

    def eml(self) -> bytes:
        message = EmailMessage()
        message["From"], message["To"] = (f"p{self.random.randrange(50)}@example.org" for _ in range(2))
        message["Subject"], message["Date"] = self.lines(1, 5)[0], "Tue, 4 Mar 2025 09:30:00 +0100"
        message.set_content("\n".join(self.lines(20)))
        return bytes(message)

    def html(self) -> bytes:
        return f"<!doctype html><title>Notes</title><p>{'<p>'.join(self.lines(30, 50))}".encode()

    def txt(self) -> bytes:
        return "\n".join(self.lines(100)).encode()


MIX = ("pdf", "eml", "docx", "pdf", "eml", "xlsx", "pdf", "docx", "html", "txt")


def make_folder(folder: Path, count: int) -> None:
    writer = Writer()
    for number in range(count):
        kind = MIX[number % len(MIX)]
        (folder / str(number // 100)).mkdir(parents=True, exist_ok=True)
        (folder / str(number // 100) / f"{number}.{kind}").write_bytes(getattr(writer, kind)())
