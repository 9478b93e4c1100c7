"""Each format gives all its text and metadata whatever the file is named, or says why it does not."""

import io
import plistlib
import struct
import tarfile
import zipfile
from base64 import b64encode
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path

import pytest
from msoffcrypto.format.ooxml import OOXMLFile
from PIL import Image

from graph_explorer.ingest.content import MailParty
from graph_explorer.ingest.formats.mail.mapi import OutlookItem, Properties, named_properties
from graph_explorer.ingest.ocr.options import OcrOptions
from graph_explorer.ingest.reading import read_source
from graph_explorer.ingest.source import ReadOptions, SourceFile

# w.fodt, s.fods and p.fodp were written for this test, and LibreOffice made the others from them. To make them again:
#   tar xf office_samples.tar.xz
#   for to in doc docx odt rtf; do soffice --headless --convert-to $to w.fodt; done
#   for to in xls xlsx ods; do soffice --headless --convert-to $to s.fods; done
#   for to in ppt pptx odp; do soffice --headless --convert-to $to p.fodp; done
#   tar cJf office_samples.tar.xz [wsp].*
with tarfile.open(Path(__file__).with_name("office_samples.tar.xz")) as archive:
    OFFICE = {each.name: archive.extractfile(each).read() for each in archive}


@pytest.fixture
def read(tmp_path):
    def read(data, name="misnamed.txt", passwords=()):
        options = ReadOptions(passwords=passwords, ocr=OcrOptions(tmp_path, is_on=False))
        return read_source(SourceFile(data, name, options=options, member_folder=tmp_path))

    return read


@pytest.mark.parametrize("kind", ["doc", "docx", "odt", "fodt", "rtf"])
def test_a_text_gives_what_stands_beside_its_body_and_keeps_its_sentences_whole(read, kind):
    content = read(OFFICE[f"w.{kind}"])
    assert (content.problem, content.metadata.title, content.metadata.author) == (None, "Título", "Ana Muñoz")
    assert content.metadata.created.startswith("2020-03-04")
    assert content.text.splitlines()[0] == "Muñoz Привет paid INSERTEDWORD to Acme Ltd"
    for word in ("HEADERWORD", "FOOTERWORD", "COMMENTWORD", "FOOTNOTEWORD", "BOXWORD", "DELETEDWORD", "CELLB"):
        assert content.text.split().count(word) == 1, word


@pytest.mark.parametrize("name", ["s.xls", "s.xlsx", "s.ods", "p.ppt", "p.pptx", "p.odp"])
def test_sheets_and_slides_are_pages_with_their_own_comments_and_notes(read, name):
    content = read(OFFICE[name])
    pages = {page.number: set(page.text.split()) for page in content.pages}
    if name.startswith("s"):
        assert {"Muñoz", "12", "COMMENTWORD"} <= pages[1] and "SECOND" in pages[2]
        assert {"HEADERWORD", "FOOTERWORD"} <= set(content.text.split())
    else:
        assert pages[1] == {"Muñoz", "Привет"} and {"SECOND", "NOTEWORD", "COMMENTWORD"} <= pages[2]


def test_a_picture_beside_text_is_unpacked_unless_it_is_as_small_as_a_logo(read):
    for name, data in OFFICE.items():
        assert [Image.open(io.BytesIO(each.path.read_bytes())).size for each in read(data).members] == [(800, 300)], (
            name
        )


def test_a_workbook_is_read_though_its_two_lists_of_entries_differ_in_a_time(read):
    content = read(OFFICE["s.xlsx"][:10] + b"\1\1" + OFFICE["s.xlsx"][12:])
    assert content.problem is None and "Muñoz\t12" in content.text


def test_a_document_that_gives_nothing_says_so(read):
    assert read(b"{\\rtf1 }").warning == read(b"<html><body></body></html>").warning == "The file has no text."


def test_a_file_that_is_cut_short_is_named_as_damaged(read):
    for name, data in OFFICE.items():
        assert read(data[: len(data) // 2], name).problem.kind == "damaged", name
    assert read(bytes(range(256)), "a.bin").problem.kind == "unknown"
    assert read(bytes(range(256)), "a.pdf").problem.kind == "damaged"


def test_an_encrypted_office_file_opens_with_one_of_the_passwords(read):
    OOXMLFile(io.BytesIO(OFFICE["w.docx"])).encrypt("señal", locked := io.BytesIO())
    assert read(locked.getvalue()).problem.kind == "encrypted"
    assert "Acme Ltd" in read(locked.getvalue(), passwords=("wrong", "señal")).text


def test_an_office_2010_file_opens_though_the_library_would_refuse_its_password(read, monkeypatch):
    """It compares a SHA-1 hash with a padded one. It writes only SHA-512, so that refusal is staged."""
    OOXMLFile(io.BytesIO(OFFICE["w.docx"])).encrypt("señal", locked := io.BytesIO())
    monkeypatch.setattr("msoffcrypto.method.ecma376_agile.ECMA376Agile.verify_password", lambda *_: False)
    assert "Acme Ltd" in read(locked.getvalue(), passwords=("señal",)).text


def test_a_word_file_that_is_saved_as_xml_gives_its_text_and_not_its_markup(read):
    prologue = '<?xml version="1.0"?>\n<?mso-application progid="Word.Document"?>\n'
    with zipfile.ZipFile(io.BytesIO(OFFICE["w.docx"])) as archive:
        parts = {name: b64encode(archive.read(name)).decode() for name in archive.namelist()}
    flat = "".join(
        f'<pkg:part pkg:name="/{name}"><pkg:binaryData>{data}</pkg:binaryData></pkg:part>'
        for name, data in parts.items()
    )
    flat = (
        f'{prologue}<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">{flat}</pkg:package>'
    )
    assert read(flat.encode()).text == read(OFFICE["w.docx"]).text
    old = f"""{prologue}<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml"
        xmlns:aml="http://schemas.microsoft.com/aml/2001/core"><w:body><w:p><w:t>Mu&#241;</w:t><w:t>oz paid</w:t>
        <aml:annotation w:type="Word.Deletion" aml:author="Ed"><w:delText>twice</w:delText></aml:annotation>
        <aml:annotation w:type="Word.Comment"><w:p><w:t>Sure?</w:t></w:p></aml:annotation><w:t> Acme</w:t>
        </w:p></w:body></w:wordDocument>"""
    assert read(old.encode(), "a.doc").text == "Muñoz paid Acme\nDeleted (Ed): twice\nComment: Sure?"


def test_a_file_with_an_object_that_is_not_read_counts_as_read_in_part(read):
    assert read(rb"{\rtf1 Totals: {\object\objemb{\*\objdata 0105}}}").is_partly_read


def test_a_message_gives_its_parties_and_the_exact_bytes_of_its_attachments(read):
    inner = b"From: a@example.org\r\nSubject:  spaced   oddly\r\n\r\nInner."
    data = (
        b"From: Ruiz, Ana <ana@example.org>\r\n"
        b"To: =?iso-8859-1?q?Mu=F1oz=2C_Jos=E9?= <jo@example.org>; b@example.org\r\n"
        b'Cc: "Chang@FT", undisclosed-recipients:;\r\nSubject: Caf\xc3\xa9\r\nDate: 3 Mar 2020 10:00 +0100\r\n'
        b"Content-Type: multipart/mixed; boundary=x\r\n\r\n--x\r\n\r\nBody.\r\n--x\r\nContent-Type: message/rfc822\r\n"
        b"Content-Disposition: attachment; filename*=utf-8''a%C3%B1o.eml\r\n\r\n" + inner + b"\r\n--x--\r\n"
    )
    for wrapped in (data, b"%d\n%b%b" % (len(data), data, plistlib.dumps({})), b"From a Tue Mar 3 10:00 2020\n" + data):
        content = read(wrapped)
        assert content.metadata.parties == [
            MailParty("from", "Ruiz, Ana", "ana@example.org"),
            MailParty("to", "Muñoz, José", "jo@example.org"),
            MailParty("to", None, "b@example.org"),
            MailParty("cc", "Chang@FT", None),
        ]
        assert (content.metadata.title, content.metadata.created) == ("Café", "2020-03-03T10:00:00+01:00")
        assert content.text.endswith("\nBody.") and content.problem is None
        assert [(each.name, each.path.read_bytes()) for each in content.members] == [("año.eml", inner)]
    assert read(data[:-9]).is_partly_read
    assert read(data.replace(b"\r\n", b"\r")).text == content.text


def test_a_mailbox_is_split_only_where_a_message_begins(read):
    mail = EmailMessage()
    mail["Subject"] = "Plan"
    mail.set_content("Hello\n\nFrom here on, nothing.\n>From there")
    mailbox = (b"From a@example.org Tue Mar  3 10:00:00 2020\n" + mail.as_bytes() + b"\n") * 2
    for content in (read(mailbox), read(mailbox.replace(b"\n", b"\r"))):
        assert [each.path.read_bytes() for each in content.members] == [mail.as_bytes().replace(b">From", b"From")] * 2


def test_an_outlook_item_is_read_in_its_code_page(read):
    def properties(texts, numbers=()):
        narrow = {key: (0x1E, text.encode("cp1251")) for key, text in texts.items()}
        return Properties(narrow | {key: (3, value.to_bytes(4, "little")) for key, value in numbers})

    own = properties({0x37: "Счёт", 0xC1A: "Иван", 0xC1F: "/O=FIRM/CN=IVAN", 0x1000: "Оплачен"}, [(0x3FFD, 1251)])
    recipient = properties({0x3001: "Ana", 0x39FE: "ana@example.org"}, [(0xC15, 2)])
    content = read(OutlookItem(own, [recipient], [(properties({0x3707: "акт.txt"}), b"\0\1")]).as_eml())
    assert content.metadata.parties == [MailParty("from", "Иван", None), MailParty("cc", "Ana", "ana@example.org")]
    assert content.text.endswith("Subject: Счёт\nОплачен")
    assert [(each.name, each.path.read_bytes()) for each in content.members] == [("акт.txt", b"\0\1")]


def test_an_outlook_appointment_is_dated_when_it_takes_place(read):
    def time(*day):
        seconds = int((datetime(*day, tzinfo=UTC) - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds())
        return 0x40, (seconds * 10**7).to_bytes(8, "little")

    texts = {0x1A: "IPM.Appointment", 0x37: "Tender", 0x8001: "Berth 7", 0x8002: "Server build 15"}
    values = {key: (0x1F, text.encode("utf-16-le")) for key, text in texts.items()}
    values |= {0x39: time(2020, 1, 2), 0x8000: time(2020, 3, 4, 9), 0x8003: time(4501, 1, 1)}
    entries = [(0x820D, 6, 0), (0x8208, 6, 1), (0, 7, 2), (0x820E, 6, 3)]
    named = named_properties(b"".join(struct.pack("<IHH", *each) for each in entries))
    content = read(OutlookItem(Properties(values), named=named).as_eml())
    assert content.metadata.created == "2020-03-04T09:00:00+00:00"
    assert content.text.endswith("Subject: Tender\nStart: 2020-03-04 09:00 UTC\nBerth 7")


def test_contacts_and_calendars_are_unfolded_and_decoded(read):
    card = (
        "BEGIN:VCARD\nFN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Mu=C3=\n=B1oz\nodd line\nORG:Ac\n me\\, SL\nEND:VCARD"
    )
    for encoding in ("utf-8-sig", "utf-16"):
        assert read(card.encode(encoding)).text == "FN: Muñoz\nodd line\nORG: Acme, SL"
    assert read(b"BEGIN:VCARD \nFN:Ana Ruiz \nEND:VCARD ").metadata.contacts[0].name == "Ana Ruiz"
    event = b"BEGIN:VCALENDAR\r\nDTSTART:20200303T100000Z\r\nATTENDEE;CN=Ana:mailto:ana@example.org\r\nEND:VCALENDAR"
    assert read(event).text == "DTSTART: 2020-03-03 10:00 UTC\nATTENDEE: Ana ana@example.org"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_gives_its_time_its_camera_and_its_place(read, kind):
    exif = Image.Exif()
    exif.update({271: "Canon", 272: "Canon EOS", 0x8769: {36867: "2020:03:04 05:06:07", 36881: "-03:00"}})
    exif[0x8825] = {1: "S", 2: (34, 30, 0), 3: "W", 4: (58, 15, 0)}
    Image.new("RGB", (4, 4)).save(data := io.BytesIO(), kind, exif=exif)
    found = read(data.getvalue()).metadata
    assert (found.created, found.camera, found.coordinates) == (
        "2020-03-04T05:06:07-03:00",
        "Canon EOS",
        (-34.5, -58.25),
    )
