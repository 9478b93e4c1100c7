"""Whether a page lacks content because one of its requests failed."""

from graph_explorer.browser.page.waiting.failures import FailedRequest
from graph_explorer.browser.page.waiting.page_state import PageState, Stage
from graph_explorer.messages import message

_MOST_NAMED = 3


def why_incomplete(failures: list[FailedRequest], state: PageState | None, steps_began: float) -> str | None:
    """Names the failures that matter on any page. A type's reader judges the rest, knowing what it needs."""
    seems_to_lack = state is None or state.is_thin or state.stage <= Stage.GAPS
    needed = [
        each
        for each in failures
        if (each.is_own and each.is_outage)
        or (each.kind == "data" and each.at >= steps_began)
        or (seems_to_lack and (each.is_own or each.kind == "data"))
    ]
    if not needed:
        return None
    named = [each.text for each in needed[:_MOST_NAMED]]
    if others := len(needed[_MOST_NAMED:]):
        named.append(message("request.more_failed", count=others))
    return message("wait.list_may_go_on" if needed[0].at >= steps_began else "wait.data_missing", requests=named)
