"""Pages that describe an entity, and the default key of a taught list."""

import json

import pytest

from graph_explorer import InputError, Project
from graph_explorer.model.claims import Link
from graph_explorer.model.subject import Subject
from graph_explorer.operations.teaching.types import save_type
from graph_explorer.recipes.reading.claims import field_claims
from graph_explorer.recipes.reading.reader import read_fields
from graph_explorer.recipes.starter_types import starter_type
from graph_explorer.recipes.types_file import load_types
from tests.support import linkedin_pages
from tests.support.extracting import declare, extract, linked
from tests.support.saved_pages import page_of
from tests.support.site import page

WITHOUT_ABOUT = """
- name: Member
  match: "*/in/*"
  incomplete_if: [{present: .more}]
  selectors:
    full_name: h1
    birth_date: {css: time, as: date, optional: true}
    number: {css: .number, optional: true}
    jobs: {css: li, many: true, node: Organization, relation: worked_at, key: page, optional: true,
           fields: {name: a, role: i, page: {css: a, attr: href, as: url}}}
"""
MEMBER = WITHOUT_ABOUT + "  about: {node: Person, name: full_name}\n"
PLAIN = {"plain_first": True, "refresh": True}


def profile(site, slug, name, *firms, more=""):
    jobs = "".join(f'<li><a href="/c/{firm}">{firm}</a><i>Clerk</i></li>' for firm in firms)
    return site.serve(f"/in/{slug}", page(f"<h1>{name}</h1><time>3 February 1970</time><ul>{jobs}</ul>{more}"))


def nodes(project, type):
    return project.nodes(type=type).nodes


def labels(project, type):
    return sorted(each.label for each in nodes(project, type))


def test_a_person_is_read_again_renamed_merged_and_withdrawn(project, site):
    declare(project, MEMBER)
    url = profile(site, "ada", "Ada King", "Acme", "Beta")
    member = extract(project, url, **PLAIN).target
    [ada] = nodes(project, "Person")
    assert ada.metadata == {"name": "Ada King", "birth_date": "1970-02-03"}
    assert (member.metadata["full_name"], len(member.metadata["jobs"])) == ("Ada King", 2)
    assert [len(linked(project, *each)) for each in ((member, "about"), (member, "worked_at"))] == [1, 0]

    profile(site, "ada", "Ada Lovelace", "Acme")
    renaming = project.run("extract_dom_data", [url], PLAIN)
    assert [(each.id, each.label) for each in nodes(project, "Person")] == [(ada.id, "Ada Lovelace")]
    assert len(linked(project, ada, "worked_at")) == 1
    project.undo(renaming.id)
    assert (labels(project, "Person"), len(linked(project, ada, "worked_at"))) == (["Ada King"], 2)

    profile(site, "ada", "", "Acme")
    assert not extract(project, url, **PLAIN).complete
    assert (labels(project, "Person"), linked(project, member, "worked_at")) == (["Ada King"], [])

    [typed] = project.add(["A. King"], type="Person").nodes
    project.merge([typed.id, ada.id])
    profile(site, "ada", "Ada King", "Acme", "Gamma")
    extract(project, url, **PLAIN)
    assert (labels(project, "Person"), len(linked(project, typed, "worked_at"))) == (["A. King"], 2)


def test_namesakes_stay_apart_unless_they_share_a_key(project, site):
    numbers = {"a": 7, "b": 7, "c": 8}
    urls = [profile(site, slug, "John Smith", more=f'<p class="number">{n}</p>') for slug, n in numbers.items()]
    for types, people in (
        (MEMBER, 3),
        (MEMBER.replace("full_name}", "full_name, key: number}"), 2),
        (WITHOUT_ABOUT, 0),
    ):
        declare(project, types)
        project.run("extract_dom_data", urls, PLAIN)
        assert (len(nodes(project, "Person")), project.shared().ties) == (people, [])


@pytest.mark.parametrize("more", ["", '<p class="more">Show all</p>'])
def test_reading_again_moves_the_links_from_the_page_even_when_it_is_partial(project, site, tmp_path, more):
    declare(project, WITHOUT_ABOUT)
    urls = [profile(site, slug, slug.title(), "Acme", more=more) for slug in ("ada", "bob")]
    pages = [task.target.id for task in project.run("extract_dom_data", urls, PLAIN).tasks]
    declare(project, MEMBER)
    upgrades = [project.run("extract_dom_data", urls, PLAIN) for _ in range(2)]
    [acme] = nodes(project, "Organization")
    assert sorted(link.node.type for link in project.show(acme.id).links) == ["Person", "Person"]
    for ties in (project.shared(), project.shared(pages), project.shared(type="Member")):
        assert [({tie.a.label, tie.b.label}, tie.shared.id) for tie in ties.ties] == [({"Ada", "Bob"}, acme.id)]

    project.export(tmp_path / "all.json")
    with Project(tmp_path / "copy") as copy:
        copy.import_file(tmp_path / "all.json")
        [copied] = nodes(copy, "Organization")
        assert sorted(link.node.type for link in copy.show(copied.id).links) == ["Person", "Person"]
    project.export(tmp_path / "all.ftm", format="ftm")
    schemata = [json.loads(line)["schema"] for line in (tmp_path / "all.ftm").read_text("utf-8").splitlines()]
    assert [schemata.count(each) for each in ("Person", "Employment", "Documentation", "UnknownLink")] == [2, 2, 2, 0]

    project.report(tmp_path / "report.html", around=pages[0])
    assert "Acme" in (tmp_path / "report.html").read_text("utf-8")

    for run in reversed(upgrades):
        project.undo(run.id)
    assert sorted(link.node.type for link in project.show(acme.id).links) == ["Member", "Member"]


def test_a_report_does_not_use_the_name_of_a_field_as_a_verb(project, site, tmp_path):
    declare(project, MEMBER.replace("relation: worked_at, ", ""))
    project.run("extract_dom_data", [profile(site, "ada", "Ada", "Acme")], PLAIN)
    [acme] = nodes(project, "Organization")
    project.draft_add([project.show(acme.id).links[0].id])
    project.report(tmp_path / "report.html", appendix=False)
    assert ", jobs: " in (tmp_path / "report.html").read_text("utf-8")


def test_a_companys_page_describes_the_employer_and_a_register_number_joins_pages(project, site):
    company = '- name: Company\n  match: "*/c/*"\n  about: Organization\n  selectors: {name: h1, registry_number: b}\n'
    declare(project, MEMBER + company)
    urls = [profile(site, "ada", "Ada", "Acme"), site.serve("/c/Acme", page("<h1>Acme</h1>"))]
    urls += [site.serve(f"/c/{each}", page("<h1>Beta</h1><b>0123</b>")) for each in ("1", "2")]
    project.run("extract_dom_data", urls, PLAIN)
    assert labels(project, "Organization") == ["Acme", "Beta"]

    declare(project, company.replace("registry_number: b", "registry_number: b, jurisdiction: i"))
    urls = [site.serve(f"/c/{each}", page(f"<h1>Gamma</h1><b>77</b><i>{each}</i>")) for each in ("GB", "EE")]
    project.run("extract_dom_data", urls, PLAIN)
    assert labels(project, "Organization").count("Gamma") == 2


def test_a_name_field_that_already_made_a_person_keeps_that_node(project, site):
    url, before = profile(site, "ada", "Ada"), None
    for types in (WITHOUT_ABOUT, MEMBER):
        declare(project, types.replace("full_name: h1", "full_name: {css: h1, node: Person}"))
        extract(project, url, **PLAIN)
        [person] = nodes(project, "Person")
        assert person.id == (before := before or person.id)


@pytest.mark.parametrize(
    ("about", "complaint"),
    [
        ("{name: full_name}", "needs the type"),
        ("{node: Persn, name: full_name}", "Did you mean 'Person'"),
        ("{node: Webpage, name: full_name}", "is itself a page"),
        ("Person", "needs the field that names"),
        ("{node: Person, name: fullname}", "Did you mean 'full_name'"),
        ("{node: Person, name: full_name, key: jobs}", "must be single values"),
    ],
)
def test_a_mistake_in_about_is_reported_with_its_line(about, complaint):
    with pytest.raises(InputError, match=f"line 11: .*{complaint}"):
        load_types(f"{WITHOUT_ABOUT}  about: {about}\n".encode())


@pytest.mark.parametrize(
    "cell",
    ["{name}", '<a href="/{path}">{name}</a>', '<a href="/find?q={name}">{name}</a>', '<a href="#">{name}</a>'],
)
def test_a_taught_list_keeps_namesakes_apart_and_a_company_whole(project, site, cell):
    def row(number):
        person, company = cell.format(name="John Smith", path=number), cell.format(name="Acme Ltd", path="acme")
        return f"<li><b>{person}</b><i>{company}</i></li>"

    urls = [site.serve(f"/list/{n}", page(row(n * 2) + row(n * 2 + 1))) for n in range(3)]
    selectors = {
        "people": {"css": "li", "many": True, "node": "Person", "fields": {"name": "b"}},
        "companies": {"css": "i", "many": True, "node": "Organization"},
    }
    save_type(project._workspace, "Officers", selectors, match="*/list/*")
    for _ in range(2):
        project.run("extract_dom_data", urls, PLAIN)
        assert (labels(project, "Person"), labels(project, "Organization")) == (["John Smith"] * 6, ["Acme Ltd"])


def test_saving_a_type_sets_and_removes_about_and_leaves_an_old_list_unkeyed(project):
    declare(project, "- name: Team\n  selectors: {title: h1, staff: {css: li, many: true, node: Person}}\n")
    about, staff = {"node": "Organization", "name": "title"}, {"css": "li.a", "many": True, "node": "Person"}
    saved = save_type(project._workspace, "Team", {"staff": staff}, about=about)
    assert (saved.about, saved.selectors["staff"]) == (about, staff)
    assert save_type(project._workspace, "Team", {}, about={}).about is None


def test_the_pages_of_a_linkedin_profile_describe_one_person_and_a_company_page_the_employer():
    def nodes_of(type, url, markup):
        types = load_types(starter_type("linkedin").encode())
        recipe, subject = types[type].recipe, Subject(id="n1", type=type, label=url, metadata={"url": url})
        claims = field_claims(read_fields(page_of(markup, url), recipe.fields, []), types, url, recipe.about, subject)
        return {each.relation: each.target.key for each in claims if isinstance(each, Link)}

    markup = linkedin_pages.profile(linkedin_pages.job("Clerk", "Acme", "2019 - 2020 · 1 yr", page="company/acme"))
    toolbar = '<div role="toolbar"><a href="/in/ada"><p>Ada Vane</p></a></div>'
    ada = nodes_of("LinkedInProfile", "https://uk.linkedin.com/in/ada?trk=1", markup)
    history = nodes_of("LinkedInExperience", "https://www.linkedin.com/in/ada/details/experience/", markup + toolbar)
    heading = '<h1 class="top-card-layout__title">Acme</h1>'
    company = nodes_of("LinkedInCompany", "https://es.linkedin.com/company/acme/about/", heading)
    assert ada == history == {"about": "https://www.linkedin.com/in/ada/", "worked_at": company["about"]}
