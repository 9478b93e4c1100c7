"""The network on macOS and Windows, as far as their behaviour can be simulated."""

import asyncio
import ssl
import subprocess
import sys
import urllib.request
from types import SimpleNamespace

import pytest

from graph_explorer.home import system_proxy
from graph_explorer.home.settings import Settings
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.model.requests import HttpRequest
from graph_explorer.net.http_client import HttpClient
from graph_explorer.net.policy import AddressPolicy, policy_for
from graph_explorer.operations.doctor import _route
from graph_explorer.operations.workspace import Workspace
from tests.support.network import CountingSite, write_certificate
from tests.support.site import page

MAC_SETTINGS = """<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
  }
  HTTPEnable : 0
  HTTPProxy : unused.example
  %s
  __SCOPED__ : <dictionary> {
    en1 : <dictionary> {
      HTTPSEnable : 1
      HTTPSProxy : other-interface.example
    }
  }
}"""


def fetch(url):
    async def run():
        client = await HttpClient.start(AddressPolicy().granting(url))
        try:
            return await client.fetch(HttpRequest(url, timeout_s=10))
        finally:
            await client.aclose()

    return asyncio.run(run())


@pytest.fixture
def mac(monkeypatch):
    def with_settings(*lines):
        listing = SimpleNamespace(stdout=(MAC_SETTINGS % "\n  ".join(lines)).encode())
        monkeypatch.setattr(system_proxy, "sys", SimpleNamespace(platform="darwin"))
        monkeypatch.setattr(subprocess, "run", lambda *_, **__: listing)

    return with_settings


def test_a_macs_socks_proxy_is_used_even_when_no_proxy_is_set(mac, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "*")
    mac("SOCKSEnable : 1", "SOCKSPort : 9050", "SOCKSProxy : 127.0.0.1")
    assert str(policy_for(Settings()).upstream_for("a.example", 443)) == "socks5://127.0.0.1:9050"
    mac("HTTPSEnable : 1", "HTTPSPort : 3128", "HTTPSProxy : gateway.example")
    assert str(policy_for(Settings()).upstream_for("a.example", 80)) == "http://gateway.example:3128"
    mac()
    assert policy_for(Settings()).proxy is None


def test_unreadable_settings_open_no_direct_route(monkeypatch, tmp_path):
    monkeypatch.setattr(system_proxy, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(system_proxy, "_SCUTIL", str(tmp_path / "absent"))
    with pytest.raises(InputError, match="nothing is sent"):
        policy_for(Settings())


def test_a_socks_proxy_in_the_settings_of_windows_is_used(monkeypatch):
    def no_key(*_):
        raise FileNotFoundError

    as_python_reads_it = {"socks": "socks://box:1080", "http": "socks4://box:1080", "https": "socks4://box:1080"}
    monkeypatch.setenv("NO_PROXY", "localhost")
    monkeypatch.setattr(system_proxy, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(urllib.request, "getproxies_registry", lambda: as_python_reads_it, raising=False)
    monkeypatch.setitem(sys.modules, "winreg", SimpleNamespace(OpenKey=no_key, HKEY_CURRENT_USER=1))
    assert policy_for(Settings()).proxy == "socks5://box:1080"


def test_traffic_that_goes_round_the_proxy_is_pointed_out(mac, monkeypatch, site):
    mac("ProxyAutoConfigEnable : 1")
    with Workspace() as workspace:
        assert "PAC file" in _route(workspace)[1]
        monkeypatch.setenv("HTTPS_PROXY", site.url(""))
        monkeypatch.setenv("NO_PROXY", "localhost,near.example")
        status, detail = _route(workspace)
    assert status == "note" and "takes near.example round the proxy" in detail
    warning = policy_for(Settings()).proxy_warning
    assert "NO_PROXY" in warning("https://www.near.example/")
    assert [warning(url) for url in ("https://far.example/", "http://localhost/", "http://10.0.0.1/")] == [None] * 3


def test_a_certificate_error_in_the_systems_own_words_is_recognised(tmp_path, monkeypatch):
    def refuse(_):
        raise ssl.SSLCertVerificationError("El certificado no es de confianza")

    with CountingSite(certificate=write_certificate(tmp_path / "site.pem")) as secure:
        monkeypatch.setattr(ssl.SSLObject, "do_handshake", refuse)
        with pytest.raises(TaskError, match=r"No secure connection.*no es de confianza.*SSL_CERT_FILE"):
            fetch(secure.serve("/", "secret"))


def test_a_client_that_resets_before_it_is_accepted_does_not_end_the_proxy(site, monkeypatch):
    kind = asyncio.ProactorEventLoop if sys.platform == "win32" else asyncio.SelectorEventLoop
    accept, failures = kind.sock_accept, [OSError(22, "The specified network name is no longer available")] * 2

    async def fail_at_first(loop, listener):
        if failures:
            raise failures.pop()
        return await accept(loop, listener)

    monkeypatch.setattr(kind, "sock_accept", fail_at_first)
    assert fetch(site.serve("/", "Still listening")).status == 200 and not failures


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open sockets")
@pytest.mark.parametrize("can_be_raised", [True, False])
def test_pages_with_many_hosts_are_read_with_256_open_files(gx, make_site, site, monkeypatch, can_be_raised):
    import resource

    others = [make_site() for _ in range(40)]
    scripts = [f"{each.serve('/*', '')}{number}.js" for each in others for number in range(6)]
    body = "<p>The harbour authority awarded three berths.</p>" * 8
    url = site.serve("/", page(body + "".join(f'<script async src="{each}"></script>' for each in scripts)))
    limits = (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1] if can_be_raised else 256)
    monkeypatch.setenv("GX_ALLOW_HOSTS", "127.0.0.1")
    run = gx.json(
        "run", "fetch_webpage_browser", url, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    )
    assert [(task["outcome"], task["complete"]) for task in run["tasks"]] == [("ok", True)]
    assert len({(each.port, request.path) for each in others for request in each.requests}) == len(scripts)
