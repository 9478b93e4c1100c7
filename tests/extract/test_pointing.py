import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_explorer.extract.documents import element_text, parse_html
from graph_explorer.model.errors import InputError
from graph_explorer.model.network_log import LoggedResponse
from graph_explorer.recipes.pointing.cited import cited_elements, cited_spans
from graph_explorer.recipes.pointing.fields import guess_name, intended_in_row
from graph_explorer.recipes.pointing.inert_page import inert_pieces
from graph_explorer.recipes.pointing.next_link import next_link_selector
from graph_explorer.recipes.pointing.resources import Resources
from graph_explorer.recipes.pointing.rows import list_selector, rows_of
from graph_explorer.recipes.pointing.single import select, selector_for

_TAGS = ["div", "p", "td", "tr", "table", "dt", "li", "x-card", "o:p", "template shadowrootmode=open", "gx-frame"]
_MARKS = ["", "class=a", "class='a odd'", "id=x", "class='md:w-1/2'", 'data-k="it\'s"', "class=é", "id=1", "itemprop=a"]
_MARKUP = st.recursive(
    st.sampled_from(["", "Born:", 'say "it"']),
    lambda inner: st.builds(
        lambda tag, mark, parts: f"<{tag} {mark}>{''.join(parts)}</{tag.split()[0]}>",
        st.sampled_from(_TAGS),
        st.sampled_from(_MARKS),
        st.lists(inner, max_size=4),
    ),
    max_leaves=15,
)


def parsed(body):
    return parse_html(f"<html><body>{body}</body></html>".encode(), "https://a.example/p/")


def saying(root, text):
    return root.xpath("//*[text()=$text]", text=text)[0]


@settings(max_examples=60)
@given(_MARKUP)
def test_a_selector_selects_what_was_pointed_at_and_nothing_else(markup):
    root = parsed(markup * 2)
    for element in root.body.iterdescendants():
        for scope in (root, root.body):
            assert select(scope, selector_for(element, scope)) == [element]


@pytest.mark.parametrize(
    ("taught", "other"),
    [
        ("<div class='css-1x9kq2z name'>A</div>", "<div>x</div><div class='css-7hh2ab0 name'>B</div>"),
        ("<b>x</b><b class=Card_title__x7Kq2>A</b>", "<b class=Card_title__9Zp1w>B</b><b>x</b>"),
        ("<dl><dt>Job<dd>x<dt>Born<dd>A</dl>", "<dl><dt>Born<dd>B<dt>Job<dd>x</dl>"),
        ("<table><tr><th>Job<td>x<tr><th>Born<td>A</table>", "<table><tr><th>Born<td>B</table>"),
        ("<nav><h2>x</h2></nav><main><h2 id=user-4711>A</h2></main>", "<h2>x</h2><main><h2 id=user-12>B</h2></main>"),
        ("<p class='mt-2 active role'>A</p>", "<p class='mt-2 active'>x</p><p class=role>B</p>"),
    ],
)
def test_a_selector_holds_on_a_page_it_has_not_seen(taught, other):
    root = parsed(taught)
    assert list(map(element_text, select(parsed(other), selector_for(saying(root, "A"), root)))) == ["B"]


def test_other_saved_pages_rule_out_what_only_this_page_has():
    root, other = parsed("<div id=ada class=who>A</div>"), parsed("<div id=bo class=who>B</div>")
    assert selector_for(saying(root, "A"), root, [other]) == "div.who"


@pytest.mark.parametrize(
    ("around", "fact"),
    [
        ("<dl>{}</dl>", "<dt>{}<dd>{}"),
        ("<table>{}</table>", "<tr><td>{}<td>{}"),
        ("<table>{}</table>", "<tr><th>{}<td><a><b>{}</b> more</a>"),
        ("{}", "<div><span class=label>{}</span><span class=value>{}</span><hr></div>"),
        ("<main>{}</main>", "<h3>{}</h3><p>{}</p>"),
    ],
)
def test_a_labelled_value_is_never_taken_from_another_label(around, fact):
    def listing(**facts):
        return parsed(around.format("".join(fact.format(*each) for each in facts.items())))

    root, others = listing(Born="A", Job="x"), [listing(Job="y", Born="B"), listing(Job="z"), listing(Job="z")]
    selector = selector_for(saying(root, "A"), root, others)
    assert [list(map(element_text, select(other, selector))) for other in others] == [["B"], [], []]


def test_a_list_is_found_by_its_heading():
    root = parsed("<main><h2>Officers</h2><ul><li>A<li>B</ul></main>")
    other = parsed("<main><h2>Owners</h2><ul><li>x</ul><h2>Officers</h2><ul><li>C</ul></main>")
    selector = list_selector(*rows_of(saying(root, "A"), saying(root, "B")), [other])
    assert list(map(element_text, select(other, selector))) == ["C"]


@pytest.mark.parametrize(
    "body",
    [
        "<ul><li>x<li>y</ul><ul class=team><li>A<li>M<li>B</ul>",
        "<ul><li>x<li>y</ul><ul><li>A<li>M<li>B</ul>",
        "<table><tr class=odd><td>A<tr class=even><td>M<tr class=odd><td>B</table><table><tr><td>x</table>",
        "<div><p class='pinned post'>A<p class=post>M<p class='pinned post'>B<p>x</div>",
        "<section><ol><li>A</ol></section><section><ol><li>M<li>B</ol></section><ol><li>x</ol>",
        "<x-list><template shadowrootmode=open><p><b>A</b></p><p><b>M</b></p><p><b>B</b></p></template></x-list><p>x",
    ],
)
def test_two_rows_give_the_whole_list_and_no_other(body):
    root = parsed(body)
    selector = list_selector(*rows_of(saying(root, "A"), saying(root, "B")))
    assert list(map(element_text, select(root, selector))) == ["A", "M", "B"]


def test_two_cards_of_one_line_give_the_whole_grid():
    root = parsed("<div class=row><p class=card>A<p class=card>B</div><div class=row><p class=card>C</div>")
    selector = list_selector(*rows_of(saying(root, "A"), saying(root, "B")))
    assert list(map(element_text, select(root, selector))) == ["A", "B", "C"]


@pytest.mark.parametrize("body", ["<h1>A</h1><p>B</p>", "<p>A<b>B</b></p>", "<table><tr><td>A<td>B</table>"])
def test_two_things_that_are_not_rows_are_named_so(body):
    root = parsed(body)
    with pytest.raises(InputError, match="Point at"):
        rows_of(saying(root, "A"), saying(root, "B"))


def test_a_column_is_not_named_by_one_row_s_own_data():
    root = parsed("<table><tr><th>Name<th>Role<tr><th>Ada<td data-role=boss>A<tr><th>Bo<td data-role=cook>B</table>")
    rows = root.xpath("//tr[td]")
    selector = selector_for(saying(root, "A"), rows[0], rows)
    assert [element_text(select(row, selector)[0]) for row in rows] == ["A", "B"]
    assert guess_name(saying(root, "A")) == "role"


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><td><a>A</a><td>x<tr><td>B<td><a>x</a><tr><td><a>C</a><td>x</table>",
        "<table><tr><th>2021<td>A<tr><th>2021<td>B<tr><th>2022<td>C</table>",
        "<ul><li><b>Ann:</b><q>A</q><li><b>Ann:</b><q>B</q><li><b>Bo:</b><q>C</q></ul>",
    ],
)
def test_a_column_is_read_from_the_same_place_in_every_row(body):
    root = parsed(body)
    rows = root.xpath("//tr | //li")
    selector = selector_for(intended_in_row(saying(root, "A")), rows[0], rows)
    assert [element_text(each) for row in rows for each in select(row, selector)] == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("<a href=2>Older</a>", "<a href=1>Newer</a><a href=3>Older</a>"),
        ("<span class=here>1</span><a href=2>2</a>", "<a href=1>1</a><span class=here>2</span><a href=3>3</a>"),
        ("<b>1</b><a href=2>2</a><a href=3>3</a>", "<a href=1>1</a><b>2</b><a href=3>3</a>"),
        ("<li class=active><a>1</a><li><a href=2>2</a>", "<li><a>1</a><li class=active><a>2</a><li><a href=3>3</a>"),
    ],
)
def test_the_next_link_is_still_the_next_on_page_two(first, second):
    root = parsed(f"<nav>{first}</nav>" * 2)
    selector = next_link_selector(root.xpath("//a[@href=2]")[0], root)
    assert [link.get("href") for link in select(parsed(f"<nav>{second}</nav>"), selector)] == ["3"]
    assert select(parsed(f"<nav>{second.replace('>3<', '>Show all<').replace('Older', 'Top')}</nav>"), selector) == []


def test_a_cited_record_is_found_in_its_own_row():
    root = parsed("<ul><li><b>Ann</b> <i>clerk</i><li><b>Anna</b> <i>clerk</i></ul>")
    assert cited_elements(root, "li", {"name": "Ann", "role": "clerk"}) == [root.body[0][0]]
    assert cited_spans("Ann clerk\nAnna\nclerk", {"role": "Clerk"}, region="Anna clerk") == [(15, 20)]


def test_kept_styles_and_images_are_put_inside_the_page():
    bodies = {"s/a.css": b'@import "b.css"; p{background:url(../i.png)} b{background:url(lost.png)}', "s/b.css": b"i{}"}
    bodies["i.png"] = b"png"
    plain = {"method": "GET", "status": 200, "headers": {"content-type": "x/y"}, "time": "", "resource_type": ""}
    log = [LoggedResponse(url=f"https://a.example/{path}", sha256=path, **plain) for path in bodies]
    root = parsed('<link rel=stylesheet href="/s/a.css"><img src="../i.png" onload="x()"><img src="/lost.png">')
    style, kept, lost = inert_pieces(root, Resources(log, bodies.get))[2:]
    assert style.text == 'i{} p{background:url("data:x/y;base64,cG5n")} b{background:url("data:,")}'
    assert (kept.attributes, lost.attributes) == ({"src": "data:x/y;base64,cG5n"}, {})
