"""GLEIF's recorded replies, through the playbook, the command line and MCP."""

import copy

import pytest

from tests.support.registers import NOT_FOUND, Registers, recorded
from tests.support.shared_data import needs_shared_data

pytestmark = needs_shared_data
CHILD = "TERN0000000000000001"


@pytest.fixture
def chain(project, site, monkeypatch):
    """Our own company, under one recorded company, under another. Returns the names of those two."""
    Registers(project, site, monkeypatch)
    monkeypatch.delenv("GX_COMPANIES_HOUSE_API_KEY")
    middle, top = recorded("gleif/direct-parent"), recorded("gleif/record")
    child = copy.deepcopy(middle)
    child["data"]["attributes"] |= {"lei": CHILD, "ocid": None}
    child["data"]["attributes"]["entity"] |= {"legalName": {"name": "Tern LLC"}, "registeredAs": None, "otherNames": []}
    site.serve("/lei-records/*", NOT_FOUND)
    for record, parent in ((child, middle), (middle, top), (top, None)):
        path = f"/lei-records/{record['data']['attributes']['lei']}"
        site.serve(path, record)
        site.serve(f"{path}/direct-children", recorded("gleif/direct-children-empty"))
        if parent:
            site.serve(f"{path}/direct-parent", parent)
            site.serve(f"{path}/ultimate-parent", top)
    site.serve(f"{path}/direct-parent-reporting-exception", recorded("gleif/direct-parent-exception"))
    return [each["data"]["attributes"]["entity"]["legalName"]["name"] for each in (middle, top)]


def test_the_playbook_follows_parents_and_warns_of_a_list_once(project, gx, chain, tmp_path):
    (suppliers := tmp_path / "suppliers.csv").write_text(f"Name,LEI\nTern LLC,{CHILD}\n")
    (watched := tmp_path / "watched.txt").write_text(chain[1])
    project.lists_add(watched, date="2020-02-03")
    printed = gx("playbook", "run", "owners", "--from", str(suppliers)).stdout
    assert printed.count("is old") == 1
    owners = project.owners("Tern").owners
    assert [(each.node.label, each.share, each.list_status, each.chain_count) for each in owners] == [
        (chain[0], None, "no_match", 1),
        (chain[1], None, "candidate", 1),
    ]


def test_a_look_up_through_mcp(project, tools, chain):
    project.add(["Tern LLC"], "Organization", fields={"lei": CHILD})
    assert tools("run_enricher", enricher="lookup_gleif", targets=["n1"])["outcomes"] == {"ok": 1}
    assert [each["node"]["label"] for each in tools("find_owners", id="Tern LLC")["owners"]] == chain[:1]
