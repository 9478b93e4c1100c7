"""A `dom` capture gives the answers that the browser gave."""

import json

from graph_explorer.extract.controls import value_of
from graph_explorer.extract.documents import base_url, element_text, parse_html
from graph_explorer.extract.selectors import select_css
from graph_explorer.extract.urls import resolve_url
from tests.support.site import page

LINKS = [
    *("1999.html", "", "?", "?q=1", "#top", "..", "../../../x", "./a/./b/../c", "a//b", "%2e%2E/x", "/a/.", "x;y/../z"),
    *("\\a\\b?c\\d", "//other.example", "///other.example/x", "http:a", "https:other.example", " a\n/b c\t", "a?#"),
]


def root_of(chromium, url):
    visit = chromium.visit(url)
    return parse_html(visit.part("dom").data, visit.final_url)


def test_controls_are_read_as_they_were_on_the_screen(chromium, site):
    form = """<form><input id=a value=old><select id=b><option selected>Active<option value=d>Dissolved</select>
    <input id=c type=checkbox checked><input id=d type=radio><textarea id=e>old</textarea><input id=f type=password>
    </form><script>a.value = 'new'; b.value = 'd'; c.checked = false; d.checked = true; e.value = '<note>';
    f.value = 'secret'</script>"""
    root = root_of(chromium, site.serve("/", page(form)))
    assert [value_of(each) for each in select_css(root, "#a, #b, #e, #f")] == ["new", "d", "<note>", None]
    assert [each.get("id") or each.text for each in select_css(root, ":checked")] == ["Dissolved", "d"]
    assert element_text(root.find(".//form")) == "new Dissolved <note>"


def test_links_resolve_as_in_the_browser(chromium, site):
    links = f"""<p>Links</p><script>for (const href of {json.dumps(LINKS)}) {{
    const a = document.body.appendChild(document.createElement('a'));
    a.setAttribute('href', href); a.title = a.href; }}</script>"""
    site.serve("/frames/one", page(links, head="<base href='/archive/old/?v=1'>"))
    site.serve("/frames/two", page(links))
    frames = "<iframe src=/frames/one></iframe><iframe src=/frames/two></iframe>"
    root = root_of(chromium, site.serve("/", page(f"<div><base href=top/x></div>{links}{frames}")))
    anchors = root.xpath("//a")
    assert len(anchors) == 3 * len(LINKS)
    assert [resolve_url(base_url(a), a.get("href")) for a in anchors] == [a.get("title") for a in anchors]


def test_positions_do_not_count_what_the_capture_adds(chromium, site):
    body = """<x-card id=host><b>one</b><b>two</b></x-card><div><iframe srcdoc=Hi></iframe><u>after</u></div><script>
    const root = host.attachShadow({mode: 'open'}); root.innerHTML = '<h2>head</h2><p><slot></slot><i>deep</i></p>';
    root.adoptedStyleSheets = [new CSSStyleSheet()]</script>"""
    root = root_of(chromium, site.serve("/", page(body)))
    expected = {
        "x-card b:first-child": ["b one"],
        "x-card > b:nth-child(2)": ["b two"],
        "x-card > :first-child": ["h2 head", "b one"],
        "x-card > h2": ["h2 head"],
        "x-card > template > h2": ["h2 head"],
        "x-card > i": [],
        "x-card:has(> h2) p:last-child > i": ["i deep"],
        "iframe + u:nth-child(2)": ["u after"],
    }
    assert {css: [f"{each.tag} {each.text}" for each in select_css(root, css)] for css in expected} == expected
    [host], [first, _] = select_css(root, "x-card"), select_css(root, "b")
    assert select_css(host, "> b:first-child") == select_css(first, "b:first-child") == [first]
