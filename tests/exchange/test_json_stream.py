import json

import pytest

from graph_explorer import InputError
from graph_explorer.exchange.imports import json_stream
from graph_explorer.exchange.imports.input_file import input_file


def read(tmp_path, text):
    (tmp_path / "a.json").write_text(text, encoding="utf-8")
    with input_file(tmp_path / "a.json") as file:
        stream = json_stream.JsonStream(file)
        assert next(stream.events)[0] == "start_array"
        items = list(stream.items())
        assert list(stream.events) == []
        return items


@pytest.mark.parametrize("chunk", [1, 7, 1 << 20])
def test_values_are_those_of_the_standard_parser_wherever_a_chunk_ends(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    values = [
        {"a": [1.0, 0.1, 1e300, 10**30, None, True]},
        "Muñoz 😀😀 \\ud800 \x00",
        *(" " * n + "😀" for n in range(20)),
    ]
    for ensure_ascii in (True, False):
        found = [value for _, value in read(tmp_path, json.dumps(values, ensure_ascii=ensure_ascii))]
        assert repr(found) == repr(values)


def test_an_item_is_cited_by_its_first_line(tmp_path):
    assert read(tmp_path, '\ufeff[\r\n{\r\n"a": 1\r\n},\r\n\r\n{"b":\r\n2}]') == [(2, {"a": 1}), (6, {"b": 2})]


def test_half_of_a_surrogate_pair_costs_one_character(tmp_path):
    assert read(tmp_path, r'[{"name": "a\udc80b\ud83d\u00e9c\ud83dd"}]') == [(1, {"name": "a?b?éc?d"})]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"a": 1},\n{"a": "cut', "line 3: This is not valid JSON: it ends too early"),
        ('[\n{"a": 1}\n{"a": 2}]', "line 3: This is not valid JSON: after array element"),
        ("[\nNaN]", "line 2: This is not valid JSON: invalid char"),
        ("[\n1e999]", "line 2: This is not valid JSON: a number is too large"),
        ("[\n" + "9" * 5000 + "]", "line 2: This is not valid JSON"),
        ("[\n1e99999999999999999999]", "line 2: This is not valid JSON"),
    ],
    ids=range(6),
)
def test_an_error_names_the_line_and_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
