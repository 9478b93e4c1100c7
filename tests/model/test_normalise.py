import email_validator
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graph_explorer import InputError
from graph_explorer.model.normalise import NORMALISERS, normalise_email, normalise_url
from graph_explorer.model.recognise import recognise
from graph_explorer.resolution.periods import Period, period_of

URL_BITS = st.lists(st.sampled_from([*"aB9/?#&=% .é:@[]\t", "%2f", "utm_x=1", "fbclid", "..", "%zz"])).map("".join)
HOSTS = st.sampled_from(["Example.COM", "bücher.de", "[::1]", "127.0.0.1", "a.b.", "ß.de", "xn--bcher-kva.de"])
PLAUSIBLE = {
    "url": st.tuples(
        st.sampled_from(["", "HTTP://", "https://"]), HOSTS, st.sampled_from(["", ":80", ":443/", ":8080/"]), URL_BITS
    ).map("".join),
    "domain": HOSTS,
    "ip": st.ip_addresses().map(lambda address: address.exploded.upper()),
    "email": st.tuples(st.text("aB.+é_", min_size=1), HOSTS).map("@".join),
    "phone": st.from_regex(r"(\+|00|tel:\+)?(34|1|44|49)? ?\(?[0-9]{3}\)?[ -]?[0-9]{6,7}", fullmatch=True),
    "account": st.from_regex(r"(https://)?[A-Za-z.]{0,6}[:/]?@?[A-Za-zİ@: ]{0,6}", fullmatch=True),
}


@pytest.mark.parametrize("kind", NORMALISERS)
@settings(max_examples=200)
@given(data=st.data())
def test_normalising_twice_changes_nothing(kind, data):
    try:
        once = NORMALISERS[kind](data.draw(PLAUSIBLE.get(kind, st.text()) | st.text(max_size=20)))
    except InputError:
        return
    assert NORMALISERS[kind](once) == once


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("HTTP://Example.COM:80", "http://example.com/"),
        ("https://example.com:443/A?b=2&utm_source=x&a=1&fbclid=9", "https://example.com/A?b=2&a=1"),
        ("https://web.example/#@alice", "https://web.example/#@alice"),
        ("https://bücher.de/añejo x", "https://xn--bcher-kva.de/a%C3%B1ejo%20x"),
        ("example.com/a", "https://example.com/a"),
        ("localhost:8000/a", "http://localhost:8000/a"),
    ],
)
def test_an_address_has_one_key(typed, key):
    assert normalise_url(typed) == key


@pytest.mark.parametrize(
    "typed", ["file:///etc/hosts", "javascript:alert(1)", "http://", "http://a:b@x.org", "http://x:y"]
)
def test_only_web_addresses_with_no_password_are_accepted(typed):
    with pytest.raises(InputError):
        normalise_url(typed)


def test_a_type_is_recognised_from_its_value():
    expected = {
        "https://x.org": "Url",
        "x.org/about": "Url",
        "example.co.uk": "Domain",
        "Ada@Example.org": "Email",
        "+34 912 345 678": "Phone",
        "2001:db8::1": "IPAddress",
        "192.0.2.7": "IPAddress",
        "@ada": "Account",
        "Ada Lovelace": "text",
        "report.docx": "text",
        "3.14": "text",
        "2019-03-01": "text",
    }
    assert {value: recognise(value) for value in expected} == expected


@pytest.mark.parametrize(
    ("fields", "period"),
    [
        ({"start": 2015, "end": "now"}, Period("2015", None)),
        ({"From": "Mar 2015", "To": "2018-07-02"}, Period("2015-03", "2018-07-02")),
        ({"period": "2015-2018"}, Period("2015", "2018")),
        ({"dates": "Jan 2020 - Present"}, Period("2020-01", None)),
        ({"period": "2019"}, Period("2019", "2019")),
        ({"role": "Head of 2020"}, None),
    ],
)
def test_a_links_period_is_read_from_its_fields(fields, period):
    assert period_of(fields) == period


def test_periods_overlap_at_their_own_precision():
    assert Period("2015", "2018").overlap(Period("2018-06", None)) == Period("2018-06", "2018")
    assert Period("2015", "2018-05").overlap(Period("2018-06", None)) is None


@pytest.mark.parametrize(
    ("written", "start", "end"),
    [
        ("01/2019 - 3/2019", "2019-01", "2019-03"),
        ("03/04/2019 - 05/06/2020", "2019", "2020"),
        ("March 14, 2019 to May 2, 2020", "2019-03-14", "2020-05-02"),
        ("2015-19", "2015", "2019"),
        ("1998\u201303", "1998", "2003"),
        ("2015-11", "2015-11", "2015-11"),
        ("since 2015", "2015", None),
    ],
)
def test_periods_as_people_write_them(written, start, end):
    assert period_of({"period": written}) == Period(start, end)


@pytest.mark.parametrize("local", ["a.b+c_d-9", "a..b", ".a", "a" * 65])
def test_the_quick_check_of_an_address_agrees_with_the_validator(local):
    hosts = ["a-b.example.org", "ab--c.org", "xn--a.org", "-a.org", "a_b.org", "a.b1", "a.1", "org", "a" * 64 + ".org"]
    for host in [*hosts, *(f"a.{name}" for name in email_validator.SPECIAL_USE_DOMAIN_NAMES)]:
        address = f"{local}@{host}"
        try:
            valid = email_validator.validate_email(address, check_deliverability=False, test_environment=True)
        except email_validator.EmailNotValidError:
            with pytest.raises(InputError):
                normalise_email(address)
        else:
            assert normalise_email(address) == valid.normalized
