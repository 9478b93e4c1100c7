"""The text of a download is what its reader sees, or a message says what was not read."""

import io
import zipfile
from email.message import EmailMessage

import xlsxwriter

from graph_explorer.ingest.files import read_file


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_a_spreadsheet_shows_its_number_formats():
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet()
        sheet.write(2, 1, "Release 2.0")
        for column, (value, code) in enumerate([(445791, "00000000"), (0.6, "0%")], 2):
            sheet.write(2, column, value, book.add_format({"num_format": code}))
    assert read_file(data.getvalue(), "application/vnd.ms-excel").text == "Release 2.0\t00445791\t60%"


def test_an_email_is_read_with_its_attachments_and_names_what_was_not_read():
    mail = EmailMessage()
    mail["From"] = "Ana Muñoz <ana@example.org>"
    mail.set_content("Søren signed.", cte="base64")
    mail.add_alternative("<p>Ask <b>José</b>", subtype="html", charset="cp1252", cte="quoted-printable")
    mail.add_attachment(b"%PDF-", "application", "pdf", filename="deed.pdf")
    mail.add_attachment(zipped({"minutes.txt": "Ada attended."}), "application", "zip", filename="board.zip")
    content = read_file(mail.as_bytes(), "application/octet-stream", "leak.eml")
    expected = {"From: Ana Muñoz <ana@example.org>", "Søren signed.", "Ask José", "minutes.txt", "Ada attended."}
    assert expected <= set(content.text.splitlines())
    assert "1 file inside it could not be read. The first is deed.pdf" in content.problem.message
