"""Waiting until a page has finished loading."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.page_state import PageState, Stage, read_page_state
from graph_explorer.browser.page.waiting.traffic import SLOW_ANSWER_S, Role
from graph_explorer.browser.page.waiting.wait_policy import (
    BETWEEN_SCREENS,
    SCRIPTS_AT_WORK,
    WAIT_POLICIES,
    ContentProgress,
    awaited,
)
from graph_explorer.messages import message
from graph_explorer.model.requests import NoteWaiting, ignore_waiting

_LIVE_FEED_S = 15.0  # a page that goes on growing by itself is read after this long
_FEED_GROWTHS = 8  # on a busy machine, a page that grows once may also take that long
_LONGEST_PAUSE_S = 0.5
_TO_DRAW_S = 0.02  # for a page to act on a timer or an answer


@dataclass(frozen=True)
class Settled:
    state: PageState | None  # None when the page never answered
    unfinished: str | None = None
    warning: str | None = None
    only_looks_unfinished: bool = False  # it is called unfinished although nothing is pending and nothing failed


async def settle(
    tab: Tab,
    deadline: float,
    *,
    since: float = 0,
    between_screens: bool = False,
    until_banner: bool = False,
    note_waiting: NoteWaiting = ignore_waiting,
) -> Settled:
    """Returns by `deadline`, on the monotonic clock. `since` is when the click or scroll to wait for was made."""
    started = time.monotonic()
    progress: ContentProgress | None = None
    reason: str | None = message("wait.page_silent")
    searched_at = started
    with suppress(TimeoutError):
        async with asyncio.timeout(deadline - started):
            while True:
                # What the network had delivered by now is what the state can show.
                asked_at, was_loading = time.monotonic(), bool(tab.traffic.waiting_for(Role.CONTENT, since))
                state = await _read_state_when_ready(tab, when_idle=not between_screens)
                now = time.monotonic()
                if progress is None or state.document != progress.last.document:
                    progress = ContentProgress(state, now)
                if progress.note(state, now, now - asked_at):
                    tab.traffic.forget_repeats()
                for timer in state.timers:
                    if timer.only_reports:
                        tab.traffic.note_report(timer.last_asked)
                tab.traffic.note_unawaited(state.unawaited if state.stage >= Stage.GAPS else set())
                tab.traffic.note_awaited(state.awaited)
                if until_banner and state.banner and state.ready != "loading":
                    return Settled(state)
                if state.stage >= Stage.GAPS and not between_screens:
                    await tab.polls.recognise(now - progress.at)
                shows_spinner = state.has_spinner and state.stage <= Stage.LOADING
                policy = BETWEEN_SCREENS if between_screens and not shows_spinner else WAIT_POLICIES[state.stage]
                reason = awaited(progress, tab.traffic, policy, max(asked_at, progress.at), since)
                if reason is None and not (was_loading and tab.traffic.last_answer > asked_at):
                    reason = message("wait.browser_at_work", features=["Web Workers"])
                    if between_screens or not await _has_busy_worker(tab):
                        return _verdict(tab, state, since, between_screens)
                if now - started > _LIVE_FEED_S and _is_live_feed(tab, progress, now):
                    return Settled(state, message("wait.still_growing", seconds=_LIVE_FEED_S))
                if state.stage < Stage.FINISHED and now - searched_at > 0.3 + (searched_at - started):
                    searched_at = now  # what seems to be missing may be in a closed shadow root
                    with suppress(DocumentGoneError):
                        await tab.top.open_closed_roots()
                note_waiting(len(tab.traffic.open) if _only_waits(tab, state, now) else None)
                await _pause_until_next_reading(tab, progress, reason, since, last_took_s=now - asked_at)
    why = message("wait.not_finished", reason=reason or message("wait.still_changing"))
    return Settled(progress.last if progress else None, why)


async def mark_action(tab: Tab) -> float:
    """Call before a click or a scroll, and pass the result to `settle`."""
    tab.traffic.forget_repeats()
    tab.traffic.failures.forget_arrivals()
    with suppress(DocumentGoneError):
        await tab.top.call("forgetFiredTimers", tab.channel)
    return time.monotonic()


async def _pause_until_next_reading(
    tab: Tab, progress: ContentProgress, reason: str | None, since: float, last_took_s: float
) -> None:
    """Reading the page's state is costly, so it is not read while an awaited timer or answer is still to come."""
    pause = 0.04 + last_took_s / 2
    if not tab.traffic.waiting_for(Role.CONTENT, since):
        pause = min(0.25, pause + (time.monotonic() - progress.at) / 8)
        if reason == SCRIPTS_AT_WORK and progress.last.timers:
            pause = max(pause, min(timer.due_in for timer in progress.last.timers) + _TO_DRAW_S)
    await asyncio.sleep(min(pause, _LONGEST_PAUSE_S))
    if tab.traffic.waiting_for(Role.CONTENT, since):
        await tab.traffic.until_answered(since, _LONGEST_PAUSE_S)
        await asyncio.sleep(_TO_DRAW_S)


async def _read_state_when_ready(tab: Tab, *, when_idle: bool) -> PageState:
    while True:
        try:
            return await read_page_state(tab, when_idle=when_idle)
        except DocumentGoneError:
            await asyncio.sleep(0.03)


async def _has_busy_worker(tab: Tab) -> bool:
    """A worker answers no question while it computes."""
    try:
        async with asyncio.timeout(_LONGEST_PAUSE_S):
            await asyncio.gather(*(each.evaluate("0") for each in tab.page.workers), return_exceptions=True)
    except TimeoutError:
        return True
    return False


def _only_waits(tab: Tab, state: PageState, now: float) -> bool:
    """Whether the page has arrived, and has asked its site for nothing new in a while."""
    is_asking = any(now - each.started < SLOW_ANSWER_S for each in tab.traffic.waiting_for(Role.CONTENT))
    return state.ready != "loading" and not is_asking and not state.work


def _is_live_feed(tab: Tab, progress: ContentProgress, now: float) -> bool:
    is_arriving = tab.traffic.waiting_for(Role.DOCUMENT) or tab.traffic.waiting_for(Role.CONTENT)
    goes_on_growing = progress.growths >= _FEED_GROWTHS and now - progress.grew_at < 1
    return progress.last.stage > Stage.LOADING and goes_on_growing and not is_arriving


def _verdict(tab: Tab, state: PageState, since: float, between_screens: bool) -> Settled:
    if state.stage <= Stage.LOADING and (state.scripted or (state.has_spinner and state.stage is Stage.SHELL)):
        failed = next((each.text for each in tab.traffic.failures.since(since)), None)
        is_idle = not failed and not tab.traffic.waiting_for(Role.CONTENT, since)
        tab.ignores_loading_signs = True  # steps need not wait for the same thing again
        if state.is_only_terse and is_idle:
            return Settled(state, warning=message("wait.only_headings"))
        shows = message("wait.spinner" if state.has_spinner else "wait.empty_place")
        text = message("wait.stalled_after_failure" if failed else "wait.stalled", shows=shows, failed=failed)
        return Settled(state, text, only_looks_unfinished=is_idle)
    if tab.traffic.job_is_running and not (between_screens or tab.has_awaited_element):
        return Settled(state, message("wait.still_preparing"))
    if unanswered := tab.traffic.waiting_for(Role.CONTENT, since):
        text = message("wait.read_before_answer", url=unanswered[0].url)
        seems_to_lack = state.stage <= Stage.GAPS or state.is_thin
        may_lack = not tab.has_awaited_element and tab.traffic.may_lack(since, from_any_site=seems_to_lack)
        return Settled(state, text) if may_lack or state.ready == "loading" else Settled(state, warning=text)
    return Settled(state)
