"""The boxes that a page opens with alert(), confirm() and prompt(), and that nobody is there to answer."""

import time
from contextlib import suppress

from playwright.async_api import Dialog, Error

from graph_explorer.browser.page.limits import GRACE_S
from graph_explorer.browser.page.tab import Tab
from graph_explorer.messages import message

_QUOTED_CHARACTERS = 200


class Dialogs:
    """Dismisses each one, since OK might agree to terms or delete something, and tells the person about it."""

    def __init__(self, tab: Tab) -> None:
        self._notes = tab.notes
        self.declined: str | None = None  # a sentence about the first question
        self._count, self._last, self._last_at = 0, "", 0.0
        tab.on("dialog", self._dismiss)

    def endless(self, url: str) -> str | None:
        """Returns a message if the page is still opening dialogs."""
        if self._count > 2 and time.monotonic() - self._last_at < 3 * GRACE_S:
            return message("dialog.endless", url=url, dialog=self._last, count=self._count)
        return None

    async def _dismiss(self, dialog: Dialog) -> None:
        if dialog.type != "beforeunload":
            self._note(dialog)
        with suppress(Error):  # the tab was closed
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())

    def _note(self, dialog: Dialog) -> None:
        self._count, self._last_at = self._count + 1, time.monotonic()
        self._last = message("dialog.name", kind=dialog.type, text=dialog.message[:_QUOTED_CHARACTERS])
        if dialog.type != "alert" and self.declined is None:
            self.declined = message("dialog.declined", dialog=self._last)
            self._notes.cut_short(self.declined)
        elif self._count == 1:
            self._notes.warn(message("dialog.dismissed", dialog=self._last))
