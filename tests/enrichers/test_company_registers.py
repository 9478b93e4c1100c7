"""GLEIF and Companies House, against recorded replies and small ones of our own."""

from tests.support.registers import NOT_FOUND, recorded
from tests.support.shared_data import needs_shared_data
from tests.support.site import Reply

FRAPORT, TERN = "5299001ERX0K10IZUL40", "TERN0000000000000001"


def lei_record(lei, name, *relationships, **entity):
    attributes = {"lei": lei, "entity": {"legalName": {"name": name}, **entity}}
    return {"attributes": attributes, "relationships": {each: {"links": {"related": "x"}} for each in relationships}}


def listing(*items, total=None):
    return {"items": list(items), "total_results": len(items) if total is None else total}


def controller(name, *natures, kind="individual", **more):
    return {"name": name, "kind": kind, "natures_of_control": natures, "links": {"self": f"/psc/{name}"}, **more}


@needs_shared_data
def test_recorded_replies_of_gleif(registers, site):
    site.serve("/lei-records/*", NOT_FOUND)
    site.serve(f"/lei-records/{FRAPORT}", recorded("gleif/record"))
    site.serve(f"/lei-records/{FRAPORT}/direct-children", children := recorded("gleif/direct-children"))
    site.serve(f"/lei-records/{FRAPORT}/direct-parent-reporting-exception", recorded("gleif/direct-parent-exception"))
    task = registers.look_up("gleif", "Fraport", lei=FRAPORT.lower())
    assert (task.outcome, task.complete) == ("ok", True)
    fields = registers.fields()
    assert (fields["name"], fields["registry_number"], fields["jurisdiction"]) == ("Fraport", "HRB 7042", "DE")
    assert (fields["status"], fields["lei_status"]) == ("active", "ISSUED")
    assert fields["direct_parent_exception"] == "NO_KNOWN_PERSON" and "GLEIF" in fields["credits"][0]
    assert [each[:2] for each in registers.links()] == [("Fraport", "owns")] * len(children["data"])
    cited = {each.field: each.locator for each in registers.project.show(registers.node).sources}
    assert cited["registry_number"] == "data.attributes.entity.registeredAs"

    site.serve("/lei-records", recorded("gleif/search"))
    registers.look_up("gleif", "Toyota Motor Corp")
    [hit] = registers.candidates()
    assert (hit.entry.id, hit.entry.name) == ("5493006W3QUS5LMH6R84", "Toyota Motor Corporation")
    assert "lei" not in registers.fields()


def test_gleif_gives_parents_without_a_share_and_pages_through_children(registers, site):
    def children(request):
        page = int(request.query.get("page[number]", 1))
        child = lei_record(f"KID{page:017}", f"Kid {page} GmbH", registeredAs="HRB 1", jurisdiction="DE")
        return {"data": [child], "meta": {"pagination": {"currentPage": page, "lastPage": 2}}}

    path = f"/lei-records/{TERN}"
    site.serve(path, {"data": lei_record(TERN, "Tern AG", "direct-parent", "ultimate-parent", "direct-children")})
    site.serve(f"{path}/direct-parent", {"data": lei_record("MID00000000000000001", "Mid AG")})
    site.serve(f"{path}/ultimate-parent", {"data": lei_record("TOP00000000000000001", "Top AG")})
    site.serve(f"{path}/direct-children", children)
    assert registers.look_up("gleif", "Tern AG", registry_number=TERN).complete
    basis = {"basis": "accounting consolidation"}
    assert sorted(registers.links()) == [  # two courts can issue the same number, so the children stay two
        ("Mid AG", "owns", "Tern AG", basis),
        ("Tern AG", "owns", "Kid 1 GmbH", basis),
        ("Tern AG", "owns", "Kid 2 GmbH", basis),
        ("Top AG", "ultimate_parent_of", "Tern AG", basis),
    ]
    site.serve(f"{path}/direct-parent", Reply({"errors": ["down"]}, 400))
    assert registers.again("gleif", registers.node).outcome == "failed" and len(registers.links()) == 4
    assert "not a valid number" in registers.look_up("gleif", "Typo AG", lei="12/../34").message


@needs_shared_data
def test_recorded_replies_of_companies_house(registers, site):
    site.serve("/company/03782379", recorded("companies-house/company"))
    site.serve("/company/03782379/officers", recorded("companies-house/officers"))
    site.serve("/company/03782379/persons-with-significant-control", recorded("companies-house/psc"))
    task = registers.look_up("companies_house", "Carillion", registry_number="3782379")
    assert (task.outcome, task.complete, registers.fields()["status"]) == ("ok", True, "liquidation")
    links = registers.links()
    assert sorted(each[1] for each in links) == ["controls"] * 4 + ["officer_of"] * 7 + ["owns"]
    [owner] = [each for each in links if each[1] == "owns"]
    assert (owner[0], owner[3]["share"], owner[3]["start"]) == ("Yorkshire Air Ambulance Ltd", "75-100%", "2016-04-06")
    nodes = {each.label: each for each in task.nodes}
    assert nodes["LONDON LAW SERVICES LIMITED"].type == "Organization"
    assert registers.fields(nodes["Imogen Lee QUILLFEATHER"].id)["birth_date"] == "1961-01"

    site.serve("/officers/*", recorded("companies-house/appointments"))
    registers.again("companies_house", nodes["Marta Lee TESSENDALE"].id)
    held = {"role": "director", "start": "2011-11-15", "end": "2017-09-08"}
    assert ("Marta Lee TESSENDALE", "officer_of", "BEESTON PROPERTY LIMITED", held) in registers.links()

    site.serve("/search/companies", recorded("companies-house/search"))
    registers.look_up("companies_house", "You Ltd")
    assert "04475590" in [each.entry.id for each in registers.candidates()]


def test_companies_house_gives_shares_dates_and_every_page(registers, site):
    def officers(request):
        number = int(request.query.get("start_index", 0))
        links = {"officer": {"appointments": f"/officers/id{number}/appointments"}}
        return listing({"name": "VOSS, Ada", "officer_role": "director", "links": links}, total=2)

    british = {"registration_number": "SC 4543", "country_registered": "Scotland"}
    site.serve("/company/00001234", {"company_name": "TERN LTD", "company_number": "00001234"})
    site.serve("/company/00001234/officers", officers)
    controllers = listing(
        controller("Ida", "ownership-of-shares-25-to-50-percent-as-trust", notified_on="2017", ceased_on="2019"),
        controller("Bo", "voting-rights-75-to-100-percent"),
        controller("Cy", "ownership-of-shares-more-than-25-percent-registered-overseas-entity"),
        controller("Top Ltd", "ownership-of-shares-50-to-75-percent", kind="corporate-entity", identification=british),
        {"kind": "super-secure-person-with-significant-control"},
    )
    site.serve("/company/00001234/persons-with-significant-control", controllers)
    task = registers.look_up("companies_house", "Tern", registry_number="No. 1234", jurisdiction="England")
    assert site.requests[0].headers["authorization"] == "Basic czNjcjN0LWtleTo=" and "withholds" in task.warnings[0]
    assert sorted((each[0], each[1], each[3].get("share"), each[3].get("end")) for each in registers.links()) == [
        ("Ada VOSS", "officer_of", None, None),
        ("Ada VOSS", "officer_of", None, None),
        ("Bo", "controls", None, None),
        ("Cy", "owns", "25-100%", None),
        ("Ida", "owns", "25-50%", "2019"),
        ("Top Ltd", "owns", "50-75%", None),
    ]
    [top] = [each for each in task.nodes if each.label == "Top Ltd"]
    site.serve("/company/SC004543", NOT_FOUND)
    assert registers.again("companies_house", top.id).outcome == "empty"


def test_a_number_that_may_be_of_another_register_gives_no_facts(registers, site):
    site.serve("/company/00001234", {"company_name": "TERN LTD", "company_number": "00001234"})
    site.serve("/search/companies", {"total_results": 0})
    assert registers.look_up("companies_house", "Skua AS", registry_number="1234", jurisdiction="NO").outcome == "empty"
    assert not site.hits("/company/00001234")
    task = registers.look_up("companies_house", "Petrel BV", registry_number="00001234")
    assert "only a candidate" in task.message and "jurisdiction" not in registers.fields()
