"""Answering a cookie banner with the rules of @duckduckgo/autoconsent."""

from functools import cache
from importlib.resources import files
from typing import Any

from graph_explorer.browser.page.errors import DocumentGoneError
from graph_explorer.browser.page.isolated_world import IsolatedWorld
from graph_explorer.browser.page.tab import Tab
from graph_explorer.messages import message
from graph_explorer.model.requests import Consent

NO_BANNER = "no banner"
_FRAMES_TRIED = 5
_FRAME_S = 10.0


async def answer_banner(tab: Tab, choice: Consent) -> str:
    """Returns what was done, in words."""
    if choice == "leave":
        return "left as it was"
    if (bundle := _bundle()) is None:
        tab.notes.warn(message("page.banner_rules_missing"))
        return "left as it was"
    tried: set[str] = set()
    while len(tried) < _FRAMES_TRIED:
        # Listed afresh, because one rule may open a frame that another must finish.
        world = next((each for each in await tab.shown_frames() if each.frame_id not in tried), None)
        if world is None:
            break
        tried.add(world.frame_id)
        async with tab.skipping_if_gone(world, _FRAME_S):
            if result := await _run_rules(world, bundle, accept=choice == "accept"):
                return f"{'only hidden' if result['only_hidden'] else 'done'} by the rule {result['rule']}"
    return "no rule fits the banner"


async def _run_rules(world: IsolatedWorld, bundle: str, *, accept: bool) -> Any:
    await world.load(bundle, "autoconsent")
    await world.call("beginConsent", accept)
    answers: list[tuple[str, bool]] = []
    rule = None
    try:
        while (mail := await world.call("exchangeConsentMail", answers))["questions"] or not mail["finished"]:
            rule = mail["rule"]
            answers = [(key, await world.is_true_for_the_page(code)) for key, code in mail["questions"]]
    except DocumentGoneError:  # the answer reloaded the page, or removed the banner's frame
        return rule and {"rule": rule, "only_hidden": False}
    return mail["result"]


@cache
def _bundle() -> str | None:
    built = files("graph_explorer") / "_built" / "autoconsent.js"
    return built.read_text(encoding="utf-8") if built.is_file() else None
