"""A value is right, or it is left out with a warning."""

from datetime import UTC, datetime

import pytest

from graph_explorer.extract.byline import byline
from graph_explorer.extract.documents import element_text, parse_html
from graph_explorer.extract.entities.scan import find_mentions
from graph_explorer.extract.values.context import ConversionError, ValueContext
from graph_explorer.extract.values.convert import convert
from graph_explorer.extract.values.typography import value_text


def read(markup, conversion, locale="en-GB"):
    element = parse_html(f"<p>{markup}</p>".encode()).find(".//p")
    setting = ValueContext(captured_at=datetime(2026, 3, 4, tzinfo=UTC), locale=locale)
    try:
        return convert(value_text(element, conversion, visible=True), conversion, setting)
    except ConversionError:
        return None


@pytest.mark.parametrize(
    ("markup", "number"),
    [
        ("$19<sup>99</sup>", 19.99),
        ("<sup>$</sup>1,219<sup>05</sup>", 1219.05),
        ("$19.<sup>99</sup>", 19.99),
        ("1.219<sup>,99</sup> €", 1219.99),
        ("19<sup>€99</sup>", 19.99),
        ("19€<sup>99</sup>", 19.99),
        ("£19<small>99</small>", 19.99),
        ("$<span class=price-whole>19</span><span class=price-fraction>99</span>", 19.99),
        ("$19<span style='vertical-align: super'>99</span>", 19.99),
        ("$19.99<sup>12</sup>", 19.99),
        ("1,200<sup>3</sup>", 1200),
        ("$1,200<sup>3</sup>", 1200),
        ("$1,200<sup><a href=#n>12</a></sup>", 1200),
        ("$1,200<a href=#n><sup>12</sup></a>", 1200),
        ("1,200<sup>[3]</sup><sup>b</sup>", 1200),
        ("1,200<sup>3,4</sup>", 1200),
        ("1,200<a href=#n>3</a>", 1200),
        ("<sup>3</sup>1,200", 1200),
        ("12%<sup>3</sup>", 12),
        ("85 m<sup>2</sup>", 85),
        ("<s>25</s>19", 19),
        ("<a href=#replies>12</a> replies", 12),
        ("<small>12</small>", 12),
        ("<i>1</i><i>2</i><i>0</i>", 120),
        ("1<span>200</span>", 1200),
        ("10<sup>6</sup>", None),
        ("10<sup>-6</sup>", None),
        ("19<sup>99</sup>", None),
        ("$19<span>99</span>", None),
        ("1<sup>1</sup>/<sub>2</sub>", None),
    ],
)
def test_typography_never_joins_a_number(markup, number):
    assert read(markup, "number") == number


def test_plain_text_shows_raised_digits_as_raised():
    text = element_text(parse_html(b"<p>$19<sup>99</sup> at +49 30 901820<sup><a href=#n>2</a></sup>, 8 m<sup>2</sup>"))
    assert text == "$19⁹⁹ at +49 30 901820², 8 m2"
    assert [each.value for each in find_mentions(text)] == ["+4930901820"]


def test_a_footnote_joins_no_other_value():
    assert read("4<sup>th</sup> May 2021<sup>1</sup>", "date") == read("4 May 2021¹", "date") == "2021-05-04"
    assert read("+49 30 901820<sup>2</sup>", "phone") == "+4930901820"
    assert read("ana@example.org<sup>a</sup>", "email") == "ana@example.org"


@pytest.mark.parametrize(
    ("text", "locale", "date"),
    [
        ("2013 年 6 月", "zh", "2013-06"),
        ("2013年", "zh", "2013"),
        ("二〇一三年六月二十四日", "zh", "2013-06-24"),
        ("2013年6月4日 10:30", "zh", "2013-06-04T10:30"),
        ("2013年6月4日 下午3:30", "zh", "2013-06-04T15:30"),
        ("3年前", "zh", "2023"),
        ("2013年6月4日(火)", "ja", "2013-06-04"),
        ("令和元年5月1日", "ja", "2019-05-01"),
        ("民國102年6月4日", "zh-TW", "2013-06-04"),
        ("102年6月4日", "zh-TW", None),
        ("2013년 6월", "ko", "2013-06"),
        ("2013. 6.", "ko", "2013-06"),
        ("2013. június", "hu", "2013-06"),
        ("tháng 6 năm 2013", "vi", "2013-06"),
        ("июнь 2013 г.", "ru", "2013-06"),
        ("2013年13月", "zh", None),
        ("0001-01-01T00:00:00", "en", None),
        ("31/12/9999", "en-GB", None),
        ("4 May 201", "en", None),
    ],
)
def test_a_date_is_right_or_refused(text, locale, date):
    assert read(text, "date", locale) == date


@pytest.mark.parametrize(
    ("text", "region", "numbers"),
    [
        ("213 373 4259 213 373 4260", "US", ["+12133734259", "+12133734260"]),
        ("(213) 373-4259 (213) 373-4260 17", "US", ["+12133734259", "+12133734260"]),
        ("2021 213 373 4259\t2133734260", "US", ["+12133734259", "+12133734260"]),
        ("+1 213 373 4261 2021", None, ["+12133734261"]),
        ("2021 +1 213 373 4261 +44 20 7946 0958 12 2020", None, ["+12133734261", "+442079460958"]),
        ("912 345 678 600 333 444", "ES", ["+34912345678", "+34600333444"]),
        ("020 7946 0958 020 7946 0959", "GB", ["+442079460958", "+442079460959"]),
        ("01 42 68 53 00 01 42 68 53 01", "FR", ["+33142685300", "+33142685301"]),
        ("17 5230 88 213 373 4259 61 904", "US", []),
        ("2018 2019 2020 2021 2022 21 33 73 42 59 61", "US", []),
    ],
)
def test_phones_are_found_beside_other_figures(text, region, numbers):
    assert [each.value for each in find_mentions(text, region)] == numbers


@pytest.mark.parametrize(
    ("head", "before", "inside", "author"),
    [
        ('<meta name=author content="Ship &amp; shore">', "", "", "Ship & shore"),
        ('<meta name=author content="Lisk, Marta">', "", "", "Lisk, Marta"),
        ('<meta property=article:author content="Channel 4 News">', "", "", "Channel 4 News"),
        ('<meta name=author content="bell hooks">', "", "", "bell hooks"),
        (
            '<script type=application/ld+json>{"@context": "https://schema.org", "@type": "NewsArticle", "author": '
            '[{"@type": "Person", "name": "Ship and shore"}, {"@type": "Person", "name": "Ana Ruiz"}]}</script>',
            *("", "", "Ship and shore; Ana Ruiz"),
        ),
        ("", "", "<p class=byline>By Ship &amp; shore</p>", "Ship & shore"),
        ("", "<div><span class=username>Username</span></div>", "<p class=byline>By Marta Lisk</p>", "Marta Lisk"),
        ("", "<header><a class=author>Ana Reader</a></header>", "<p class=byline>By Marta Lisk</p>", "Marta Lisk"),
        ("", "<div class=user-menu><span class=author>Ana Reader</span></div>", "", ""),
        ("", "", "<div id=comments><span class=author>Ana Reader</span></div>", ""),
    ],
)
def test_the_author_is_the_pages_own_as_written(head, before, inside, author):
    page = f"<html><head>{head}</head><body>{before}<article><h1>Port</h1>{inside}<p>It closed.</p></article>"
    assert byline(parse_html(page.encode()))["author"] == author
