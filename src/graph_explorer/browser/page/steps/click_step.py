"""The `click` step."""

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.isolated_world import ScriptCall
from graph_explorer.browser.page.limits import MAX_CLICKS
from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.page_state import read_page_state
from graph_explorer.browser.page.waiting.settle import mark_action, settle
from graph_explorer.messages import joined, message
from graph_explorer.model.requests import Click

_NOTHING_AT_ONCE = 3  # clicks in a row that may add nothing, beyond one for each match


async def click(tab: Tab, step: Click, items: tuple[str, ...], clock: StepClock) -> None:
    clicked = False
    try:
        if world := await tab.frame_with(step.selector):
            call = world.in_this_document()
            await call("beginClicks", step.selector, step.repeat, step.submit, items)
            clicked = await _click_until_done(tab, call, step, clock)
            await call("endClicks")
    except DocumentGoneError:
        if step.repeat:
            tab.notes.cut_short(message("step.click_left_page", selector=step.selector))
        tab.notes.cut_short((await settle(tab, clock.deadline)).unfinished)
    else:
        if not clicked and not step.optional:
            tab.notes.warn(message("step.nothing_to_click", selector=step.selector))


async def _click_until_done(tab: Tab, call: ScriptCall, step: Click, clock: StepClock) -> bool:
    """Whether there was anything to click."""
    would_submit = message("step.would_submit", selector=step.selector)
    fruitless = 0
    for clicks in range(MAX_CLICKS):
        aim = await call("aimClick")
        if aim is None:
            return clicks > 0
        if aim.get("submits"):
            tab.notes.cut_short(would_submit)
            return True
        before, since = await read_page_state(tab), await mark_action(tab)
        if aim["point"]:
            await tab.page.mouse.click(*aim["point"])
        await call("finishClick")
        settled = await settle(tab, clock.deadline, since=since)
        after = settled.state or before
        changed = after.exact != before.exact
        outcome = await call("judgeClick", after.text - before.text, changed)
        if outcome["stopped_form"]:
            tab.notes.cut_short(would_submit)
        if settled.unfinished and (clock.has_run_out or not changed or not step.repeat):
            tab.notes.cut_short(joined(message("step.after_click", selector=step.selector), settled.unfinished))
        fruitless = 0 if changed else fruitless + 1
        is_in_vain = fruitless > outcome["matches"] + _NOTHING_AT_ONCE
        if not step.repeat or outcome["stopped_form"] or is_in_vain:
            return True
        if clock.has_run_out:
            if await call("aimClick"):
                tab.notes.cut_short(message("step.click_out_of_time", selector=step.selector))
            return True
        clock.advance()
    tab.notes.cut_short(message("step.click_limit", selector=step.selector, limit=MAX_CLICKS))
    return True
