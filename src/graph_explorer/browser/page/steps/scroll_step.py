"""The `scroll` step."""

from dataclasses import asdict, dataclass
from typing import Any

from graph_explorer.browser.page.isolated_world import ScriptCall
from graph_explorer.browser.page.limits import MAX_ROWS, MAX_SCREENS
from graph_explorer.browser.page.steps.data_records import DataTally
from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.settle import mark_action, settle
from graph_explorer.messages import joined, message
from graph_explorer.model.requests import PageRequest, Scroll


async def scroll(tab: Tab, step: Scroll, request: PageRequest, clock: StepClock) -> None:
    world = await tab.frame_with(step.pane) if step.pane else tab.top
    if world is None:
        tab.notes.cut_short(message("step.nothing_to_scroll", selector=step.pane))
        return
    direction = 1 if step.direction == "down" else -1
    known = [
        asdict(each) | {"values": sorted(each.values), "direction": direction}
        for each in (request.known if step.until_known else ())
    ]
    start = await world.call("beginScroll", step.pane, request.items, known)
    scrolling = _Scrolling(tab, world.in_this_document(), step, clock, DataTally(request.data), start)
    stopped = await scrolling.to_the_end(direction)
    if not stopped and step == Scroll() and not start["at_top"]:
        stopped = await scrolling.to_the_end(-1)  # a list that opens at its end, as a chat does
    tab.notes.cut_short(stopped)


@dataclass
class _Scrolling:
    tab: Tab
    call: ScriptCall
    step: Scroll
    clock: StepClock
    data: DataTally
    state: Any

    async def to_the_end(self, direction: int) -> str | None:
        """Returns why it stopped before the end."""
        tab, call = self.tab, self.call
        since = 0.0
        for _ in range(MAX_SCREENS):
            if reason := self._reason_to_stop():
                return reason
            before, marked = self.state, await mark_action(tab)
            # At the end of the list, what the last real move began is still to be waited for.
            earlier, since = since or marked, marked
            moved = await call("scrollOnce", direction)
            if moved:
                await call("noteRows")
            settled = await settle(tab, self.clock.deadline, since=since if moved else earlier, between_screens=moved)
            if direction < 0 and await call("keepPlace"):
                await settle(tab, self.clock.deadline, since=since, between_screens=True)
            self.state = await call("noteRows")
            if not moved and self.state == before:
                if settled.only_looks_unfinished:
                    tab.notes.warn(message("step.list_still_loading"))
                    return None
                return settled.unfinished and joined(message("step.at_end_of_list"), settled.unfinished)
            if not self.clock.has_run_out:
                self.clock.advance()
        return message("step.screen_limit", limit=MAX_SCREENS)

    def _reason_to_stop(self) -> str | None:
        state, most = self.state, self.step.max_items
        if state.get("lost"):
            return message("step.pane_replaced")
        self.data.count(self.tab.asked_for)
        if state["known"] or (self.step.until_known and self.data.reached_known):
            return message("step.reached_known")
        if most is not None and self._records() >= most:
            return message("step.reached_max_items", limit=most)
        if state["rows"] >= MAX_ROWS:
            return message("step.row_limit", limit=MAX_ROWS)
        if self.clock.has_run_out:
            return message("step.scroll_out_of_time")
        return None

    def _records(self) -> int:
        """The longest list that the type reads; with none, the rows of the page."""
        counted = max(self.state["items"] or 0, self.data.most)
        return int(counted if counted or self.state["items"] is not None else self.state["rows"])
