import re

import typer

from graph_explorer.cli.help_groups import COMMAND_GROUPS
from graph_explorer.cli.main import build_app


def test_the_help_lists_every_command_once_under_the_heading_of_its_task(gx):
    commands = typer.main.get_command(build_app()).commands
    grouped = " ".join(COMMAND_GROUPS.values()).split()
    assert set(commands) - set(grouped) == set(), "Add these to cli/help_groups.py"

    text = gx("--help").stdout
    assert re.findall(r"(?m)^(\w[\w ]+):$", text) == ["Options", *COMMAND_GROUPS]
    assert sorted(re.findall(r"(?m)^  ([a-z]+)  ", text.partition("Options:")[2])) == sorted(commands)
