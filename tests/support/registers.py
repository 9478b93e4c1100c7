"""Running a register's look-up against a server on loopback."""

import json

from tests.support.shared_data import SHARED_DATA
from tests.support.site import Reply

NOT_FOUND = Reply({"error": "not found"}, 404)


def recorded(name):
    return json.loads((SHARED_DATA / "services" / f"{name}.json").read_text("utf-8"))


class Registers:
    """Every service of every look-up is at `site`, so no test can reach a real one."""

    def __init__(self, project, site, monkeypatch):
        self.project = project
        for service in SERVICES:
            monkeypatch.setenv(f"GX_{service.upper()}_URL", site.url(""))
        monkeypatch.setenv("GX_COMPANIES_HOUSE_API_KEY", "s3cr3t-key")
        monkeypatch.setenv("GX_SEC_EDGAR_CONTACT", "desk@paper.example")

    def look_up(self, source, name, type="Organization", params=None, **fields):
        [node] = self.project.add([name], type=type, fields=fields).nodes
        return self.again(source, node.id, params)

    def again(self, source, node, params=None):
        self.node = node
        [task] = self.project.run(f"lookup_{source}", [node], params or {}).tasks
        return task

    def fields(self, node=None):
        return self.project.show(node or self.node).metadata

    def links(self):
        """The links of the last node, each as (source's label, relation, target's label, fields)."""
        shown = self.project.show(self.node)
        labels = {shown.id: shown.label} | {each.node.id: each.node.label for each in shown.links}
        return [(labels[each.source], each.relation, labels[each.target], each.fields) for each in shown.links]

    def candidates(self):
        return [each for each in self.project.review(rescan=False).candidates if each.node.id == self.node]

    def accept(self, entry_id):
        [candidate] = [each for each in self.candidates() if each.entry.id == entry_id]
        self.project.review_accept([candidate.id])
        return candidate


SERVICES = """gleif companies_house recherche_entreprises sec_edgar sec_edgar_search wikidata opensanctions icij
    mastodon bluesky github""".split()  # noqa: SIM905
