"""A source with an API key, as one file in the app folder. The file is the manual's."""

import json
import sys

import pytest

from graph_explorer import InputError, Project
from tests.support.register_plugin import KEY, TERN, write_plugin
from tests.support.site import Reply, redirect


@pytest.fixture
def install(project, site, tmp_path):
    def write(*changes, name="company_register.py"):
        write_plugin(tmp_path / "home" / "plugins", site, *changes, name=name)
        project.set_setting("register_url", site.url("/v1/"))

    return write


def search(project, *names, **params):
    nodes = [each.id for each in project.add(list(names), type="Organization").nodes]
    return project.run("company_register", nodes, params).tasks


def test_the_key_is_asked_for_stored_sent_and_never_shown(project, install, site, gx, tmp_path):
    install()
    with pytest.raises(InputError, match="gx settings set register_api_key"):
        search(project, "Tern")
    assert site.requests == []
    assert gx("settings", "set", "GX_REGISTER_API_KEY", input=f" {KEY}\n").stdout == "register_api_key is set.\n"
    stored = project.set_setting("register_api_key", KEY)
    assert [(each.is_set, each.value, each.origin) for each in stored.settings] == [(True, None, "stored")]
    site.serve("/v1/companies", {"total": 1, "items": [TERN], "echo": KEY})
    [task] = search(project, "Tern")
    assert site.requests[0].headers["authorization"] == f"Bearer {KEY}"
    sources = project.show(task.nodes[0].id).sources
    assert {each.locator for each in sources if each.field == "address"} == {"items[0].office.address"}
    listed = gx("enrichers").stdout
    assert "register_api_key: set" in listed and KEY not in listed + project.settings().model_dump_json()
    assert not [each for each in project.path.rglob("*") if each.is_file() and KEY.encode() in each.read_bytes()]
    assert sys.platform == "win32" or (tmp_path / "home" / "stored_settings.json").stat().st_mode & 0o077 == 0
    assert not project.unset_setting("register_api_key").settings[0].is_set


@pytest.mark.parametrize(
    ("declared", "sent"),
    [
        ("basic=True", lambda request: request.headers["authorization"] == "Basic czNjcjN0L0tleSs0Mjo="),
        ('query="api_token"', lambda request: request.query == {"q": "Tern", "api_token": KEY}),
        ('header="X-Key"', lambda request: request.headers["x-key"] == KEY),
    ],
)
def test_each_way_to_send_a_key_leaves_no_trace_of_it(project, install, site, declared, sent):
    install(('prefix="Bearer "', declared))
    project.set_setting("register_api_key", KEY)

    def quote_the_request(request):
        quoted = json.dumps({"error": f"{request.handler.path} {request.headers}"}).replace("/", "\\/")
        return Reply(quoted, 401, {"Content-Type": "application/json", "Link": f"<{request.handler.path}>"})

    site.serve("/v1/companies", quote_the_request)
    [task] = search(project, "Tern")
    assert sent(site.requests[0]) and task.outcome == "failed" and "valid key" in task.message
    kept = b"".join(each.read_bytes() for each in project.path.rglob("*") if each.is_file())
    assert b"s3cr3t" not in kept and b"czNjcjN0" not in kept


def test_nothing_found_is_told_from_could_not_ask(project, install, site, make_site):
    install(("REGISTER.ask(", "REGISTER.find("), ('if not first["items"]', 'if first is None or not first["items"]'))
    project.set_setting("register_api_key", KEY)
    elsewhere = make_site()
    replies = {
        "none": ({"total": 0, "items": []}, "empty"),
        "unknown": (Reply({"detail": "No such company"}, 404), "empty"),
        "created": (Reply({"total": 1, "items": [TERN]}, 201), "ok"),
        "merged": (redirect("/v1/companies?q=created", 308), "ok"),
        "moved": (redirect(elsewhere.url()), "failed"),
        "wrong address": (Reply("<h1>Not found</h1>", 404), "failed"),
        "lagging": ({"error": {"code": "maxlag"}, "items": []}, "failed"),
        "truncated": ('{"items": [', "failed"),
        "renamed": ({"companies": []}, "layout_changed"),
        "forbidden": (Reply("No", 403), "failed"),
    }
    site.serve("/v1/companies", lambda request: replies[request.query["q"]][0])
    tasks = {task.target.label: task for task in search(project, *replies)}
    assert {name: task.outcome for name, task in tasks.items()} == {name: each[1] for name, each in replies.items()}
    assert "maxlag" in tasks["lagging"].message and elsewhere.requests == []


def test_a_list_that_does_not_reach_its_end_is_partial(project, install, site):
    install()
    project.set_setting("register_api_key", KEY)

    def pages(request):
        name, start = request.query["q"], int(request.query.get("start", 0))
        if start and name == "breaks":
            return Reply("No", 400)
        first, total = 0 if name == "repeats" else start, 9 if name == "long" else 4
        return {"total": total, "items": [{"id": n, "name": f"Company {n}"} for n in (first, first + 1)]}

    site.serve("/v1/companies", pages)
    tasks = search(project, "whole", "breaks", "repeats", "long", limit=4)
    assert [(len(task.nodes), task.complete) for task in tasks] == [(4, True), (2, False), (2, False), (4, False)]


def test_a_post_sends_json_and_a_link_to_another_host_gets_no_key(project, install, site, make_site, monkeypatch):
    monkeypatch.setenv("GX_ALLOW_HOSTS", "127.0.0.1")
    install(
        ('{"q": node.label})', 'json={"q": node.label})'),
        ('{"start": count} if count < reply["total"].expect(int).value else None', "reply.next_link"),
    )
    project.set_setting("register_api_key", KEY)
    elsewhere = make_site()
    link = f'<{site.url()}>; rel="prev", <{elsewhere.serve("/2", {"items": []})}>; rel="next"'
    site.serve("/v1/companies", Reply({"items": [TERN]}, headers={"Link": link}))
    assert search(project, "Tern")[0].complete
    assert (site.requests[0].method, json.loads(site.requests[0].body)) == ("POST", {"q": "Tern"})
    assert "authorization" not in elsewhere.requests[0].headers


def test_a_broken_plugin_and_one_that_claims_anothers_key_are_left_out(project, install, tmp_path):
    install()
    install(('"company_register"', '"other"'), ("/default", "/other"), name="other.py")
    (tmp_path / "home" / "plugins" / "broken.py").write_text("def (")
    (project.path / "plugins").mkdir()
    (project.path / "plugins" / "shared.py").write_text("raise SystemExit")
    listed = project.enrichers()
    assert {"company_register", "other"} & {each.id for each in listed.enrichers} == {"company_register"}
    assert [each.code for each in listed.warnings] == ["enricher.plugin_broken", "enricher.setting_taken"]


def test_config_toml_takes_declared_names_only_and_a_variable_wins(project, install, tmp_path, monkeypatch):
    install()
    config = tmp_path / "home" / "config.toml"
    config.write_text(f'rdap_url = "https://rdap.example/"\nbrave_api_key = "{KEY}"\nregister_api_key = "{KEY}"')
    with Project() as opened:
        configuration = opened._workspace.runner.configuration()
        assert configuration.services["rdap"] == "https://rdap.example"
        assert configuration.services["crtsh"] == "https://crt.sh"
        assert configuration.api_keys == {"brave_api_key", "register_api_key"} and KEY not in repr(configuration)
        monkeypatch.setenv("GX_RDAP_URL", "https://other.example")
        assert "GX_RDAP_URL" in opened.set_setting("rdap_url", "https://third.example").warnings[0]
        for name, value in [("rdap_url", "rdap.example"), ("brave_api_key", "two words"), (KEY, "x")]:
            with pytest.raises(InputError) as refused:
                opened.set_setting(name, value)
            assert KEY not in str(refused.value) and "two words" not in str(refused.value)
    config.write_text('proxy_url = "socks5://127.0.0.1:9050"')
    with Project() as opened, pytest.raises(InputError, match="no setting 'proxy_url'"):
        opened.settings()
