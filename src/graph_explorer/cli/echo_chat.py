"""Chatting with Echo in a terminal."""

import asyncio
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import aclosing, suppress

from pydantic import Field

from graph_explorer.cli.echo_output import EventPrinter
from graph_explorer.cli.invocation import Invocation
from graph_explorer.cli.terminal import notify
from graph_explorer.echo.events import Approval, Decision, Done, Event, Prompt, TextDelta, ToolProgress, TurnFailure
from graph_explorer.model.errors import InputError
from graph_explorer.operations.views import View

_YES = frozenset({"y", "yes", "s", "si", "sí"})
_EXIT_WORDS = frozenset({"exit", "quit", "salir", "/exit", "/quit"})
_NEEDS_A_PERSON = 3


class EchoAnswer(View):
    conversation: str | None
    answer: str = Field(default="", description="All that Echo said")
    events: list[Event] = Field(default_factory=list)


def chat(cli: Invocation, prompt: str | None, conversation: str | None) -> int:
    """One turn for `prompt`, or else one for each line of standard input."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")  # so that the turn names a wrong encoding
    session = _Chat(cli, conversation)
    is_conversation = prompt is None and sys.stdin.isatty()
    for each in _prompts() if prompt is None else [prompt]:
        try:
            with asyncio.Runner() as runner:
                runner.run(session.turn(each))
        except KeyboardInterrupt:
            session.printer.line(f"Stopped. {session.resume_hint()}")
            if not is_conversation:
                raise
        except InputError as error:
            if not is_conversation:
                raise
            session.printer.line(f"gx: {error}")
    if not session.answer.events and not is_conversation:
        raise InputError('Give Echo a message, as in: gx echo "What do we know about n1?"')
    if cli.as_json:
        print(session.answer.model_dump_json(indent=2))
    return 0 if is_conversation else session.exit_code


class _Chat:
    def __init__(self, cli: Invocation, conversation: str | None) -> None:
        self._cli = cli
        self.printer = EventPrinter(sys.stderr if cli.as_json else sys.stdout, sys.stderr)
        self.answer = EchoAnswer(conversation=conversation)
        self.exit_code = 0

    async def turn(self, prompt: str) -> None:
        from graph_explorer.echo.turn import run_turn

        answers: asyncio.Queue[bool] = asyncio.Queue()
        turn = run_turn(
            self._cli.workspace, prompt, approve=lambda _: answers.get(), conversation=self.answer.conversation
        )
        async with aclosing(turn) as events:
            async for event in events:
                self.printer.print(event)
                self._record(event)
                if isinstance(event, Approval):
                    answers.put_nowait(self._ask())

    def resume_hint(self) -> str:
        id = self.answer.conversation
        return f"Nothing is lost: write again, or run `gx echo --conversation {id}` later." if id else ""

    def _record(self, event: Event) -> None:
        if isinstance(event, TextDelta):
            self.answer.answer += event.text
        elif not isinstance(event, ToolProgress):
            self.answer.events.append(event)
            if self.answer.answer and not isinstance(event, Decision | Done) and not self.answer.answer.endswith("\n"):
                self.answer.answer += "\n"
        if isinstance(event, Prompt):
            self.answer.conversation = event.conversation
        elif isinstance(event, TurnFailure):
            self.exit_code = self.exit_code or 1
            self.printer.line(self.resume_hint())

    def _ask(self) -> bool:
        if not sys.stdin.isatty():
            self.printer.line("  Declined: there is no terminal in which to ask. Run `gx echo --continue` in one.")
            self.exit_code = _NEEDS_A_PERSON
            return False
        _discard_type_ahead()
        return (_read_line("  Allow? [y/N] ") or "").strip().casefold() in _YES


def _discard_type_ahead() -> None:
    """Keys that were pressed before a question appeared must not answer it."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)


def _prompts() -> Iterator[str]:
    if sys.stdin.isatty():
        notify("Write a message. Ctrl+C stops a turn, and `exit` or Ctrl+D leaves.")
        if sys.platform != "win32":  # the Windows console edits lines itself
            with suppress(ImportError):
                import readline  # gives input() the arrow keys, and lines of any length

                readline.parse_and_bind("set enable-bracketed-paste on")  # a pasted list is one message
    while (line := _read_line("you> " if sys.stdin.isatty() else "")) is not None and line.strip() not in _EXIT_WORDS:
        if line.strip():
            yield line.strip()


def _read_line(question: str) -> str | None:
    """Reads a line, or None at the end of the input. Ctrl+C interrupts it at once, even inside the event loop."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        if sys.stdin.isatty() and sys.stdout.isatty():
            return input(question)
        print(question, end="", file=sys.stderr, flush=True)
        return input()
    except EOFError:
        print(end="\n" if question else "", file=sys.stderr)
        return None
    finally:
        signal.signal(signal.SIGINT, handler)
