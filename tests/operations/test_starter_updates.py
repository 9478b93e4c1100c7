"""Taking a newer starter in a project that holds a copy of its first version."""

import pytest

from graph_explorer import InputError
from graph_explorer.recipes.language.editing import declared_types
from graph_explorer.recipes.starter_types import StarterVersion, starter_type, starter_types
from tests.support.extracting import declare, extract
from tests.support.linkedin_pages import job, profile
from tests.support.starters import read_starter

PROFILE = profile(job("Analyst", "Acme", "2019 - 2020", "Leith"))


def first(name):
    return StarterVersion(name, 1).text


def text_of(project):
    return (project.path / "types.yaml").read_bytes().decode()


def data_of(text):
    return {name: entry.data() for name, entry in declared_types(text).items()}


def test_unedited_copies_become_the_newest_starters(project):
    before = "\n".join(map(first, starter_types()))
    declare(project, before)
    assert {each.newer_starter for each in project.types().types} == {None, *starter_types()} - {"machina"}
    update = project.update_types()
    assert data_of(text_of(project)) == data_of("\n".join(starter_types().values()))
    assert (update.kept_edits, update.warnings, "public descriptions" in text_of(project)) == ([], [], False)
    assert not any(each.newer_starter for each in project.types().types)
    assert project.update_types().types == []
    project.undo(update.run)
    assert text_of(project) == before


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_edits_and_comments_are_kept(project, newline):
    edited = (
        first("linkedin")
        .replace('"https://linkedin.com/in/*"]', '"https://linkedin.com/in/*", "https://mirror.example/*"]')
        .replace(
            '    headline: ".text-body-medium.break-words"\n',
            '    # For the story\n    headline: ".mine"\n    extra: "h2"  # keep\n',
        )
        .replace("relation: worked_at", "relation: employed_by  # as in our sheet", 1)
        .replace("        since:", '        place: "p:nth-child(4)"\n        since:')
    )
    edited = edited[: edited.index("    about:")] + edited[edited.index("    jobs:") :]
    own = "- name: Mine\n  selectors:\n    rows: {css: li, many: true, fields: *linkedin_job}\n"
    (project.path / "types.yaml").write_bytes(f"{edited}\n# Ours\n{own}".replace("\n", newline).encode())
    mine = data_of(text_of(project))["Mine"]

    update = project.update_types("linkedin")
    text = text_of(project)
    assert update.types == ["LinkedInProfile", "LinkedInExperience", "LinkedInCompany"]
    assert {each.removeprefix("LinkedInProfile.") for each in update.kept_edits} >= {
        "match",
        "headline",
        "extra",
        "jobs",
        "about",
    }
    assert all(text.count(each) == 1 for each in ("# For the story", "# keep", "# as in our sheet", "# Ours"))
    assert text.count("\n") == text.count(newline)
    data = data_of(text)
    assert data["Mine"] == mine
    assert {"https://mirror.example/*", "https://*.linkedin.com/in/*"} < set(data["LinkedInProfile"]["match"])
    assert {each["relation"] for each in data["LinkedInProfile"]["selectors"]["jobs"]} == {"employed_by"}
    values = read_starter("LinkedInProfile", PROFILE, text).values
    assert (values["headline"], values["extra"], "about" in values) == ("Harbour analyst", "Ada Vane", False)
    assert (values["jobs"][0]["name"], values["jobs"][0]["place"]) == ("Acme", "Leith")
    assert (
        read_starter("LinkedInProfile", PROFILE.replace("<main>", '<main><b class="mine">Own</b>'), text).values[
            "headline"
        ]
        == "Own"
    )


def test_an_edit_that_does_not_fit_stays_as_it_was(project):
    declare(project, first("phpbb").replace('"h2.topic-title"', "{css: h2.own, many: true}"))
    assert "were not updated" in project.update_types().warnings[0]
    data = data_of(text_of(project))["PhpbbTopic"]["selectors"]
    assert data == data_of(starter_type("phpbb"))["PhpbbTopic"]["selectors"] | {
        "subject": {"css": "h2.own", "many": True}
    }


def test_renamed_and_detached_copies(project):
    renamed = first("x").replace("name: XTimeline", "name: Feed\n  starter: x@1").replace("200", "5000")
    declare(project, renamed + first("phpbb").replace("  description", "  starter: none\n  description"))
    assert project.update_types().types == ["Feed"]
    assert data_of(text_of(project))["Feed"]["steps"] == [{"scroll": "down", "max_items": 5000, "until": "known"}]
    with pytest.raises(InputError, match="holds no copy of telegram"):
        project.update_types("telegram")


def test_a_changed_layout_names_the_cure(project, site, gx):
    declare(project, first("linkedin"))
    url = site.serve("/in/ada", PROFILE)
    task = extract(project, url, "LinkedInProfile", screenshot=False)
    assert (task.outcome, "`gx types update linkedin`" in task.message) == ("layout_changed", True)
    assert "gx types update linkedin" in gx("types", "list").stdout
    assert "LinkedInCompany" in gx("types", "update", "linkedin").stdout
    task = extract(project, url, "LinkedInProfile", screenshot=False)
    assert (task.outcome, task.complete, len(task.target.metadata["jobs"])) == ("ok", True, 1)

    site.serve("/in/ada", profile(card=False))
    task = extract(project, url, "LinkedInProfile", screenshot=False, refresh=True)
    assert (task.outcome, task.complete, len(task.target.metadata["jobs"])) == ("ok", False, 1)
