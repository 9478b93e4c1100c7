import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_explorer.home.profile_cookies import as_extension_cookie, read_cookie_file, write_netscape
from graph_explorer.model.errors import InputError

LATER = 4_102_444_800  # the year 2100; fixed, since it is part of test ids, on which parallel workers must agree
EXTENSION = {"name": "s", "value": "1", "domain": "a.example", "hostOnly": True, "path": "/", "secure": True}
NETSCAPE = f"#HttpOnly_.a.example\tTRUE\t/\tTRUE\t{LATER}\ts\tv 1\nb.example\tFALSE\t/x\tFALSE\t0\tempty\t\n"


def one(**changes):
    [cookie] = read_cookie_file(json.dumps([EXTENSION | changes])).state.cookies
    return cookie


@pytest.mark.parametrize(
    ("written", "same_site"), [("no_restriction", "None"), ("unspecified", "Lax"), (None, "Lax"), ("strict", "Strict")]
)
def test_an_extensions_export_is_normalised(written, same_site):
    assert one(sameSite=written, session=True) == {
        "name": "s",
        "value": "1",
        "domain": "a.example",
        "path": "/",
        "expires": -1,
        "httpOnly": False,
        "secure": True,
        "sameSite": same_site,
    }


@pytest.mark.parametrize(
    ("changes", "field", "expected"),
    [
        ({"expirationDate": LATER + 0.25}, "expires", LATER + 0.25),
        ({"expires": LATER * 1000}, "expires", LATER),
        ({"expires": (LATER + 11_644_473_600) * 10**6}, "expires", LATER),
        ({"expires": "2100-01-01T00:00:00Z"}, "expires", 4_102_444_800),
        ({"hostOnly": False}, "domain", ".a.example"),
        ({"domain": ".127.0.0.1", "hostOnly": False}, "domain", "127.0.0.1"),
        ({"domain": "Bücher.example"}, "domain", "xn--bcher-kva.example"),
        ({"name": "__Host-s", "hostOnly": False}, "domain", "a.example"),
        ({"secure": False, "sameSite": "no_restriction"}, "sameSite", "Lax"),
        ({"partitionKey": {"topLevelSite": "https://b.example"}}, "partitionKey", "https://b.example"),
    ],
)
def test_other_programs_spellings(changes, field, expected):
    assert one(**changes)[field] == expected


@pytest.mark.parametrize("text", [NETSCAPE, "\ufeff\n" + NETSCAPE.replace("\n", "\r\n"), NETSCAPE.replace("\n", "\r")])
def test_cookies_txt(text):
    first, second = read_cookie_file(text).state.cookies
    assert (first["domain"], first["value"], first["httpOnly"], first["expires"]) == (".a.example", "v 1", True, LATER)
    assert (second["domain"], second["path"], second["value"], second["expires"]) == ("b.example", "/x", "", -1)


def test_what_is_skipped_is_counted_by_reason():
    bad = [{"expirationDate": 5}, {"expirationDate": 6}, {"domain": "not a host"}, {"value": "a;b"}]
    read = read_cookie_file(json.dumps([EXTENSION, "text", *(EXTENSION | each for each in bad)]))
    assert len(read.state.cookies) == 1
    assert read.skipped == {
        "already expired": 2,
        "no valid domain": 1,
        "a character that cookies cannot hold": 1,
        "not a cookie": 1,
    }


@pytest.mark.parametrize("text", ["", "sid=SECRET; b=2", '[{"value": "SECRET"', '{"SECRET": 1}', "[" * 10**5])
def test_what_is_no_cookie_file_is_refused_without_quoting_it(text):
    with pytest.raises(InputError) as refusal:
        read_cookie_file(text)
    assert "SECRET" not in str(refusal.value)


words = st.text('abcXYZ019_-.%"é', min_size=1, max_size=8)


@given(name=words, value=words, secure=st.booleans(), host_only=st.booleans(), expires=st.sampled_from([0, LATER]))
def test_an_export_imports_as_the_same_cookie(name, value, secure, host_only, expires):
    cookie = one(name=name, value=value, secure=secure, hostOnly=host_only, expires=expires)
    assert read_cookie_file(write_netscape([cookie]).decode()).state.cookies == [cookie]
    assert read_cookie_file(json.dumps([as_extension_cookie(cookie)])).state.cookies == [cookie]


@pytest.mark.parametrize("gap", ["\t", " "])
def test_a_line_of_six_fields_lacks_its_value_or_its_path(gap):
    lines = ["a.example FALSE /x FALSE 0 blank", "#HttpOnly_a.example FALSE FALSE 0 sid 7", "a.example FALSE / FALSE 0"]
    read = read_cookie_file("\r\n".join(lines).replace(" ", gap))
    found = [(each["name"], each["value"], each["path"]) for each in read.state.cookies]
    assert found == [("blank", "", "/x"), ("sid", "7", "/")] and read.skipped.total() == 1
