import pickle
import re
import subprocess
import sys

import pytest

from graph_explorer.ingest.page_claims import matching_type
from graph_explorer.model.errors import InputError
from graph_explorer.model.requests import Click, Scroll, WaitFor
from graph_explorer.recipes.types_file import TYPES_TEMPLATE, load_types

FEED = """\
- name: Feed
  match: "https://example.org/*"
  steps:
    - {click: "button.more", repeat: true}
    - {scroll: up, in: ".history", max_items: 500, until: known}
    - wait_for: "#end"
  selectors:
    owner: ["h1", "//header"]   # a comment
    no: ".señor"
- name: Group
  extends: Feed
  match: "https://example.org/groups/*?id=*"
  selectors: {owner: "h2", size: {css: ".size", as: number}}
"""


def selectors(*lines):
    return "- name: Page\n  selectors:\n" + "".join(f"    {line}\n" for line in lines)


def test_a_type_inherits_selectors_and_steps_but_not_match():
    group = pickle.loads(pickle.dumps(load_types(FEED.encode())))["Group"]
    assert group.lineage == ("Group", "Feed", "Webpage", "Url")
    assert {each.name: each.rules[0].css for each in group.recipe.fields} == {
        "owner": "h2",
        "no": ".señor",
        "size": ".size",
    }
    assert group.recipe.steps == (
        Click(selector="button.more", repeat=True),
        Scroll(direction="up", pane=".history", max_items=500, until_known=True),
        WaitFor(selector="#end"),
    )
    assert group.recipe.match == ("https://example.org/groups/*?id=*",)


def test_the_most_specific_match_wins():
    types = load_types(FEED.encode())
    assert matching_type("HTTPS://Example.org/groups/a?id=1", types) == "Group"
    assert matching_type("https://example.org/groups/a-id=1", types) == "Feed"
    assert matching_type("https://example.com/?next=https://example.org/", types) is None


def test_a_project_amends_and_extends_built_in_types():
    types = load_types(b"- {name: Company, extends: Organization}\n- {name: Organization, fields: [sector]}")
    assert {"sector", "registry_number"} <= types["Company"].fields.keys()
    assert (types["Organization"].built_in, types["Company"].built_in) == (True, False)
    assert "sector" not in load_types()["Organization"].fields


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_editors_save_it(encoding, newline):
    assert list(load_types(FEED.replace("\n", newline).encode(encoding))) == list(load_types(FEED.encode()))


def test_the_template_declares_nothing_until_its_example_is_uncommented():
    assert list(load_types(TYPES_TEMPLATE.encode())) == list(load_types())
    example = re.sub(r"(?m)^# ", "", TYPES_TEMPLATE[TYPES_TEMPLATE.index("# - name") :])
    assert load_types(example.encode())["TeamPage"].recipe.next_page


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (selectors("a: h1", 'b: "h2', "c: h3"), 4, "not valid YAML"),
        ("- name: Page\n\tselectors: {}", 2, "tabs"),
        ("- name: Page\n\xa0\xa0selectors: {}", 2, "no-break space"),
        ("```yaml\n- name: Page\n```", 1, "Remove the ```"),
        ("name: Page", 1, "list of types"),
        ("- extends: Webpage", 1, "no `name`"),
        ("- name: Page\n  selector: {}", 2, "Did you mean 'selectors'"),
        (selectors("a:", "  css: h1", "  atr: id"), 5, "Did you mean 'attr'"),
        (selectors("a: h1", 'b: "div >"'), 4, "CSS"),
        (selectors('a: "p:nope"'), 3, "CSS"),
        (selectors("a: “h1”"), 3, "typographic"),
        (selectors('a: "//div["'), 3, "XPath"),
        (selectors("a: \"//a[ends-with(., 'x')]\""), 3, "no function ends-with"),
        (selectors("a: {css: p, regex: '(x'}"), 3, "regular expression"),
        (selectors(r'a: {css: p, regex: "\d+"}'), 3, "single quotes"),
        (selectors("a: {css: script, json: 'a..b'}"), 3, "JMESPath"),
        (selectors("a: {css: script, json: 'lenght(a)'}"), 3, "Did you mean 'length'"),
        (selectors("a: {css: p, as: data}"), 3, "Did you mean 'date'"),
        (selectors("a: {css: p, many: maybe}"), 3, "true or false"),
        (selectors("a: {css: p, xpath: //p}"), 3, "cannot be combined"),
        (selectors("a: {attr: href}"), 3, "where its value is"),
        ("- name: Page\n  extends: WebPage", 2, "Did you mean 'Webpage'"),
        ("- {name: A, extends: B}\n- {name: B, extends: A}", 2, "circular"),
        ("- name: Webpage\n  extends: Person", 2, "built in"),
        ("- name: A\n  extends: Person\n  selectors: {a: h1}", 3, "does not extend Webpage"),
        (selectors("a: {css: p, node: Organisation}"), 3, "Did you mean 'Organization'"),
        (selectors("a: {css: p, node: Email, fields: {mail: a}}"), 3, "`address`"),
        (selectors("a: {css: p, node: Person, relation: same_as}"), 3, "reserved"),
        (selectors("a:", "  css: li", "  key: idd", "  fields: {id: b}"), 5, "Did you mean 'id'"),
        (selectors("a: h1", "b: #main"), 4, "as a comment"),
        (selectors("a: div #main"), 3, "as a comment"),
        (selectors("a: {css: #main}", "b: h1"), 3, "as a comment"),
        (selectors("a:", "  - h1", "  - #main"), 5, "as a comment"),
        (selectors("a: [data-id=1]"), 3, "as a list"),
        (selectors("a: h1", "a: h2"), 4, "twice"),
        ("- name: Page\n- name: Page", 2, "twice"),
        (selectors("a: h1", "url: a"), 4, "own address"),
        (selectors("a: h1", "b: {css: a, follow: Page}"), 4, "circular"),
        (selectors("b: {css: a, follow: Document}"), 3, "follow: file"),
        ("- name: Page\n  steps:\n    - {scroll: left}", 3, "up, down"),
        ("- name: Page\n  steps:\n    - {click: a, scroll: up}", 3, "exactly one"),
        ("- name: Page\n  selectors: &s\n    a: {css: p, fields: *s}", 3, "nested too deeply"),
    ],
)
def test_a_mistake_is_reported_with_its_line(text, line, words):
    with pytest.raises(InputError, match=rf"^types\.yaml, line {line}: .*{re.escape(words)}"):
        load_types(text.encode())


def test_other_encodings_and_huge_files_are_refused():
    with pytest.raises(InputError, match=r"line 9: .*UTF-8"):
        load_types(FEED.encode("cp1252"))
    with pytest.raises(InputError, match="limit"):
        load_types(b"#" * 1_000_001)


def test_the_built_in_types_load_no_parser_of_pages():
    code = "import sys, graph_explorer.recipes.types_file as file; file.load_types(); sys.exit('lxml' in sys.modules)"
    assert subprocess.run([sys.executable, "-I", "-c", code]).returncode == 0
