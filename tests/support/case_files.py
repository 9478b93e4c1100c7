"""A small folder of documents to search."""


def pdf_of(*pages):
    """Returns a PDF with one line of text on each page."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for text in pages:
        drawing = f"BT /F 14 Tf 60 700 Td ({text}) Tj ET"
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


def case_folder(folder):
    folder.mkdir()
    pages = [
        "Minutes of the harbour board.",
        "Aleksandra Kowalczyk signed the lease.",
        "Ms Kowalczyk paid the invoice.",
    ]
    (folder / "minutes.pdf").write_bytes(pdf_of(*pages))
    (folder / "note.txt").write_text("A draft invoice for Aleksandra Kowa1czyk, of Weißstraße 4.", encoding="utf-8")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4\nnothing")
    return folder
