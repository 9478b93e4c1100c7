from urllib.parse import quote, quote_plus

from hypothesis import given
from hypothesis import strategies as st

from graph_explorer.messages import message
from graph_explorer.model.captures import Exchange, Part, RawVisit
from graph_explorer.runs.fetching.masking import Mask

ASKED = "https://club.example/members/alice-smith"


def visit_naming(text):
    url, headers = f"https://club.example/x?t={text}", {"x-echo": text}
    exchange = Exchange(url=url, method="GET", status=200, headers=headers, time="", resource_type="xhr", body=b"")
    return RawVisit(
        url=ASKED,
        final_url=url,
        status=200,
        captured_at="",
        headers=headers,
        redirects=(url,),
        filename=text,
        cut_short=url,
        warnings=(url,),
        parts=(Part(kind="dom", url=url, data=b"tok3n-value", media_type="text/html"),),
        exchanges=(exchange,),
    )


@given(st.text("ab1+/=: ñ%2", max_size=10))
def test_a_secret_is_masked_everywhere_in_any_encoding(tail):
    secret = "tok3n-value" + tail
    for spelling in (secret, quote(secret), quote_plus(secret), quote(quote(secret, safe=""))):
        masked = Mask({secret, "other-secret"}, ASKED).visit(visit_naming(spelling))
        assert repr(masked).count("tok3n") == 1
        assert masked.parts[0].data == b"tok3n-value"


def test_stored_values_that_are_no_secret_falsify_nothing():
    visit = visit_naming("alice-smith&type=text/html&to=/members/list")
    assert Mask({"alice-smith", "text/html", "/members/list", "https://club.example/x"}, ASKED).visit(visit) == visit


def test_a_masked_message_keeps_its_code():
    masked = Mask(["tok3nSECRET"], "").text(message("wall.blank", url="https://a.example/tok3nSECRET"))
    assert (masked.code, masked.parts[0].params) == ("wall.blank", {"url": "https://a.example/REDACTED"})
