"""The keyboard and mouse of one tab. Playwright's errors quote what was typed, so callers drop them unread."""

from contextlib import suppress

from playwright.async_api import CDPSession, Error, Page

from graph_explorer.browser.live.protocol import DeviceInput, KeyInput, Modifier, MouseInput, TextInput
from graph_explorer.browser.page.frame_script import ScriptFrame

_MODIFIER_KEYS = ("Alt", "AltGraph", "Control", "Meta", "Shift")
_SHIFT_BIT = 8


class Devices:
    def __init__(self, page: Page, session: CDPSession) -> None:
        self._page, self._session = page, session
        self._held: set[Modifier] = set()
        self._pointer: tuple[float, float] | None = None
        self.focused: ScriptFrame | None = None

    async def apply(self, given: DeviceInput) -> None:
        if isinstance(given, TextInput):
            await self._write(given)
        else:
            await self._hold(set(given.modifiers))
            await (self._press(given) if isinstance(given, KeyInput) else self._point(given))

    async def _hold(self, modifiers: set[Modifier]) -> None:
        """Every input says which are down, so none sticks when its release went to another window."""
        held, self._held = self._held, modifiers
        for key in held - modifiers:
            await self._page.keyboard.up(key)
        for key in modifiers - held:
            await self._page.keyboard.down(key)

    async def _press(self, given: KeyInput) -> None:
        if given.is_text:  # Playwright knows only the US layout, and would send no key events for other letters
            event = {"key": given.key, "code": given.code, "windowsVirtualKeyCode": given.key_code}
            event["modifiers"] = _SHIFT_BIT if "Shift" in given.modifiers else 0
            event |= {"type": "keyDown", "text": given.key} if given.down else {"type": "keyUp"}
            await self._session.send("Input.dispatchKeyEvent", event)
        elif given.key not in _MODIFIER_KEYS:
            key = given.key if given.key.isascii() else given.code  # Ctrl+Ф is Ctrl+A
            await (self._page.keyboard.down(key) if given.down else self._page.keyboard.up(key))

    async def _write(self, given: TextInput) -> None:
        if given.kind == "compose":
            end = len(given.text.encode("utf-16-le")) // 2
            composition = {"text": given.text, "selectionStart": end, "selectionEnd": end}
            await self._session.send("Input.imeSetComposition", composition)
            return
        if given.kind == "paste" and self.focused is not None:
            with suppress(Error):  # that document has gone
                if await self.focused.call("offerPaste", given.text):
                    return
        await self._page.keyboard.insert_text(given.text)

    async def _point(self, given: MouseInput) -> None:
        mouse = self._page.mouse
        if self._pointer != (given.x, given.y):
            self._pointer = given.x, given.y
            await mouse.move(given.x, given.y)
        if given.kind == "press":
            await mouse.down(button=given.button, click_count=given.clicks)
        elif given.kind == "release":
            await mouse.up(button=given.button, click_count=given.clicks)
        elif given.kind == "wheel":
            await mouse.wheel(given.delta_x, given.delta_y)
