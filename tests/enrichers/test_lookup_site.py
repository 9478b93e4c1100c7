"""Looking nodes up on a register that has only a search page."""

import re
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl, unquote

import pytest

from graph_explorer import InputError
from graph_explorer.recipes.types_file import load_types
from tests.support.assistant import assistant, provider  # noqa: F401
from tests.support.members import Members, write_profile
from tests.support.provider import call
from tests.support.site import Reply, page, redirect

MANUAL = (Path(__file__).parents[2] / "docs/looking-up-on-a-site.md").read_text("utf-8")
BY_FORM, BY_ADDRESS = re.findall(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)
COMPANIES = {
    "1001": "TERN & GULL TRADING LIMITED",
    "1002": "Kestrel Marine Ltd",
    "1003": "Kestrel Marine Ltd",
    "1004": "Borealis Foods Ltd",
    "1005": "Osprey Mining Holdings Ltd",
    "10/5": "Puffin Cargo Ltd",
}
ANSWERS = {"Tern & Gull Trading Ltd": ["1001"], "Kestrel Marine": ["1002", "1003"], "Osprey Mining": ["1005"]}
FORM = """<h1>Search the register</h1><form method=post action=/find><input id=query name=q value=old>
<select name=country><option value="">Any<option value=uk>GB</select><button class=search>Search</button></form>"""
NONE = "<p class=no-results>No results</p>"


def details(number):
    return f"""<h1>{escape(COMPANIES[number])}</h1><p id=number>{number}</p><p id=status>Active</p>
        <ul><li class=director>Ines Varga</li></ul>
        <table><tr class=shareholder><td class=name>Ann Roe<td class=share>60%</table>"""


def listing(query):
    if query == "Redesigned":
        return "<h1>Search results</h1><div>Something else is here now.</div>"
    rows = (
        f'<li class=result><a href="/company/{n}">{escape(COMPANIES[n])}</a> <span class=number>{n}</span></li>'
        for n in ANSWERS.get(query, [])
    )
    return f"<h1>Search results</h1><ul>{''.join(rows)}</ul>" + ("" if query in ANSWERS else NONE)


@pytest.fixture
def register(site, monkeypatch):
    def company(request):
        number = unquote(request.path.removeprefix("/company/"))
        return page(details(number)) if number in COMPANIES else Reply(page("<h1>Not found</h1>"), 404)

    def find(request):
        query = (request.query or dict(parse_qsl(request.body.decode())))["q"]
        return redirect("/company/1004", 303) if query == "Borealis Foods" else page(listing(query))

    monkeypatch.setenv("GX_ALLOW_HOSTS", "127.0.0.1")
    site.serve("/search", page(FORM))
    site.serve("/find", find)
    site.serve("/company/*", company)
    return site


def prepare(project, site, types, table):
    (project.path / "suppliers.csv").write_text(table)
    project.import_file(project.path / "suppliers.csv", type="Organization")
    (project.path / "types.yaml").write_text(types.replace("https://register.example", site.url("")))


def look_up(project, *targets, **options):
    run = project.run("lookup_site", list(targets), **(options or ({} if targets else {"all": "Organization"})))
    return {task.target.label: task for task in run.tasks}


def verdicts(tasks):
    return {label: (task.outcome, task.message.code) for label, task in tasks.items()}


def test_the_manuals_form_reports_one_several_or_none_for_each_row(project, register):
    names = [*ANSWERS, "Borealis Foods", "Nobody", "Redesigned"]
    prepare(project, register, BY_FORM, "name,jurisdiction\n" + "".join(f"{name},GB\n" for name in names) + "Lone,\n")
    tasks = look_up(project)
    assert verdicts(tasks) == {
        "Tern & Gull Trading Ltd": ("ok", "site.one"),
        "Borealis Foods": ("ok", "site.one"),
        "Kestrel Marine": ("ok", "site.several"),
        "Osprey Mining": ("ok", "site.someone_else"),
        "Nobody": ("empty", "site.none"),
        "Redesigned": ("layout_changed", "site.unreadable"),
        "Lone": ("failed", "site.missing_field"),
    }
    assert b"q=Tern+%26+Gull+Trading+Ltd&country=uk" in [each.body for each in register.hits("/find")]
    found = project.show(tasks["Tern & Gull Trading Ltd"].target.id)
    assert {"registry_number": "1001", "aliases": [COMPANIES["1001"]]}.items() <= found.metadata.items()
    assert register.url("/company/1001") in found.model_dump_json() and "Ines Varga" in found.model_dump_json()
    [owner] = project.owners(found.id).owners
    assert (owner.node.label, owner.share, owner.chains[0].steps[0].links[0].relation) == ("Ann Roe", 60, "owns")
    assert not any("status" in tasks[name].target.metadata for name in ("Kestrel Marine", "Osprey Mining"))

    waiting = {each.entry.id: each for each in project.review().candidates if each.source == "HarbourRegister"}
    assert waiting.keys() == {"1002", "1003", "1005"}
    project.review_accept([waiting["1003"].id])
    [again] = look_up(project, waiting["1003"].node.id).values()
    assert {"registry_number": "1003", "status": "Active"}.items() <= again.target.metadata.items()


def test_a_form_without_scripts_is_waited_for_when_many_are_sent_at_once(project, register):
    prepare(project, register, BY_FORM, "name,jurisdiction\n" + "".join(f"Nobody {n},GB\n" for n in range(12)))
    assert set(verdicts(look_up(project)).values()) == {("empty", "site.none")}


def test_further_pages_of_results_are_read_or_reported(project, register):
    row = '<li class=result><a href="/company/{}">{}</a></li>'.format
    pages = {
        "Kestrel Marine": row(1002, "Kestrel Marine Ltd") + '<a href="?q=second">Next &raquo;</a>',
        "second": row(1003, "Kestrel Marine Ltd"),
        "Borealis Foods": row(1004, "Borealis Foods Ltd") + '<li class=disabled><a href="#">Next</a></li>',
        "Osprey Mining Holdings": row(1005, "Osprey Mining Holdings Ltd") + "<button>Siguiente</button>",
        "Nobody": NONE + '<button aria-label="Next page">…</button>',
    }
    register.serve("/find", lambda request: page(pages[request.query["q"]]))
    prepare(project, register, BY_ADDRESS, "name\n" + "\n".join(pages.keys() - {"second"}))
    assert verdicts(look_up(project)) == {
        "Kestrel Marine": ("ok", "site.several"),
        "Borealis Foods": ("ok", "site.one"),
        "Osprey Mining Holdings": ("ok", "site.more_pages"),
        "Nobody": ("failed", "site.none_but_more"),
    }


def test_an_address_escapes_its_values_and_a_mistyped_number_does_not_land(project, register):
    table = "name,registry_number,jurisdiction\nPuffin Cargo,10/5,GB\nOsprey,1004,GB\nGone,9,GB\nA&q=B #1,,GB\n"
    prepare(project, register, BY_ADDRESS, table)
    tasks = look_up(project)
    assert verdicts(tasks) == {
        "Puffin Cargo": ("ok", "site.one"),
        "Osprey": ("ok", "site.someone_else"),
        "Gone": ("empty", "site.none"),
        "A&q=B #1": ("empty", "site.none"),
    }
    assert register.hits("/company/10%2F5") and register.hits("/find")[0].query == {"q": "A&q=B #1"}
    prepare(project, register, BY_ADDRESS.replace("      none: 404\n", ""), table)
    assert verdicts(look_up(project, tasks["Gone"].target.id)) == {
        "Gone": ("layout_changed", "site.status_unexplained")
    }


IN_PLACE = """
- name: App
  lookup: {for: Organization, url: "https://register.example/app", form: {input: {name}}, results: .result,
           open: .result button, none: .no-results}
  selectors: {name: "#card h1", status: "#status"}
"""
APP = f"""<h2>Search the register of companies</h2><input><div id=out>{NONE}</div><div id=card></div><script>
document.querySelector("input").onkeydown = async (event) => {{
  if (event.key !== "Enter" || event.target.value === "Ignored") return;
  const reply = await fetch("/api?q=" + encodeURIComponent(event.target.value));
  if (!reply.ok) return;
  const [found] = await reply.json();
  if (found) out.innerHTML = "<p class=result>Borealis Foods Ltd <button></button></p>";
  out.onclick = () => (card.innerHTML = found);
}}</script>"""


def test_results_drawn_in_place_and_a_notice_that_was_there_all_along(project, register):
    replies = {"Borealis Foods": [details("1004")], "Nobody": [], "Broken": Reply("", 500)}
    register.serve("/app", page(APP))
    register.serve("/api", lambda request: replies[request.query["q"]])
    prepare(project, register, IN_PLACE, "name\nBorealis Foods\nNobody\nBroken\nIgnored\n")
    tasks = look_up(project)
    assert verdicts(tasks) == {
        "Borealis Foods": ("ok", "site.one"),
        "Nobody": ("empty", "site.none"),
        "Broken": ("failed", "site.none_in_doubt"),
        "Ignored": ("layout_changed", "site.form_not_sent"),
    }
    assert tasks["Borealis Foods"].target.metadata["status"] == "Active"


def test_a_search_behind_a_login_and_what_echo_asks_first(project, register, assistant):  # noqa: F811
    members = Members(register)
    register.serve("/search", lambda request: page(FORM) if request.cookies.get("sid") else redirect("/login"))
    prepare(project, register, BY_FORM, "name,jurisdiction\nBorealis Foods,GB\n")
    [task] = look_up(project).values()
    assert task.outcome == "login_required"

    write_profile("member", [members.cookie()])
    run = call("run_enricher", enricher="lookup_site", targets=[task.target.id], params={"browser_profile": "member"})
    made_up = call("run_enricher", enricher="lookup_site", targets=["A secret"], type="Organization")
    lookup = {"for": "Organization", "url": register.url("/find?q={name}")}
    assistant.turn("Look it up", run, made_up, call("save_type", name="Own", selectors={"name": "h1"}, lookup=lookup))
    assert assistant.asked == [["logged_in_profile", "form"], ["form", "composed"], ["selectors"]]
    assert register.hits("/find") == []
    assistant.turn("Go on", run, approve=True)
    assert project.show(task.target.id).metadata["status"] == "Active"


def test_a_run_needs_a_site_and_takes_any_type_that_one_is_for(project, register):
    with pytest.raises(InputError, match="has a `lookup`"):
        project.run("lookup_site", ["Tern"], type="Organization")
    vessels = BY_ADDRESS.replace("Organization", "Vessel") + "- name: Vessel\n"
    prepare(project, register, BY_FORM + vessels, "name\nTern\n")
    with pytest.raises(InputError, match="Did you mean 'IslandRegister'"):
        project.run("lookup_site", ["n1"], params={"site": "IslandRegistr"})
    assert verdicts(look_up(project, "Nobody", type="Vessel")) == {"Nobody": ("empty", "site.none")}


@pytest.mark.parametrize(
    ("lookup", "complaint"),
    [
        ('{url: "https://a.example/{name}"}', "needs `for`"),
        ("{for: Person}", "needs `url`"),
        ('{for: Persn, url: "https://a.example/{name}"}', "Did you mean 'Person'"),
        ('{for: Person, url: "https://{name}/x"}', "the site's own name"),
        ('{for: Person, url: "https://a.example{name}"}', "the site's own name"),
        ('{for: Person, url: "https://a.example/{name"}', "has no partner"),
        ('{for: Person, url: "https://a.example/", form: {input: name}}', "uses no field"),
        ('{for: Person, url: "https://a.example/", form: {"input[": "{name}"}}', "input\\["),
        ('{for: Person, url: "https://a.example/{name}", submit: button}', "`form`"),
        ('{for: Person, url: "https://a.example/{name}", none: 500}', "404"),
        ('{for: Person, url: "https://a.example/{name}", result: li}', "Did you mean 'results'"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_line(lookup, complaint):
    with pytest.raises(InputError, match=f"line 3.*{complaint}"):
        load_types(f"- name: Site\n  selectors: {{name: h1}}\n  lookup: {lookup}\n".encode())
