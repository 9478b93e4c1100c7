"""Conversations, one JSON file each in the project's `conversations` folder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from filelock import FileLock, Timeout
from pydantic import Field, ValidationError

from graph_explorer.echo.events import Event, Prompt, Text, ToolProgress
from graph_explorer.home.atomic import write_atomically
from graph_explorer.model.clock import now
from graph_explorer.model.errors import InputError
from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

_ID = re.compile(r"c[0-9]{1,18}")
_TITLE_CHARS = 80


class ConversationSummary(View):
    id: str
    title: str
    started_at: str
    updated_at: str


class ConversationList(View):
    conversations: list[ConversationSummary]
    warnings: list[str]


class Transcript(ConversationSummary):
    events: list[Event] = Field(default_factory=list)


class Conversation(Transcript):
    format: Literal[1] = 1
    approved: list[str] = Field(default_factory=list, description="The approvals that hold for all of it")
    messages: list[Any] = Field(default_factory=list, description="What the model is sent, as pydantic-ai stores it")

    @property
    def prompts(self) -> list[str]:
        return [event.text for event in self.events if isinstance(event, Prompt)]

    def record(self, event: Event) -> None:
        if isinstance(event, Text) and self.events and isinstance(last := self.events[-1], Text):
            self.events[-1] = Text(text=last.text + event.text)
        elif not isinstance(event, ToolProgress):
            self.events.append(event)


@operation(Effect.READ)
def list_conversations(workspace: Workspace, /) -> ConversationList:
    """Lists the project's conversations with Echo, the latest first."""
    listed, warnings = [], []
    for file in _files(workspace):
        try:
            listed.append(ConversationSummary.model_validate(_read(workspace, file.stem), from_attributes=True))
        except InputError as error:
            warnings.append(str(error))
    listed.sort(key=lambda each: (each.updated_at, int(each.id[1:])), reverse=True)
    return ConversationList(conversations=listed, warnings=warnings)


@operation(Effect.READ)
def read_conversation(
    workspace: Workspace, /, id: Annotated[str, Field(description="A conversation's id, such as c3")]
) -> Transcript:
    """Everything that was said and done in one conversation."""
    held = _read(workspace, id)
    return Transcript(**{name: getattr(held, name) for name in Transcript.model_fields})


@contextmanager
def holding(workspace: Workspace, id: str | None, prompt: str) -> Iterator[Conversation]:
    """A conversation, or a new one, in which no other process can take a turn meanwhile."""
    workspace.store  # noqa: B018 - a new project is laid out as it opens
    held = _new(workspace, prompt) if id is None else _read(workspace, id)
    lock = FileLock(_folder(workspace) / f"{held.id}.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(f"Echo is still answering in {id}. Wait for it, or start another conversation.") from None
    try:
        yield held if id is None else _read(workspace, id)
    finally:
        lock.release()


def save(workspace: Workspace, conversation: Conversation) -> None:
    conversation.updated_at = now()
    write_atomically(_folder(workspace) / f"{conversation.id}.json", conversation.model_dump_json().encode())


def _folder(workspace: Workspace) -> Path:
    return workspace.folder / "conversations"


def _files(workspace: Workspace) -> list[Path]:
    return [file for file in _folder(workspace).glob("c*.json") if _ID.fullmatch(file.stem)]


def _read(workspace: Workspace, id: str) -> Conversation:
    file = _folder(workspace) / f"{id}.json"
    if not _ID.fullmatch(id) or not file.is_file():
        raise InputError(f"There is no conversation {id!r} in this project. `gx echo --list` lists them.")
    try:
        held = Conversation.model_validate_json(file.read_bytes().decode("utf-8-sig"))
    except (ValidationError, UnicodeDecodeError) as error:
        raise InputError(damaged(workspace, id)) from error
    held.id = id  # a copy under another name is a conversation of its own
    return held


def damaged(workspace: Workspace, id: str) -> str:
    file = _folder(workspace) / f"{id}.json"
    return f"{file} is damaged, or from a newer version. It was left as it is: start a new conversation."


def _new(workspace: Workspace, prompt: str) -> Conversation:
    """The counter keeps the id of a deleted conversation from being used again."""
    counter = _folder(workspace) / "last"
    counter.parent.mkdir(exist_ok=True)
    with FileLock(counter.with_suffix(".lock")):
        taken = [int(file.stem[1:]) for file in _files(workspace)]
        with suppress(FileNotFoundError, ValueError):
            taken.append(int(counter.read_bytes()))
        number = max(taken, default=0) + 1
        write_atomically(counter, str(number).encode())
    return Conversation(id=f"c{number}", title=" ".join(prompt.split())[:_TITLE_CHARS], started_at=now(), updated_at="")
