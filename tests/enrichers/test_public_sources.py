"""The other registers and public sources, against recorded replies and small ones of our own."""

import json

import pytest

from graph_explorer import InputError
from tests.support.registers import recorded
from tests.support.shared_data import needs_shared_data
from tests.support.site import Reply, page, redirect

EMPTY_SEARCHES = {
    "gleif": {"data": []},
    "companies_house": {"items": [], "total_results": 0},
    "recherche_entreprises": {"results": []},
    "sec_edgar": {"hits": {"hits": []}},
    "wikidata": {"search": []},
    "opensanctions": {"responses": {"q1": {"status": 200, "results": []}}},
    "icij": {"q0": {"result": []}},
    "mastodon": {"accounts": []},
    "bluesky": {"actors": []},
    "github": {"items": []},
}


@pytest.mark.parametrize("source", EMPTY_SEARCHES)
def test_nothing_found_is_told_from_could_not_ask(registers, site, source):
    outcomes = []
    for reply in (EMPTY_SEARCHES[source], {"other": "format"}, Reply(page("No such page"), 404), Reply({}, 401)):
        site.serve("/*", reply)
        outcomes.append(registers.look_up(source, "Tern Shipping").outcome)
    assert outcomes == ["empty", "layout_changed", "failed", "failed"]


def test_accepting_a_hit_gives_the_number_for_the_next_look_up(registers, site):
    officers = [
        {"nom": "VOSS", "prenoms": "Ada", "date_de_naissance": "1970-02", "qualite": "Gérant"},
        {"nom": "[NON-DIFFUSIBLE]", "prenoms": "[NON-DIFFUSIBLE]"},
        {"denomination": "TOP", "siren": "111111118", "qualite": "Président", "type_dirigeant": "personne morale"},
    ]
    tern = {"siren": "012345674", "nom_complet": "STERNE", "dirigeants": officers, "statut_diffusion": "P"}
    other = {"siren": "999999999", "nom_complet": "AUTRE"}
    site.serve("/search", {"results": [other, tern | {"siege": {"adresse": "[NON-DIFFUSIBLE] LYON"}}]})
    registers.look_up("recherche_entreprises", "Sterne SARL")
    assert "registry_number" not in registers.fields()
    registers.accept("012345674")
    task = registers.again("recherche_entreprises", registers.node)
    assert site.requests[-1].query["q"] == "012345674" and "opted out" in task.warnings[0]
    officers = sorted((each[0], each[3]["role"]) for each in registers.links() if each[1] == "officer_of")
    assert officers == [("Ada VOSS", "Gérant"), ("TOP", "Président")] and "address" not in registers.fields()
    assert registers.look_up("recherche_entreprises", "Absente", siren="222 222 222").outcome == "empty"
    assert "at least 3" in registers.look_up("recherche_entreprises", "AB").message


def test_edgar_reads_older_filings_and_states_and_names_the_user(registers, site, monkeypatch):
    def filings(number):
        return {"accessionNumber": [f"1-{number}"], "form": ["10-K"], "primaryDocument": ["a.htm"]}

    site.serve(
        "/LATEST/search-index",
        {"hits": {"hits": [{"_id": "42", "_source": {"entity": "Tern Inc (T)", "tickers": "T"}}]}},
    )
    registers.look_up("sec_edgar", "Tern Inc")
    assert registers.accept("0000000042").entry.name == "Tern Inc"
    filer = {
        "cik": "0000000042",
        "name": "TERN INC",
        "stateOfIncorporation": "DE",
        "stateOfIncorporationDescription": "DE",
    }
    site.serve("/submissions/CIK0000000042.json", filer | {"filings": {"recent": filings(2), "files": [{"name": "b"}]}})
    site.serve("/submissions/b", filings(1))
    assert not registers.again("sec_edgar", registers.node, {"limit": 1}).complete
    assert registers.again("sec_edgar", registers.node).complete
    fields = registers.fields()
    assert fields["jurisdiction"] == "US-DE"
    assert [each["url"].split("/data/")[1] for each in fields["filings"]] == ["42/12/a.htm", "42/11/a.htm"]
    assert all("desk@paper.example" in each.headers["user-agent"] for each in site.requests)
    for reply in ({"errorType": "Timeout"}, {"timed_out": True, "hits": {"hits": []}}):
        site.serve("/LATEST/search-index", reply)
        assert registers.look_up("sec_edgar", "Skua").outcome == "failed"
    monkeypatch.setenv("GX_SEC_EDGAR_CONTACT", "me")
    with pytest.raises(InputError, match="e-mail address"):
        registers.look_up("sec_edgar", "Skua")


def test_wikidata_respects_rank_precision_redirects_and_missing_values(registers, site):
    def snak(value):
        return {"datavalue": {"value": value}}

    def statement(value, rank="normal", **qualifiers):
        return {"mainsnak": snak(value), "rank": rank, "qualifiers": {k: [v] for k, v in qualifiers.items()}}

    def item(id, label, **claims):
        return {"id": id, "labels": {"mul": {"value": label}}, "claims": claims}

    year = {"time": "+1999-01-01T00:00:00Z", "precision": 9}
    owners = [
        statement({"id": "Q3"}, P1107=snak({"amount": "+0.35"}), P580=snak(year)),
        statement({"id": "Q4"}, "deprecated"),
        statement({"id": "Q4"}, P582={"snaktype": "somevalue"}),
        {"mainsnak": {"snaktype": "somevalue"}, "rank": "normal"},
    ]
    sites = [statement("https://old.example"), statement("https://new.example", "preferred")]
    items = {
        "Q1": item("Q2", "Tern", P571=[statement(year)], P127=owners, P856=sites) | {"redirects": {"from": "Q1"}},
        "Q3": item("Q3", "Ada Voss", P31=[statement({"id": "Q5"})]),
        "Q4": item("Q4", "Old Holding"),
    }
    site.serve(
        "/", lambda asked: {"entities": {id: items.get(id, {"missing": ""}) for id in asked.query["ids"].split("|")}}
    )
    task = registers.look_up("wikidata", "Tern", wikidata_id="https://www.wikidata.org/wiki/Q1")
    assert (registers.fields()["incorporation_date"], registers.fields()["url"]) == ("1999", "https://new.example")
    assert sorted(registers.links()) == [
        ("Ada Voss", "owns", "Tern", {"start": "1999", "share": "35%"}),
        ("Old Holding", "formerly_owns", "Tern", {}),
    ]
    assert {each.label: each.type for each in task.nodes} == {"Ada Voss": "Person", "Old Holding": "Organization"}
    assert registers.look_up("wikidata", "Gone", wikidata_id="Q9").outcome == "empty"


def test_opensanctions_tells_listed_from_known_and_follows_a_merged_id(registers, site, monkeypatch):
    def entity(id, schema, **properties):
        return {"id": id, "caption": id, "schema": schema, "properties": properties}

    results = [entity("Tern", "Company", topics=["sanction"]), entity("Tern 2", "Company", topics=["sanction.linked"])]
    site.serve("/match/default", {"responses": {"q1": {"status": 200, "results": results}}})
    monkeypatch.setenv("GX_OPENSANCTIONS_API_KEY", "s3cr3t-key")
    registers.look_up("opensanctions", "Tern", jurisdiction="GB")
    assert {each.entry.id: each.kind for each in registers.candidates()} == {"Tern": "list", "Tern 2": "register"}
    assert site.requests[0].headers["authorization"] == "ApiKey s3cr3t-key"
    assert json.loads(site.requests[0].body)["queries"]["q1"]["properties"] == {
        "name": ["Tern"],
        "jurisdiction": ["GB"],
    }
    registers.accept("Tern")
    holding = entity("o", "Ownership", owner=[entity("Ada", "Person")], asset=["new"], percentage=["60"])
    site.serve("/entities/Tern", redirect("/entities/new", 308))
    site.serve("/entities/new", entity("new", "Company", ownershipAsset=[holding, "only-an-id"]))
    registers.again("opensanctions", registers.node)
    assert ("Ada", "owns", "Tern", {"share": "60"}) in registers.links()
    site.serve("/match/default", Reply({"detail": "Quota exceeded"}, 429))
    assert registers.look_up("opensanctions", "Skua").outcome == "blocked" and len(site.hits("/match/default")) == 2


def test_icij_is_asked_once_for_each_type_and_an_accepted_record_is_linked(registers, site):
    weak, sure = (
        {"id": id, "name": "Ada Voss", "match": id == "2", "score": 50, "description": "Leak."} for id in "12"
    )
    site.serve("/reconcile", Reply({"q0": {"result": [weak, sure]}}, 201))
    registers.look_up("icij", "Ada Voss", "Person", {"hits": 1})
    asked = [json.loads(each.body)["queries"]["q0"] for each in site.requests]
    assert [each["type"].rpartition("/")[2] for each in asked] == ["officer", "intermediary"]
    assert "no wrongdoing" in registers.accept("2").entry.fields["credits"][0]
    site.serve("/rest/nodes/*", Reply({"error": "not found"}, 404))
    stated = {"name": "ADA VOSS", "data_source": "A leak", "addresses": [{"id": 7, "properties": {"name": "1 Quay"}}]}
    site.serve("/rest/nodes/2", {"id": 2, "properties": stated})
    registers.again("icij", registers.node)
    [(_, _, page_url, fields)] = [each for each in registers.links() if each[1] == "mentioned_in"]
    assert page_url == "https://offshoreleaks.icij.org/nodes/2"
    assert (fields["data_source"], fields["addresses"]) == ("A leak", ["1 Quay"])
    by_number = [registers.look_up("icij", each, icij_ids=[each]).outcome for each in ("2", "3", "../4")]
    assert by_number == ["ok", "empty", "failed"]


def test_accounts_keep_their_own_posts_only(registers, site):
    def post(did, text):
        return {"post": {"uri": f"at://{did}/post/{text}", "author": {"did": did}, "record": {"text": text}}}

    def feed(request):
        first = {"feed": [post("did:a", "one"), post("did:b", "reposted")], "cursor": "c"}
        return {"feed": [post("did:a", "two")], "cursor": "d"} if "cursor" in request.query else first

    profile = {"did": "did:a", "handle": "ada.example", "displayName": "Ada Voss"}
    site.serve("/app.bsky.actor.searchActors", {"actors": [profile]})
    site.serve("/app.bsky.actor.getProfile", profile)
    site.serve("/app.bsky.feed.getAuthorFeed", feed)
    registers.look_up("bluesky", "Ada Voss", "Person")
    registers.accept("did:a")
    task = registers.again("bluesky", registers.node, {"posts": 3})
    assert task.complete and [each["text"] for each in registers.fields(task.nodes[0].id)["posts"]] == ["one", "two"]
    site.serve("/app.bsky.actor.getProfile", profile | {"labels": [{"val": "!no-unauthenticated"}]})
    assert registers.look_up("bluesky", "bluesky:shy", "Account").outcome == "refused"
    site.serve("/app.bsky.actor.getProfile", Reply({"error": "InvalidRequest", "message": "Profile not found"}, 400))
    assert registers.look_up("bluesky", "bluesky:nobody", "Account").outcome == "empty"

    site.serve("/api/v1/accounts/lookup", {"id": "7", "acct": "ada", "note": "<p>One &amp; two</p>"})
    boost = Reply([{"content": "", "reblog": {"id": "1"}}], headers={"Link": f'<{site.url("/more")}>; rel="next"'})
    site.serve("/api/v1/accounts/7/statuses", boost)
    site.serve("/more", [{"content": "<p>Mine</p>"}])
    registers.look_up("mastodon", "mastodon:ada@birds.example", "Account")
    assert site.hits("/api/v1/accounts/lookup")[0].query == {"acct": "ada@birds.example"}
    assert (registers.fields()["description"], [each["text"] for each in registers.fields()["posts"]]) == (
        "One & two",
        ["Mine"],
    )
    for source in ("mastodon", "bluesky", "github"):
        assert "was not asked" in registers.look_up(source, "twitter:ada", "Account").message


def test_github_warns_when_a_login_has_changed_hands(registers, site):
    site.serve("/search/users", {"items": [{"login": "ada"}]})
    site.serve("/users/ada", {"id": 1, "login": "ada", "name": "Ada Voss"})
    registers.look_up("github", "Ada Voss", "Person")
    registers.accept("1")
    [account] = registers.again("github", registers.node).nodes
    site.serve("/users/ada", {"id": 2, "login": "ada"})
    assert account.label == "github:ada" and "someone else" in registers.again("github", account.id).warnings[0]


@needs_shared_data
def test_recorded_registers(registers, site):
    site.serve("/search", recorded("recherche-entreprises/search"))
    registers.look_up("recherche_entreprises", "DINUM", registry_number="130 025 265 00013")
    assert registers.fields()["address"] == "20 AV DE SEGUR 75007 PARIS 7"

    site.serve("/submissions/CIK0000940418.json", recorded("sec-edgar/submissions"))
    registers.look_up("sec_edgar", "Siemens", cik=940418)
    assert registers.fields()["jurisdiction"] == "DE" and "tax_number" not in registers.fields()
    assert registers.fields()["filings"][0]["form"] == "13F-HR"
    site.serve("/LATEST/search-index", recorded("sec-edgar/fulltext"))
    [document] = registers.again("sec_edgar", registers.node, {"mentions": True}).nodes
    assert document.label.endswith("/data/1865782/000095017025055890/btsg-2025_ars.pdf")
    assert "filings" in registers.fields()
    site.serve("/LATEST/search-index", recorded("sec-edgar/fulltext-empty"))
    assert registers.again("sec_edgar", registers.node, {"mentions": True}).outcome == "empty"
    assert "filings" in registers.fields() and not registers.links()

    site.serve("/entities/*", recorded("opensanctions/entity-company"))
    registers.look_up("opensanctions", "CST", opensanctions_id="NK-abdzbEBkqyT29GyREbiURZ")
    assert "sanction" in registers.fields()["topics"] and registers.fields()["jurisdiction"] == "RU"

    site.serve("/reconcile", recorded("icij/reconcile"))
    registers.look_up("icij", "Mossack Fonseca & Co.")
    assert [each.entry.id for each in registers.candidates()] == ["11011863", "11013508"]


@needs_shared_data
def test_recorded_wikidata(registers, site):
    site.serve("/", recorded("wikidata/search"))
    registers.look_up("wikidata", "ABC")
    found = [each.entry.id for each in registers.candidates()]
    assert "Q169889" in found and "Q286874" not in found  # a disambiguation page
    site.serve("/", lambda asked: recorded("wikidata/" + ("labels" if "|" in asked.query["ids"] else "entity-person")))
    assert registers.look_up("wikidata", "K. S.", "Person", wikidata_id="Q22682071").outcome == "ok"
    assert registers.fields()["birth_date"] == "1982-03-22"
    for reply, fields, outcome in (
        ("search-empty", {}, "empty"),
        ("error-maxlag", {}, "failed"),
        ("error-no-such-entity", {"wikidata_id": "Q999999999999"}, "empty"),
    ):
        site.serve("/", recorded(f"wikidata/{reply}"))
        assert registers.look_up("wikidata", "Tern", **fields).outcome == outcome


@needs_shared_data
def test_recorded_accounts(registers, site):
    site.serve("/app.bsky.actor.getProfile", recorded("bluesky/profile"))
    site.serve("/app.bsky.feed.getAuthorFeed", recorded("bluesky/author-feed"))
    registers.look_up("bluesky", "https://bsky.app/profile/dril.bsky.social", "Account", {"posts": 5})
    assert (registers.fields()["account_id"], len(registers.fields()["posts"])) == (
        "did:plc:6wpkkitfdkgthatfvspcfmjo",
        5,
    )

    site.serve("/api/v1/accounts/lookup", recorded("mastodon/lookup"))
    site.serve("/api/v1/accounts/117020565966271181/statuses", recorded("mastodon/statuses"))
    registers.look_up("mastodon", "birds.example:mastodonpy_test", "Account")
    assert (registers.fields()["description"], registers.fields()["posts"][0]["text"]) == ("I walk funny", "Toot!")
    site.serve("/api/v1/accounts/lookup", Reply(recorded("mastodon/lookup-404"), 404))
    assert registers.look_up("mastodon", "birds.example:nobody", "Account").outcome == "empty"

    site.serve("/users/example-user-0", recorded("github/user"))
    site.serve("/users/nobody", Reply(recorded("github/user-404"), 404))
    site.serve("/users/late", Reply(recorded("github/error-403-rate-limit"), 403))
    registers.look_up("github", "github:example-user-0", "Account")
    assert (registers.fields()["account_id"], registers.fields()["name"]) == ("900000001", "Corin Oakhollow")
    assert registers.look_up("github", "github:nobody", "Account").outcome == "empty"
    task = registers.look_up("github", "github:late", "Account")
    assert task.outcome == "blocked" and "192.0.2.1" not in task.message
