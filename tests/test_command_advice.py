"""Only the command line and the catalogue name commands, so that each front end can give its own advice."""

import ast
import re

import typer

from graph_explorer.cli.main import build_app
from tests.test_messages import SOURCES


def strings_in(tree):
    """All but docstrings, which no user sees as a message."""
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings)
    return (node for node in constants if isinstance(node.value, str))


def test_no_string_outside_the_command_line_holds_a_command():
    command = re.compile(rf"\bgx ({'|'.join(typer.main.get_command(build_app()).commands)})\b|`gx $")
    found = [
        f"{file.parent.name}/{file.name}:{node.lineno}"
        for file, tree in SOURCES.items()
        if "cli" not in file.parts[-3:]
        for node in strings_in(tree)
        if command.search(node.value)
    ]
    assert found == []
