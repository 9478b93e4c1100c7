"""What programs and plug-ins can rely on."""

import ast
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
import typer

import graph_explorer
from graph_explorer import Project, enrichers, parsers, results
from graph_explorer.cli.main import build_app

# These start a server, a worker, a chat or a tour. `Project(path)` does what `init` does.
WITHOUT_A_METHOD = {"demo", "echo", "init", "mcp", "serve", "worker"}
NAMED_OTHERWISE = {
    "engines check": "check_engines",
    "import": "import_file",
    "path": "find_path",
    "playbook list": "playbooks",
    "playbook run": "playbook",
    "settings check": "check_setting",
    "settings list": "settings",
    "settings set": "set_setting",
    "settings unset": "unset_setting",
    "types add": "add_type",
    "types list": "types",
    "types repair": "repair_type",
    "types try": "try_type",
    "types update": "update_types",
}


def commands(group, prefix=""):
    for name, command in group.commands.items():
        yield from commands(command, f"{name} ") if hasattr(command, "commands") else [prefix + name]


def test_project_has_a_method_for_each_command():
    names = commands(typer.main.get_command(build_app()))
    methods = {name: getattr(Project, NAMED_OTHERWISE.get(name, name.replace(" ", "_")), None) for name in names}
    assert {name for name, method in methods.items() if not callable(method)} == WITHOUT_A_METHOD


def test_the_doctor_and_the_starter_types_answer_in_python(project):
    assert "linkedin" in project.starter_types().model_dump_json()
    assert "browser" in [check.name for check in project.doctor().checks]


def test_built_in_enrichers_import_only_public_names():
    allowed = {"graph_explorer": {*graph_explorer.__all__, "parsers"}, "graph_explorer.parsers": set(parsers.__all__)}
    private = []
    for file in Path(enrichers.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                module = getattr(node, "module", alias.name)
                is_ours = module.startswith("graph_explorer") and not module.startswith("graph_explorer.enrichers.")
                if is_ours and alias.name not in allowed.get(module, ()):
                    private.append(f"{file.name}: {module}.{alias.name}")
    assert private == []


@pytest.mark.parametrize("module", [graph_explorer, parsers, results])
def test_every_public_name_loads(module):
    assert all(getattr(module, name) is not None for name in module.__all__)


def test_the_result_of_every_method_is_exported():
    returned = {get_type_hints(each)["return"] for each in vars(Project).values() if hasattr(each, "__wrapped__")}
    assert {one.__name__ for each in returned for one in get_args(each) or [each]} <= set(results.__all__) and len(
        returned
    ) > 20
