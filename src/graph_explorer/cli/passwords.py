"""The options that give passwords for encrypted files."""

from typing import Annotated

import typer

Password = Annotated[
    list[str] | None,
    typer.Option("--password", metavar="TEXT", help="A password to try on encrypted files. It is not stored."),
]
AskPassword = Annotated[
    bool, typer.Option("--ask-password", help="Ask for a password, which keeps it out of the shell's history.")
]


def passwords(given: list[str] | None, ask: bool) -> list[str]:
    return [*(given or ()), *([typer.prompt("Password", hide_input=True, err=True)] if ask else ())]
