"""Each case is a redesign. The repaired field must read the captured pages, and one that it has never seen."""

import pytest

from graph_explorer.recipes.reading.saved import saved_page
from graph_explorer.recipes.repair.history import EarlierPage, data_of
from graph_explorer.recipes.repair.pages import Area, IndexedPage
from graph_explorer.recipes.repair.samples import FieldSample
from graph_explorer.recipes.repair.writing import with_repair
from graph_explorer.recipes.starter_types import StarterVersion, starter_type
from graph_explorer.recipes.types_file import load_types
from tests.support.linkedin_pages import job, profile

PEOPLE = [
    {"name": "Ada Byron", "city": "Madrid", "job": "Analyst", "day": "4", "count": "1,204", "slug": "ada"},
    {"name": "Bo Lindqvist", "city": "Malmö", "job": "Clerk", "day": "11", "count": "2,877", "slug": "bo"},
    {"name": "Cy Okafor", "city": "Lagos", "job": "Pilot", "day": "23", "count": "9,310", "slug": "cy"},
    {"name": "Di Moreau", "city": "Lyon", "job": "Judge", "day": "19", "count": "5,062", "slug": "di"},
]
UNSEEN = PEOPLE[3]


def parsed(body):
    markup = (body if "<html" in body else f"<html lang=en-GB><body>{body}</body></html>").encode()
    saved = saved_page(markup, "https://a.example/p/1", "text/html", "2026-01-01T00:00:00+00:00")
    return IndexedPage(saved.visit, lambda _: markup)


def field_of(rule):
    return load_types(f"- name: T\n  selectors:\n    f: {rule}".encode())["T"].recipe.fields[0]


def repaired(field, pairs):
    sample = FieldSample(field)
    for number, (old, new) in enumerate(pairs):
        sample.add(number, parsed(new), [EarlierPage(parsed(old), {})])
    return sample.finding()


def reading(field, body):
    return data_of(Area.of(parsed(body)).read(*field.rules))


VALUES = {
    "hashed": (".city", "<p class=city>{city}</p>", "<i class=css-1a2b3c>{job}</i><i class=css-9z8y7x>{city}</i>"),
    "also in a breadcrumb": (
        "h1",
        "<nav><a>Home</a><a>{name}</a></nav><h1>{name}</h1><p>{job}",
        "<nav><a>Home</a><a class=here>{name}</a></nav><div class=who>{name}</div><p>{job}",
    ),
    "now reads the site's name": ("h1", "<b>Site</b><h1>{name}</h1>", "<h1>Site</h1><h2>{name}</h2>"),
    "after a label": (".c", "City <b class=c>{city}</b>", "<p><b>Job:</b> {job}</p><p><b>City:</b> {city}</p>"),
    "on a line": (".c", "<b class=c>{city}</b>", "<p><b>Job:</b> {job}<br><b>City:</b> {city}<br></p>"),
    "in a sentence": (".c", "<b class=c>{city}</b>", "<p class=bio>Lives in {city} since 2001.</p>"),
    "a date in a new form": (
        "{css: .d, as: date}",
        "<p class=d>{day} March 2021</p>",
        "<p>1 May 2020</p><span class=when>{day}/03/2021</span>",
    ),
    "a number": ("{css: .n, as: number}", "<p class=n>{count} fans</p>", "<i>7</i><b class=fans>{count}</b>"),
    "a part": ("{css: .s, regex: 'as (\\w+)'}", "<p class=s>Works as {job} now</p>", "<q>Works as {job} now</q>"),
    "a part set apart": ("{css: .s, regex: 'as (\\w+)'}", "<p class=s>Works as {job}</p>", "<b class=j>{job}</b>"),
    "a link": (
        "{css: a.w, attr: href, as: url}",
        "<a class=w href=/w/{slug}>Site</a>",
        "<a href=/>Home</a><a class=x href=https://a.example/w/{slug}>Site</a>",
    ),
    "another attribute": (
        "{css: p, attr: data-id}",
        "<p data-id=u-{slug}>x</p>",
        "<div class=u data-key=u-{slug}></div>",
    ),
    "without": (
        "{css: .t, without: .more}",
        "<p class=t>{job} <a class=more>more</a></p>",
        "<div class=k>{job} <a class=m>more</a></div>",
    ),
    "swapped lines": (
        "'dd:nth-of-type(1)'",
        "<dl><dt>City<dd>{city}<dt>Job<dd>{job}</dl>",
        "<dl><dt>Job<dd>{job}<dt>City<dd>{city}</dl>",
    ),
    "from structured data": (
        "{structured: Person.name}",
        '<script type=application/ld+json>{{"@type": "Person", "name": "{name}"}}</script>',
        "<h1>{name}</h1>",
    ),
}


@pytest.mark.parametrize("case", VALUES)
def test_a_value_is_found_again(case):
    rule, old, new = VALUES[case]
    field = field_of(rule)
    moved = PEOPLE[2] | {"city": "Accra", "job": "Cook", "count": "9,999"}  # this page's values changed meanwhile
    pairs = [(old.format(**one), new.format(**other)) for one, other in zip(PEOPLE, [*PEOPLE[:2], moved], strict=False)]
    finding = repaired(field, pairs)
    assert finding.verdict == "repaired", finding.reason
    for person in (UNSEEN, moved):
        assert reading(finding.field, new.format(**person)) == reading(field, old.format(**person)) != []


def test_a_counter_that_changed_everywhere_is_found_by_its_label():
    old, new = "<dl><dt>Views<dd class=v>{}<dt>Likes<dd>7</dl>", "<dl><dt>Likes<dd>10<dt>Views<dd>{}</dl>"
    finding = repaired(field_of("{css: .v, as: number}"), [(old.format(10), new.format(15))])
    assert (finding.verdict, reading(finding.field, new.format(99))) == ("repaired", [99])


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("<p class=f>Madrid</p>", "<p class=f>Lyon</p>", "works"),
        ("<p>Now: <b class=f>10</b><p>Was: <b>12</b>", "<p>Now: <b class=f>8</b><p>Was: <b>10</b>", "works"),
        ("<p class=f>Madrid</p>", "<p class=g>Nothing</p><p>Here</p>", "not_found"),
        (
            "<p class=f>Ada</p><footer>Office in <b>Ada</b></footer>",
            "<footer>Office in <b>Ada</b></footer>",
            "not_found",
        ),
        ("<p class=f>Ada Byron</p>", "<i class=a>x</i><b class=b>Ada Byron</b>y<b class=c>Ada Byron</b>z", "unsure"),
        ("Rooms <p class=f>3</p>", "Page <i class=page>3</i> of 9", "unsure"),
    ],
)
def test_it_does_not_guess(old, new, verdict):
    assert repaired(field_of(".f"), [(old, new)]).verdict == verdict


def listing(around, row, people):
    return around.format("".join(row.format(**each) for each in people))


COLUMNS = "{css: 'tbody tr', many: true, fields: {name: 'td:nth-child(1)', city: 'td:nth-child(2)'}}"
TABLE = "<table><thead><tr><th>Name<th>City<tbody>{}</table>", "<tr><td>{name}<td>{city}"
LISTS = {
    "swapped columns": (COLUMNS, TABLE, ("<table><tr><th>City<th>Name{}</table>", "<tr><td>{city}<td>{name}")),
    "a new column, no headings": (COLUMNS, TABLE, ("<table>{}</table>", "<tr><td>{job}<td>{name}<td>{city}")),
    "a table becomes cards": (
        COLUMNS,
        TABLE,
        ("<div class=k1x9z>{}</div>", "<div class=c3v8q><div><span>{city}</span></div><h3>{name}</h3></div>"),
    ),
    "beside a list of the same build": (
        "{css: .staff li, many: true, fields: {name: b, page: {css: a, as: url}}}",
        (
            "<h2>Staff</h2><ul class=staff>{}</ul><h2>Ads</h2><ul><li><b>Buy</b></ul>",
            "<li><a href={slug}><b>{name}</b></a>",
        ),
        ("<h2>Ads</h2><ol><li><i>Buy</i></ol><h2>Staff</h2><ol>{}</ol>", "<li><i>{name}</i> <a href={slug}>more</a>"),
    ),
    "plain values": (
        "{css: .tag, many: true}",
        ("<p>{}</p><b>Top</b>", "<a class=tag>{job}</a> "),
        ("<ul class=menu><li><a>Top</a></ul><ul class=chips>{}</ul>", "<li><a>{job}</a>"),
    ),
}


@pytest.mark.parametrize("case", LISTS)
def test_a_list_is_found_again(case):
    rule, old, new = LISTS[case]
    field, later = field_of(rule), [UNSEEN, PEOPLE[0], PEOPLE[1] | {"city": "Oslo"}, PEOPLE[2]]
    finding = repaired(field, [(listing(*old, PEOPLE[:3]), listing(*new, later))])
    assert finding.verdict == "repaired", finding.reason
    unseen = [{key: f"{value}x" for key, value in each.items()} for each in PEOPLE[::-1]]
    for people in (later, unseen, unseen[:1]):
        assert reading(finding.field, listing(*new, people)) == reading(field, listing(*old, people))


def test_a_starter_keeps_its_lines_and_anchors():
    old = profile(job("Analyst", "Acme", "2019 - 2020"), job("Clerk", "Borex", "2015 - 2018"))
    new = old.replace("componentkey", "data-part")
    for text in (starter_type("linkedin"), StarterVersion("linkedin", 1).text):
        types = load_types(text.encode())
        newest = {
            each.name: each for each in load_types(starter_type("linkedin").encode())["LinkedInProfile"].recipe.fields
        }
        jobs = next(each for each in types["LinkedInProfile"].recipe.fields if each.name == "jobs")
        finding = repaired(newest["jobs"], [(old, new)])
        proposed = type(jobs)("jobs", (finding.field.rules[0], *jobs.rules))
        after = with_repair(text, "LinkedInProfile", jobs, proposed)
        assert {line.strip(" -") for line in text.splitlines()} <= {line.strip(" -") for line in after.splitlines()}
        types_after = load_types(after.encode())
        written = next(each for each in types_after["LinkedInProfile"].recipe.fields if each.name == "jobs")
        assert reading(written, new) == reading(newest["jobs"], old) != []
        assert types_after["LinkedInExperience"].recipe == types["LinkedInExperience"].recipe
