"""The errors that are particular to a page in the browser."""

from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


class MissingProofError(TaskError):
    """The page lacks the sign of a login. `dom` is for telling a challenge from a logout, and is never stored."""

    def __init__(self, text: str, dom: bytes) -> None:
        super().__init__(Outcome.LOGIN_REQUIRED, text)
        self.dom = dom


class DocumentGoneError(Exception):
    """The frame navigated or was removed while a script of ours ran in it."""
