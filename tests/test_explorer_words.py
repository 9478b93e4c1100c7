"""Finds what would reach the explorer's screens in English only, or as something to type in a terminal."""

import ast
import re
from pathlib import Path

from graph_explorer.mcp.tools import TOOLS
from graph_explorer.messages import Message
from graph_explorer.messages.templates import CATALOGUE, entry
from graph_explorer.recipes.types_file import load_types
from graph_explorer.runs.catalogue import all_enrichers, declared_settings
from tests.test_messages import CODES, SOURCES

UI = Path(__file__).parents[1] / "ui" / "src"
TERMINAL = re.compile(r"\bgx [a-z]|\bGX_[A-Z]|(?<![\w-])--[a-z]|`-p |\{(variable|command|install)\}")
# These report a mistake in a variable or in config.toml, which the person can correct only there.
ABOUT_A_VARIABLE = {"browser.bad_setting", "setting.invalid"}


def missing_from(file, names):
    """The names that are not keys of a table in this file of the explorer."""
    source = (UI / file).read_text("utf-8")
    return sorted(set(names) - {a or b for a, b in re.findall(r'(?m)^ *(\w+): |\[\s*"(\w+)",', source)})


def calls_of(*names):
    for file, tree in SOURCES.items():
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", getattr(call.func, "attr", "")) in names:
                yield file, call


def test_no_message_or_label_tells_the_reader_to_use_a_terminal():
    texts = {code: entry(code).get("en", "") + entry(code).get("es", "") for code in CODES}
    texts |= {file.name: file.read_text("utf-8") for file in (UI / "words").rglob("*.ts")}
    assert {name for name, text in texts.items() if TERMINAL.search(text)} == ABOUT_A_VARIABLE


def test_no_error_or_warning_bypasses_the_catalogue():
    """The command line speaks only English, and a tool's complaint about its arguments is written for the model."""
    found = [
        f"{file.name}:{call.lineno}"
        for file, call in calls_of("GxError", "InputError", "TaskError", "warn", "cut_short", "notify")
        if not {"cli", "mcp"} & set(file.parts[-3:-1])
        for text in call.args
        if isinstance(text, ast.Constant | ast.JoinedStr) and re.search("[a-z] [a-z]", ast.unparse(text))
    ]
    assert found == []


def test_every_enricher_param_setting_and_tool_has_words_in_both_languages():
    enrichers = all_enrichers()[0]
    params = [each for one in enrichers for each in one.params.model_json_schema().get("properties", {}).items()]
    names = [each.id for each in enrichers] + [name for name, _ in params]
    names += [choice for _, schema in params for choice in schema.get("enum", ())]
    names += [file.stem for file in CATALOGUE.parents[1].glob("runs/playbooks/shipped/*.yaml")]
    assert missing_from("words/enrichers.ts", names) == []
    assert missing_from("echo/toolNames.ts", TOOLS) == []
    assert [name for name, each in declared_settings()[0].items() if not isinstance(each.description, Message)] == []


def test_every_built_in_type_field_and_relation_has_a_spanish_name():
    types = list(load_types(b"", "types.yaml"))
    written = [call.args[1:2] for _, call in calls_of("Link")] + [call.args[:1] for _, call in calls_of("linked")]
    relations = [each.value for given in written for each in given if isinstance(each, ast.Constant)]
    assert len(relations) > 20
    assert missing_from("words/names.ts", [each.name for each in types]) == []
    assert missing_from("words/spanishNames.ts", relations + [name for each in types for name in each.fields]) == []
