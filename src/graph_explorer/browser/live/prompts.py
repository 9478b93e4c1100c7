"""The dialogs, lists and pickers that wait for the person's answer in a live view."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import count
from typing import Any, cast

from playwright.async_api import CDPSession, Dialog, FileChooser, FilePayload, Page

from graph_explorer.browser.finishing import quietly
from graph_explorer.browser.live.protocol import LivePrompt, PromptAnswer
from graph_explorer.browser.page.frame_script import ScriptFrame
from graph_explorer.home.profile_state import host_of

_Reply = Callable[[PromptAnswer], Awaitable[object]]
_LONGEST_TEXT = 5000


@dataclass(frozen=True)
class _Waiting:
    prompt: LivePrompt
    page: Page
    reply: _Reply


class Prompts:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._waiting: dict[int, _Waiting] = {}
        self._ids = count(1)

    @property
    def oldest(self) -> LivePrompt | None:
        return next((each.prompt for each in self._waiting.values()), None)

    async def answer(self, answer: PromptAnswer) -> None:
        if waiting := self._waiting.pop(answer.prompt, None):
            self._on_change()
            await quietly(waiting.reply(answer))

    async def dismiss(self, page: Page | None = None) -> None:
        """Declines all that one tab asks, or that any does."""
        for id in [id for id, each in self._waiting.items() if page in (None, each.page)]:
            await self.answer(PromptAnswer(kind="answer", prompt=id, accepted=False))

    def ask_dialog(self, dialog: Dialog) -> None:
        def reply(answer: PromptAnswer) -> Awaitable[None]:
            return dialog.accept("".join(answer.values)) if answer.accepted else dialog.dismiss()

        if dialog.page is not None:
            text, value = readable(dialog.message[:_LONGEST_TEXT]), readable(dialog.default_value)
            self._ask(dialog.page, LivePrompt(type=cast(Any, dialog.type), text=text, value=value), reply)

    def ask_choice(self, frame: ScriptFrame, prompt: LivePrompt) -> None:
        async def reply(answer: PromptAnswer) -> None:
            if answer.accepted:
                await frame.call("choose", answer.values[0])

        # A double click asks twice, and the script remembers only its latest element.
        self._waiting = {id: each for id, each in self._waiting.items() if each.prompt.type not in ("select", "picker")}
        self._ask(frame.page, prompt, reply)

    def ask_files(self, chooser: FileChooser) -> None:
        async def reply(answer: PromptAnswer) -> None:
            if answer.accepted:
                files = [FilePayload(name=f.name, mimeType=f.media_type, buffer=f.data) for f in answer.files]
                await chooser.set_files(files)

        self._ask(chooser.page, LivePrompt(type="files" if chooser.is_multiple() else "file"), reply)

    async def watch_authentication(self, page: Page, session: CDPSession) -> None:
        """Chromium reports an HTTP password prompt only for requests that it first pauses."""

        async def let_through(event: dict[str, Any]) -> None:
            await quietly(session.send("Fetch.continueRequest", {"requestId": event["requestId"]}))

        def ask(event: dict[str, Any]) -> None:
            async def reply(answer: PromptAnswer) -> None:
                given = dict(zip(("username", "password"), answer.values, strict=False))
                response = {"response": "ProvideCredentials" if answer.accepted else "CancelAuth", **given}
                await session.send(
                    "Fetch.continueWithAuth", {"requestId": event["requestId"], "authChallengeResponse": response}
                )

            self._ask(page, LivePrompt(type="credentials", site=event["authChallenge"]["origin"]), reply)

        session.on("Fetch.requestPaused", let_through)
        session.on("Fetch.authRequired", ask)
        await session.send("Fetch.enable", {"handleAuthRequests": True, "patterns": [{"resourceType": "Document"}]})

    def _ask(self, page: Page, prompt: LivePrompt, reply: _Reply) -> None:
        prompt.id, prompt.site = next(self._ids), prompt.site or host_of(page.url)
        self._waiting[prompt.id] = _Waiting(prompt, page, reply)
        self._on_change()


def readable(text: str) -> str:
    """A page's text can hold half a character, which JSON in UTF-8 cannot."""
    return text.encode(errors="replace").decode()
