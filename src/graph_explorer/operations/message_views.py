"""Messages inside results. They are worded for the `Audience` that is given as the context of a dump."""

from typing import Annotated, Any

from pydantic import Field, PlainSerializer, SerializationInfo, WrapValidator, computed_field

from graph_explorer.messages import Audience, Message, worded
from graph_explorer.messages.coded import MessagePart, parts_of
from graph_explorer.messages.templates import entry
from graph_explorer.operations.views import View


def _worded(text: str, info: SerializationInfo) -> str:
    return worded(text, info.context) if isinstance(info.context, Audience) else text


_KEEPS_CODE = WrapValidator(lambda value, check: value if isinstance(value, Message) else check(value))
Text = Annotated[str, _KEEPS_CODE, PlainSerializer(_worded, return_type=str)]


class CodedMessage(View):
    field: str = Field(description="The field of the result that holds it as text, such as `message` or `warnings`")
    code: str = Field(description="It stays the same in later releases, while the wording can change")
    params: dict[str, Any]
    text: Text
    action: str | None = Field(description="A next step that a front end can offer, such as `resume` or `log_in`")
    label: Text | None = Field(description="The words on a button for the action")


class ViewWithMessages(View):
    """A result whose fields of the type `Text` are also listed with their codes."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def messages(self) -> list[CodedMessage]:
        return [
            coded
            for name, value in self
            for text in (value if isinstance(value, list) else [value])
            if isinstance(text, Message)
            or (name in ("error", "message", "warnings", "notices") and isinstance(text, str))
            for coded in coded_messages(name, text)
        ]


class Refusal(ViewWithMessages):
    """What a command or a route answers when it fails."""

    error: Text


def coded_messages(field: str, text: str) -> list[CodedMessage]:
    return [
        CodedMessage(
            field=field,
            code=part.code,
            params=part.params,
            text=Message([part]),
            action=part.action,
            label=_label(part),
        )
        for part in parts_of(text)
    ]


def _label(part: MessagePart) -> str | None:
    has_button = part.action and "en" in entry(f"action.{part.action}")
    return Message([MessagePart(f"action.{part.action}", part.params)]) if has_button else None
