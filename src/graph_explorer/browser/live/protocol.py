"""What the explorer's page and a live browser send to each other."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

Modifier = Literal["Alt", "Control", "ControlOrMeta", "Shift"]
Pixels = Annotated[float, Field(ge=-100_000, le=100_000)]


class LiveModel(BaseModel):
    model_config = ConfigDict(
        defer_build=True,
        hide_input_in_errors=True,
        json_schema_serialization_defaults_required=True,
    )


class KeyInput(LiveModel):
    kind: Literal["key"]
    down: bool
    key: str
    code: str
    key_code: int = Field(ge=0, le=255)
    is_text: bool = Field(description="Whether `key` is a character that the key writes")
    modifiers: list[Modifier]


class TextInput(LiveModel):
    kind: Literal["compose", "text", "paste"] = Field(description="`compose` is text that is not final yet")
    text: str


class MouseInput(LiveModel):
    kind: Literal["move", "press", "release", "wheel"]
    x: Pixels
    y: Pixels
    modifiers: list[Modifier]
    button: Literal["left", "middle"] = "left"
    clicks: int = Field(default=1, ge=1, le=3)
    delta_x: Pixels = 0
    delta_y: Pixels = 0


class ViewSize(LiveModel):
    kind: Literal["resize"]
    width: int = Field(ge=100, le=4000)
    height: int = Field(ge=100, le=4000)


class AddressInput(LiveModel):
    kind: Literal["go"]
    url: str


class TabInput(LiveModel):
    kind: Literal["show_tab", "close_tab"]
    tab: int


class CommandInput(LiveModel):
    kind: Literal["back", "forward", "reload", "capture", "done"]


class ChosenFile(LiveModel):
    name: str
    media_type: str
    data: Base64Bytes


class PromptAnswer(LiveModel):
    kind: Literal["answer"]
    prompt: int
    accepted: bool
    values: list[str] = Field(default=[], description="A text, an option's index, or a user name and a password")
    files: list[ChosenFile] = []


DeviceInput = KeyInput | TextInput | MouseInput
LiveInput = DeviceInput | ViewSize | AddressInput | TabInput | CommandInput | PromptAnswer


class PromptOption(LiveModel):
    label: str
    group: str
    disabled: bool


class LivePrompt(LiveModel):
    """Something that a browser draws outside the page, and so is missing from the page's picture."""

    id: int = 0
    type: Literal["alert", "confirm", "prompt", "beforeunload", "select", "picker", "file", "files", "credentials"]
    site: str = ""
    text: str = Field(default="", description="A dialog's message, or a picker's type of input, such as `date`")
    value: str = ""
    options: list[PromptOption] = []


class LiveTab(LiveModel):
    id: int
    title: str
    url: str


class LiveState(LiveModel):
    kind: Literal["state"] = "state"
    tabs: list[LiveTab]
    shown: int
    can_go_back: bool
    can_go_forward: bool
    loading: bool
    prompt: LivePrompt | None


class LivePicture(LiveModel):
    kind: Literal["picture"] = "picture"
    jpeg: str = Field(description="In base64")
    width: float = Field(description="Of the page, in the pixels that the mouse is given in")


class PageText(LiveModel):
    kind: Literal["copied", "cursor"]
    text: str


BrowserEvent = LiveState | LivePicture | PageText
