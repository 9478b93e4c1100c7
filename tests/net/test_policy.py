"""Pure functions: nothing here opens a connection."""

import asyncio
from ipaddress import IPv4Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_explorer.home.settings import Settings
from graph_explorer.model.errors import InputError, TaskError
from graph_explorer.net import dialer
from graph_explorer.net.addresses import canonical_host, is_private
from graph_explorer.net.policy import AddressPolicy, endpoint_of, policy_for
from graph_explorer.net.upstream import Upstream

PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
255.255.255.255 :: ::1 fe80::1 fc00::1 fd12::1 fec0::1 ff02::1
::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1::"""
PUBLIC = "203.0.113.7 172.32.0.1 100.128.0.1 11.0.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107"


def test_addresses_are_classified():
    assert [each for each in PRIVATE.split() if not is_private(ip_address(each))] == []
    assert [each for each in PUBLIC.split() if is_private(ip_address(each))] == []


@given(st.integers(0, 2**32 - 1))
def test_every_spelling_of_an_address_is_that_address(number):
    address = IPv4Address(number)
    a, b, c, d = address.packed
    spellings = [str(number), hex(number), f"0{number:o}", f"{a}.{number & 0xFFFFFF}", f"{a}.{b}.{number & 0xFFFF}"]
    spellings += [f"0{a:o}.0X{b:x}.{c}.{d}.", f"[::FFFF:{address}]", f"[::ffff:{number >> 16:x}:{number & 0xFFFF:x}]"]
    spellings += [f"{a}。{b}．{c}%2e{d}", str(address).translate(str.maketrans("0123456789", "０１２３４５６７８９"))]
    assert {canonical_host(each) for each in spellings} == {str(address)}


@pytest.mark.parametrize(
    "host", ["1.2.3.4.5", "256.1.1.1", "09.1.1.1", "a.1", "4294967296", "a b", "a%0d%0ab", "", "::g"]
)
def test_what_is_no_host_is_an_error(host):
    with pytest.raises(InputError):
        canonical_host(host)


def test_endpoints():
    assert endpoint_of("HTTPS://Bücher.Example./a") == ("xn--bcher-kva.example", 443)
    assert endpoint_of("http://a.example@[::1]:81/") == ("::1", 81)
    assert endpoint_of("localhost:8000/x") == ("localhost", 8000)


def test_a_grant_is_for_one_host_and_one_port():
    policy, address = AddressPolicy().granting("http://wiki.example:8080/"), ip_address("10.0.0.5")
    assert policy.admits("wiki.example", 8080, address)
    assert not policy.admits("wiki.example", 8081, address)
    assert not policy.admits("other.example", 8080, address)


@pytest.mark.parametrize(
    ("entry", "admitted"),
    [(each, True) for each in ("Wiki.Corp.Example", "*.corp.example", "wiki.corp.example:80", "10.0.0.5", "10.0.0.9/8")]
    + [(each, True) for each in ("http://wiki.corp.example/start", "[::ffff:10.0.0.5]:80")]
    + [(each, False) for each in ("corp.example", "*.orp.example", "10.0.0.5:81", "10.1.0.0/16", "fd00::/8")],
)
def test_allow_hosts(entry, admitted):
    assert AddressPolicy((entry,)).admits("wiki.corp.example", 80, ip_address("10.0.0.5")) is admitted


def test_a_granted_name_that_was_public_cannot_turn_private(monkeypatch):
    answers = [["203.0.113.7", "10.0.0.5"], ["10.0.0.5"]]

    async def look_up(host, server):
        return [ip_address(each) for each in answers.pop(0)]

    monkeypatch.setattr(dialer, "look_up", look_up)
    router, policy = dialer.Router(), AddressPolicy().granting("http://shifty.example/")
    assert asyncio.run(router.route(policy, "shifty.example", 80)).addresses == (ip_address("203.0.113.7"),)
    with pytest.raises(TaskError, match="private network"):
        asyncio.run(router.route(policy, "shifty.example", 80))


def test_the_systems_proxy_counts_only_without_gx_proxy(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "gateway.example:3128")
    monkeypatch.setenv("NO_PROXY", "near.example, .also.example,203.0.113.0/24,<local>")
    system = policy_for(Settings())
    assert str(system.upstream_for("far.example", 443)) == "http://gateway.example:3128"
    for host in ("near.example", "www.near.example", "x.also.example", "203.0.113.7", "127.0.0.1", "a.localhost"):
        assert system.upstream_for(host, 443) is None
    assert not system.admits("127.0.0.1", 80, ip_address("127.0.0.1"))

    monkeypatch.setenv("GX_PROXY", "socks5h://tor.example:9050")
    assert str(policy_for(Settings()).upstream_for("near.example", 443)) == "socks5://tor.example:9050"
    assert system.through("socks5://own.example").upstream_for("near.example", 443).host == "own.example"


def test_only_a_service_that_the_person_configured_is_granted(project, monkeypatch):
    monkeypatch.setenv("GX_RDAP_URL", "http://127.0.0.1:8123/rdap")
    assert project._workspace.runner.policy().granted == {("127.0.0.1", 8123)}


@pytest.mark.parametrize(
    "proxy", ["ftp://me:hunter2@p.example", "socks5://me:hunter2/x@p.example:1", "http://me:hunter2@"]
)
def test_a_mistyped_proxy_is_refused_without_showing_its_password(proxy):
    with pytest.raises(InputError, match="GX_PROXY") as caught:
        policy_for(Settings(proxy=proxy))
    assert "hunter2" not in str(caught.value)


def test_a_proxys_password_is_never_printed():
    url = "http://me:hunter2@p.example:8"
    assert "hunter2" not in f"{AddressPolicy(proxy=url)} {Upstream.parse(url)} {Upstream.parse(url)!r}"


@pytest.mark.parametrize(
    "setting", [{"allow_hosts": "10.0.0.0/99"}, {"allow_hosts": "a b"}, {"dns_server": "dns.example"}]
)
def test_a_mistyped_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        policy_for(Settings(**setting))
