"""The step that fills in a search form and submits it."""

import time
from contextlib import suppress

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.isolated_world import IsolatedWorld
from graph_explorer.browser.page.steps.click_step import click
from graph_explorer.browser.page.steps.step_clock import StepClock
from graph_explorer.browser.page.tab import Tab
from graph_explorer.browser.page.waiting.page_state import read_page_state
from graph_explorer.browser.page.waiting.settle import mark_action, settle
from graph_explorer.browser.page.waiting.waits import wait_for_element
from graph_explorer.messages import message
from graph_explorer.model.folding import fold
from graph_explorer.model.requests import Click, SubmitForm

_PATIENCE_S = 3.0  # for a control that a script draws after the page has settled


class _NotSentError(Exception):
    """Carries the reason why the form was not submitted."""


async def submit_form(tab: Tab, step: SubmitForm, clock: StepClock) -> bool:
    """Whether the form was submitted and the page reacted. If not, the tab's notes say why."""
    try:
        await _submit(tab, step, clock)
    except _NotSentError as error:
        tab.notes.cut_short(error.args[0])
        return False
    return True


async def _submit(tab: Tab, step: SubmitForm, clock: StepClock) -> None:
    before, began = await read_page_state(tab), time.monotonic()  # some pages search as one types
    last_box = None
    for selector, value in step.controls:
        if await _fill(tab, selector, value, clock):
            last_box = selector
    clock.advance()
    if step.button:
        await _frame_with(tab, step.button, clock)
        await click(tab, Click(selector=step.button, submit=True), (), clock)
    else:
        if last_box:
            await (await _frame_with(tab, last_box, clock)).call("focusControl", last_box)
        since = await mark_action(tab)
        await tab.page.keyboard.press("Enter")
        tab.notes.cut_short((await settle(tab, clock.deadline, since=since)).unfinished)
    after = await read_page_state(tab)
    is_unchanged = (after.document, after.exact) == (before.document, before.exact)
    if is_unchanged and tab.traffic.last_answer < began and not tab.notes.shortfalls:
        raise _NotSentError(message("form.no_reaction"))


async def _fill(tab: Tab, selector: str, value: str, clock: StepClock) -> bool:
    """Returns whether the control is a text box."""
    world = await _frame_with(tab, selector, clock)
    since, state = await mark_action(tab), "changed"
    with suppress(DocumentGoneError):  # a choice in a list can load the form again
        state = await world.call("fillControl", selector, value)
    if state == "not_a_control":
        raise _NotSentError(message("form.not_a_control", selector=selector))
    if state == "no_option":
        raise _NotSentError(message("form.no_option", selector=selector, value=value))
    if state == "changed":
        await settle(tab, clock.deadline, since=since)
    elif state == "type":
        await tab.page.keyboard.insert_text(value)
        await tab.page.keyboard.press("End")  # for a page that listens to keys alone
        if _letters(typed := await world.call("typedText")) != _letters(value):
            tab.notes.cut_short(message("form.value_changed", selector=selector, value=value, typed=typed))
    return state == "type"


async def _frame_with(tab: Tab, selector: str, clock: StepClock) -> IsolatedWorld:
    await wait_for_element(tab, selector, clock.deadline, _PATIENCE_S)
    if (world := await tab.frame_with(selector)) is None:
        raise _NotSentError(message("form.no_match", selector=selector))
    return world


def _letters(text: str) -> str:
    """A box may add its own spaces, dashes and capitals."""
    return "".join(filter(str.isalnum, fold(text)))
