import json
import re

import pytest

from graph_explorer.enrichers._searching.engines import client_for, engines_of
from graph_explorer.extract.documents import parse_html
from graph_explorer.extract.engines import configured_addresses
from graph_explorer.extract.engines.addresses import search_address, unwrap_link
from graph_explorer.extract.engines.locales import locale_for
from graph_explorer.extract.engines.pages import read_result_page
from graph_explorer.model.context import Configuration
from graph_explorer.model.errors import InputError
from tests.support.shared_data import SHARED_DATA, needs_shared_data, read_sample

ENGINES = engines_of(Configuration())
SAMPLES = sorted(SHARED_DATA.glob("serp/*/*.html*"))


def read(engine, html, status=200):
    html = html if isinstance(html, bytes) else html.encode()
    return read_result_page(ENGINES[engine], html, search_address(ENGINES[engine].url, "q", {}), status)


def merged(text):
    return engines_of(Configuration(engines_yaml=text))


@needs_shared_data
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_saved_page(sample):
    expected = json.loads(sample.with_name(sample.name.split(".")[0] + ".expected.json").read_bytes())
    for engine in [expected["engine"]] if expected["engine"] in ENGINES else ENGINES:
        page = read(engine, read_sample(sample))
        assert page.kind == expected["kind"]
        assert [(each.url, each.title, each.unresolved) for each in page.results] == [
            (each["url"], each["title"], each.get("unresolved", False)) for each in expected["results"]
        ]
        assert sum(not each.snippet for each in page.results) <= 1


@needs_shared_data
def test_another_engines_results_are_never_empty():
    for sample in SAMPLES:
        if "empty" not in sample.name and read("google", html := read_sample(sample)).kind != "blocked":
            assert "empty" not in {read(engine, html).kind for engine in ENGINES}, sample


@needs_shared_data
def test_a_redesign_is_a_changed_layout():
    for sample in SAMPLES:
        if (engine := sample.parent.name) in ENGINES and read(engine, html := read_sample(sample)).results:
            renamed = re.sub(rb'\b(id="(?:rso|search|links|b_results)"|data-layout=|data-type=)', rb"x-\1", html)
            assert read(engine, renamed).kind == "layout_changed", sample


def test_google_keeps_only_the_main_list():
    page = read(
        "google",
        """<title>captcha unusual traffic</title><script>"/sorry/ captcha /httpservice/retry/enablejs"</script>
        <textarea>did not match any documents</textarea><div id="rso">
        <div data-text-ad="1"><a href="https://ad.example/"><h3>Ad</h3></a><div class="VwiC3b">Buy</div></div>
        <div><a href="/url?q=https://a.example/%3Fx%3D1%2526&amp;sa=U"><h3>One</h3><cite>a.example</cite></a>
          <table><tr><td><a href="https://a.example/jobs"><h3>Sitelink</h3></a></td></tr></table></div>
        <div class="related-question-pair"><a href="https://ask.example/"><h3>Also asked</h3></a></div>
        <div><a href="/search?q=x&amp;tbm=isch"><h3>Images</h3></a></div>
        <div><a href="https://b.example/url?q=https://c.example/"><h3>Two</h3></a><p class="VwiC3b">Second</p></div>
        </div>""",
    )
    assert [(each.url, each.title, each.snippet) for each in page.results] == [
        ("https://a.example/?x=1%26", "One", ""),
        ("https://b.example/url?q=https://c.example/", "Two", "Second"),
    ]


@pytest.mark.parametrize(
    ("engine", "around", "result"),
    [
        (
            "google",
            '<div id="rso"><div data-news-cluster-id="1"><a role="presentation" href="https://news.example/">'
            '<div role="heading" aria-level="3">News</div></a></div>{}</div>',
            '<div><a role="presentation" href="{url}">Site<div role="heading" aria-level="3">{title}</div></a>'
            '<div class="VwiC3b">{snippet}</div></div>',
        ),
        (
            "google",
            '<div id="main">{}<div class="kCrYT"><a href="/search?q=more"><h3>Related</h3></a></div></div>',
            '<div><div class="kCrYT"><a href="/url?q={url}&amp;sa=U"><h3><div class="vvjwJb">{title}</div></h3>Site</a>'
            '</div><div class="kCrYT"><div class="s3v9rd">{snippet}</div></div></div>',
        ),
        (
            "google",
            "{}",
            '<div class="ezO2md"><a href="/url?q={url}"><span class="CVA68e">{title}</span> Site</a>'
            '<span class="FrIlee">{snippet}</span></div>',
        ),
        (
            "bing",
            '<ol id="b_results">{}</ol>',
            '<li class="b_algo"><a class="tilk" href="{url}">Site</a><div class="b_algoheader x"><a href="{url}">'
            '<h2>{title}</h2></a></div><div class="b_caption"><p>{snippet}</p></div></li>',
        ),
        (
            "ddg",
            '<table><tr class="result-sponsored"><td><a class="result-link" href="https://ad.example/">Ad</a>{}</table>',
            '<tr><td><a class="result-link" href="{url}">{title}</a><tr><td class="result-snippet">{snippet}',
        ),
    ],
)
def test_mobile_and_no_script_editions(engine, around, result):
    expected = [(f"https://{name}.example/", f"Title {name}", f"About {name}") for name in "ab"]
    html = around.format("".join(result.format(url=url, title=title, snippet=text) for url, title, text in expected))
    assert [(each.url, each.title, each.snippet) for each in read(engine, html).results] == expected


def test_a_hidden_link_of_brave_is_no_real_address():
    [result] = read("brave", '<div data-type="web"><a href="/go/v1/AbC"><div class="title">One</div></a></div>').results
    assert result.unresolved


AD = '<div class="result result--ad"><a class="result__a" href="https://duckduckgo.com/y.js?ad=1">Ad</a></div>'
NOTHING_IN_GERMAN = '<div id="botstuff"><p role="heading">Nichts für <em>x</em></p><p>Tipps:</p><ul><li>…</ul></div>'


@pytest.mark.parametrize(
    ("engine", "html", "status", "kind"),
    [
        ("ddg", f'<div id="links">{AD}<div class="no-results">No results.</div></div>', 200, "empty"),
        ("ddg", f'<div id="links">{AD}</div>', 200, "layout_changed"),
        ("ddg", "", 202, "blocked"),
        ("google", NOTHING_IN_GERMAN, 200, "empty"),
        ("google", '<form action="https://consent.google.com/save"><button>Sí</button></form>', 200, "consent"),
        ("google", '<div id="search"><div id="rso"></div></div>', 200, "layout_changed"),
        ("google", '<div id="rso"><a href="/url?token=1"><h3>One</h3></a></div>', 200, "layout_changed"),
        ("google", "<h1>Oops</h1>", 500, "failed"),
        ("bing", "<script>'b_no turnstile'</script>", 200, "layout_changed"),
        ("brave", "<noscript>Brave Search decided to schedule a captcha</noscript>", 200, "blocked"),
        ("brave", '<div id="bad-results-info-banner">Nada</div>', 200, "empty"),
        ("brave", "", 429, "blocked"),
        ("brave", "", 200, "layout_changed"),
    ],
)
def test_pages_without_results(engine, html, status, kind):
    assert read(engine, html, status).kind == kind


def test_a_moved_engine_sends_nothing_to_its_usual_host():
    engines = merged("google: {url: 'http://127.0.0.1:9/g?q={query}'}\nddg: {url: 'http://127.0.0.1:9/d?q={query}'}")
    link = unwrap_link(engines["google"], "https://www.google.com/goto?url=T", "http://127.0.0.1:9/g?q=x")
    assert (link.url, link.opaque) == ("http://127.0.0.1:9/goto?url=T", True)
    forms = '<form action="https://consent.google.com/save"><button id="usual">Reject all</button></form>'
    forms += '<form action="/save?continue=https://www.google.com/"><button id="moved">Reject all</button></form>'
    for engine, buttons in ((ENGINES["google"], ["usual", "moved"]), (engines["google"], ["moved"])):
        selector = client_for(engine, None, "default")._reject_button
        assert [each.get("id") for each in parse_html(forms.encode()).xpath(selector)] == buttons
    assert engines["ddg"].html_url is None
    assert engines["ddg"].link == ENGINES["ddg"].link


@pytest.mark.parametrize(
    ("engine", "language", "region", "params"),
    [
        ("google", "es", None, {"hl": "es", "lr": "lang_es"}),
        ("google", None, "mx", {"gl": "mx", "cr": "countryMX"}),
        ("ddg", "es", None, {"kl": "es-es"}),
        ("ddg", None, "MX", {"kl": "mx-es"}),
        ("ddg", None, "UK", {"kl": "uk-en"}),
        ("bing", "pt-BR", None, {"setlang": "pt-br", "cc": "BR", "mkt": "pt-BR"}),
        ("bing", "zh", "TW", {"setlang": "zh-hant", "cc": "TW", "mkt": "zh-TW"}),
        ("google", "he", None, {"hl": "iw", "lr": "lang_iw"}),
        ("google", "zh", None, {"hl": "zh-CN", "lr": "lang_zh-CN"}),
        *(("ddg", each, None, {"kl": code}) for each, code in (("ja", "jp-jp"), ("ar", "xa-ar"), ("uk", "ua-uk"))),
        *(("ddg", None, each, {"kl": code}) for each, code in (("TW", "tw-tzh"), ("IN", "in-en"), ("SI", "sl-sl"))),
        ("ddg", "en", "DE", {"kl": "de-de"}),
        ("ddg", "es", "VE", {}),
        ("brave_api", "ja", "JP", {"search_lang": "jp", "country": "JP"}),
        ("brave_api", "es", "VE", {"search_lang": "es"}),
    ],
)
def test_language_and_region(engine, language, region, params):
    assert locale_for(ENGINES[engine], language, region).params == params


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("google:\n  delay_s: 1\n  snipet: p", "line 3: there is no key google.snipet. Did you mean 'snippet'?"),
        ("bing:\n  delay_s: -1", "line 2: bing.delay_s"),
        ("bing:\n  link: #b_results a", "line 2: bing.link: it is empty. Put a selector that starts with # in quotes"),
        ("bing:\n  link: 'a[href'", "line 2: bing.link: 'a[href' is not a valid selector"),
        ("\nbing:\n  url: https://a.example/", "line 3: bing.url: expected an address with {query}"),
        ("gogle:\n  delay_s: 1", "line 1: gogle.url is missing. Did you mean 'google'?"),
        ("google:\n\tdelay_s: 1", "line 2: this is not valid YAML"),
        ("google: 3", "line 1: expected an engine's name"),
        ("- google", "line 1: expected the names"),
    ],
)
def test_a_mistake_names_its_line(text, message):
    with pytest.raises(InputError, match=re.escape(f"engines.yaml, {message}")):
        merged(text)


def test_configured_addresses():
    assert configured_addresses("google:\nmine: {url: 'http://127.0.0.1:9/{query}'}") == [
        "http://127.0.0.1:9/%7Bquery%7D"
    ]
    assert configured_addresses("google: [") == configured_addresses("# nothing") == []
