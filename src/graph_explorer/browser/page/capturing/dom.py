"""The `dom` capture: the page and its frames as one document."""

from contextlib import suppress
from dataclasses import dataclass
from html import escape

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.isolated_world import IsolatedWorld
from graph_explorer.browser.page.limits import MAX_DOM_CHARACTERS, MAX_FRAME_DEPTH, MAX_FRAMES, MAX_NESTING
from graph_explorer.browser.page.tab import Tab
from graph_explorer.messages import message
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


@dataclass(frozen=True)
class Dom:
    html: str
    url: str
    base: str  # what its links are relative to
    encoding: str  # that the browser read it in


async def read_dom(tab: Tab, *, by_hand: bool = False) -> Dom:
    """`by_hand` leaves out whatever a person may have typed."""
    return await _DomReader(tab, by_hand).document(tab.top, 0)


@dataclass
class _DomReader:
    tab: Tab
    by_hand: bool
    frames: int = 0
    characters: int = 0

    async def document(self, world: IsolatedWorld, depth: int) -> Dom:
        with suppress(DocumentGoneError):
            await world.open_closed_roots()
        written = await world.call("serialise", self.by_hand)
        self.characters += len(written.get("html", ""))
        if written.get("too_large") or self.characters > MAX_DOM_CHARACTERS:
            raise TaskError(Outcome.REFUSED, message("page.grew_too_large", limit=MAX_DOM_CHARACTERS >> 20))
        if written["too_deep"]:
            self.tab.notes.cut_short(message("page.too_deep", limit=MAX_NESTING))
        pieces = written["html"].split(world.frame_mark)
        for index in range(1, len(pieces), 2):
            number, _, hidden_mark = pieces[index].partition(" ")
            pieces[index] = await self._frame(world, int(number), hidden_mark, depth + 1)
        return Dom("".join(pieces), written["url"], written["base"], written["encoding"])

    async def _frame(self, parent: IsolatedWorld, number: int, hidden_mark: str, depth: int) -> str:
        tab = self.tab
        self.frames += 1
        if self.frames > MAX_FRAMES or depth > MAX_FRAME_DEPTH:
            tab.notes.cut_short(message("page.frame_limit", limit=MAX_FRAMES, depth=MAX_FRAME_DEPTH))
            return ""
        with suppress(DocumentGoneError):
            world = await parent.child(number)
            for _ in range(2):  # it may have moved on to another document since it was last looked at
                if world.frame_id in tab.silent_frames:
                    break
                async with tab.skipping_if_gone(world):
                    inner = await self.document(world, depth)
                    if not inner.url.startswith("chrome-"):
                        base = "" if inner.base == inner.url else f' data-base="{escape(inner.base)}"'
                        attributes = f'data-url="{escape(inner.url)}"{base} {hidden_mark}'.rstrip()
                        return f"<gx-frame {attributes}>{inner.html}</gx-frame>"
            if not hidden_mark:
                report = tab.notes.cut_short if world.frame_id in tab.silent_frames else tab.notes.warn
                report(message("page.frame_unreadable"))
        return ""
