"""What a site serves in place of a record or of its attachment is never taken for them."""

import pytest

from tests.support.extracting import declare
from tests.support.site import Reply, page

COMPANY = """
- name: Company
  match: "*/companies/*"
  selectors:
    name: h1
    owner: {css: .owner, optional: true}
"""
PROSE = "<p>" + "The register lists every company that is incorporated in the port district. " * 8
CSV = Reply(b"year,profit\n2020,5\n", headers={"Content-Type": "text/csv"})


def read(project, urls):
    return project.run("extract_dom_data", urls, {"plain_first": True, "refresh": True}, delay_s=0).tasks


@pytest.mark.parametrize("enricher", ["extract_dom_data", "fetch_webpage"])
def test_a_notice_or_the_home_page_leaves_the_earlier_values(project, site, enricher):
    declare(project, COMPANY)
    site.serve("/", page(f"<h1>Welcome</h1>{PROSE}"))
    later = {
        "/companies/1": page(f"<h1>Company not found</h1>{PROSE}"),
        "/companies/2": Reply(b"", 302, {"Location": "/"}),
        "/companies/3": page(f"<h1>Alder Shipping</h1>{PROSE}<p>Owner not found"),
    }
    urls = [site.serve(path, page(f"<h1>Alder Works</h1>{PROSE}<p class=owner>Ada")) for path in later]
    read(project, urls)
    for path, answer in later.items():
        site.serve(path, answer)
    for _ in range(2):
        tasks = read(project, urls) if enricher == "extract_dom_data" else project.run(enricher, urls, delay_s=0).tasks
        held = [project.show(task.target.id).metadata for task in tasks]
        assert [(each["name"], each.get("owner")) for each in held] == [
            ("Alder Works", "Ada"),
            ("Alder Works", "Ada"),
            ("Alder Shipping", None),
        ]
    if enricher == "extract_dom_data":
        assert [task.outcome for task in tasks] == ["layout_changed", "layout_changed", "ok"]
        assert "Company not found" in tasks[0].message and "now leads to" in tasks[1].message


def with_accounts(project, site):
    declare(project, COMPANY + "    accounts: {css: a, attr: href, follow: file}\n")
    site.serve("/accounts.csv", CSV)
    urls = [site.serve("/companies/1", page(f"<h1>Alder Works</h1>{PROSE}<a href=/accounts.csv>Accounts</a>"))]
    read(project, urls)
    return urls


def file_facts(project):
    (file,) = project.nodes(type="Document").nodes
    return file.metadata["status"], file.metadata["filename"]


def test_the_diff_names_an_attachment_that_is_gone(project, site):
    urls = with_accounts(project, site)
    site.serve("/accounts.csv", Reply(page("Gone"), 404))
    read(project, urls)
    assert "/accounts.csv answered 404" in project.diff().not_read[0].message
    assert file_facts(project) == (404, "accounts.csv")
    site.serve("/accounts.csv", CSV)
    read(project, urls)
    assert project.diff().not_read == []
    assert file_facts(project) == (200, "accounts.csv")


def test_a_web_page_in_place_of_an_attachment_is_a_warning_and_a_change(project, site):
    urls = with_accounts(project, site)
    site.serve("/accounts.csv", page(f"<h1>Your session has ended</h1>{PROSE}"))
    assert "instead of a file" in read(project, urls)[0].warnings[0]
    assert ("file", "removed") in [(each.field, each.change) for each in project.diff().changes]
