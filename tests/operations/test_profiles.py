"""What can be done to a profile with no browser."""

import json
import stat
import time

import pytest

from graph_explorer.home.folder import Home
from graph_explorer.home.profiles import Profiles
from graph_explorer.model.errors import InputError
from graph_explorer.operations.logins.profile_files import export_cookies, import_cookies
from graph_explorer.operations.logins.profiles import (
    _pages_to_check,
    close_profile,
    delete_profile,
    profile_status,
    set_profile,
)
from graph_explorer.operations.workspace import Workspace
from tests.support.members import profile_file, saved, saved_cookies, write_profile
from tests.support.shared_data import SHARED_DATA, needs_shared_data
from tests.support.systems import needs_posix

SECRET = "planted-0123456789"
COOKIE = {"name": "sid", "value": SECRET, "domain": ".a.example", "path": "/"}


@pytest.fixture
def notices():
    return []


@pytest.fixture
def workspace(notices):
    with Workspace(notify=notices.append) as opened:
        yield opened


def status(workspace, name):
    return profile_status(workspace, name).profiles[0]


@pytest.mark.parametrize(
    "name", ["../x", "a/b", "a\\b", "/tmp/x", "..", ".", "", "C:x", "nul", "x.json", "a\n", "x" * 99]
)
def test_a_name_that_is_a_path_is_refused(workspace, name):
    for attempt in (profile_status, close_profile, delete_profile, lambda *both: set_profile(*both, {"delay_s": 1})):
        with pytest.raises(InputError, match="not a path"):
            attempt(workspace, name)


def test_a_mistyped_name_is_pointed_out_with_the_nearest(workspace):
    write_profile("linkedin", [COOKIE])
    with pytest.raises(InputError, match="Did you mean 'linkedin'"):
        profile_status(workspace, "linkdin")
    profiles = Profiles(Home())
    assert "Did you mean 'linkedin'" in profiles.unknown_name_hint("linkdin")
    write_profile("linkdin")
    assert "Did you mean 'linkedin'" in profiles.unknown_name_hint("linkdin")
    assert profiles.unknown_name_hint("linkedin") is None
    assert profiles.unknown_name_hint("default") is None


def test_status_follows_what_visits_show_until_a_new_login(workspace, tmp_path):
    profiles, file = Profiles(Home()), tmp_path / "cookies.json"
    file.write_text(json.dumps([COOKIE]))
    assert import_cookies(workspace, "work", file).status == "unknown"
    assert profiles.with_login_for("https://www.a.example/") == ["work"]
    assert not profiles.has_login("work", "https://nota.example/")
    profiles.mark("work", "https://www.a.example/", True, "It was read")
    assert status(workspace, "work").status == "valid"
    profiles.mark("work", "https://www.a.example/", False, f"https://a.example/?t={SECRET} led to a login form")
    expired = status(workspace, "work")
    assert expired.status == "expired"
    assert "led to a login form" in expired.why
    assert SECRET not in expired.model_dump_json()
    assert profiles.with_login_for("https://www.a.example/") == []
    time.sleep(0.002)
    assert import_cookies(workspace, "work", file).status == "unknown"


def test_status_of_empty_and_run_out_profiles(workspace):
    write_profile("empty")
    write_profile("old", [COOKIE | {"expires": 1000}])
    found = {each.name: (each.status, each.cookie_count) for each in profile_status(workspace).profiles}
    assert found == {"empty": ("empty", 0), "old": ("expired", 0)}


@needs_posix("it checks file modes")
def test_an_import_merges(workspace, tmp_path):
    def storage(**items):
        return [{"origin": "https://a.example", "localStorage": [{"name": k, "value": v} for k, v in items.items()]}]

    write_profile("work", [COOKIE, COOKIE | {"name": "kept"}], storage(a="1", b="1"))
    file = tmp_path / "state.json"
    cookies = [COOKIE | {"value": "new"}, COOKIE | {"name": "old", "expires": 1000}]
    file.write_text(json.dumps({"cookies": cookies, "origins": storage(b="2")}), encoding="utf-16")
    result = import_cookies(workspace, "work", file)
    assert (result.imported, result.skipped_because, result.origins) == (1, {"already expired": 1}, 1)
    assert saved_cookies("work") == {"kept": SECRET, "sid": "new"}
    assert saved("work")["origins"] == storage(a="1", b="2")
    assert stat.S_IMODE(profile_file("work").stat().st_mode) == 0o600


@needs_shared_data
@pytest.mark.parametrize(("name", "counts"), [("httponly", (2, 0)), ("session", (2, 0)), ("malformed", (1, 1))])
def test_real_files_import(workspace, name, counts):
    result = import_cookies(workspace, "work", SHARED_DATA / "imports" / "cookies" / f"{name}_cookies.txt")
    assert (result.imported, result.skipped) == counts


@pytest.mark.parametrize(("file", "format"), [("c.txt", None), ("c.json", None), ("c.dat", "extension")])
@needs_posix("it checks file modes")
def test_an_export_is_private_and_imports_again(workspace, tmp_path, file, format):
    write_profile("work", [COOKIE])
    export_cookies(workspace, "work", tmp_path / file, format)
    assert stat.S_IMODE((tmp_path / file).stat().st_mode) == 0o600
    import_cookies(workspace, "copy", tmp_path / file)
    assert saved_cookies("copy") == {"sid": SECRET}
    assert Profiles(Home()).has_login("copy", "https://a.example/")


@pytest.mark.parametrize("damage", [b"", b'{"cookies": [{"name": "sid", "value": "SECRET', b"[]", b'{"cookies": [1]}'])
def test_a_damaged_file_is_set_aside_and_named(workspace, notices, tmp_path, damage):
    profile_file("work").write_bytes(damage)
    assert "damaged" in status(workspace, "work").why
    (tmp_path / "c.json").write_text(json.dumps([COOKIE]))
    import_cookies(workspace, "work", tmp_path / "c.json")
    [aside] = Home().profiles.glob("work.json.damaged-*")
    assert aside.read_bytes() == damage
    assert str(aside) in notices[0]
    assert "SECRET" not in notices[0]
    delete_profile(workspace, "work")
    assert list(Home().profiles.iterdir()) == []


def test_a_newer_releases_file_is_left_alone(workspace, tmp_path):
    newer = b'{"cookies": [], "graph_explorer": {"format": 99}}'
    profile_file("work").write_bytes(newer)
    (tmp_path / "c.json").write_text(json.dumps([COOKIE]))
    with pytest.raises(InputError, match="newer release"):
        import_cookies(workspace, "work", tmp_path / "c.json")
    assert profile_file("work").read_bytes() == newer


@pytest.mark.parametrize(
    "values",
    [{"delay": "1"}, {"delay_s": "nan"}, {"max_pages_per_day": "-1"}, {"proxy": "ftp://x"}, {"logged_in_if": "a["}],
)
def test_a_bad_limit_changes_nothing(workspace, values):
    with pytest.raises(InputError):
        set_profile(workspace, "work", {"sites": "a.example"} | values)
    assert profile_status(workspace).profiles == []
    assert Profiles(Home()).limits("work").sites == ()


def test_limits_through_the_command(gx):
    sites = "sites=https://A.example/path, *.b.example,127.0.0.1:81"
    shown = gx.json("profile", "set", "work", sites, "delay_s=2.5", f"proxy=socks5://me:{SECRET}@proxy.invalid:1080")
    assert shown["limits"]["proxy"] == "socks5://proxy.invalid:1080"
    assert "delay_s" not in gx("profile", "set", "work", "delay_s=").stdout
    limits = Profiles(Home()).limits("work")
    hosts = ["www.a.example", "b.example", "127.0.0.1:81", "127.0.0.1:82", "nota.example", "a.example.org"]
    assert [limits.allows(f"http://{host}/") for host in hosts] == [True] * 3 + [False] * 3
    listing = gx("profile", "status").stdout
    assert "empty" in listing
    assert SECRET not in listing


def test_capitals_make_no_second_profile(workspace):
    set_profile(workspace, "Work", {"delay_s": 7})
    assert set_profile(workspace, "work", {"max_pages_per_day": 3}).limits == {"delay_s": 7, "max_pages_per_day": 3}
    assert [each.name for each in profile_status(workspace).profiles] == [status(workspace, "WORK").name] == ["Work"]
    delete_profile(workspace, "work")
    assert set_profile(workspace, "Work", {}).limits == {}


def test_both_spellings_that_an_earlier_release_stored_still_open(workspace):
    write_profile("Work", [COOKIE])
    if profile_file("work").exists():
        pytest.skip("this file system never held both")
    write_profile("work", [COOKIE, COOKIE | {"name": "other"}])
    set_profile(workspace, "Work", {"delay_s": 7})
    listed = [(each.name, each.cookie_count, each.limits) for each in profile_status(workspace).profiles]
    assert listed == [("Work", 1, {"delay_s": 7}), ("work", 2, {})]
    delete_profile(workspace, "work")
    assert (status(workspace, "Work").cookie_count, status(workspace, "Work").limits) == (1, {"delay_s": 7})


@pytest.mark.parametrize(
    "written",
    [
        "a.example:8080\tFALSE\t/\tFALSE\t0\tsid\tx",
        json.dumps([{"name": "sid", "value": "x", "url": "http://a.example:8080/"}]),
        json.dumps([COOKIE | {"sourcePort": 8080, "sourceScheme": "NonSecure"}]),
        json.dumps({"cookies": [COOKIE], "origins": [{"origin": "http://a.example:8080", "localStorage": []}]}),
    ],
)
def test_a_port_that_the_file_or_the_project_knows_is_where_the_login_is_checked(workspace, tmp_path, written):
    def checked_at(text, known=frozenset()):
        (tmp_path / "cookies").write_text(text)
        import_cookies(workspace, "site", tmp_path / "cookies")
        return [url.rstrip("/") for url in _pages_to_check(Profiles(Home()), "site", known)]

    assert checked_at(json.dumps([COOKIE]), frozenset({("a.example", 81)})) == ["http://a.example:81"]
    assert checked_at(written) == checked_at(json.dumps([COOKIE])) == ["http://a.example:8080"]
    with pytest.raises(InputError, match=r"no cookie of b\.example"):
        import_cookies(workspace, "site", tmp_path / "cookies", "b.example/members")
