"""Conversations, one JSON file each in the project's `conversations` folder."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from filelock import FileLock, Timeout
from pydantic import Field, ValidationError

from graph_explorer.echo.events import Approval, Event, Prompt, TextDelta, ToolProgress, ToolResult, TurnFailure
from graph_explorer.home.atomic import write_atomically
from graph_explorer.messages import message
from graph_explorer.messages.coded import from_json, to_json
from graph_explorer.model.clock import now
from graph_explorer.model.errors import InputError
from graph_explorer.operations.message_views import Text, ViewWithMessages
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


class ConversationList(ViewWithMessages):
    conversations: list[ConversationSummary]
    warnings: list[Text]


class Transcript(ConversationSummary):
    events: list[Event] = Field(default_factory=list)


class Conversation(Transcript):
    format: Literal[1] = 1
    approved: list[str] = Field(default_factory=list, description="The approvals that last for the whole conversation")
    messages: list[Any] = Field(default_factory=list, description="What the model is sent, as pydantic-ai stores it")
    codes: list[Any] = Field(default_factory=list, description="The events' messages in order, with their codes")

    @property
    def prompts(self) -> list[str]:
        return [event.text for event in self.events if isinstance(event, Prompt)]

    def message_fields(self) -> Iterator[tuple[View, str]]:
        """Each object and attribute that holds a message. JSON keeps only its text, so `codes` stores the rest."""
        for event in self.events:
            if isinstance(event, Approval):
                yield from ((concern, "message") for concern in event.concerns)
            elif isinstance(event, TurnFailure | ToolResult):
                yield event, "summary" if isinstance(event, ToolResult) else "message"

    def record(self, event: Event) -> None:
        if isinstance(event, TextDelta) and self.events and isinstance(last := self.events[-1], TextDelta):
            self.events[-1] = TextDelta(text=last.text + event.text)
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
    stored = _read(workspace, id)
    return Transcript(**{name: getattr(stored, name) for name in Transcript.model_fields})


@contextmanager
def locked(workspace: Workspace, id: str | None, prompt: str) -> Iterator[Conversation]:
    """Opens a conversation, or starts one, and keeps other processes from taking a turn in it."""
    workspace.store  # noqa: B018 - a new project is laid out as it opens
    stored = _new(workspace, prompt) if id is None else _read(workspace, id)
    lock = FileLock(_folder(workspace) / f"{stored.id}.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError(message("echo.busy", conversation=id)) from None
    try:
        yield stored if id is None else _read(workspace, id)
    finally:
        lock.release()


def save(workspace: Workspace, conversation: Conversation) -> None:
    conversation.updated_at = now()
    conversation.codes = to_json([getattr(*each) for each in conversation.message_fields()])
    write_atomically(_folder(workspace) / f"{conversation.id}.json", conversation.model_dump_json().encode())


def _folder(workspace: Workspace) -> Path:
    return workspace.folder / "conversations"


def _files(workspace: Workspace) -> list[Path]:
    return [file for file in _folder(workspace).glob("c*.json") if _ID.fullmatch(file.stem)]


def _read(workspace: Workspace, id: str) -> Conversation:
    file = _folder(workspace) / f"{id}.json"
    if not _ID.fullmatch(id) or not file.is_file():
        raise InputError(message("echo.unknown_conversation", conversation=id))
    try:
        stored = Conversation.model_validate_json(file.read_bytes().decode("utf-8-sig"))
    except (ValidationError, UnicodeDecodeError) as error:
        raise InputError(damaged(workspace, id)) from error
    for (holder, name), text in zip(stored.message_fields(), from_json(stored.codes), strict=False):
        setattr(holder, name, text)
    stored.id = id  # a copy under another name is a conversation of its own
    return stored


def damaged(workspace: Workspace, id: str) -> str:
    return message("echo.damaged_conversation", file=_folder(workspace) / f"{id}.json")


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
