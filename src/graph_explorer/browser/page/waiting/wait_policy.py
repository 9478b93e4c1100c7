"""How long to go on waiting. The less finished a page looks, the more of its activity is worth waiting for."""

import time
from dataclasses import dataclass
from math import inf

from graph_explorer.browser.page.waiting.page_state import PageState, Stage, Timer
from graph_explorer.browser.page.waiting.traffic import Role, Traffic
from graph_explorer.messages import message


@dataclass(frozen=True, kw_only=True)
class WaitPolicy:
    """Seconds without anything new on the page, after which each kind of activity is given up on."""

    idle: float  # none that can be seen
    timer: float
    request: float
    listening: float
    repeating: float  # intervals and animation frames


WAIT_POLICIES = {
    Stage.SHELL: WaitPolicy(idle=10, timer=inf, request=inf, listening=inf, repeating=inf),
    Stage.LOADING: WaitPolicy(idle=8, timer=20, request=inf, listening=20, repeating=20),
    Stage.GAPS: WaitPolicy(idle=0.5, timer=10, request=10, listening=5, repeating=4),
    Stage.FINISHED: WaitPolicy(idle=0, timer=10, request=10, listening=5, repeating=4),
}
# Between two screens of a scroll. The full wait comes at the end of the list.
BETWEEN_SCREENS = WaitPolicy(idle=0, timer=1.1, request=10, listening=0, repeating=0)
SCRIPTS_AT_WORK = message("wait.scripts_at_work")
_MOST_LOST_S = 12.0
_USUAL_READING_S = 0.1
_PICTURES_S = 2.0
_JOB_S = 15.0
_BETWEEN_ROUNDS_S = 0.6
_BLIND_S = 0.4  # added when the page has no probe


@dataclass
class ContentProgress:
    """Tells new content from a clock, a counter or a rotating quotation."""

    last: PageState
    at: float  # when something new last appeared
    has_changed: bool = False
    grew_at: float = -inf
    growths: int = 0
    ticks: bool = False
    lost_s: float = 0  # since `at`, to a machine too busy to run the page
    _most: tuple[int, int] = (0, 0)
    _swaps: int = 0

    def note(self, state: PageState, now: float, reading_took_s: float) -> bool:
        """Whether something new has appeared."""
        self.lost_s = min(self.lost_s + max(0, reading_took_s - _USUAL_READING_S), _MOST_LOST_S)
        last, self.last = self.last, state
        most = self._most = (max(self._most[0], last.pieces), max(self._most[1], last.text))
        if state.shape == last.shape and state.stage == last.stage:
            self.ticks |= state.exact != last.exact
            return False
        grew = state.pieces > most[0] or state.text > most[1]
        self._swaps = 0 if grew else self._swaps + 1
        if self._swaps > 3:
            self.ticks = True
        else:
            self.at, self.has_changed, self.lost_s = now, True, 0
            self.growths += grew
            self.grew_at = now if grew else self.grew_at
        return self._swaps <= 3


def awaited(progress: ContentProgress, traffic: Traffic, policy: WaitPolicy, now: float, since: float) -> str | None:
    """Returns what is still worth waiting for. Requests made before `since` have had their wait."""
    state, quiet = progress.last, max(0, now - progress.at - progress.lost_s)
    if state.ready == "loading" or traffic.waiting_for(Role.DOCUMENT, since):
        return message("wait.document_arriving")
    for request in traffic.waiting_for(Role.CONTENT, since):
        if min(quiet, now - request.started) < policy.request and quiet < 2 * policy.request:
            return message("request.unanswered", url=request.url)
    # A `load` handler waits for the last image.
    holds_up_scripts = state.scripted and state.ready != "complete" and not since
    if traffic.waiting_for(Role.PICTURE, since) and quiet < (policy.request if holds_up_scripts else _PICTURES_S):
        return message("wait.images_arriving")
    may_be_leaving = since and not state.is_probed  # only the probe sees that a click has begun a navigation
    if not (state.scripted or may_be_leaving or (state.has_spinner and state.stage is Stage.SHELL)):
        return None
    return _awaited_from_scripts(progress, traffic, policy, now, since, quiet)


def _awaited_from_scripts(
    progress: ContentProgress, traffic: Traffic, policy: WaitPolicy, now: float, since: float, quiet: float
) -> str | None:
    state = progress.last
    if traffic.unread and quiet < policy.request:
        return message("wait.still_changing")
    if work := [each.name for each in state.work if each.age < time.monotonic() - since]:
        return message("wait.browser_at_work", features=work)
    if traffic.job_is_running and quiet < _JOB_S and policy is not BETWEEN_SCREENS:
        return message("wait.job_running")
    timers = [timer for timer in state.timers if not (timer.only_reports and state.stage >= Stage.GAPS)]
    has_beacon = len(timers) < len(state.timers)
    if policy is BETWEEN_SCREENS:  # only those that this move set
        timers = [timer for timer in timers if not timer.repeats and timer.period - timer.due_in < now - since + 0.05]
    # A loop that asks again and again has no timer set while its request is out.
    is_looping = traffic.waiting_for(Role.REPEATED, since) or now - traffic.last_repeat < _BETWEEN_ROUNDS_S
    if (is_looping and quiet < policy.repeating) or any(_is_worth_it(each, progress, policy, quiet) for each in timers):
        return SCRIPTS_AT_WORK
    if (traffic.is_listening or state.is_listening) and quiet < policy.listening:
        return message("wait.listening")
    idle = policy.idle + (0 if state.is_probed or policy is BETWEEN_SCREENS else _BLIND_S)
    answers_matter = quiet < policy.listening and not has_beacon
    if quiet < idle or (now - traffic.last_answer < min(idle, 0.5) and answers_matter):
        return message("wait.still_changing") if state.stage > Stage.LOADING else message("wait.nothing_arrived")
    return None


def _is_worth_it(timer: Timer, progress: ContentProgress, policy: WaitPolicy, quiet: float) -> bool:
    if quiet + timer.due_in > policy.timer:
        return False
    # A clock accounts for a timer that comes round again, unless that timer asks the site for something.
    is_explained = progress.ticks and progress.last.stage is Stage.FINISHED and not timer.last_asked
    if timer.ends or not (timer.repeats or timer.times_fired >= (1 if is_explained else 2)):
        return True
    if progress.has_changed and quiet < 1.5 * timer.period + 0.1:
        return True  # it may be what brought the last change
    return not is_explained and quiet + timer.due_in < policy.repeating
