from graph_explorer.ingest.files import read_file

LINES = [
    ("rtl", "محمد عبد الله السلام هو مدير شركة الميناء"),
    ("rtl", "تأسست الشركة في عام 2019 باسم Tern Freight Ltd في (دبي)."),
    ("ltr", "The director is أحمد خالد الفلاني of Dubai."),
    ("rtl", "דוד כהן הוא מנהל החברה, 15 שנים."),
]
BROKEN = "the trans-<br>shipment by Jean-<br>Luc, marta@harbour-<br>authority.org: a co-op is a co-<br>op"
FORM = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R 5 0 R 6 0 R]>>>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Annots[4 0 R 5 0 R 6 0 R]>> endobj
4 0 obj <</Subtype/Widget/Rect[0 0 99 20]/FT/Tx/T(Owner)/V(Ana Mu\\361oz)>> endobj
5 0 obj <</Subtype/Widget/Rect[0 30 99 50]/FT/Ch/T(Country)/V(ES)/Opt[[(FR)(France)][(ES)(Spain)]]>> endobj
6 0 obj <</Subtype/Widget/Rect[0 60 99 80]/FT/Btn/T(Listed)/V/Off>> endobj
trailer <</Root 1 0 R>>"""


def test_right_to_left_lines_and_broken_words_read_as_they_are_typed(chromium):
    async def printed():
        tab = await chromium.context.new_page()
        lines = "".join(f"<p dir={direction}>{text}</p>" for direction, text in LINES)
        await tab.set_content(f"<body style='font-family: DejaVu Sans, Arial'>{lines}<p>{BROKEN}</p>")
        return await tab.pdf()

    assert read_file(chromium.run(printed()), "application/pdf").text.splitlines() == [
        *(text for _, text in LINES),
        "the transshipment by Jean-Luc, marta@harbour-authority.org: a co-op is a co-op",
    ]


def test_filled_fields_are_in_the_text():
    assert read_file(FORM, "application/pdf").text == "Owner: Ana Muñoz\nCountry: Spain"
    assert "Owner: Ana Muñoz" in read_file(FORM.replace(b"AcroForm", b"Lost"), "application/pdf").text
