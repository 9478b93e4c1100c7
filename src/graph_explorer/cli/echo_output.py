"""Echo's events in a terminal: its words on standard output, and what it does on standard error."""

import json
import shutil
import sys
from typing import TextIO

from graph_explorer.cli.terminal import brief, printable
from graph_explorer.echo import events
from graph_explorer.echo.conversations import Transcript

_ARGUMENT_CHARS = 400


class EventPrinter:
    def __init__(self, words: TextIO, actions: TextIO) -> None:
        self._words, self._actions = words, actions
        self._mid_line = False
        self._progress = ""  # what the next line will overwrite

    def print(self, event: events.Event) -> None:
        match event:
            case events.TextDelta(text=text):
                print(printable(text.replace("\r", "")), end="", file=self._words, flush=True)
                self._mid_line = not text.endswith("\n")
            case events.ToolCallStarted(name=name, arguments=arguments):
                self.line(f"→ {name} {brief(json.dumps(arguments, ensure_ascii=False), _ARGUMENT_CHARS)}")
            case events.ToolProgress(message=message) if self._actions.isatty():
                self.end_line()
                self._progress = brief(printable(message), shutil.get_terminal_size().columns - 5)
                print(f"  … {self._progress}", end="\r", file=self._actions, flush=True)
            case events.ToolProgress(message=message):
                self.line(f"  … {message}")
            case events.ToolResult(ok=ok, summary=summary):
                self.line(f"  {'←' if ok else '✗'} {summary}")
            case events.Approval(concerns=concerns):
                self.line("  Echo needs your approval to:")
                for concern in concerns:
                    self.line(f"  • {concern.message}")
            case events.Citations(nodes=nodes):
                for node in nodes:
                    label = brief(node.label) if node.exists else "does not exist in this project: do not rely on it"
                    self.line(f"  {'' if node.exists else 'Warning: '}[{node.id}] {label}", self._words)
            case events.TurnFailure(message=message):
                self.line(f"gx: {message}")
            case events.Done():
                self.end_line()

    def line(self, text: str, stream: TextIO | None = None) -> None:
        """One line whatever `text` holds, so that a page or a model cannot forge a question."""
        self.end_line()
        print(printable(text).replace("\n", "\\n"), file=stream or self._actions, flush=True)

    def end_line(self) -> None:
        if self._progress:
            print(" " * (len(self._progress) + 4), end="\r", file=self._actions, flush=True)
            self._progress = ""
        if self._mid_line:
            print(file=self._words, flush=True)
            self._mid_line = False


def print_transcript(transcript: Transcript) -> None:
    printer = EventPrinter(sys.stdout, sys.stdout)
    for event in transcript.events:
        if isinstance(event, events.Prompt):
            for line in event.text.splitlines():
                printer.line(f"you> {line}")
        elif isinstance(event, events.Decision):
            printer.line("  Approved." if event.approved else "  Declined.")
        else:
            printer.print(event)
    printer.end_line()
