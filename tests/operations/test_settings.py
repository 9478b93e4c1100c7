"""Storing and trying settings. Every address here is a test's own server."""

import pytest

from graph_explorer import InputError
from graph_explorer.mcp.tools import TOOLS
from tests.support.network import StubProxy, closed_port
from tests.support.provider import Provider, call, say
from tests.support.register_plugin import KEY, TERN, write_plugin
from tests.support.site import Reply


def shown(project, name):
    return next(each for each in project.settings().settings if each.name == name)


@pytest.mark.parametrize("given", ["typed", "in a variable"])
def test_a_models_key_goes_to_a_new_address_only_when_it_is_typed_again(project, make_site, monkeypatch, given):
    first, second = Provider(make_site()), Provider(make_site())
    monkeypatch.setenv("OPENAI_BASE_URL", first.site.url("/v1"))
    monkeypatch.setenv("OPENAI_API_KEY", KEY if given == "in a variable" else "")
    project.set_setting("model", "openai:scripted")
    if given == "typed":
        project.set_setting("model_api_key", KEY)
    first.script(call("ping"), say("I have no tools."))
    assert [project.check_setting("model").status for _ in range(2)] == ["ok", "note"]
    assert first.site.requests[0].headers["authorization"] == f"Bearer {KEY}"

    [warning] = project.set_setting("model_url", second.site.url("/v1")).warnings
    assert warning.code == "setting.key_withheld" and shown(project, "model_api_key").is_withheld
    second.script(Reply({"error": {"message": "No key"}}, 401), call("ping"))
    assert "No key was sent" in project.check_setting("model").detail
    project.set_setting("model_api_key", "another-key")
    assert project.check_setting("model").status == "ok"
    assert second.site.requests[-1].headers["authorization"] == "Bearer another-key"
    assert KEY not in str([each.headers for each in second.site.requests])
    assert "another-key" not in project.settings().model_dump_json()


@pytest.mark.parametrize("given", ["typed", "in a variable"])
def test_a_services_key_stays_with_its_address(project, site, make_site, monkeypatch, given):
    monkeypatch.setenv("GX_ALLOW_HOSTS", "127.0.0.1")
    write_plugin(project.settings().plugins_folder, site)
    if given == "typed":
        project.set_setting("register_api_key", KEY)
    else:
        monkeypatch.setenv("GX_REGISTER_API_KEY", KEY)
    elsewhere, node = make_site(), project.add(["Tern"], type="Organization").nodes[0].id
    project.set_setting("register_url", elsewhere.url("/v1"))
    assert "another address" in project.check_setting("register_api_key").detail
    with pytest.raises(InputError, match="register_api_key"):
        project.run("company_register", [node])
    assert elsewhere.requests == []

    project.unset_setting("register_url")
    site.serve("/default/companies", {"total": 1, "items": [TERN]})
    assert project.run("company_register", [node]).outcomes == {"ok": 1}
    assert project.check_setting("register_url").status == "note"  # it declares no request that proves a key


def test_the_command_line_tries_a_key_and_exits_with_the_result(gx, site):
    site.serve("/rate_limit", lambda request: {} if KEY in request.headers["authorization"] else Reply({}, 401))
    gx("settings", "set", "github_url", site.url(""))
    gx("settings", "set", "github_api_key", "mistyped")
    assert "needs a valid key" in gx("settings", "check", "github_api_key", expect=1).stdout
    gx("settings", "set", "github_api_key", input=KEY)
    assert gx("settings", "check", "github_api_key").stdout == "GitHub answers, and accepts the key.\n"
    gx("settings", "check", "github_api_key", "--url", site.url(), expect=2)


def test_a_proxy_that_another_process_stores_is_used_at_once_and_its_login_is_never_shown(project, gx, site):
    site.serve("/", "<h1>Hello</h1>")
    proxy = StubProxy({"site.test": site}, credentials="ann:s3/cret")
    with closed_port() as closed:
        project.set_setting("proxy", f"socks5://127.0.0.1:{closed.getsockname()[1]}")
        assert project.check_setting("proxy").status == "failed"
    printed = gx("settings", "set", "proxy", f"http://ann:s3%2Fcret@127.0.0.1:{proxy.port}").stdout
    tried = project.check_setting("proxy", "http://site.test/")
    assert (tried.status, len(proxy.asked)) == ("ok", 1) and "went through the proxy" in tried.detail
    assert project.check_setting("proxy", site.url()).status == "note"
    assert (shown(project, "proxy").value, shown(project, "proxy").has_login) == (
        f"http://127.0.0.1:{proxy.port}",
        True,
    )
    given_back = printed + project.settings().model_dump_json() + tried.model_dump_json()
    assert "s3/cret" not in given_back and "s3%2Fcret" not in given_back
    project.set_setting("proxy", f"http://ann:wrong@127.0.0.1:{proxy.port}")
    assert "another user name or password" in project.check_setting("proxy", "http://site.test/").detail
    proxy.close()


def test_a_bad_value_is_refused_and_changes_nothing(project):
    before = project.settings()
    for name, value in [
        ("proxy", "ftp://ann:hunter2@127.0.0.1"),
        ("allow_hosts", "10.0.0.0/99"),
        ("dns_server", "not an address"),
        ("echo_max_steps", "0"),
        ("model_url", "http://ann:hunter2@127.0.0.1"),
        ("model_api_key", "hunter2"),  # there is no model, and so no address, for it
        ("browser", "hunter2"),
    ]:
        with pytest.raises(InputError) as refused:
            project.set_setting(name, value)
        assert "hunter2" not in str(refused.value)
    assert project.settings() == before


def test_no_tool_lets_a_model_read_or_change_a_setting():
    modules = {each.operation.function.__module__ for each in TOOLS.values()}
    assert len(modules) > 5 and not [each for each in modules if "setting" in each]
