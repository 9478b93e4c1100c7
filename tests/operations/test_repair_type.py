"""Repairing a type through the command, from the outcome that offers it to the reading that follows."""

from tests.support.extracting import declare, extract
from tests.support.redesigned_site import FILLER, NEW, OLD, TYPES, capture
from tests.support.site import page


def test_a_redesign_is_repaired_only_when_asked(project, site, gx):
    declare(project, TYPES)
    file = project.path / "types.yaml"
    capture(project, site, OLD)
    assert "captured twice" in project.repair_type("Member").warnings[0]
    capture(project, site, NEW)
    capture(project, site, NEW + "<p>Read again the next night, with the columns still swapped.</p>")

    shown = gx("types", "repair", "Member", "--project", project.path, expect=1)
    assert all(text in shown.stdout for text in ("Ada Byron", "div.css-1k9z3x", "not found", "--apply"))
    assert "selectors of name use class names that look generated" in " ".join(shown.stdout.split())
    assert file.read_text() == TYPES

    done = project.repair_type("Member", apply=True)
    statuses = {"name": "repaired", "fax": "not_found", "posts": "repaired", "next_page": "unchecked"}
    assert {each.name: each.status for each in done.fields} == statuses
    posts = done.fields[2].values[0]
    assert posts.old == posts.new == [{"role": "Analyst", "firm": "Acme"}] != posts.current
    assert all(text in file.read_text() for text in ("# The register's", "# as printed", "# newest first", '".fax"'))

    (task,) = capture(project, site, NEW, [("Cy Okafor", "Pilot", "Cirrus")])
    read = project.show(task.target.id).metadata
    assert (read["name"], read["posts"]) == ("Cy Okafor", [{"role": "Pilot", "firm": "Cirrus"}])
    assert project.repair_type("Member", apply=True).applied == []
    project.undo(done.run)
    assert file.read_text() == TYPES


def test_a_changed_layout_offers_the_repair_and_an_unsure_field_is_left_alone(project, site):
    declare(project, '[\n  {"name": "Member", "selectors": {"rooms": ".rooms"}}  # as JSON\n]\n')
    url = site.serve("/a", page(f"Rooms <p class=rooms>3</p>{FILLER}"))
    extract(project, url, "Member")
    site.serve("/a", page(f"Page <i class=page>3</i> of 9<hr>{FILLER}"))
    task = extract(project, url, refresh=True)
    assert (task.outcome, "gx types repair Member" in task.message) == ("layout_changed", True)
    repair = project.repair_type("Member", apply=True)
    assert (repair.fields[0].status, repair.applied, repair.run) == ("unsure", [], None)
    assert project.repair_type("Member", apply=True, accept=["rooms"]).applied == ["rooms"]
    assert "# as JSON" in (project.path / "types.yaml").read_text()
