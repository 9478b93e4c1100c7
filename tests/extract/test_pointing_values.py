"""What a click teaches must hold on pages whose lines, headings and sentences differ."""

import re

import pytest

from graph_explorer.extract.documents import element_text
from graph_explorer.model.recipe import Rule
from graph_explorer.recipes.pointing.marks import select
from graph_explorer.recipes.pointing.parts import part_regex
from graph_explorer.recipes.pointing.rows import list_selector, rows_of
from graph_explorer.recipes.pointing.values import value_at
from graph_explorer.recipes.reading.saved import saved_page
from graph_explorer.recipes.repair.pages import Area, IndexedPage


def page(body):
    markup = f"<html><body>{body}</body></html>".encode()
    saved = saved_page(markup, "https://a.example/p/1", "text/html", "2026-01-01T00:00:00+00:00")
    return Area.of(IndexedPage(saved.visit, lambda _: markup))


def click(scope, words, peers=()):
    """As the explorer reports a click on the last text that holds `words`."""
    text = scope.xpath(".//text()[contains(., $words)]", words=words)[-1]
    after = text.getparent()
    return value_at(after.getparent() if text.is_tail else after, scope, peers, after)


def read(area, rule):
    return next((item.value for item in area.read(Rule(**rule))), None)


@pytest.mark.parametrize("compared", [True, False])
@pytest.mark.parametrize(
    "line",
    [
        "<p><b>{}:</b> {}</p>",
        "<b>{}:</b> {}<br>",
        "<b>{}:</b> {} ",
        "<li><strong>{}</strong>: {}</li>",
        "<div><span>{}:</span>&nbsp;{}</div>",
        "<p><b>{}</b> {}</p>",
        "<b>{}</b> {}<br>",
        "<p>{}: {}</p>",
        "{}: {}<br>",
        "<b>{}:</b> <a>{}</a><br>",
        "<p><span class=k>{}:</span> <span class=v>{}</span></p>",
    ],
)
def test_a_value_is_found_by_its_label_in_any_order(line, compared):
    def listing(*facts):
        return page("<div>{}</div>".format("".join(line.format(*each) for each in facts)))

    taught = listing(("Born", "Madrid"), ("City", "Madrid"), ("Job", "Clerk"))
    others = [
        listing(("City", "Oslo"), ("Job", "Cook")),
        listing(("City of birth", "Rome"), ("Job", "Pilot"), ("City", "Lyon")),
        listing(("Born", "Rome"), ("Job", "Judge")),
        listing(("City", ""), ("Job", "Judge")),
    ]
    value = click(taught.element, "Madrid", [each.element for each in others] if compared else [])
    assert [read(each, value.rule) for each in (taught, *others)] == ["Madrid", "Oslo", "Lyon", None, None]
    assert value.name == "city"


def test_the_label_itself_a_repeated_label_and_a_value_that_is_not_always_a_link():
    taught = page(
        "<p><b>Phone:</b> 111</p><p><b>Phone:</b> 222</p><div><b>City:</b> <a>Madrid</a><br><b>Web:</b></div>"
    )
    assert read(taught, click(taught.element, "222").rule) == read(taught, click(taught.element, "Phone").rule) == "222"
    assert read(page("<b>City:</b> Oslo<br><b>Web:</b> <a>x</a>"), click(taught.element, "Madrid").rule) == "Oslo"


def test_a_class_that_goes_with_the_place_is_not_trusted():
    facts = "<dl><dt>{}<dd class=lead>{}<dt>{}<dd>{}</dl>"
    taught, other = page(facts.format("City", "Madrid", "Job", "x")), page(facts.format("Job", "y", "City", "Oslo"))
    assert read(other, click(taught.element, "Madrid", [other.element]).rule) == "Oslo"


@pytest.mark.parametrize("body", ["<h1>Ports: {}</h1>", "<p class=lead>Ports: {}</p><p>More</p>"])
def test_a_title_with_a_colon_is_taken_whole(body):
    taught = page(body.format("a history"))
    assert read(page(body.replace("Ports: ", "").format("Ships")), click(taught.element, "history").rule) == "Ships"


@pytest.mark.parametrize(
    ("rows", "column"),
    [
        ("<li><b>Age:</b> 4<br><b>Role:</b> Clerk<li><b>Role:</b> Cook<br><b>Age:</b> 5", ["Clerk", "Cook"]),
        ("<li><b>Role:</b> Clerk<li><b>Role:</b> Cook", ["Clerk", "Cook"]),
        ("<li><p><b>Ann:</b> Clerk</p><li><p><b>Bo:</b> Cook</p>", ["Ann: Clerk", "Bo: Cook"]),
    ],
)
def test_a_column_is_found_by_a_label_that_the_rows_share(rows, column):
    area = page(f"<ul>{rows}</ul>")
    rows = area.element.xpath("//li")
    rule = click(rows[0], "Clerk", rows).rule
    assert [read(Area(area.page, row), rule) for row in rows] == column


@pytest.mark.parametrize("compared", [True, False])
@pytest.mark.parametrize(
    "heading",
    [
        "<h2>Officers of {name}</h2>",
        "<h2>{name}’s officers</h2><p>As filed.</p>",
        "<h2>{count} officers</h2>",
        "<h3>Officers ({count})</h3>",
        "<p>Officers of {name}:</p>",
    ],
)
def test_a_list_is_found_by_the_words_of_its_heading_that_last(heading, compared):
    def company(name, *officers, before=""):
        listed = heading.format(name=name, count=len(officers)) + f"<ul><li>{'<li>'.join(officers)}</ul>"
        return page(f"<h1>{name}</h1>{before}{listed}<h2>Owners of {name}</h2><ul><li>x<li>y</ul>").element

    taught, seen = company("Acme Ltd", "A", "B"), company("Borex Ltd", "C")
    selector = list_selector(*taught.xpath("//li")[:2], [seen] if compared else [])
    unseen = company("Cirrus", "D", "E", "F", before="<h2>News</h2><ul><li>z</ul>")
    assert list(map(element_text, select(unseen, selector))) == ["D", "E", "F"]


def test_a_heading_that_shares_nothing_is_not_used_and_an_empty_section_takes_no_other_list():
    body = "<h1>{0}</h1><section><h2>{0}</h2><ul><li>{1}<li>{2}</ul></section><footer><ul><li>x</ul></footer>"
    selector = list_selector(*page(body.format("Acme", "A", "B")).element.xpath("//li")[:2])
    assert list(map(element_text, select(page(body.format("Borex", "C", "D")).element, selector))) == ["C", "D"]

    body = "<h2>Officers</h2>{}<h2>Owners</h2><ul><li>x</ul>"
    selector = list_selector(*page(body.format("<ul><li>A<li>B</ul>")).element.xpath("//li")[:2])
    assert select(page(body.format("<p>None.</p>")).element, selector) == []


@pytest.mark.parametrize("second", ["B", "C", "D"])
@pytest.mark.parametrize(
    "card",
    [
        "<div class=card><h3>{}</h3></div>",
        "<div class=person><h3>{0}</h3><p>Role of {0}</p></div>",
        "<div class=col-md-6><div class=box><img src=x><h3>{}</h3></div></div>",
        "<div><h3>{0}</h3><p>Role of {0}</p></div>",
    ],
)
def test_any_two_cards_of_a_grid_give_all_its_cards(card, second):
    lines = (f"<div class=row>{''.join(map(card.format, line))}</div>" for line in ("AB", "CD", "E"))
    root = page(f"<main>{''.join(lines)}</main>").element
    selector = list_selector(*rows_of(*(root.xpath("//h3[.=$name]", name=name)[0] for name in ("A", second))))
    assert [each.findtext(".//h3") for each in select(root, selector)] == list("ABCDE")


@pytest.mark.parametrize("cell", ["<div class=cell><b>{1}</b></div>", "<div class=cell><i>{0}</i><b>{1}</b></div>"])
def test_the_cells_of_a_table_made_of_blocks_are_not_cards(cell):
    rows = (f"<div class=row>{cell.format('Name', name)}{cell.format('Role', name * 2)}</div>" for name in "AB")
    root = page("".join(rows)).element
    assert list(rows_of(*root.xpath("//b[.='A' or .='B']"))) == root.xpath("//div[@class='row']")


@pytest.mark.parametrize(
    ("text", "part", "other", "cut"),
    [
        ("Founded on 4 March 2001 in Vigo.", "4 March 2001", "Only founded on 9 May 1999 in Berlin.", "9 May 1999"),
        ("Founded on 4 March 2001 in Vigo.", "4 March 2001", "Founded on 9 May 1999.", "9 May 1999"),
        ("Acme Ltd, 01/02/2003, Vigo", "01/02/2003", "Borex SA, 11/12/2013, Oslo", "11/12/2013"),
        ("Lives in Vigo since 2001", "vigo", "Erin lives in New York since 1999", "New York"),
        ("It has 12 ships", "12", "It has 1 200 ships", "1 200"),
        ("成立于2001年3月4日。", "2001年3月4日", "成立于1999年5月9日。", "1999年5月9日"),
    ],
)
def test_a_part_is_cut_from_other_sentences_too(text, part, other, cut):
    assert re.search(part_regex(text, part, [other]), other)[1] == cut
