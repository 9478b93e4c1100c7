import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_explorer.extract.entities.scan import find_mentions
from graph_explorer.model.social import account_at

ETHEREUM = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
TAPROOT = "bc1p0xlxvlhemja6c4dqv22uapctqupfhlxm9h8z3k2e72q4k9hcz7vqzk5jj0"


@pytest.mark.parametrize(
    ("written", "kind", "value"),
    [
        ("Ana.O'Neil+x@Mail.Example.org", "Email", "ana.o'neil+x@mail.example.org"),
        ("ana [at] acme [dot] es", "Email", "ana@acme.es"),
        ("josé@correo.example", "Email", "josé@correo.example"),
        ("https://en.wikipedia.org/wiki/Rust_(language)", "Url", "https://en.wikipedia.org/wiki/Rust_(language)"),
        ("acme.com/jobs?id=1", "Url", "acme.com/jobs?id=1"),
        ("shop.acme.co.uk", "Domain", "shop.acme.co.uk"),
        ("españa.es", "Domain", "xn--espaa-rta.es"),
        ("203.0.113.7", "IPAddress", "203.0.113.7"),
        ("2001:DB8::1", "IPAddress", "2001:db8::1"),
        ("+34 912\u00a0345 678", "Phone", "+34912345678"),
        ("0034 912 345 678", "Phone", "+34912345678"),
        ("+1 (202) 555-0143", "Phone", "+12025550143"),
        ("@ana_ruiz", "Account", ":ana_ruiz"),
        ("@ana@mastodon.social", "Account", "mastodon.social:ana"),
        ("ES91 2100 0418 4502 0005 1332", "iban", "ES9121000418450200051332"),
        ("gb82west12345698765432", "iban", "GB82WEST12345698765432"),
        ("12.345.678-Z", "tax_number", "12345678Z"),
        ("X2482300W", "tax_number", "X2482300W"),
        ("B-58378431", "tax_number", "B58378431"),
        ("ESB58378431", "tax_number", "ESB58378431"),
        ("DE 136 695 976", "tax_number", "DE136695976"),
        ("FR 40 303 265 045", "tax_number", "FR40303265045"),
        ("NL004495445B01", "tax_number", "NL004495445B01"),
        ("GODE561231GR8", "tax_number", "GODE561231GR8"),
        ("20-26756539-3", "tax_number", "20267565393"),
        ("1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa", "wallet", "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"),
        ("BC1QW508D6QEJXTDG4Y5R3ZARVARY0C5XW7KV8F3T4", "wallet", "bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4"),
        (TAPROOT, "wallet", TAPROOT),
        (ETHEREUM.lower(), "wallet", ETHEREUM),
    ],
)
@pytest.mark.parametrize("setting", ["Véase 😀 {} para más.", "({}).", "{}", "联系 {}。", "Datos: {}, 2024"])
def test_a_mention_and_its_place(written, kind, value, setting):
    text = setting.format(written)
    assert [
        (each.fields.get("kind", each.type), each.value, text[each.start : each.end]) for each in find_mentions(text)
    ] == [(kind, value, written)]


@pytest.mark.parametrize(
    "text",
    [
        "logo@2x.png, README.md, setup.py, report.pdf, Node.js, user.name",
        "e.g. this, the end.It was, Acme S.A. and U.S.",
        "999.1.1.1, 1.2.3.4.5, version 1.2.3.4, 12:30:45, 00:1a:2b:3c:4d:5e, std::cout, a::b",
        "2024-01-15, 1.234.567,89 €, order 912345678, +34 123, 3 @ 5",
        "ES91 2100 0418 4502 0005 1333, 12345678A, B58378432, DE136695977",
        "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNb, 0x5AAeb6053F3E94C9b9A09f33669435E7Ef1BeAed",
    ],
)
def test_lookalikes_are_left_alone(text):
    assert find_mentions(text) == []


def test_a_national_number_needs_its_region():
    assert [each.value for each in find_mentions("Tel. 912 345 678", "es")] == ["+34912345678"]


@pytest.mark.timeout(60)
@pytest.mark.parametrize("unit", ["a", "a.", "1", "@", "a@", "-", "1:", "http://", "ES12 ", "a/"])
def test_long_runs_end(unit):
    assert len(find_mentions(unit * (20_000 // len(unit)))) < 5


@given(st.lists(st.sampled_from([*"ab1.@:/-+ [(\n²é", "http://", ".com", "ES91", "0034 ", "0x", "[at]"])).map("".join))
def test_mentions_never_overlap(text):
    edges = [edge for each in find_mentions(text) for edge in (each.start, each.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    ("url", "account"),
    [
        ("https://x.com/Ana?lang=es", "twitter:Ana"),
        ("https://es.linkedin.com/in/ana-p%C3%A9rez/", "linkedin:ana-pérez"),
        ("https://www.linkedin.com/company/acme", "linkedin:company/acme"),
        ("https://m.facebook.com/profile.php?id=1000", "facebook:1000"),
        ("https://t.me/s/channel", "telegram:channel"),
        ("https://twitter.com/intent/tweet?text=a", None),
        ("https://www.facebook.com/sharer.php?u=a", None),
        ("https://github.com/ana/repository", None),
        ("https://github.com/pricing", None),
        ("https://www.youtube.com/watch?v=1", None),
        ("https://notx.com/ana", None),
    ],
)
def test_profiles(url, account):
    assert account_at(url) == account


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("https://bob:hunter2@acme.org/x", ["https://acme.org/x"]),
        ("ftp://bob:hunter2@acme.org/x", []),
        ("https://a.org/x,https://b.org/y", ["https://a.org/x", "https://b.org/y"]),
        ("Escribe a ana@acme.es.Luego llama", ["ana@acme.es"]),
        ("Ana@Acme.Com", ["ana@acme.com"]),
    ],
)
def test_where_an_address_begins_and_ends(text, values):
    assert [each.value for each in find_mentions(text)] == values


@pytest.mark.parametrize(
    "text",
    [
        "j***@gmail.com, jo***hn@gmail.com, m…a@gmail.com, pe...z@gmail.com, @josé, at @5pm",
        "Chrome/120.0.0.0, 1.200.100.150 euros, $1.200.100.150, 12.150.200.100 de pesos",
        "912.345.678 euros, 650.000.000 €, EUR 700 000 000, +33 123 456 789 €",
    ],
)
def test_masked_names_and_sums_of_money_are_no_leads(text):
    assert find_mentions(text, "ES") == []


def test_untidy_spellings():
    text = "**@ana** Tel•ana@acme.es +52 1 55 1234 5678, ES91.2100.0418.4502.0005.1332 https://acme.es/2021/a-lo…"
    values = [":ana", "ana@acme.es", "+525512345678", "ES9121000418450200051332", "acme.es"]
    assert [each.value for each in find_mentions(text)] == values
