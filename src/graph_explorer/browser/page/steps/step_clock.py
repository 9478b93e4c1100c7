"""The deadlines of one step."""

import time

from graph_explorer.browser.page.limits import STEP_TIMEOUTS


class StepClock:
    """A step has `timeout_s` to get any further, and a few times that in all."""

    def __init__(self, timeout_s: float) -> None:
        self._timeout_s = timeout_s
        self.end = time.monotonic() + STEP_TIMEOUTS * timeout_s
        self.advance()

    def advance(self) -> None:
        self.deadline = min(self.end, time.monotonic() + self._timeout_s)

    @property
    def has_run_out(self) -> bool:
        return time.monotonic() >= self.deadline
