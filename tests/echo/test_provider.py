"""The path to a provider, over HTTP."""

import json

import pytest

from graph_explorer.home.settings import Settings
from graph_explorer.model.errors import InputError
from graph_explorer.net.llm.model_choice import choose_model
from tests.support.provider import call, call_deltas, say, stream
from tests.support.site import Reply, page

TOO_MANY = Reply({"error": {"message": "Rate limit reached for sk-planted-1"}}, 429, {"retry-after-ms": "1"})
EVENTS = {"Content-Type": "text/event-stream"}


def roles(request):
    return [message["role"] for message in request["messages"]]


def test_text_streams_and_tool_calls_are_answered(assistant, provider, project):
    both = call_deltas("add_nodes", '{"values": ["ada@example.org"]}') + call_deltas("get_node", '{"id": "n1"}', 1)
    assistant.turn("Añade ada@example.org", stream(both, "tool_calls"), say("Añadido", ": ", "[n1]"), end=False)
    assert [event.text for event in assistant.of_kind("text")] == ["Añadido", ": ", "[n1]"]
    assert provider.tool_replies()[1]["label"] == project.show("n1").label == "ada@example.org"
    assert provider.requests[0]["stream"] and "WORKFLOW" in provider.requests[0]["messages"][0]["content"]
    assert (assistant.events[-1].steps, assistant.events[-1].tokens) == (2, 2000)


def test_an_emoji_split_between_chunks_loses_nothing(assistant, provider):
    assistant.turn("Hello", say("\n\n", "Hi \ud83d", "\ude00"), end=False).turn("Go on")
    assert provider.requests[-1]["messages"][2]["content"].strip() == "Hi 😀"


def test_each_id_of_a_range_is_checked_but_not_the_end_of_an_address(assistant, project):
    project.add(["a.example"])
    assistant.turn("Hello", say("\n\nSee n1-n9, [n1/n8] and https://a.example/n7"), end=False)
    cited = [(each.id, each.exists) for each in assistant.of_kind("citations")[0].nodes]
    assert cited == [("n1", True), ("n9", False), ("n8", False)] and assistant.text.startswith("See")


def test_a_calls_summary_does_not_hide_a_shortfall(assistant, site):
    url = site.serve("/", page(f'<p>{"Three berths were awarded. " * 20}</p><a href="/a">A</a><a href="/b">B</a>'))
    links = call("run_enricher", enricher="extract_links", targets=[url], params={"limit": 1})
    assistant.turn(f"Read {url}", links, call("try_selectors", id="n1", selectors={"name": ".absent"}))
    run, tried = (each.summary for each in assistant.of_kind("tool_result"))
    assert run.startswith("r1 finished: 1 ok (1 incomplete). Only the first 1 of 2 links") and tried == "name: 0 found"


def test_a_models_mistakes_go_back_to_it(assistant, provider):
    broken = stream(call_deltas("get_node", '{"id": n1'), "tool_calls")
    assistant.turn("Hello", broken, call("approve"), call("get_node", id="n9"))
    assert assistant.results == [False] * 3
    for reply, cure in zip(
        provider.tool_replies(), ("get_node takes: id", "no tool 'approve'", "no node n9"), strict=True
    ):
        assert cure in str(reply)


def test_a_429_is_retried_and_if_it_lasts_nothing_is_lost(assistant, provider, project, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-planted-1")
    assert assistant.turn("Hello", TOO_MANY).text == "Done."
    assistant.turn("Add it", call("add_nodes", values=["a.example"]), *[TOO_MANY] * 3, end=False)
    (error,) = assistant.of_kind("error")
    assert "429 (Rate limit reached for REDACTED)" in error.message
    assistant.turn("Go on")
    assert roles(provider.requests[-1])[1:] == ["user", "assistant", "user", "assistant", "tool", "user"]
    assert project.nodes().total == 1


@pytest.mark.parametrize("abruptly", [False, True])
def test_a_cut_stream_is_an_error_that_keeps_its_words_and_makes_no_call(assistant, provider, site, project, abruptly):
    deltas = [{"content": "So far"}, *call_deltas("add_nodes", '{"values": ["a.example"]}')]
    promise = {"Content-Length": 10**6} if abruptly else {}
    cut = Reply(provider.chunks(deltas, None), headers=EVENTS | promise)
    assistant.turn("Hello", cut, end=False)
    assert assistant.text == "So far" and "broke off" in assistant.of_kind("error")[0].message
    assert project.nodes().total == 0
    assistant.turn("Go on")
    assert [each["content"] for each in provider.requests[-1]["messages"][1:]] == ["Hello", "So far", "Go on"]


@pytest.mark.parametrize(("step", "cause"), [(stream([{"content": "Half"}], "length"), "length"), (say(), "empty")])
def test_an_answer_that_is_not_whole_says_so(assistant, step, cause):
    assert cause in assistant.turn("Hello", step, end=False).of_kind("error")[0].message


@pytest.mark.parametrize(
    ("name", "limit", "reports_usage", "steps"),
    [("STEPS", 3, True, 3), ("TOKENS", 1500, True, 2), ("TOKENS", 300, False, 1)],
)
def test_a_turn_is_limited(assistant, provider, monkeypatch, name, limit, reports_usage, steps):
    monkeypatch.setenv(f"GX_ECHO_MAX_{name}", str(limit))
    provider.usage = reports_usage and provider.usage
    (error,) = assistant.turn("Loop", *[call("find_nodes")] * 9, end=False).of_kind("error")
    assert error.cause == "limit" and f"GX_ECHO_MAX_{name}" in error.message and len(provider.requests) == steps


def test_an_outside_provider_is_reached_through_the_proxy_or_not_at_all(assistant, provider, monkeypatch):
    monkeypatch.setenv("GX_MODEL_URL", "http://models.example/v1")
    monkeypatch.setenv("GX_PROXY", provider.site.url(""))
    assert assistant.turn("Hello").text == "Done."
    assert provider.site.requests[0].headers["host"] == "models.example"
    provider.site.close()
    assert "nothing is sent without it" in assistant.turn("Again", end=False).of_kind("error")[0].message


def sse(*events):
    return Reply(iter(f"event: {e.get('type', 'message')}\ndata: {json.dumps(e)}\n\n" for e in events), headers=EVENTS)


def anthropic_reply(block, delta, stop):
    message = {"id": "m", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    ending = [
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 5}},
        {"type": "message_stop"},
    ]
    return sse(
        {"type": "message_start", "message": message | {"usage": {"input_tokens": 9, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        *(ending if stop else ()),
    )


def anthropic_replies():
    use = {"type": "tool_use", "id": "t1", "name": "add_nodes", "input": {}}
    yield anthropic_reply(use, {"type": "input_json_delta", "partial_json": '{"values": ["a.example"]}'}, "tool_use")
    for stop in ("end_turn", None):
        yield anthropic_reply({"type": "text", "text": ""}, {"type": "text_delta", "text": "Added n1"}, stop)


def google_replies():
    use = {"functionCall": {"name": "add_nodes", "args": {"values": ["a.example"]}}}
    for part, stop in ((use, "STOP"), ({"text": "Added n1"}, "STOP"), ({"text": "Added n1"}, None)):
        chunk = {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": stop}]}
        yield Reply(iter([f"data: {json.dumps(chunk)}\n\n"]), headers=EVENTS)


def responses_reply(item, deltas=(), whole=True):
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-6.1-sol", "output": []}
    events = [
        {"type": "response.created", "response": response | {"status": "in_progress"}},
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        *({"item_id": item["id"], "output_index": 0, "content_index": 0} | delta for delta in deltas),
        *[{"type": "response.completed", "response": response | {"status": "completed"}}] * whole,
    ]
    return sse(*(event | {"sequence_number": number} for number, event in enumerate(events)))


def test_openais_responses_api(assistant, site, project, monkeypatch):
    use = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "add_nodes", "arguments": ""}
    message = {"type": "message", "id": "msg_1", "role": "assistant", "status": "in_progress", "content": []}

    def adding(value, **more):
        arguments = {"type": "response.function_call_arguments.delta", "delta": json.dumps({"values": [value]})}
        return responses_reply(use, [arguments], **more)

    words = responses_reply(message, [{"type": "response.output_text.delta", "delta": "Added n1", "logprobs": []}])
    script = iter([adding("a.example"), words, adding("b.example", whole=False)])
    site.serve("/v1/responses", lambda _: next(script))
    monkeypatch.setenv("GX_MODEL", "openai-responses:gpt-6.1-sol")
    monkeypatch.setenv("GX_MODEL_URL", site.url(""))
    assert assistant.turn("Add a.example").text == "Added n1"
    sent = json.loads(site.requests[1].body)
    assert sent["store"] is False and "reasoning.encrypted_content" in sent["include"]
    assert "WORKFLOW" in sent["instructions"] and sent["input"][-1]["type"] == "function_call_output"
    assert "broke off" in assistant.turn("Again", end=False).of_kind("error")[0].message
    assert project.nodes().total == 1


@pytest.mark.parametrize(
    ("model", "url", "expected"),
    [
        ("openai:a", None, True),
        ("openai:a", "https://eu.api.openai.com/v1", True),
        ("openai-chat:a", None, False),
        ("openai:a", "http://box:8080/v1", False),
    ],
)
def test_only_openai_itself_is_asked_through_the_responses_api(monkeypatch, model, url, expected):
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    assert choose_model(Settings(model=model, model_url=url)).uses_responses_api is expected


@pytest.mark.parametrize(
    ("context", "counted", "is_cut"), [(4096, 3000, True), (None, 4096, True), (32768, 4096, False), (None, 900, False)]
)
def test_a_context_too_small_in_ollama_is_named(assistant, provider, project, monkeypatch, context, counted, is_cut):
    monkeypatch.setenv("GX_MODEL", "ollama:qwen3")
    provider.usage = {"prompt_tokens": counted, "completion_tokens": 9, "total_tokens": counted + 9}
    if context:
        loaded = [{"name": "other:8b", "context_length": 2048}, {"name": "qwen3:latest", "context_length": context}]
        provider.site.serve("/api/ps", {"models": loaded})
    assistant.turn("Add it", call("add_nodes", values=["a.example"]), say("Done."), end=False)
    assert ["OLLAMA_CONTEXT_LENGTH=32768" in each.message for each in assistant.of_kind("error")] == [True] * is_cut
    assert project.nodes().total == (0 if is_cut else 1)


def test_the_model_is_told_of_nodes_that_were_left_out(assistant, provider, project, site):
    links = f'<a href="{site.serve("/a", page("<p>Three berths were awarded.</p>" * 20))}">A</a>'
    url = site.serve("/", page(f'{"<p>Berths were awarded.</p>" * 20}{links}<a href="mailto:ada@a.example">Ada</a>'))
    project.run("extract_links", [url])
    assistant.turn("Read them", call("run_enricher", enricher="fetch_webpage", found_by="r1"))
    assert "1 of the 2 picked nodes are left out" in provider.tool_replies()[0]["notices"][0]


@pytest.mark.parametrize(("name", "replies"), [("anthropic", anthropic_replies), ("google", google_replies)])
def test_the_other_providers_own_protocols(assistant, site, project, monkeypatch, name, replies):
    script = replies()
    site.serve("/*", lambda _: next(script))
    monkeypatch.setenv("GX_MODEL", f"{name}:scripted")
    monkeypatch.setenv("GX_MODEL_URL", site.url(""))
    monkeypatch.setenv(f"{name.upper()}_API_KEY", "key-1")
    assert assistant.turn("Add a.example").text == "Added n1" and project.show("n1").label == "a.example"
    assert "key-1" in str(site.requests[0].headers) and b"WORKFLOW" in site.requests[0].body
    assert "broke off" in assistant.turn("Again", end=False).of_kind("error")[0].message


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"GX_MODEL": "ollama:qwen3:8b"}, "ollama qwen3:8b http://localhost:11434/v1"),
        ({"GX_MODEL": "ollama:a", "OLLAMA_BASE_URL": "box:11434"}, "ollama a http://box:11434/v1"),
        ({"GX_MODEL": "qwen3:8b", "GX_MODEL_URL": "http://box:1/api/"}, "openai qwen3:8b http://box:1/api"),
        ({"GX_MODEL": "openai:a", "OPENAI_BASE_URL": "http://box:1/v1"}, "openai a http://box:1/v1"),
        ({"GX_MODEL": "google-gla:a", "GEMINI_API_KEY": "k"}, "google a https://generativelanguage.googleapis.com"),
        ({"GX_MODEL": "anthropic:a"}, "Set ANTHROPIC_API_KEY"),
        ({"GX_MODEL": "antropic:a"}, "Did you mean 'anthropic'"),
        ({"GX_MODEL": "a", "GX_MODEL_URL": "ftp://box"}, "not an http"),
    ],
)
def test_choosing_a_model(environment, expected):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("os.environ", environment)
        try:
            choice = choose_model(Settings())
            said = f"{choice.provider} {choice.name} {choice.base_url}"
        except InputError as error:
            said = str(error)
    assert expected in said
