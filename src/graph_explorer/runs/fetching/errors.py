"""The error with which a failed fetch ends a task."""

from graph_explorer.model.captures import RawVisit
from graph_explorer.model.errors import TaskError
from graph_explorer.model.outcomes import Outcome


class FetchError(TaskError):
    """`visit` came in place of the page, and is kept as the failed task's evidence. A login wall is never kept."""

    def __init__(self, outcome: Outcome, message: str, visit: RawVisit | None = None) -> None:
        super().__init__(outcome, message)
        self.visit = visit
