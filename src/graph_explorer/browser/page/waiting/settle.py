"""Waiting until a page is really there."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.page_state import PageState, Stage, take_look
from graph_explorer.browser.page.waiting.traffic import Role
from graph_explorer.browser.page.waiting.wait_policy import (
    IN_PASSING,
    PATIENCE,
    SCRIPTS_AT_WORK,
    ContentProgress,
    awaited,
)

_LIVE_FEED_S = 15.0  # a page that goes on growing by itself is read after this long
_LONGEST_PAUSE_S = 0.5
_TO_DRAW_S = 0.02  # for a page to act on a timer or an answer
_MORE_TIME = "If it only needs longer, raise `-p timeout_s=`."
_NAME_IT = "If a certain element shows that it is ready, name it with `-p wait_for=`."


@dataclass(frozen=True)
class Settled:
    look: PageState | None  # None when the page never answered
    unfinished: str | None = None
    warning: str | None = None
    only_by_its_look: bool = False  # it is called unfinished although nothing is pending and nothing failed


async def settle(
    tab: Tab, deadline: float, *, since: float = 0, in_passing: bool = False, until_banner: bool = False
) -> Settled:
    """Returns by `deadline`, on the monotonic clock. `since` is when the click or scroll to wait for was made."""
    started = time.monotonic()
    progress: ContentProgress | None = None
    reason: str | None = "it did not answer"
    searched_at = started
    with suppress(TimeoutError):
        async with asyncio.timeout(deadline - started):
            while True:
                # What the network had delivered before the look is what the look can show.
                asked_at, was_loading = time.monotonic(), bool(tab.traffic.waiting_for(Role.CONTENT, since))
                look = await _look_again(tab)
                now = time.monotonic()
                if progress is None or look.document != progress.last.document:
                    progress = ContentProgress(look, now)
                if progress.note(look, now):
                    tab.traffic.forget_habits()
                if until_banner and look.banner and look.ready != "loading":
                    return Settled(look)
                if look.stage >= Stage.GAPS and not in_passing:
                    await tab.polls.recognise(now - progress.at)
                shows_spinner = look.has_spinner and look.stage <= Stage.LOADING
                patience = IN_PASSING if in_passing and not shows_spinner else PATIENCE[look.stage]
                reason = awaited(progress, tab.traffic, patience, max(asked_at, progress.at), since)
                if reason is None and not (was_loading and tab.traffic.last_answer > asked_at):
                    return _verdict(tab, look, since)
                if now - started > _LIVE_FEED_S and _is_live_feed(tab, progress, now):
                    return Settled(look, f"The page was still growing by itself after {_LIVE_FEED_S:g} s. {_NAME_IT}")
                if look.stage < Stage.FINISHED and now - searched_at > 0.3 + (searched_at - started):
                    searched_at = now  # what seems to be missing may be in a closed shadow root
                    with suppress(DocumentGoneError):
                        await tab.top.open_closed_roots()
                await _until_worth_a_look(tab, progress, reason, since, last_took_s=now - asked_at)
    why = f"The page was not finished at the deadline: {reason or 'it was still changing'}. {_MORE_TIME}"
    return Settled(progress.last if progress else None, why)


async def mark_action(tab: Tab) -> float:
    """Call before a click or a scroll, and pass the result to `settle`."""
    tab.traffic.forget_habits()
    tab.traffic.failures.forget_arrivals()
    with suppress(DocumentGoneError):
        await tab.top.call("forgetFiredTimers", tab.channel)
    return time.monotonic()


async def _until_worth_a_look(
    tab: Tab, progress: ContentProgress, reason: str | None, since: float, last_took_s: float
) -> None:
    """Looks cost more than most of a visit, so none is taken while the awaited timer or answer is still to come."""
    pause = 0.04 + last_took_s / 2
    if not tab.traffic.waiting_for(Role.CONTENT, since):
        pause = min(0.25, pause + (time.monotonic() - progress.at) / 8)
        if reason == SCRIPTS_AT_WORK and progress.last.timers:
            pause = max(pause, min(timer.due_in for timer in progress.last.timers) + _TO_DRAW_S)
    await asyncio.sleep(min(pause, _LONGEST_PAUSE_S))
    if tab.traffic.waiting_for(Role.CONTENT, since):
        await tab.traffic.until_answered(since, _LONGEST_PAUSE_S)
        await asyncio.sleep(_TO_DRAW_S)


async def _look_again(tab: Tab) -> PageState:
    while True:
        try:
            return await take_look(tab)
        except DocumentGoneError:
            await asyncio.sleep(0.03)


def _is_live_feed(tab: Tab, progress: ContentProgress, now: float) -> bool:
    is_arriving = tab.traffic.waiting_for(Role.DOCUMENT) or tab.traffic.waiting_for(Role.CONTENT)
    return progress.last.stage > Stage.LOADING and now - progress.grew_at < 1 and not is_arriving


def _verdict(tab: Tab, look: PageState, since: float) -> Settled:
    if look.stage <= Stage.LOADING and (look.scripted or (look.has_spinner and look.stage is Stage.SHELL)):
        shows = "a loading indicator" if look.has_spinner else "an empty place for its content"
        cause = next((f" ({each.text})" for each in tab.traffic.failures.since(since)), "")
        tab.looks_deceive = True  # steps need not wait for the same thing again
        if look.is_only_terse and not cause and not tab.traffic.waiting_for(Role.CONTENT, since):
            return Settled(look, warning=f"The page shows only headings, and nothing more arrived. {_NAME_IT}")
        message = f"The page still shows {shows}, and nothing more arrived{cause}. {_NAME_IT}"
        return Settled(look, message, only_by_its_look=not cause and not tab.traffic.waiting_for(Role.CONTENT, since))
    if tab.traffic.job_is_running and look.is_thin:
        return Settled(look, f"The site was still preparing the page. {_NAME_IT}")
    if unanswered := tab.traffic.waiting_for(Role.CONTENT, since):
        message = f"The page was read before {unanswered[0].url} had answered. {_NAME_IT}"
        is_doubtful = look.ready == "loading" or (look.stage is Stage.GAPS and look.is_thin)
        return Settled(look, message) if is_doubtful else Settled(look, warning=message)
    return Settled(look)
