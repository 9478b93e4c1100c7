"""From no model to an answer in Markdown, with no terminal and no restart. Only a test's own servers are tried."""

from pathlib import Path

import pytest

from tests.support.explorer import Server, Tab
from tests.support.network import StubProxy
from tests.support.provider import call, say
from tests.support.register_plugin import KEY

ANSWER = """## What I found

**n1** came from r1, and n9 is unknown.

1. one `item`
2. <img src="{site}/raw"> <b>raw</b>

| Name | Id |
|---|---|
| Tern | n1 |

![a chart]({site}/image) [a harmless page]({site}/link?secret) [script](javascript:alert(1))
"""


@pytest.fixture
def server(tmp_path):
    started = Server(tmp_path, OPENAI_API_KEY="", OPENAI_BASE_URL="")
    yield started
    started.stop()


def test_a_model_a_proxy_and_an_engine_are_set_and_tried_in_the_page(tab: Tab, server, provider, site):
    page, dialog, replies = tab.page, tab.dialog, []
    page.on("response", lambda reply: "setting" in reply.url and replies.append(reply))
    server.call("add_nodes", values=["Tern"], type="Organization")
    tab.press("Echo")
    page.get_by_text("Echo has no model.", exact=True).wait_for()
    tab.press("Choose a model")
    dialog.get_by_label("Provider").select_option("openai-chat")
    dialog.get_by_label("Name of the model").fill("scripted")
    dialog.get_by_label("Address of the server").fill(provider.site.url("/v1"))
    dialog.get_by_label("API key").fill(KEY)
    provider.script(call("ping"))
    tab.press("Save and test")
    dialog.get_by_text("answers, and can call tools").wait_for()
    assert provider.site.requests[-1].headers["authorization"] == f"Bearer {KEY}"
    assert dialog.get_by_label("API key").input_value() == ""
    for address, said in (
        (site.url("/v1"), "This key was given for another address"),
        (provider.site.url("/v1"), "A key is"),
    ):
        dialog.get_by_label("Address of the server").fill(address)
        tab.press("Save")
        dialog.get_by_text(said).wait_for()

    proxy = StubProxy({"site.test": site}, credentials="ann:p@ss/word")
    site.serve("/", "<h1>Hello</h1>")
    tab.press("Network")
    dialog.get_by_label("Address of the proxy").fill(f"socks5://127.0.0.1:{proxy.port}")
    dialog.get_by_label("User name at the proxy").fill("ann")
    dialog.get_by_label("Password at the proxy").fill("p@ss/word")
    dialog.get_by_label("A page to fetch").fill("http://site.test/")
    tab.press("Save and test")
    dialog.get_by_text("went through the proxy").wait_for()
    assert dialog.get_by_label("Password at the proxy").input_value() == ""
    tab.press("Stop using this proxy")
    dialog.get_by_text("The proxy has a login").wait_for(state="hidden")
    proxy.close()

    site.serve("/search", {"results": [{"url": "https://a.example/", "title": "A", "content": "About a"}]})
    Path(server.env["GX_HOME"], "engines.yaml").write_text(f"mine: {{api: searxng, url: '{site.url()}', delay_s: 0}}")
    site.serve("/rate_limit", {})
    for section, title, label in (
        ("Search engines", "SearXNG", "SearXNG instance"),
        ("Services", "GitHub", "base address"),
    ):
        tab.press(section)
        card = dialog.get_by_role("group", name=title)
        card.locator("summary").click()
        card.get_by_label(label).fill(site.url(""))
        tab.press("Save and test", card)
        card.get_by_role("status").wait_for()
    tab.press("Search engines")
    tab.press("Test", dialog.get_by_role("region", name="mine"))
    dialog.get_by_role("status").get_by_text("1 result").wait_for()
    assert replies and not [each.url for each in replies if "s3cr3t" in each.text() or "ss%2Fword" in each.text()]
    page.keyboard.press("Escape")

    asked = len(site.requests)
    provider.script(call("get_run", id="r1"), say(ANSWER.format(site=site.url(""))))
    page.get_by_role("textbox", name="Ask Echo").fill("What is here?")
    tab.press("Send")
    answer = page.locator(".markdown")
    answer.get_by_text("n9: no such node").wait_for()
    assert answer.get_by_role("heading").inner_text() == "What I found"
    assert [answer.locator(tag).count() for tag in ("strong", "li", "td", "img, a, b", ".outside")] == [1, 2, 2, 0, 3]
    assert answer.locator("ol").evaluate("list => list.start") == 1
    tab.press("a harmless page", answer)
    dialog.get_by_text(site.url("/link?secret")).wait_for()
    tab.press("Cancel")
    tab.press("r1", answer)
    tab.press("Select its nodes", dialog)
    dialog.wait_for(state="hidden")
    assert len(site.requests) == asked

    tab.press("Language and appearance")
    tab.press("Español", role="menuitem")
    page.locator(".tool summary", has_text="Consultar una ejecución").get_by_text("r1 terminada").wait_for()
    tab.press("n1", answer)
    tab.press("Detalles")
    tab.details.get_by_role("heading", name="Tern").wait_for()
