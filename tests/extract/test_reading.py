import json
from dataclasses import replace

import pytest

from graph_explorer.model.claims import Link, Ref, Value
from graph_explorer.recipes.reading import reader
from graph_explorer.recipes.reading.page import CapturedPage
from graph_explorer.recipes.reading.plan import trim_to_max_items
from graph_explorer.recipes.types_file import load_types
from tests.support.saved_pages import Read, page_of

PROFILE = """<html lang="en"><head><meta name="description" content="About Ada"></head><body>
<h1 class="name">  Ada <b>Love</b>lace<script>track()</script></h1><address>1 Lane<br>London</address>
<time datetime="2020-05-01">long ago</time><img class="avatar" src="../a.png">
<p class="period"><span aria-hidden="true">Mar 2019 – Present</span><span data-gx-hidden>Mar 2019 – Present</span></p>
<span class="skill">Maths</span><span class="skill" data-gx-hidden>Hidden</span><span class="skill">Poetry</span>
<template><span class="skill">{{ skill }}</span></template><table><tr><td>cell</td></tr></table>
<script id="data">window.state = {"props": {"user": {"id": 7, "tags": ["a", "b"]}}};</script>
<div id="card"><template shadowrootmode="open"><b class="mail">in@shadow.example</b> <slot></slot>!</template>Hi</div>
<iframe></iframe><gx-frame data-url="https://other.example/f/"><a class="mail" href="x">in@frame.example</a></gx-frame>
</body></html>"""

JOBS = """<ul>
<li class="job" id="j1"><a href="/c/acme"><b>Acme</b></a><i>Engineer</i></li>
<li class="job" id="j2"><a href="/c/beta"><b>Beta</b></a></li>
<li class="job" id="j3"><a href="/c/acme"><b>Acme</b></a><i>Manager</i></li></ul>"""


@pytest.mark.parametrize(
    ("selector", "expected"),
    [
        ('"h1.name"', "Ada Lovelace"),
        ("address", "1 Lane London"),
        ('"//time/@datetime"', "2020-05-01"),
        ("{css: time, as: date}", "2020-05-01"),
        ('"time::attr(datetime)"', "2020-05-01"),
        ('{xpath: "count(//h1)"}', 1),
        ('"meta[name=description]"', "About Ada"),
        ("{css: img.avatar, attr: src, as: url}", "https://www.example.org/a.png"),
        ("{css: .skill, many: true}", ["Maths", "Hidden", "Poetry"]),
        ("{css: .skill, many: true, visible: true}", ["Maths", "Poetry"]),
        ("{css: .period, visible: true}", "Mar 2019 – Present"),
        ('{css: .period, visible: true, regex: "^(.+?) –", as: date}', "2019-03"),
        ('[".gone", "//h2", {css: img, attr: src}, h1]', "../a.png"),
        ('{css: [".gone", td]}', "cell"),
        ('"table > tbody > tr > td"', "cell"),
        ('{css: "script#data", json: props.user.id}', 7),
        ('{css: "script#data", json: props.user.tags, many: true}', ["a", "b"]),
        ("{css: .mail, many: true, as: email}", ["in@shadow.example", "in@frame.example"]),
        ("\".skill:first-of-type:not(b, [data-x=', '])\"", "Maths"),
        ('".skill:nth-of-type(3):last-of-type"', "Poetry"),
        ('"#card"', "in@shadow.example Hi!"),
        ("{css: a.mail, attr: href, as: url}", "https://other.example/f/x"),
    ],
)
def test_a_selector_gives_its_value_and_cites_the_page(selector, expected):
    read = Read(PROFILE, f"field: {selector}")
    assert (read.values["field"], read.warnings) == (expected, [])
    assert all(claim.citation.capture.kind == "dom" and claim.citation.locator for claim in read.claims)


@pytest.mark.parametrize("role", ["i", '".//i"', '"//i"', '"(//i)[1]"', '"> i"', '":scope > i"'])
def test_a_record_that_lacks_a_field_has_null_and_nothing_shifts(role):
    read = Read(JOBS, f"jobs: {{css: li, many: true, fields: {{id: {{attr: id}}, role: {role}}}}}")
    assert read.values["jobs"] == [
        {"id": "j1", "role": "Engineer"},
        {"id": "j2", "role": None},
        {"id": "j3", "role": "Manager"},
    ]
    assert read.warnings == []


def test_two_jobs_at_one_company_are_one_node_and_two_links():
    fields = "{name: b, role: i, page: {css: a, attr: href, as: url}}"
    read = Read(JOBS, f"jobs: {{css: li, many: true, node: Organization, relation: at, key: page, fields: {fields}}}")
    acme = Ref("Organization", "Acme", key="https://www.example.org/c/acme")
    assert [link.fields["role"] for link in read.of(Link) if link.target == acme] == ["Engineer", "Manager"]
    assert len({value.item_key for value in read.of(Value) if value.field == "jobs"}) == 3
    assert {claim.topic for claim in read.claims} == {"field:jobs"}


def test_namesakes_that_disagree_are_two_nodes():
    rows = "".join(f"<li><b>Ann Lee</b><i>{job}</i></li>" for job in ("Judge", "Baker", "Judge"))
    read = Read(rows, "people: {css: li, many: true, node: Person, fields: {name: b, job_title: i}}")
    judge, baker, again = (link.target for link in read.of(Link))
    assert judge == again != baker


def test_the_author_and_the_attachment_of_a_post_are_linked_to_it():
    markup = '<div id="p1"><a class="by" href="/u/ada">@ada</a><p>Hi</p><a class="file" href="/a.pdf">a</a></div>'
    read = Read(
        markup,
        """
- {name: Post, fields: [text]}
- name: Thread
  selectors:
    posts:
      css: div
      many: true
      node: Post
      key: id
      fields:
        id: {attr: id}
        text: p
        author: {css: .by, node: Account, fields: {handle: {xpath: .}, url: {attr: href, as: url}}}
        files: {css: .file, many: true, follow: file}
""",
    )
    post, ada = Ref("Post", "Hi", key="p1"), Ref("Account", "example.org:@ada")
    assert [(link.source, link.relation, link.target) for link in read.of(Link)] == [
        (None, "posts", post),
        (post, "author", ada),
        (post, "files", Ref("Url", "https://www.example.org/a.pdf")),
    ]
    assert [(each.field, each.value) for each in read.of(Value) if each.node == ada] == [
        ("url", "https://www.example.org/u/ada")
    ]


def test_what_matches_nothing_or_does_not_convert_is_a_warning():
    read = Read(
        JOBS, "gone: h1\nwhen: {css: i, as: number, many: true}\njobs: {css: li, many: true, fields: {n: b, x: u}}"
    )
    assert (read.values["gone"], read.values["when"]) == (None, [])
    assert read.warnings[:2] == ["Field gone matched nothing: `h1`.", "Field jobs.x matched nothing: `u`."]
    assert read.warnings[2].startswith("Field when: 'Engineer' is not one number")
    assert read.warnings[2].endswith("(and 1 more).")


def test_a_key_that_is_not_unique_is_a_warning():
    read = Read(JOBS, "jobs: {css: li, many: true, key: name, fields: {name: b, role: i}}")
    assert [job["name"] for job in read.values["jobs"]] == ["Acme", "Beta"]
    assert "different records have the key 'Acme'" in read.warnings[0]


def test_json_that_cannot_be_stored_is_made_storable():
    read = Read('<script>{"a": NaN, "b": "x\\ud83d", "c": 1e999}</script>', "all: {css: script, json: '@'}")
    assert read.values["all"] == {"a": None, "b": "x?", "c": None}


def test_a_regex_that_runs_away_is_given_up_once_and_says_so(monkeypatch):
    monkeypatch.setattr(reader, "REGEX_S", 0.2)
    rule = "{css: li, many: true, fields: {id: {attr: id}, word: {regex: '^(a|aa|aaa)+$'}}}"
    read = Read(f"<li id=x>{'a' * 80}b</li>" * 2000, f"rows: {rule}")
    assert read.values["rows"] == [{"id": "x", "word": None}] * 2000
    assert "its regex took more than 0.2 s" in read.warnings[-1]


@pytest.mark.parametrize(
    ("direction", "batches", "kept"),
    [
        ("down", [[1, 2], [2, 3, 4]], [1, 2, 2, 3]),
        ("up", [[7, 8], [4, 5, 6]], [6, 7, 8]),
        ("up", [[8, 7], [6, 5, 4]], [8, 7, 6]),
    ],
)
def test_max_items_keeps_the_records_of_responses_that_the_scroll_reached_first(direction, batches, kept):
    rule = '{response: "*/batch*", json: "@", many: true, key: id, fields: {id: id}}'
    declared = f"- name: Feed\n  steps: [{{scroll: {direction}, max_items: 3}}]\n  selectors: {{posts: {rule}}}"
    recipe = load_types(declared.encode())["Feed"].recipe
    bodies = [json.dumps([{"id": each} for each in batch]).encode() for batch in batches]
    visits = [page_of(body, "https://example.org/batch", "application/json").visit for body in bodies]
    served = {visit.captures[0]: body for visit, body in zip(visits, bodies, strict=True)}
    page = CapturedPage(replace(visits[0], captures=tuple(served)), served.get)
    results = reader.read_fields(page, recipe.fields, [])
    assert "max_items" in trim_to_max_items(results, recipe, page.visit)
    assert [each["id"] for each in results["posts"].data] == kept
