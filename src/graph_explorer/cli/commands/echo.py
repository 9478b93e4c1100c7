"""`gx echo`."""

from typing import TYPE_CHECKING, Annotated

import typer

from graph_explorer.cli.invocation import Invocation, command
from graph_explorer.cli.terminal import notify, say, table, warn
from graph_explorer.model.errors import InputError

if TYPE_CHECKING:
    from graph_explorer.echo.conversations import ConversationList

app = typer.Typer()


@command(app, "echo")
def echo(
    cli: Invocation,
    prompt: Annotated[list[str] | None, typer.Argument(metavar="[PROMPT]", help="With none, a conversation.")] = None,
    latest: Annotated[bool, typer.Option("--continue", "-c", help="Go on with the latest conversation.")] = False,
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="Go on with this conversation.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the project's conversations.")] = False,
    show: Annotated[str | None, typer.Option(metavar="ID", help="Print a conversation.")] = None,
) -> int:
    """Talk to Echo, the assistant, which works on the graph with the model that GX_MODEL names."""
    from graph_explorer.cli.echo_chat import chat
    from graph_explorer.cli.echo_output import print_transcript
    from graph_explorer.echo.conversations import list_conversations, read_conversation
    from graph_explorer.net.llm.model_choice import choose_model

    if listing:
        cli.show(list_conversations(cli.workspace), _print_list)
        return 0
    if show is not None:
        cli.show(read_conversation(cli.workspace, show), print_transcript)
        return 0
    choice = choose_model(cli.workspace.home.settings)
    if conversation is not None:
        read_conversation(cli.workspace, conversation)
    elif latest:
        conversation = next((each.id for each in list_conversations(cli.workspace).conversations), None)
        if conversation is None:
            raise InputError("This project has no conversation to continue. `gx echo` starts one.")
    notify(f"Echo on {choice}, in {cli.workspace.folder}")
    return chat(cli, " ".join(prompt) if prompt else None, conversation)


def _print_list(listed: "ConversationList") -> None:
    warn(listed.warnings)
    if not listed.conversations:
        say("This project has no conversation yet. `gx echo` starts one.")
        return
    table(("Id", "Last turn", "First message"), ((c.id, c.updated_at[:16], c.title) for c in listed.conversations))
