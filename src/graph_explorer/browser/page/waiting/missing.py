"""Whether a page lacks content because one of its requests failed."""

from graph_explorer.browser.page.waiting.failures import FailedRequest
from graph_explorer.browser.page.waiting.page_state import PageState, Stage

_MOST_NAMED = 3


def why_incomplete(failures: list[FailedRequest], look: PageState | None, steps_began: float) -> str | None:
    """The other failures are left to whoever reads the page, and knows what it should hold."""
    seems_to_lack = look is None or look.is_thin or look.stage <= Stage.GAPS
    needed = [
        each
        for each in failures
        if (each.is_own and each.is_outage)
        or (each.kind == "data" and each.at >= steps_began)
        or (seems_to_lack and (each.is_own or each.kind == "data"))
    ]
    if not needed:
        return None
    named = "; ".join(each.text for each in needed[:_MOST_NAMED])
    others = f"; and {len(needed) - _MOST_NAMED:,} more requests failed" if needed[_MOST_NAMED:] else ""
    effect = "The list may go on" if needed[0].at >= steps_began else "The page lacks its data"
    return f"{effect}: {named}{others}. Run this again later."
