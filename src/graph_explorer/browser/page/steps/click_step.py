"""The `click` step."""

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.isolated_world import ScriptCall
from graph_explorer.browser.page.limits import MAX_CLICKS
from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.page_state import take_look
from graph_explorer.browser.page.waiting.settle import mark_action, settle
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
            tab.notes.cut_short(f"Clicking {step.selector!r} opened another page. To read every page, use `next_page`.")
        tab.notes.cut_short((await settle(tab, clock.deadline)).unfinished)
    else:
        if not clicked and not step.optional:
            tab.notes.warn(f"Nothing to click matches {step.selector!r}. Check that step in types.yaml.")


async def _click_until_done(tab: Tab, call: ScriptCall, step: Click, clock: StepClock) -> bool:
    """Whether there was anything to click."""
    would_submit = f"Clicking {step.selector!r} would submit a form. If you mean that, add `submit: true` to the step."
    fruitless = 0
    for clicks in range(MAX_CLICKS):
        aim = await call("aimClick")
        if aim is None:
            return clicks > 0
        if aim.get("submits"):
            tab.notes.cut_short(would_submit)
            return True
        before, since = await take_look(tab), await mark_action(tab)
        if aim["point"]:
            await tab.page.mouse.click(*aim["point"])
        await call("finishClick")
        settled = await settle(tab, clock.deadline, since=since)
        after = settled.look or before
        changed = after.exact != before.exact
        outcome = await call("judgeClick", after.text - before.text, changed)
        if outcome["stopped_form"]:
            tab.notes.cut_short(would_submit)
        if settled.unfinished and (clock.has_run_out or not changed or not step.repeat):
            tab.notes.cut_short(f"After a click on {step.selector!r}: {settled.unfinished}")
        fruitless = 0 if changed else fruitless + 1
        is_in_vain = fruitless > outcome["matches"] + _NOTHING_AT_ONCE
        if not step.repeat or outcome["stopped_form"] or is_in_vain:
            return True
        if clock.has_run_out:
            if await call("aimClick"):
                tab.notes.cut_short(f"Clicking {step.selector!r} ran out of time. To go on, raise `-p timeout_s=`.")
            return True
        clock.advance()
    tab.notes.cut_short(f"Clicking {step.selector!r} stopped at the limit of {MAX_CLICKS:,} clicks.")
    return True
