"""A register of members, before and after its redesign."""

from tests.support.site import page

TYPES = """\
# The register's members
- name: Member
  selectors:
    name: "h1.name"  # as printed
    fax: ".fax"
    # newest first
    posts: {css: "tbody tr", many: true, fields: {role: "td:nth-child(1)", firm: "td:nth-child(2)"}}
  next_page: "a.next"
"""
OLD = "<h1 class=name>{0}</h1><p class=fax>55 01 {0}</p><table><tr><th>Role<th>Firm<tr><td>{1}<td>{2}</table>"
NEW = "<div class=css-1k9z3x>{0}</div><table><tr><th>Firm<th>Role<tr><td>{2}<td>{1}</table>"
MEMBERS = [("Ada Byron", "Analyst", "Acme"), ("Bo Lindqvist", "Clerk", "Borex")]
FILLER = "<footer>" + "The register lists every member of the association. " * 6 + "</footer>"


def capture(project, site, layout, members=MEMBERS):
    urls = [site.serve(f"/{each[1]}", page(layout.format(*each) + FILLER)) for each in members]
    return project.run("extract_dom_data", urls, {"refresh": True, "plain_first": True}, type="Member").tasks
