from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.extract.values.convert import convert


def converted(text, conversion, **setting):
    captured_at = datetime(2026, 3, 15, 12, 0, 7, tzinfo=UTC)
    return convert(
        text, conversion, ValueContext(captured_at=captured_at, base_url="https://example.org/a/b", **setting)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2019", "2019"),
        ("Mar 2019", "2019-03"),
        ("03/2019", "2019-03"),
        ("enero de 2020", "2020-01"),
        ("sept. 2021", "2021-09"),
        ("4 March 2021", "2021-03-04"),
        ("March 4th, 2021", "2021-03-04"),
        ("3 de mayo de 2021", "2021-05-03"),
        ("12. März 2020", "2020-03-12"),
        ("5 января 2022 г.", "2022-01-05"),
        ("2021年3月4日", "2021-03-04"),
        ("2021年3月", "2021-03"),
        ("2021-03-04", "2021-03-04"),
        ("2030-03-04", "2030-03-04"),
        ("25/12/2020", "2020-12-25"),
        ("12/25/2020", "2020-12-25"),
        ("25.12.2020 14:05", "2020-12-25T14:05"),
        ("2021-03-04T09:30:00.000Z", "2021-03-04T09:30:00Z"),
        ("2021-03-04T09:30:00+0100", "2021-03-04T09:30:00+01:00"),
        ("Dec. 25, 2025, 8:14 p.m.", "2025-12-25T20:14"),
        ("Mon Jan 05, 2026 3:04 pm", "2026-01-05T15:04"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10T20:19:24Z"),
        (1614850200, "2021-03-04T09:30:00Z"),
        ("3 days ago", "2026-03-12"),
        ("hace 3 días", "2026-03-12"),
        ("il y a 2 semaines", "2026-03-01"),
        ("yesterday", "2026-03-14"),
        ("today", "2026-03-15"),
        ("Yesterday at 10:30", "2026-03-14T10:30"),
        ("2 months ago", "2026-01"),
        ("a year ago", "2025"),
        ("5 minutes ago", "2026-03-15T11:55Z"),
        ("2h", "2026-03-15T10:00Z"),
        ("May '19", "2019-05"),
        ("Q1 2020", "2020"),
        ("3月4日", "2026-03-04"),
        ("Dec 3", "2025-12-03"),
        ("Mar 15", "2026-03-15"),
        ("Mar 16", "2026-03-16"),
        ("1º de mayo de 2020", "2020-05-01"),
        ("July 4, 2021 9:30 a.m. ET", "2021-07-04T09:30"),
        ("4 March 2021 9:30 IST", "2021-03-04T09:30"),
        ("July 4, 2021 9:30 AM EDT", "2021-07-04T09:30-04:00"),
    ],
)
def test_dates_keep_their_precision(text, expected):
    assert converted(text, "date") == expected


@pytest.mark.parametrize(
    "text",
    [
        "01/02/2024",
        "01/02/2024 10:00",
        "Present",
        "12",
        "May",
        "31/02/2020",
        "2019 - 2021",
        "10:30 pm",
        "N/A",
        "Room 12",
        "1990s",
        "2021-W10",
        "3-5 March 2021",
        "Mar-21",
        "24/03/2564",
    ],
)
def test_a_date_is_never_guessed(text):
    with pytest.raises(ConversionError):
        converted(text, "date", language="en-US")


def test_the_locale_settles_the_order_of_a_date():
    assert converted("01/02/2024", "date", locale="en-US") == "2024-01-02"
    assert converted("01/02/2024", "date", locale="en-GB", language="en-US") == "2024-02-01"
    assert converted("01/02/2024 10:00", "date", language="es") == "2024-02-01T10:00"


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("42", None, 42),
        ("1,234 followers", None, 1234),
        ("1,234", "en", 1234),
        ("1.234", "es", 1234),
        ("1.234", "en", 1.234),
        ("1.234,56 €", None, 1234.56),
        ("$1,234.50", None, 1234.5),
        ("1\u202f234\u202f567", None, 1234567),
        ("12,34,567", None, 1234567),
        ("−3,5 °C", None, -3.5),
        ("0.125", None, 0.125),
        (".5", None, 0.5),
        ("1.2K", None, 1200),
        ("1.2m followers", None, 1200000),
        ("£3m", None, 3000000),
        ("5 m", None, 5),
        ("3,4 mil", "es", 3400),
        ("2M views", None, 2_000_000),
        ("5 km", None, 5),
        ("500+", None, 500),
        ("No. 7", None, 7),
        ("١٢٣", None, 123),
        ("$2 Billion", None, 2 * 10**9),
        ("$1.5tn", "en", 15 * 10**11),
        ("USD 5MM", "en", 5 * 10**6),
        ("5 mm", "en", 5),
        ("3 billones", "es", 3 * 10**12),
        ("2 mil millones", None, 2 * 10**9),
        ("1.500 mill. €", "es", 15 * 10**8),
        ("1,2 mi", "pt", 1_200_000),
        ("12 mi", "en", 12),
        ("2 Milliarden", None, 2 * 10**9),
        ("2 crore", "en", 2 * 10**7),
        ("3千万", "zh", 3 * 10**7),
        ("120 m²", None, 120),
    ],
)
def test_numbers(text, language, expected):
    assert converted(text, "number", language=language) == expected


@pytest.mark.parametrize("text", ["1.234", "1,234", "many", "3 of 5", "1.2.3", "10-20", "12,34,5", True])
def test_a_number_is_never_guessed(text):
    with pytest.raises(ConversionError):
        converted(text, "number")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("1,234 followers", "es"),
        ("1,2 B takipçi", "tr"),
        ("512 B", "en"),
        ("$2 mil", "en"),
        ("($12)", "en"),
        ("12¹", "en"),
    ],
)
def test_a_number_with_two_readings_is_refused(text, language):
    with pytest.raises(ConversionError):
        converted(text, "number", language=language)


def test_the_locale_settles_a_multiple():
    assert converted("1,2 B", "number", locale="tr") == 1200


def test_placeholders_are_no_contacts():
    for text, conversion in [("a***@example.org", "email"), ("2019 - 2021", "phone"), ("#", "url"), ("N/A", "url")]:
        with pytest.raises(ConversionError):
            converted(text, conversion, written_in="text")


def test_addresses():
    assert converted("../c?x=1&utm_source=y", "url") == "https://example.org/c?x=1&utm_source=y"
    assert converted("mailto:Ada%40Example.org?subject=Hi", "email") == "ada@example.org"
    assert converted("Write to ada@example.org.", "email") == "ada@example.org"
    assert converted("Tel: +34 912 34 56 78", "phone") == "+34912345678"
    assert converted("912 34 56 78", "phone", locale="es-ES") == "+34912345678"
    assert converted("912 34 56 78", "phone", language="en-US") == "912345678"
    for text, conversion in [("javascript:go()", "url"), ("not given", "url"), ("ada", "email"), ("call us", "phone")]:
        with pytest.raises(ConversionError):
            converted(text, conversion)


@given(st.text("0123456789.,-/: K€[]@+é²", max_size=14), st.sampled_from(["number", "url", "email", "phone"]))
def test_any_text_converts_or_says_why_not(text, conversion):
    try:
        assert converted(text, conversion) not in (None, "")
    except ConversionError as error:
        assert str(error).startswith(("is ", "could "))
