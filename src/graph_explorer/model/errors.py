"""Errors whose text is written for the person: the cause, then the next step."""

from collections.abc import Iterable
from difflib import get_close_matches

from graph_explorer.messages import Message, message
from graph_explorer.model.captures import Visit
from graph_explorer.model.outcomes import Outcome


class GxError(Exception):
    """Something could not be done. The command line prints the text and exits with 1."""


class InputError(GxError, ValueError):
    """Bad usage or input; nothing was changed. The command line exits with 2."""


class ComponentError(GxError):
    """A part that is downloaded at first need, such as the OCR program, could not be installed or started."""


class TaskError(GxError):
    """Ends a task with an outcome other than `ok`.

    Claims already yielded are dropped, unless `keep` is set: then they are committed as a partial reading.
    """

    def __init__(self, outcome: Outcome | str, message: str, *, keep: bool = False) -> None:
        super().__init__(message)
        self.outcome = Outcome(outcome)
        self.keep = keep
        self.answer: Visit | None = None  # what the site sent in place of the page, once it is kept as evidence


def suggestion(name: str, known: Iterable[str]) -> Message | None:
    """The question "Did you mean ...?" with the known name nearest to `name`, or None when none is near."""
    by_folded = {each.casefold(): each for each in known}
    nearest = get_close_matches(name.casefold(), by_folded, n=1)
    return message("general.did_you_mean", name=by_folded[nearest[0]]) if nearest else None
