"""The boxes that a page opens with alert(), confirm() and prompt(), and that nobody is there to answer."""

import time
from contextlib import suppress

from playwright.async_api import Dialog, Error

from graph_explorer.browser.page.limits import GRACE_S
from graph_explorer.browser.page.tab import Tab

_QUOTED_CHARACTERS = 200


class Dialogs:
    """Dismisses each one, since OK might agree to terms or delete something, and tells the person about it."""

    def __init__(self, tab: Tab) -> None:
        self._notes = tab.notes
        self.declined: str | None = None  # a sentence about the first question
        self._count, self._last, self._last_at = 0, "", 0.0
        tab.on("dialog", self._dismiss)

    @property
    def endless(self) -> str | None:
        """The rest of a sentence that starts with the address, if the page is still opening them."""
        if self._count > 2 and time.monotonic() - self._last_at < 3 * GRACE_S:
            return f"opens {self._last} again each time that it is dismissed ({self._count:,} times so far)"
        return None

    async def _dismiss(self, dialog: Dialog) -> None:
        if dialog.type != "beforeunload":
            self._note(dialog)
        with suppress(Error):  # the tab was closed
            await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())

    def _note(self, dialog: Dialog) -> None:
        self._count, self._last_at = self._count + 1, time.monotonic()
        self._last = f"the {dialog.type}() dialog {dialog.message[:_QUOTED_CHARACTERS]!r}"
        if dialog.type != "alert" and self.declined is None:
            self.declined = f"The page opened {self._last}, which was dismissed with Cancel."
            self._notes.cut_short(f"{self.declined} To answer it yourself, capture the page with `gx browse`.")
        elif self._count == 1:
            self._notes.warn(f"The page opened {self._last}, which was dismissed.")
