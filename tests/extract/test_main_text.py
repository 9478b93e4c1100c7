import io
import zipfile
from statistics import mean

import pytest
import xlsxwriter

from graph_explorer.ingest.main_text import main_text
from graph_explorer.ingest.page_claims import page_claims
from graph_explorer.model.captures import Part
from graph_explorer.model.claims import Value
from graph_explorer.recipes.types_file import load_types
from tests.support.page_score import samples, word_f1
from tests.support.saved_pages import page_of
from tests.support.shared_data import needs_shared_data
from tests.support.site import page

MENU = '<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav><footer>All rights reserved</footer>'
PROSE = "".join(
    f"<p>On day {day} the harbour board met again, heard the pilots at length, and put off its decision about the "
    "new breakwater until the engineers could report on the state of the old one.</p>"
    for day in range(6)
)
ARTICLE = '<meta property="og:type" content="article">'


def text_of(content, kind="dom", media_type="text/html", url="https://example.org/a"):
    data = content.encode() if isinstance(content, str) else content
    return main_text(Part(kind=kind, url=url, data=data, media_type=media_type)).text


@needs_shared_data
def test_the_model_and_its_features_still_fit_the_pages_that_it_was_trained_on():
    assert mean(word_f1(text_of(each.page), each.expected) for each in samples(held_out=False)[::8]) >= 0.88


@pytest.mark.parametrize("head", ["", ARTICLE])
@pytest.mark.parametrize(
    "row",
    [
        '<div class="comment"><b>Ada</b> <span>{}</span></div>',
        '<li><a href="/x">{}</a></li>',
        "<table><tr><td>Ada</td><td>{}</td></tr></table>",
        '<aside class="sidebar">{}</aside>',
        '<x-row><template shadowrootmode="open"><p>{}</p></template></x-row>',
        '<iframe></iframe><gx-frame data-url="https://example.org/f"><p>{}</p></gx-frame>',
        "<article><p>{} is a remark that goes on for long enough to be taken for the prose of an article, "
        "which is how some people write in a forum.</p></article>",
    ],
)
def test_apps_lists_and_chats_keep_every_row(row, head):
    rows = "".join(row.format(f"Item {number}.") for number in range(60))
    text = text_of(page(f"{MENU}<h1>The board</h1><div>{rows}</div><p data-gx-hidden>Loading</p>", head=head))
    assert [number for number in range(60) if text.count(f"Item {number}.") != 1] == []
    assert "Loading" not in text


def in_a_large_site(content):
    def links(name, count):
        return "".join(f'<li class="{name}{n % 5}"><a href="/{n}">{name} section {n}</a></li>' for n in range(count))

    return (
        f'<div class="top"><ul>{links("Menu", 40)}</ul></div><div class="page">{content}</div>'
        f'<div class="related"><h3>Read next</h3><ul>{links("Teaser", 8)}</ul></div>'
        f'<div class="site-footer"><ul>{links("Legal", 20)}</ul><p>© The Courier. All rights reserved.</p></div>'
    )


NAMES = ["Tomas Berrow", "Ines Calloway", "Yusuf Adeyemi", "Mara Lindqvist"]
LINKS = [f'<a href="/people/{name[:3]}">{name}</a>' for name in NAMES]
LIST = "<ul>" + "".join(f"<li>{link}</li>" for link in LINKS) + "</ul>"
TABLE = "<table>" + "".join(f"<tr><td>{link}</td><td>Director</td></tr>" for link in LINKS) + "</table>"
SEQUEL = "".join(f"<p>{name} said that the quay would not last another winter.</p>" for name in NAMES)
ADVERT = '<div class="ad-slot"><a href="/buy">Advertisement: buy a boat</a></div>'


@pytest.mark.parametrize("head", ["", ARTICLE])
@pytest.mark.parametrize("site", [in_a_large_site, lambda content: MENU + content], ids=["large", "plain"])
@pytest.mark.parametrize(
    "body",
    [
        f'<div class="article-body">{PROSE}</div>{ADVERT}<div class="article-body">{SEQUEL}</div>',
        f'<div><div class="article-body">{PROSE}</div></div>{ADVERT}'
        f'<section><div class="article-body">{SEQUEL}</div></section>',
        f"<article>{PROSE}{LIST}<p>They meet again in May.</p></article>",
        f"<article>{PROSE}<h2>The board</h2>{LIST}</article>",
        f'<div class="story">{PROSE}<div class="wide">{TABLE}</div></div>',
        f"<article><div>{PROSE}</div><section><h2>The board</h2>{LIST}</section></article>",
        f"<article><div>{PROSE}</div><figure><div>{TABLE}</div></figure></article>",
    ],
    ids=["second body", "wrapped second body", "list", "last list", "table", "list in a section", "table in a figure"],
)
def test_an_article_keeps_all_its_parts_and_its_linked_names(body, site, head):
    text = text_of(page(site(f"<h1>The harbour board</h1>{body}"), head=head))
    assert (text.count("breakwater"), [name for name in NAMES if name not in text]) == (6, [])
    assert [word for word in ("Menu", "Teaser", "Legal", "Shop", "Advertisement") if word in text] == []


@pytest.mark.parametrize("head", ["", '<meta property="og:type" content="profile">'])
def test_a_profile_keeps_its_fields_beside_a_long_biography(head):
    fields = '<div class="_88ad2d0f"><h2>Ada King</h2><span>Pilot</span></div><div><b>Born</b> 1970</div>'
    text = text_of(page(in_a_large_site(f"{fields}<div>{PROSE * 2}</div><div>Port Averly</div>"), head=head))
    assert [each for each in ("Ada King", "Pilot", "Born 1970", "Port Averly") if each not in text] == []


def test_a_page_that_needs_scripts_gives_the_content_that_it_offers_without_them():
    assert text_of(page(f'<div id="app"></div><noscript>{PROSE}</noscript>')).count("breakwater") == 6
    assert text_of(page("<p>Minutes</p><noscript>Please turn on JavaScript.</noscript>")) == "Minutes"


def test_an_article_loses_its_surroundings_and_keeps_its_frame():
    frame = '<iframe></iframe><gx-frame data-url="https://example.org/f">Write to ada@example.org</gx-frame>'
    text = text_of(page(f"{MENU}<article>{PROSE}</article>{frame}", head=ARTICLE))
    assert (text.count("breakwater"), text.count("ada@example.org")) == (6, 1)
    assert "Shop" not in text and "reserved" not in text


@pytest.mark.parametrize(("markup", "text"), [("", ""), ("<!-- -->", ""), (f"{MENU}<p>Hello there</p>", "Hello there")])
def test_tiny_pages(markup, text):
    assert text_of(markup) == text


@pytest.mark.parametrize(
    "markup",
    [
        "<blockquote><ul><li>" * 400 + PROSE,
        f"<p>a\x01&#xFFFF;<b data-gx-hidden>b</b>\x02&#27;&#x1B</p><gx-frame>c</gx-frame>\x0c{PROSE}",
        f"<html><body><p>Before the end</p></body></html>{PROSE}",
    ],
    ids=["deep", "control characters", "after the end"],
)
def test_untidy_pages_keep_their_text(markup):
    assert text_of(ARTICLE + markup).count("breakwater") == 6
    assert facts_of(ARTICLE + "<title>A&#1;title</title>" + markup)["title"] == "A title"


@pytest.mark.parametrize("tag", ["article", "main", "x-app"])
@pytest.mark.parametrize("rest", ["", "two <p>three</p>"])
def test_a_page_may_omit_its_body_tag(tag, rest):
    text = text_of(f"<title>Minutes</title><{tag}><b>One</b></{tag}> {rest}")
    assert text.split() == ["One", "two", "three"][: 3 if rest else 1]


def test_files():
    word, sheet = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(word, "w") as archive:
        archive.writestr("word/document.xml", '<d xmlns="w"><p><t>Añ</t><t>o</t><tab/><t>one</t></p><p>Two</p></d>')
    with xlsxwriter.Workbook(sheet) as book:
        book.add_worksheet().write_row(0, 0, ["Ada", 36])
    unnamed = "application/octet-stream"
    assert text_of(word.getvalue(), "file", unnamed) == "Año one\nTwo"
    assert text_of(sheet.getvalue(), "file", unnamed, "https://example.org/a.xlsx") == "Ada\t36"
    assert text_of("Año, más".encode("utf-16"), "file", "text/csv") == "Año, más"
    for data in (b"%PDF-1.4 cut off", b"PK\x03\x04 cut off", bytes(range(256)) * 4):
        assert text_of(data, "file", unnamed) == ""


def facts_of(markup):
    saved = page_of(markup)
    claims = page_claims(saved.visit, lambda _: markup.encode(), load_types())
    return {each.field: each.value for each in claims if isinstance(each, Value) and each.field != "final_url"}


def test_a_page_has_its_own_title_author_and_date_and_not_those_of_its_items():
    head = '<meta name="author" content="Ada King"><meta property="article:published_time" content="2021-03-04T10:00Z">'
    assert facts_of(page(PROSE, "Harbour", head)) == {
        "title": "Harbour",
        "language": "en",
        "author": "Ada King",
        "date": "2021-03-04",
    }
    post = '<article><span class="author">Bo Lind</span><time datetime="2020-01-02">2 Jan 2020</time></article>'
    assert facts_of(f"<svg><title>Icon</title></svg><h1>Posts</h1>{post * 2}") == {"title": "Posts"}
