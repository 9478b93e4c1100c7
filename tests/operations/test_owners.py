import json
import random
from itertools import pairwise, permutations

import pytest

from graph_explorer.model.errors import InputError
from graph_explorer.resolution.shares import parse_share


def build(project, *links):
    """Each link is (owner, company, fields). Returns the ids by name."""
    names = list(dict.fromkeys(name for link in links for name in link[:2]))
    ids = {each.label: each.id for each in project.add(names, "Organization").nodes}
    for owner, company, fields in links:
        project.link(ids[owner], ids[company], "owns", fields if isinstance(fields, dict) else {"share": fields})
    return ids


def imported(project, tmp_path, text, **options):
    (file := tmp_path / "owners.csv").write_text(text, encoding="utf-8")
    result = project.import_file(file, **options)
    return result, {each.label: each for each in project.nodes(limit=1000).nodes}


def shares(result):
    return {each.node.label: each.share_text for each in result.owners}


def codes(result):
    return {each.code.removeprefix("owners.") for each in result.messages}


def test_shares_as_people_write_them():
    exact = {60: 60, "60": 60, "60 %": 60, "12,5%": 12.5, "0.6": 0.6, "1/4": 25, "60 per cent": 60, "６０％": 60}
    exact |= {"12½%": 12.5, "wholly owned": 100, 0: 0}
    assert {each: parse_share(each).exact for each in exact} == exact
    ranges = ["25-50%", "25–50 %", "25% to 50%", "between 25 and 50", "ownership-of-shares-25-to-50-percent"]
    assert {parse_share(each) for each in [*ranges, "More than 25% but not more than 50%"]} == {(25, 50)}
    assert {parse_share(each) for each in (">75%", "75% or more", "75%+", "≥ 75")} == {(75, 100)}
    unknown = [None, "", "majority", "150", -5, "50-25", True, "nan", "1,000", "500 shares", "50/50", "2019-03"]
    assert [each for each in unknown if parse_share(each)] == []


def test_chains_multiply_and_add_and_unknown_stays_unknown(project, gx):
    ids = build(
        project,
        *[("A", "T", "60%"), ("B", "T", 40), ("P", "A", 50), ("P", "B", "25"), ("R", "A", "25-50%")],
        *[("U", "B", {}), ("M", "B", 10), ("M", "A", "some"), ("V", "U", 100)],
    )
    result = project.owners(ids["T"])
    assert shares(result) == {
        "A": "60%",
        "B": "40%",
        "P": "40%",
        "R": "15–30%",
        "M": "at least 4%",
        "U": "unknown",
        "V": "unknown",
    }
    assert [each.share for each in result.owners] == [60, 40, 40, None, None, None, None]
    assert {"unknown_share", "unreadable_share", "trail_ends", "not_screened"} <= codes(result)
    chain = result.owners[2].chains[0]
    assert (chain.share, [step.owned_label for step in chain.steps]) == (30, ["A", "T"])
    assert all(step.links[0].sources for step in chain.steps)
    assert "R owns 25–50% of A" in gx("owners", ids["T"]).stdout
    assert "owns (25–50%)" in gx("path", ids["R"], ids["T"]).stdout
    assert "knows no owner" in project.owners(ids["P"]).message


def test_one_holding_counts_once(project):
    ids = build(
        project,
        *[("A", "T", 30), ("A", "T", "30%"), ("A", "T", "25-50%"), ("A", "T", {}), ("B", "T", 10), ("B", "T", 20)],
        *[("C", "T", {"share": 5, "class": "A"}), ("C", "T", {"share": 5, "class": "B"}), ("A2", "T", 30)],
        *[("P", "A", 100), ("P", "T", {"share": 30, "ownership_type": "indirect"})],
    )
    project.merge([ids["A"], ids["A2"]])
    result = project.owners(ids["T"])
    assert shares(result) == {"A": "30%", "P": "30%", "B": "10–20%", "C": "10%"}
    assert len(result.owners[0].chains[0].steps[0].links) == 5
    assert {"disputed", "restated", "under_whole"} <= codes(result)


def test_a_date(project):
    sold, bought = {"share": 100, "start": "2015", "end": "2020-06-30"}, {"share": 100, "start": "2020-06-30"}
    company = build(project, ("Old", "T", sold), ("New", "T", bought))["T"]
    dates = {None: ["New"], "2014": [], "March 2016": ["Old"], "2020-06-30": ["New"], "2020": ["Old", "New"]}
    assert {on: list(shares(project.owners(company, on))) for on in dates} == dates
    assert {"borderline", "over_whole"} <= codes(project.owners(company, "2020"))
    for bad in ("soon", "03/04/2019", "2019-02-31"):
        with pytest.raises(InputError, match="not a date"):
            project.owners(company, bad)


def test_circles_give_the_sum_over_chains_that_repeat_no_node(project, tmp_path):
    chance = random.Random(5)
    held = {(a, b): chance.randint(1, 15) for a in range(7) for b in range(7) if chance.random() < 0.5}
    rows = "".join(f"C{a} Ltd,C{b} Ltd,{share}\n" for (a, b), share in held.items())
    result = project.owners(imported(project, tmp_path, "owner,company,share\n" + rows)[1]["C0 Ltd"].id)
    expected = {}
    for chain in (each for length in range(1, 7) for each in permutations(range(1, 7), length)):
        share = 100
        for pair in pairwise([*chain, 0]):
            share *= held.get(pair, 0) / 100
        expected[f"C{chain[0]} Ltd"] = expected.get(f"C{chain[0]} Ltd", 0) + share
    assert {each.node.label: each.share for each in result.owners} == pytest.approx(expected)
    assert result.complete and "circle" in codes(result)


def test_dense_graphs_stay_bounded(project, tmp_path):
    rows = [f"L{level + 1}{a} Ltd,L{level}{b} Ltd,50" for level in range(40) for a in "ab" for b in "ab"]
    rows += [f"K{a} Ltd,K{b} Ltd,5" for a in range(15) for b in range(15) if a != b] + ["Ann Roe,K3 Ltd,30"]
    nodes = imported(project, tmp_path, "\n".join(["owner,company,share", *rows]))[1]
    ladder = project.owners(nodes["L0a Ltd"].id)
    assert ({each.share for each in ladder.owners}, ladder.owners[-1].chain_count) == ({50}, 2**39)
    assert all(each.chains for each in ladder.owners)
    knot = project.owners(nodes["K0 Ltd"].id)
    assert (knot.complete, {each.share for each in knot.owners}, len(knot.owners)) == (False, {None}, 15)
    assert "stopped_early" in codes(knot)


@pytest.mark.parametrize(
    "text",
    [
        "Owner,Company,Share\nBirk Ltd,Tern Ltd,60%\nAnn Roe,Tern Ltd,40\nAnn Roe,BIRK LIMITED,12.5\n",
        "Sociedad;Accionista;% participación\nTern Ltd;Birk Ltd;60\nTern Ltd;Ann Roe;40\nBirk Ltd;Ann Roe;12,5\n",
        "Company,Holder name,Shares,% held\nTern Ltd,Birk Ltd,600,60\n,Ann Roe,400,40\nBirk Ltd,Ann Roe,5,12.5\n",
        "Parent,Subsidiary,Stake\nBirk Ltd,Tern Ltd,0.6\nAnn Roe,Tern Ltd,0.4\nAnn Roe,Birk Ltd,0.125\n",
        "Name,Owner 1,Share 1,Owner 2,Share 2\nTern Ltd,Birk Ltd,60,Ann Roe,40\nBirk Ltd,Ann Roe,12.5,,\n",
        'Supplier,City,Shareholders\nTern Ltd,Hull,"Birk Ltd (60%), Ann Roe (40%)"\nBirk Ltd,York,Ann Roe 12.5%\n',
        "Company,Company number,Owner,Owner DOB,Ownership %,Website\nTern Ltd,01234567,Birk Ltd,,60,tern.example\n"
        "Tern Ltd,,Ann Roe,1970-02-03,40,\nBirk Ltd,07654321,Ann Roe,,12.5,\n",
    ],
)
def test_tables_of_owners(project, tmp_path, text):
    nodes = imported(project, tmp_path, text)[1]
    result = project.owners(nodes["Tern Ltd"].id)
    assert [(each.node.type, each.share) for each in result.owners] == [("Organization", 60), ("Person", 47.5)]
    assert result.owners[0].chains[0].steps[0].links[0].sources[0].locator == "row 2"
    assert result.owners[1].node.metadata.get("birth_date") == ("1970-02-03" if "DOB" in text else None)


def test_a_tables_dates_doubts_and_mapping(project, tmp_path):
    text = "Who,What,How much,From,To\nAnn Roe,Tern,25-50%,14/03/2015,31/12/2019\nBo Lin,Tern,lots,01/01/2020,present\n"
    result, nodes = imported(project, tmp_path, text, mapping={"Who": "owner", "What": "owned", "How much": "share"})
    assert "counts as unknown" in " ".join(result.warnings)
    assert shares(project.owners(nodes["Tern"].id)) == {"Bo Lin": "unknown"}
    assert shares(project.owners(nodes["Tern"].id, "2019-12-31")) == {"Ann Roe": "25–50%"}


def test_follow_the_money(project, tmp_path):
    held = {"owner": ["p"], "asset": ["c"], "percentage": ["51", "51%"], "startDate": ["2019"]}
    entities = [("p", "Person", {"name": ["Ann"]}), ("c", "Company", {"name": ["Tern"]}), ("o", "Ownership", held)]
    lines = (json.dumps({"id": id, "schema": schema, "properties": said}) for id, schema, said in entities)
    (file := tmp_path / "in.ijson").write_text("\n".join(lines))
    project.import_file(file)
    assert (shares(project.owners("n2")), project.owners("n2", "2018").owners) == ({"Ann": "51%"}, [])
    assert "counts as unknown" in project.link("n1", "n2", "owns", {"share": "160"}).warnings[0]
    project.export(out := tmp_path / "out.ijson")
    assert json.loads(out.read_text().splitlines()[-1])["properties"]["percentage"] == ["160"]


def test_a_summary_of_several_companies(project, gx):
    ids = build(project, ("A", "T", 60), ("P", "A", 50), ("P", "U", 100))
    summary = project.owner_summary([ids["T"], ids["U"], ids["P"]])
    assert [shares(each) for each in summary.companies] == [{"P": "30%"}, {"P": "100%"}, {}]
    assert "knows no owner of P" in gx("owners", "--all", "Organization").stdout
