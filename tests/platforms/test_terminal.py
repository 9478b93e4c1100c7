"""The terminal on Windows, as far as its behaviour can be simulated."""

import errno
import io
import sys
from types import SimpleNamespace

import pytest

from graph_explorer.cli import echo_chat, main
from graph_explorer.messages import shell


@pytest.mark.parametrize(
    ("word", "on_windows", "elsewhere"),
    [
        ("work", "work", "work"),
        ("https://a.example/?q=1&r=2", '"https://a.example/?q=1&r=2"', "'https://a.example/?q=1&r=2'"),
        ("C:\\Ana's files\\", '"C:\\Ana\'s files\\\\"', "'C:\\Ana'\"'\"'s files\\'"),
        ('$(calc) "x"', '"`$(calc) ""x"""', "'$(calc) \"x\"'"),
        ("", '""', "''"),
    ],
)
def test_a_suggested_command_is_quoted_for_the_systems_shell(monkeypatch, word, on_windows, elsewhere):
    for platform, expected in (("win32", on_windows), ("darwin", elsewhere)):
        monkeypatch.setattr(shell, "sys", SimpleNamespace(platform=platform))
        assert shell.command_line("gx", word) == f"gx {expected}"


def test_errno_22_is_a_closed_pipe_only_when_the_output_gives_it(monkeypatch, tmp_path, capsys):
    invalid = OSError(errno.EINVAL, "Invalid argument")
    assert not main._is_closed_pipe(invalid)

    class ClosedPipe(io.TextIOWrapper):
        def write(self, text):
            raise invalid

    with ClosedPipe((tmp_path / "output").open("wb")) as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        assert main._run(["nodes", "--json"]) == 0
    assert "Invalid argument" not in capsys.readouterr().err


def test_keys_typed_before_an_approval_are_discarded_on_windows(monkeypatch):
    typed = list("y\r")
    monkeypatch.setattr(echo_chat, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(kbhit=lambda: bool(typed), getwch=typed.pop))
    echo_chat._discard_type_ahead()
    assert typed == []
